"""Claims on which the finite engine or the abstraction once went wrong."""

import pytest


def check(cli, tmp_path, lines):
    path = tmp_path / "a.proof"
    path.write_text("claim a\n" + lines.replace("; ", "\n"))
    return cli("check", path, "--timeout", "5")


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("int n; show n^2 >= 0; test n in {1/2}", "at n = 1/2: n needs 1/2 to be an integer"),
        ("law q; show q[1] <= 1; test q in {law(1/2, 1/3)}", "needs chances that sum to 1"),
        ("law q; show q[1] <= 1; test q in laws(0)", "laws(0) needs denominator >= 1"),
        ("int n, m; show n^2 >= 0; test n in 0..1, m in 1..1/n", "at n = 0: 1/n divides by zero"),
        ("class H; show vc(H) <= ldim(H); test H in {cube(-1)}", "cube(-1) is not a class"),
    ],
)
def test_a_test_value_that_does_not_exist_is_bad_input(cli, tmp_path, lines, cause):
    run = check(cli, tmp_path, lines)
    assert run.code == 2
    assert "a.proof:4:" in run.err
    assert cause in run.err


def test_a_test_still_finds_where_the_claim_is_undefined(cli, tmp_path):
    lines = "law q; show q[2] > 0; test q in laws(2); expect undefined"
    assert check(cli, tmp_path, lines).code == 0


def test_a_word_under_a_sum_with_no_number_to_vary(cli, tmp_path):
    lines = "law q; show sum(above(q, 1/i), i, 0, 1) >= 0; expect undefined"
    assert check(cli, tmp_path, lines).code == 0
