"""The words in which a claim speaks of classes, samples, laws and votes.

This file says what each word takes and gives, and what a proof may know of it. The values are
computed in `verify.audit.finite`.
"""

from dataclasses import dataclass
from enum import IntEnum

NUMBERS = ("real", "int", "truth")  # A truth is 1 or 0.
DECLARED_KINDS = ("class", "hypothesis", "sample", "distribution", "law", "ties")


class Symmetry(IntEnum):
    """The changes to a class that leave a word's value alone."""

    NONE = 0
    PERMUTATIONS = 1
    PERMUTATIONS_AND_FLIPS = 2


@dataclass(frozen=True)
class Word:
    """`needs`, `bounds` and `meaning` are chains in the proof language.

    In them `it` is the word's value, and `q` is also the law behind a vote. `needs` is where the
    word has a value; None means that only evaluation can tell. A word with `per_output` has an
    output's number as its last argument.
    """

    name: str
    parameters: tuple[tuple[str, str], ...]  # Each name, and the kinds it may be, joined by |.
    result: str
    repeats: int  # How many of the last parameters may come again.
    symmetry: Symmetry
    needs: tuple[str, ...] | None
    bounds: tuple[str, ...]
    meaning: tuple[str, ...]
    per_output: bool
    default: str  # The word that stands for a last argument that is left out.

    @property
    def usage(self) -> str:
        names = [name for name, _ in self.parameters] + ["…"] * bool(self.repeats)
        return f"{self.name}({', '.join(names)})" if names else self.name


WORDS: dict[str, Word] = {}


def _word(
    name: str,
    parameters: str,
    result: str,
    symmetry: Symmetry = Symmetry.PERMUTATIONS_AND_FLIPS,
    *,
    repeats: int = 0,
    needs: tuple[str, ...] | None = None,
    bounds: tuple[str, ...] = (),
    meaning: tuple[str, ...] = (),
    per_output: bool = False,
    default: str = "",
) -> None:
    pairs = (part.split()[::-1] for part in parameters.split(",") if part)
    typed = tuple((parameter, kind) for parameter, kind in pairs)
    bounds += ("0 <= it <= 1",) * (result == "truth")
    WORDS[name] = Word(
        name, typed, result, repeats, symmetry, needs, bounds, meaning, per_output, default
    )


_NONE, _PERMUTATIONS = Symmetry.NONE, Symmetry.PERMUTATIONS
_EACH = "for f in 1..outputs(q)"

# Finite sets. `range` and `list` are written a..b and {a, b}.
_word("classes", "int n", "set of class")
_word("hypotheses", "class H", "set of hypothesis")
_word("samples", "hypothesis h, int length", "set of sample")
_word("distributions", "class H, int denominator", "set of distribution")
_word("laws", "int denominator", "set of law")

# Classes.
for _name in ("thresholds", "intervals", "singletons", "cube", "parities", "conjunctions"):
    _word(_name, "int n", "class", _NONE)
for _name in ("rectangles", "orders"):
    _word(_name, "int n", "class", _NONE)
for _name in ("unions", "sparse"):
    _word(_name, "int n, int k", "class", _NONE)
_word("projective", "int q", "class", _NONE)
_word("affine", "int q, int l, int d", "class", _NONE)
_word("equations", "int q, int l, int m", "class", _NONE)
_word("flats", "int l, int d", "class", _NONE)
_word("table", "text row", "class", _NONE, repeats=1)
_word("class_file", "text path", "class", _NONE)
_word("dual", "class H", "class", _PERMUTATIONS, needs=())

# What is measured of a class.
_word("size", "class H", "int", needs=(), bounds=("it >= 1",))
_word("points", "class H", "int", needs=(), bounds=("it >= 0",))
for _name in ("ldim", "vc", "tree_depth", "game_value"):
    _word(_name, "class H", "int", needs=(), bounds=("it >= 0",))
_word("randomized_ldim", "class H", "real", needs=(), bounds=("it >= 0",))
for _name in ("threshold_dim", "soa_mistakes", "height"):
    _word(_name, "class H", "int", _PERMUTATIONS, needs=(), bounds=("it >= 0",))
_word("intersection_closed", "class H", "truth", _PERMUTATIONS, needs=())
_word("shatters", "class H, int depth", "truth", needs=("depth >= 0",))

