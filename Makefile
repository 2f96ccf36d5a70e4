PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: check test lint programs

check: .venv/runtime.stamp
	@$(BIN)/littlestone check

test:
	@$(MAKE) --no-print-directory -j2 lint programs
	$(BIN)/pytest -q -n auto

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Some tests need a browser or pdflatex, and skip without them.
programs:
	@sh .ci/install-programs

.venv/runtime.stamp: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) -e .
	@touch $@

.venv/dev.stamp: .venv/runtime.stamp
	$(INSTALL) -e '.[dev]'
	@touch $@
