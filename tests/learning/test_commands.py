import codecs
from fractions import Fraction

import pytest

import verify
from verify.files import bundled

MODEL = """class = "thresholds(3)"

[distribution]
target = "011"
weights = [0.1, "0.2", "7/10"]

[learner]
name = "soa"
n = 2

[vote]
k = 8
eta = "1/2"
"""


@pytest.fixture
def law(cli, tmp_path):
    def run(text, *flags):
        path = tmp_path / "model.toml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return cli("law", path, *flags)

    return run


def test_vote_json(cli):
    body = cli("vote", "--weights", "0.8, 1/5", "-k", 5, "--eta", "4/5", "--exact", "--json").json
    assert list(body) == ["format", "law", "entropy"]
    assert body["law"]["0"] == {"exact": "2944/3125", "lo": "0.94208", "hi": "0.94208"}
    assert body["law"]["failure"]["exact"] == "0"
    assert body["entropy"]["lo"].startswith("0.31913215309")


def test_vote_text(cli):
    arguments = ("vote", "--weights", "4,1", "-k", 25, "--eta", "4/5")
    fraction = str(verify.vote([4, 1], 25, 0.8).law["0"].exact)
    assert "at least 10 times" in cli(*arguments).out
    assert fraction not in cli(*arguments).out
    assert fraction in cli(*arguments, "--exact").out


def test_long_table_keeps_the_likeliest():
    text = str(verify.vote(range(1, 101), 1, 1))
    assert "\n  99 " in text and "\n  0 " not in text and "60 more outputs" in text


@pytest.mark.parametrize(
    ("flag", "value", "message"),
    [
        ("--weights", "1,-1", "cannot be negative"),
        ("--weights", "0,0", "must be positive"),
        ("--weights", "1,x", "'x' is not a number"),
        ("--eta", "0", "above 0"),
        ("--eta", "1/0", "divides by zero"),
        ("-k", "0", "at least 1"),
        ("--ties", "frist", "did you mean 'first'?"),
    ],
)
def test_bad_vote(cli, flag, value, message):
    options = {"--weights": "1,1", "-k": "3", "--eta": "1", flag: value}
    run = cli("vote", *(word for pair in options.items() for word in pair))
    assert run.code == 2
    assert message in run.err


@pytest.mark.parametrize(
    "arguments", [("41", 5, 1), ({0: 1}, 5, 1), ([1], 2.5, 1), ([1], 5, float("nan")), ([], 5, 1)]
)
def test_bad_python_arguments(arguments):
    with pytest.raises(verify.InputError):
        verify.vote(*arguments)


def test_law_json(law):
    body = law(MODEL, "--json").json
    assert list(body) == ["format", "learner_law", "loss", "law", "entropy", "information"]
    assert body["loss"]["001"]["exact"] == "1/5"
    assert list(law(MODEL.partition("[vote]")[0], "--json").json)[1:] == ["learner_law", "loss"]


def test_file_saved_on_windows(law):
    saved = codecs.BOM_UTF8 + MODEL.replace("\n", "\r\n").encode()
    assert law(saved, "--json").json == law(MODEL, "--json").json


def test_hard_spaces_and_quoted_counts(law):
    pasted = MODEL.replace(" = ", "\xa0=\xa0").replace("8", '"8"')
    assert law(pasted, "--json").json == law(MODEL, "--json").json


def test_too_many_version_spaces(law, monkeypatch):
    monkeypatch.setattr("verify.learning.samples.MAX_SPACES", 2)
    run = law(MODEL)
    assert run.code == 3
    assert "over 2 version spaces" in run.err


def test_long_decimals_are_not_rounded(law):
    weights = '[0.2, 0.100000000000000000001, "0.699999999999999999999"]'
    body = law(MODEL.replace('[0.1, "0.2", "7/10"]', weights), "--json").json
    assert Fraction(body["loss"]["001"]["exact"]) == Fraction(10**20 + 1, 10**21)


def test_class_file_lies_beside_the_model(law, tmp_path):
    (tmp_path / "class.csv").write_text("1,1,1\n0,1,1\n0,0,1\n0,0,0\n")
    assert law(MODEL.replace("thresholds(3)", "class.csv")).out == law(MODEL).out != ""


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("weights", "wieghts", 5, "did you mean 'weights'?"),
        ("[vote]", "[vot]", 11, "did you mean 'vote'?"),
        ("[vote]\n", "\n", 12, "it belongs in [vote]"),
        ("7/10", "6/10", 5, "sum to 9/10"),
        ("0.1, ", "", 5, "2 numbers, but the class has 3 points"),
        ("0.1", "nan", 5, "not a number"),
        ("0.1", "true", 5, "not a number"),
        ("0.1", "1/10", 5, "a fraction needs quotes"),
        ('"011"', '"010"', 4, "not in the class; did you mean '011'?"),
        ('"011"', "111", 4, "bit string in quotes"),
        ('"011"', "“011”", 4, "straight quotes"),
        ('"soa"\nn', '"random_erm"\nblock', 8, "did you mean 'random-erm'?"),
        ("n = 2", "", 7, "'n' in [learner] is missing"),
        ("n = 2", "n = 2.5", 9, "whole number"),
        ('"1/2"', "2", 13, "at most 1"),
        ("thresholds", "threshold", 1, "thresholds"),
        ('class = "thresholds(3)"', 'hypotheses = ["011", "01"]', 1, "differ in length"),
        ("\n\n[dis", '\nhypotheses = ["011"]\n[dis', 2, "not both"),
    ],
)
def test_bad_model(law, old, new, line, message):
    run = law(MODEL.replace(old, new))
    assert run.code == 2
    assert f"model.toml:{line}:" in run.err
    assert message in run.err


@pytest.mark.parametrize(("old", "new"), [("k = 8", "k = 1000000"), ("n = 2", f"n = {10**40}")])
def test_large_job_is_refused(law, old, new):
    run = law(MODEL.replace(old, new))
    assert run.code == 3
    assert "would take about" in run.err and "reduce" in run.err


def test_information_past_the_limit_is_only_bounded(law):
    run = law(MODEL.replace("soa", "random-erm").replace("k = 8", "k = 20"), "--json")
    assert run.code == 3
    assert run.json["information"] == {"exact": None, "lo": "0", "hi": run.json["entropy"]["hi"]}
    assert "reduce k" in run.json["limit"]


@pytest.mark.parametrize("path", sorted(bundled("models").glob("*.toml")), ids=lambda p: p.name)
def test_bundled_models(cli, path):
    run = cli("law", path)
    assert run.code == 0
    assert run.out == f"{verify.law(path)!r}\n"
    assert "I(S^k; A_G)" in run.out
