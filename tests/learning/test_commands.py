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
    assert (body["frequent"], body["stability"]["exact"], body["warnings"]) == ("0", "4/5", [])
    split = {name: float(part["lo"]) for name, part in body["entropy_split"].items()}
    assert split == pytest.approx({"failure": 0, "light": 0.2380393, "heavy": 0.0810929}, abs=1e-7)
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
    assert body["information"] == body["entropy"] and "confidence" not in body
    assert body["loss"]["001"]["exact"] == "1/5"
    without_vote = law(MODEL.partition("[vote]")[0], "--json").json
    assert "law" not in without_vote and without_vote["learner_law"] == body["learner_law"]


def test_confidence_needs_a_loss_strictly_below_epsilon(law):
    at, above = (law(MODEL, "--json", "--epsilon", eps).json for eps in ("1/5", "0.21"))
    assert at["confidence"] == at["law"]["011"]
    assert at["learner_confidence"] == at["learner_law"]["011"]
    assert above["confidence"]["exact"] == "1"


def test_the_bounds_at_the_constants_of_lemma_1():
    result = verify.vote([1, 1], 160, "1/16")
    assert float(result.repaired_bound) == pytest.approx(8.07, abs=0.005)
    assert float(result.printed_bound) == pytest.approx(6437, abs=0.5)


def test_failed_premises_are_named():
    result = verify.vote([1, 1, 1], 3, 1)
    assert result.repaired_bound is None
    assert "here it is 3/2" in result.warnings[0] and "only 1/3" in result.warnings[1]


def test_a_dear_vote_is_enclosed_and_says_so(cli):
    arguments = ("vote", "--weights", "9,3,1", "-k", 20_000, "--eta", "1/2")
    tiny = cli(*arguments, "--json").json["law"]["2"]
    assert tiny["exact"] is None and "e-" in tiny["lo"] and tiny["lo"][:8] == tiny["hi"][:8]
    assert "is enclosed" in cli(*arguments).out
    refused = cli(*arguments, "--exact")
    assert refused.code == 3 and "drop --exact" in refused.err


def test_zero_weights_one_output_and_one_run():
    assert verify.vote([0, 3], 10**50, 1).law["1"].exact == 1
    assert verify.vote([1, 0, 2], 1, 1).law["2"].exact == Fraction(2, 3)
    assert verify.vote([1, 1, 1, 1], 4, 1).law["failure"].exact == Fraction(24, 256)


def test_file_saved_on_windows(law):
    saved = codecs.BOM_UTF8 + MODEL.replace("\n", "\r\n").encode()
    assert law(saved, "--json").json == law(MODEL, "--json").json


def test_hard_spaces_and_quoted_counts(law):
    pasted = MODEL.replace(" = ", "\xa0=\xa0").replace("8", '"8"')
    assert law(pasted, "--json").json == law(MODEL, "--json").json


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


@pytest.mark.parametrize(("old", "new"), [("k = 8", "k = 100000000"), ("n = 2", f"n = {10**40}")])
def test_large_job_is_refused(law, old, new):
    run = law(MODEL.replace(old, new), "--exact")
    assert run.code == 3
    assert "would take about" in run.err and "reduce" in run.err


def test_information_past_the_limit_is_only_bounded(law):
    run = law(MODEL.replace("soa", "random-erm").replace("k = 8", "k = 60"), "--json")
    assert run.code == 3 and "reduce k" in run.json["limit"]
    low, high = (float(run.json["information"][end]) for end in ("lo", "hi"))
    assert 0 <= low < high - 1e-12 and high <= float(run.json["entropy"]["hi"])


@pytest.mark.parametrize("path", sorted(bundled("models").glob("*.toml")), ids=lambda p: p.name)
def test_bundled_models(cli, path):
    run = cli("law", path)
    assert run.code == 0
    assert "stability of G" in run.out
    assert ("I(S^k; A_G)" in run.out) == ("[vote]" in path.read_text())
