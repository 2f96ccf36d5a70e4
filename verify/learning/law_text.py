"""Laws and their measures as text."""

from collections.abc import Mapping

from verify.display import counted, table
from verify.exact.number import Number
from verify.exact.rationals import fraction_text
from verify.learning.values import brief
from verify.learning.vote_rule import FAILURE, TIE_RULES, VoteRule

_MAX_ROWS = 40

Column = Mapping[str, Number]


def describe_vote(rule: VoteRule) -> str:
    return (
        f"A_G: the most frequent output of {counted(rule.k, 'run')} of G, "
        f"if it comes at least {counted(rule.quorum, 'time')} (η = {brief(rule.eta)});\n"
        f"     {TIE_RULES[rule.ties]}"
    )


def output_table(columns: Mapping[str, Column], law: Column, in_full: bool) -> str:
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
        f"{text:{width}} {in_decimals(number, 6)}" if number and "/" in text else text
        for number, text in zip(numbers, texts, strict=True)
    ]


def _value(number: Number, in_full: bool) -> str:
    return fraction_text(number.exact) if in_full and number.exact is not None else str(number)


def in_decimals(number: Number, digits: int) -> str:
    text = number.approximately(digits)
    if text.startswith("["):
        return f"in {text}"
    is_exact = number.lo == number.hi and len(number.lo.as_tuple().digits) <= digits
    return f"{'=' if is_exact else '≈'} {text}"


def in_bits(value: Number, digits: int = 12) -> str:
    return f"{in_decimals(value, digits)} {'bit' if value.exact == 1 else 'bits'}"


def exactness(laws: Mapping[str, Column]) -> str:
    """Says of each law whether it was computed exactly, since long fractions print rounded."""
    sentences = []
    for name, law in laws.items():
        if all(number.exact is not None for number in law.values()):
            sentences.append(f"{name} is exact")
        else:
            width = max(number.width for number in law.values())
            sentences.append(f"{name} is enclosed to within 1e{width.adjusted() + 1}")
    return "; ".join(sentences) + "."
