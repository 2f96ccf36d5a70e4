"""The cache and --against on LaTeX, where an id may be a line number."""

import os

import pytest

PAPER = r"""\documentclass{article}
\newcommand{\half}{\frac12}
\begin{document}
% littlestone: real x; given x > 0
\[ \ln x \le x - 1 \]
% littlestone: real x; given x > 1
% littlestone: assume link 1 "Markov"
\begin{align} \Pr[A] &\le \half x \\ &< x \end{align}
% littlestone: real x; given x > 0
% littlestone: assume \mathbb{E}[X] \le x "Known"
\[ \mathbb{E}[X] < 2x \]
% littlestone: real y; expect refuted
\[ y^2 + 1 \ge 3y \]
\end{document}
"""
MOVED = PAPER.replace("% littlestone: real", "More words.\n\n% littlestone: real")
FIRST = "% littlestone: real x; given x > 0\n\\[ \\ln x \\le x - 1 \\]\n"


def test_moved_displays_are_hits_under_their_new_ids(cli, write):
    write("p.tex", PAPER)
    assert cli("check", "p.tex").code == 0
    write("p.tex", MOVED.replace(r"\half x", r"\tfrac{1}{2}\,x"))
    claims = cli("check", "p.tex", "--json").json["claims"]
    assert [claim["cached"] for claim in claims] == [True] * 6
    for claim in claims:
        arguments = ("check", "p.tex", "--explain", claim["id"])
        assert cli(*arguments) == cli(*arguments, "--no-cache")


def test_a_macro_counts_by_its_body(cli, write):
    for body, code in (("frac12", 0), ("frac32", 1)):
        write("p.tex", PAPER.replace("frac12", body))
        assert cli("check", "p.tex").code == code


@pytest.mark.parametrize(
    ("old", "new", "code", "kinds"),
    [
        ("More", "Some more", 0, []),
        (r"\ge 3y", r"\ge 3y \label{eq:y}", 0, []),
        (r"\ge 3y", r"\ge 4y", 0, ["statement"]),
        (FIRST, "", 1, ["vanished"]),
        (FIRST, FIRST.partition("\n")[2], 1, ["vanished"]),
        ("frac12", "frac13", 1, ["assumption", "statement"]),
        (r"[X] \le x", r"[X] \le x/2", 1, ["assumption"]),
        ('% littlestone: assume link 1 "Markov"\n', "", 1, ["verdict", "assumes"]),
    ],
)
def test_changes(cli, write, commit, old, new, code, kinds):
    write("paper/p.tex", PAPER)
    commit()
    write("paper/p.tex", MOVED.replace(old, new))
    run = cli("check", "paper/p.tex", "--against", "HEAD", "--json")
    assert (run.code, [change["kind"] for change in run.json["changes"]]) == (code, kinds)


def test_a_revision_reaches_as_far_as_the_repository(cli, write, commit):
    write("shared/part.tex", FIRST)
    write("paper/p.tex", r"\documentclass{article}\begin{document}\input{../shared/part}")
    commit()
    os.chdir("paper")
    assert cli("check", "p.tex", "--against", "HEAD", "--json").json["changes"] == []
