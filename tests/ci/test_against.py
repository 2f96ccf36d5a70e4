import os
import shutil
from pathlib import Path

import pytest

BASE = """define c = 2
assume book "A book"
  real x
  given x > c
  show x^2 > x
claim square
  real x
  show x^2 >= 0
claim small
  show 1 < 2
"""


@pytest.fixture
def since(cli):
    def run(*arguments, revision="HEAD"):
        found = cli("check", "--against", revision, "--json", *arguments)
        return found.code, [(change["kind"], change["id"]) for change in found.json["changes"]]

    return run


@pytest.fixture
def base(write, commit):
    write("littlestone.toml", 'paths = ["proofs"]\n')
    write("proofs/a.proof", BASE)
    commit()


def test_moving_is_no_change_and_the_tree_is_left_alone(base, since, write, git):
    os.remove("proofs/a.proof")
    write("proofs/b.proof", "# New.\n\n" + BASE.replace("A book", "Page 3").replace(" > ", ">"))
    before = git("status", "--porcelain")
    os.chdir("proofs")
    assert since() == since("--no-cache") == since(Path.cwd()) == (0, [])
    assert git("status", "--porcelain") == before


@pytest.mark.parametrize(
    ("old", "new", "code", "changes"),
    [
        ("1 < 2", "1 < 3", 0, ["statement small"]),
        ("1 < 2", "2 < 1", 1, ["statement small", "verdict small"]),
        (
            "1 < 2",
            "2 < 1\n expect refuted",
            0,
            ["statement small", "verdict small", "expect small"],
        ),
        ("claim small\n  show 1 < 2", "", 1, ["vanished small"]),
        ("claim small", "claim tiny", 1, ["new tiny", "vanished small"]),
        ("x^2 > x", "x^3 > x", 1, ["assumption book"]),
        ("c = 2", "c = 1", 1, ["assumption book"]),
        (
            "claim small",
            'assume small "?"',
            1,
            ["assumption small", "verdict small", "expect small"],
        ),
        ("assume book", "claim book", 0, ["verdict book", "expect book"]),
        ("  show 1 <", "  use book(x = 3)\n  show 1 <", 0, ["assumes small"]),
    ],
)
def test_changes(base, since, write, old, new, code, changes):
    write("proofs/a.proof", BASE.replace(old, new))
    assert since() == (code, [tuple(change.split()) for change in changes])


def test_allowances(base, since, write, cli):
    write("proofs/a.proof", BASE.replace("claim small", 'assume other "?"'))
    run = cli("check", "--against", "main", "--junit", "j.xml")
    assert "\nproofs/a.proof:9:1: error: other is a new assumption since main;" in run.out
    assert "- 1 < 2\n" in run.out and 'failures="2"' in Path("j.xml").read_text()
    assert since("--allow-vanished")[0] == since("--allow-assumptions")[0] == 1
    assert since("--allow-vanished", "--allow-assumptions")[0] == 0
    for name, code in (("small", 0), ("square", 1)):
        allowed = f'allow-assumptions = true\nallow-vanished = ["{name}"]'
        write("littlestone.toml", f'paths = ["proofs"]\n{allowed}')
        assert since()[0] == code


def test_a_dropped_path_is_noticed_and_a_new_file_is_new(base, since, write):
    write("littlestone.toml", 'paths = ["b.proof"]')
    write("b.proof", "claim fresh\n show 0 < 1")
    gone = [("vanished", name) for name in ("book", "square", "small")]
    assert since() == (1, [("new", "fresh"), *gone])
    assert since("b.proof") == (0, [("new", "fresh")])


def test_the_revision_has_its_own_class_files(write, commit, since):
    write("a.proof", 'claim a\n show size(class_file("data/rows.txt")) = 2')
    write("data/rows.txt", ("0" * 1000 + "\n") * 1100)
    commit()
    write("data/rows.txt", "01\n11\n")
    assert since("a.proof") == (0, [("statement", "a"), ("verdict", "a")])


def test_a_revision_that_does_not_parse_hides_nothing(write, commit, since):
    write("a.proof", BASE + "show (")
    commit()
    write("a.proof", BASE)
    assert since("a.proof") == (1, [("unreadable", None), ("assumption", "book")])
    assert since("a.proof", "--allow-vanished", "--allow-assumptions")[0] == 0


def test_a_revision_with_no_claims_is_just_empty(write, commit, since):
    write("a.proof", "# Nothing yet.")
    commit()
    write("a.proof", "claim a\n show 0 < 1")
    assert since("a.proof") == (0, [("new", "a")])


@pytest.mark.parametrize("revision", ["nowhere", "", "--all", "HEAD:proofs", "HEAD..HEAD", "^HEAD"])
def test_a_bad_revision(base, cli, revision):
    run = cli("check", f"--against={revision}")
    assert run.code == 2 and "git knows no commit" in run.err


def test_a_shallow_clone_and_no_git(base, cli, commit, git, project, monkeypatch):
    commit()
    git("clone", "--depth=1", project.as_uri(), project.parent / "clone")
    os.chdir(project.parent / "clone")
    assert "the clone is shallow" in cli("check", "--against", "HEAD~1").err
    monkeypatch.setenv("PATH", "")
    assert "git is not installed" in cli("check", "--against", "HEAD").err
    shutil.rmtree(".git")
    run = cli("check", "--against", "HEAD")
    assert run.code == 2 and "needs a git repository" in run.err
