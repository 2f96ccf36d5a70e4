"""Opaque terms: what follows for any value of them is proved, and nothing is refuted."""

import pytest

from tests.latex.reading import paper
from verify.errors import InputError
from verify.prover.decide import decide
from verify.prover.statement import Statement

HEAD = "% littlestone: real x, t; int n; given n \\ge 1; "


def verdict(annotation, formula):
    text = f"\\def\\E{{\\mathbb{{E}}}}\n{HEAD}{annotation}\n\\[ {formula} \\]"
    (claim,) = paper(text).file.claims
    return decide(Statement(claim.variables, claim.givens, claim.links[0]), 1.5).verdict


@pytest.mark.parametrize(
    ("annotation", "formula", "wanted"),
    [
        ("", r"\Pr[A]^2 \le \Pr\left(A\right)", "proved"),
        ("", r"\mathbb{P}_{S \sim D^n}\{X \in (0, t]\} \ge 0", "proved"),
        ("", r"\sum_{i=1}^n \Pr[A_i] \le n", "proved"),
        ("", r"\sum_{i=1}^n \Pr[\text{fail}] = n\Pr[\text{fail}]", "proved"),
        ("", r"\sum_{i=1}^n \E[X_i] = \sum_{j=1}^n \E[X_j]", "proved"),
        ("", r"\E[X]^2 \ge 0", "proved"),
        (r"given \E[X] \le t", r"2\E[X] \le 2t", "proved"),
        (r"opaque H, |\mathcal F|", r"H(X) + |\mathcal{F}|^2 \ge H(X)", "proved"),
        (r"given \Pr[A] > 1", "x > 0", "vacuous"),
        (r"given \Pr[A] < 1", "x > 0", "refuted"),
        ("", r"\Pr[A] \ge 2", "unknown"),
        ("", r"\E[X] \ge 0", "unknown"),
        ("", r"\Pr[X > x] = \Pr[X > t]", "unknown"),
        ("", r"\sum_{i=1}^n \Pr[A_i] = n \Pr[A_i]", "unknown"),
        ("", r"\sum_{i=1}^n \E[\hat{i}] = n \E[\hat{i}]", "unknown"),
        ("", r"\sum_{i=1}^n \Pr[\text{run $i$}] = n \Pr[\text{run $i$}]", "unknown"),
        ("", r"O(1) - O(1) = 0", "unknown"),
        ("", r"\Pr[X > O(1)] = \Pr[X > O(1)]", "unknown"),
        (r"given \E(X - t) = 0", r"\E(X - t)^2 = 0", "unknown"),
        ("", r"\E x t = t \E x", "unknown"),
        (r"opaque \sin", r"\sin 2x = 2 \sin x", "unknown"),
        ("", r"\mathbb{1}_A (x + 2) \le 1", "unknown"),
        ("", r"\mathbf{1}^\top x^2 \le x^2", "unknown"),
        ("", r"\mathbb{I}(X; Y) \le 1", "unknown"),
    ],
)
def test_verdicts(annotation, formula, wanted):
    assert verdict(annotation, formula) == wanted


@pytest.mark.parametrize(
    ("annotation", "formula"),
    [("let c = O(1)", "c = c"), ("int k in 1..2", r"\Pr[A] < k"), ("", r"\Pr A < 1")],
)
def test_refusals(annotation, formula):
    with pytest.raises(InputError):
        verdict(annotation, formula)


CHAIN = r"""
% littlestone: real t; given t \ge 1
% littlestone: assume LINK "Markov"
\begin{align} \label{tail}
  \Pr[X > t] &\overset{(a)}{\le} \frac{1}{t^2} \label{row} \\
             &\le \frac{1}{t}
\end{align}
% littlestone: real s; given s \ge 2; use tail(t = s)
\[ \Pr[X > s] \le 1/2 \label{user} \]
"""


@pytest.mark.parametrize("link", ["link 1", "(a)", "link row"])
def test_an_assumed_link(cli, write, link):
    run = cli("check", write(CHAIN.replace("LINK", link)), "--json")
    assumption, tail, user = run.json["claims"]
    assert run.code == 0
    assert (assumption["id"], assumption["verdict"]) == ("tail.link1", "assumed")
    assert [link["verdict"] for link in tail["links"]] == ["assumed", "proved"]
    assert tail["assumes"] == user["assumes"] == ["tail.link1"]


def test_the_other_links_are_still_refuted(cli, write):
    text = CHAIN.replace("LINK", r"\Pr[X > t] \le 1/t^2").replace("{1}{t}", "{1}{2t}")
    _, tail, user = cli("check", write(text), "--json").json["claims"]
    assert [link["verdict"] for link in tail["links"]] == ["proved", "refuted"]
    assert (tail["line"], tail["assumes"], user["verdict"]) == (6, ["tail.fact1"], "broken")


@pytest.mark.parametrize(
    ("lemma", "user", "wanted"),
    [
        ("real t", "real s; use a(t = s)", "unknown"),
        ("check", "real t; use a", "unknown"),
        ("int n; real t[1..n]", "int n; real t[1..n]; use a(t[i] = 0)", "unknown"),
        ("int n; real t[1..n]", "int n; real t[1..n]; use a", "proved"),
    ],
)
def test_an_instance_speaks_of_its_own_values(cli, write, lemma, user, wanted):
    display = r"\[ \Pr[X > t] \le 1/2 LABEL \]"
    first = f'% littlestone: {lemma}; assume "so"\n' + display.replace("LABEL", r"\label{a}")
    text = f"{first}\n% littlestone: {user}\n{display.replace('LABEL', '')}"
    assert cli("check", write(text), "--json").json["claims"][-1]["verdict"] == wanted


def test_an_open_link_prints_as_written_and_says_how_to_assume_it(cli, write):
    display = r"\[ 0 \le \Pr[X > \eta Y] \le \eta \]"
    head = "% littlestone: real \\eta; given \\eta > 0"
    out = cli("check", write(f"{head}\n{display}")).out
    assert r"\Pr[X > \eta Y] <= eta" in out
    advice = out.split("add: ")[1].splitlines()[0]
    assert cli("check", write(f"{head}\n{advice}\n{display}")).code == 0
