"""What `vote` and `law` return, and how it prints."""

from collections.abc import Mapping
from dataclasses import dataclass

from verify.display import Printable, counted, table
from verify.exact.number import Number
from verify.exact.rationals import fraction_text
from verify.learning.model import Model
from verify.learning.values import brief
from verify.learning.vote_rule import FAILURE, TIE_RULES, VoteRule

_MAX_ROWS = 40

Column = Mapping[str, Number]


@dataclass(frozen=True, repr=False)
class VoteResult(Printable):
    """`law` maps "0", "1", ... and "failure" to probabilities. `entropy` is in bits."""

    law: Column
    entropy: Number
    _learner_law: Column
    _rule: VoteRule
    _in_full: bool

    def __str__(self) -> str:
        columns = {"Pr(G)": self._learner_law, "Pr(A_G)": self.law}
        measures = _bits({"H(A_G)": self.entropy})
        outputs = _outputs(columns, self.law, self._in_full)
        return "\n\n".join([_describe(self._rule), outputs, measures])


@dataclass(frozen=True, repr=False)
class LawResult(Printable):
    """The laws of G and A_G and the loss of each output, by bit string.

    Without a vote, `law`, `entropy` and `information` are None. `limit` is None, or says why
    `information` is only bounded.
    """

    learner_law: Column
    loss: Column
    law: Column | None
    entropy: Number | None
    information: Number | None
    limit: str | None
    _model: Model
    _in_full: bool

    def __str__(self) -> str:
        model = self._model
        heading = (
            f"G: {model.learner} on {counted(model.n, 'example')}, target {model.target}, "
            f"{counted(len(model.hypotheses), 'hypothesis', 'hypotheses')}"
        )
        columns = {"loss": self.loss, "Pr(G)": self.learner_law}
        if not (model.vote and self.law and self.entropy and self.information):
            return f"{heading}\n\n{_outputs(columns, self.learner_law, self._in_full)}"
        sections = [
            f"{heading}\n{_describe(model.vote)}",
            _outputs({**columns, "Pr(A_G)": self.law}, self.law, self._in_full),
            _bits({"H(A_G)": self.entropy, "I(S^k; A_G)": self.information}),
        ]
        if self.limit:
            sections.append(f"Only 0 ≤ I ≤ H is known: {self.limit}.")
        return "\n\n".join(sections)


def _describe(rule: VoteRule) -> str:
    return (
        f"A_G: the most frequent output of {counted(rule.k, 'run')} of G, "
        f"if it comes at least {counted(rule.quorum, 'time')} (η = {brief(rule.eta)});\n"
        f"     {TIE_RULES[rule.ties]}"
    )


def _outputs(columns: Mapping[str, Column], law: Column, in_full: bool) -> str:
    """A row for each output of `law`, or for the likeliest of very many."""
    likeliest = sorted(law.keys() - {FAILURE}, key=lambda name: (-law[name].hi, len(name), name))
    hidden = set() if in_full else set(likeliest[_MAX_ROWS:])
    names = [name for name in law if name not in hidden]
    cells = [[title, *_cells(column, names, in_full)] for title, column in columns.items()]
    text = table(list(zip(["output", *names], *cells, strict=True)), indent="  ")
    if hidden:
        text += f"\n  and {counted(len(hidden), 'more output')}, none likelier; --exact lists all"
    return text


def _cells(column: Column, names: list[str], in_full: bool) -> list[str]:
    """Each number as it prints, with decimals beside a fraction too long to judge by eye."""
    numbers = [column.get(name) for name in names]
    texts = [_value(number, in_full) if number else "" for number in numbers]
    width = max((len(text) for text in texts if "/" in text), default=0)
    if width <= len("99/99"):
        return texts
    return [
        f"{text:{width}} {_decimal(number, 6)}" if number and "/" in text else text
        for number, text in zip(numbers, texts, strict=True)
    ]


def _value(number: Number, in_full: bool) -> str:
    return fraction_text(number.exact) if in_full and number.exact is not None else str(number)


def _decimal(number: Number, digits: int) -> str:
    text = number.approximately(digits)
    if text.startswith("["):
        return f"in {text}"
    is_exact = number.lo == number.hi and len(number.lo.as_tuple().digits) <= digits
    return f"{'=' if is_exact else '≈'} {text}"


def _bits(measures: Mapping[str, Number]) -> str:
    rows = [
        (name, f"{_decimal(value, 12)} {'bit' if value.exact == 1 else 'bits'}")
        for name, value in measures.items()
    ]
    return table(rows, indent="  ")
