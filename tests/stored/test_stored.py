"""Files as each format version wrote them. They are never edited, and must always open."""

from pathlib import Path

import pytest

FIRST = Path(__file__).parent / "format1"


@pytest.mark.parametrize(
    ("name", "value"), [("ldim", 1), ("vc", 2), ("threshold", 3), ("formula", 2)]
)
def test_certificates(cli, name, value):
    found = cli("recheck", FIRST / f"{name}.json", "--json").json
    assert (found["valid"], found["value"]) == (True, value)


def test_a_formula_class(cli):
    assert cli("dim", FIRST / "lines.class", "--json").json["ldim"] == 2


def test_a_model(cli):
    law = cli("law", FIRST / "model.toml", "--json").json["learner_law"]
    exact = {output: chance["exact"] for output, chance in law.items()}
    assert exact == {"000": "1/2", "001": "1/4", "011": "1/4"}


def test_claims(cli):
    run = cli("check", FIRST, "--json")
    assert run.code == 0
    assert {claim["id"]: claim["verdict"] for claim in run.json["claims"]} == {
        **dict.fromkeys(["ln_upper", "tangent", "halving", "hints", "eq:tail"], "proved"),
        **dict.fromkeys(["trusted", "eq:tail.link1"], "assumed"),
        "false_step": "refuted",
        "finite": "checked",
    }