# Hypotheses and samples. `label` is written h[x].
_word("bits", "text bits", "hypothesis", _NONE)
_word("label", "hypothesis h, int x", "int", _NONE)
_word("member", "hypothesis h, class H", "truth", needs=())
_word("distance", "hypothesis g, hypothesis h", "int")
_word("labelled", "hypothesis h, int x", "sample", _NONE, repeats=1)
_word("no_examples", "", "sample", needs=())
_word("negatives", "sample S", "int", _PERMUTATIONS, needs=(), bounds=("it >= 0",))
_word("soa", "class H, sample S", "hypothesis", _PERMUTATIONS)
_word("closure", "class H, sample S", "hypothesis", _PERMUTATIONS)

# Distributions, and the laws of learners on them.
_word("weighted", "hypothesis target, real weight", "distribution", _NONE, repeats=1)
_word("target", "distribution D", "hypothesis", needs=())
_word("realizable", "distribution D, class H", "truth", needs=())
_word("law", "real chance", "law", repeats=1)
_word("atoms", "int count, real chance", "law", repeats=2)
_word("model", "text path", "law")
_ON, _REALIZABLE = "class H, distribution D", "realizable(D, H)"
for _name in ("soa_learner", "erm", "random_erm"):
    _word(_name, f"{_ON}, int n", "law", _NONE, needs=(_REALIZABLE, "n >= 1"))
_CLOSED = (_REALIZABLE, "intersection_closed(H)")
_word("closure_learner", f"{_ON}, int n", "law", _NONE, needs=(*_CLOSED, "n >= 1"))
_BLOCKS, _SIZES = f"{_ON}, int block, int budget", ("block >= 1", "budget >= 0")
_word("tournament", _BLOCKS, "law", _NONE, needs=(_REALIZABLE, *_SIZES))
_word("positive_tournament", _BLOCKS, "law", _NONE, needs=(*_CLOSED, *_SIZES))

# The outputs of a law are numbered from 1, the likeliest first. `chance` is written q[f].
_word("outputs", "law q", "int", needs=(), bounds=("it >= 1",))
_word("chance", "law|vote X, int f", "real", needs=(), per_output=True)
_word("output", "law q, int f", "hypothesis", _NONE)
_word("loss", "law q, int f", "real", _NONE, per_output=True, needs=())
_word(
    "above",
    "law q, real level",
    "int",
    needs=(),
    bounds=("0 <= it <= outputs(q)",),
    meaning=("q[f] > level for f in 1..it", "q[f] <= level for f in it + 1..outputs(q)"),
)
_word(
    "stability",
    "law q, real epsilon",
    "real",
    _NONE,
    needs=(),
    bounds=("0 <= it <= 1",),
    meaning=("it <= q[1]",),
)

# The vote. Its outputs keep their numbers.
for _name in ("first", "uniform", "lowest"):
    _word(_name, "", "ties", needs=())
_word(
    "vote",
    "law q, int k, real eta, ties rule",
    "vote",
    needs=("k >= 1", "0 < eta <= 1"),
    default="first",
)
_word("failure", "vote P", "real", needs=(), bounds=("0 <= it <= 1",))
_word("entropy", "law|vote X", "real", needs=(), bounds=("it >= 0",))
_word("information", "law|vote X", "real", needs=(), bounds=("it >= 0",))

# What holds of every law and vote `X` by definition. As 0^0 is 1, -log2(p^p) is 0 at p = 0.
CHANCE_BOUNDS = {
    "law": (f"0 < X[f] <= X[1] {_EACH}", "X[1] <= 1", "sum(X[f], f, 1, outputs(q)) = 1"),
    "vote": (f"0 <= X[f] <= 1 {_EACH}", "failure(X) + sum(X[f], f, 1, outputs(q)) = 1"),
}
ENTROPY_MEANING = {
    "law": "entropy(X) = sum(-X[f]*log2(X[f]), f, 1, outputs(q))",
    "vote": "entropy(X) = -log2(failure(X)^failure(X)) + sum(-log2(X[f]^X[f]), f, 1, outputs(q))",
}
# The word that square brackets stand for, after each kind of object.
BRACKETS = {"law": "chance", "vote": "chance", "hypothesis": "label"}
