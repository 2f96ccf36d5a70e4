"""Sums over binomial coefficients: the binomial theorem, Vandermonde and the hockey stick."""

from dataclasses import dataclass, replace
from fractions import Fraction

from verify.prover.algebra import functions
from verify.prover.algebra.factoring import divide, integer_power, inverse
from verify.prover.algebra.facts import Fact, compare
from verify.prover.algebra.functions import binomial, is_integer, power
from verify.prover.algebra.terms import ONE, ZERO, Kind, Term, as_term, total
from verify.prover.discrete.sums import (
    Closed,
    Piece,
    Sum,
    differences,
    is_natural,
    steps_of,
    whole_number,
)

_MAX_MISSING = 4


@dataclass(frozen=True)
class Row:
    """The terms weight(j) * binomial(top, j) * a^j * b^(top - j), for j from `low` to `high`."""

    top: Term
    weight: Term
    a: Term
    b: Term
    low: Term
    high: Term


def as_row(s: Sum, piece: Piece) -> Row | None:
    """The row's weight is written in the sum's index, which now stands for j."""
    context = s.context
    chosen = [pair for pair in piece.kernel if pair[0].kind is Kind.BINOMIAL]
    if len(chosen) != 1 or chosen[0][1] != 1:
        return None
    top, bottom = chosen[0][0].args
    if s.index in top.names or not is_integer(context, top) or not context.implies(Fact(top, ">=")):
        return None
    form = steps_of(bottom, s.index)
    if not form or abs(form[0]) != 1 or not is_integer(context, form[1]):
        return None
    shift = form[1] if form[0] == 1 else top - form[1]
    weight = s.at(s.position - shift, piece.weight) * functions.exp(-piece.rate * shift)
    row = Row(top, weight, functions.exp(piece.rate), ONE, s.start + shift, s.stop + shift)
    absorbs = False
    for a, k in (pair for pair in piece.kernel if pair not in chosen):
        if a.power(k) == inverse(s.position + shift + 1):
            absorbs = True
            continue
        if a.kind is not Kind.POWER or s.index in a.arg.names or not is_natural(k):
            return None
        if not (form := steps_of(a.args[1] * k, s.index)):
            return None
        slope, spare = form[0], form[1] - shift * form[0] + top * min(form[0], 0)
        if not is_integer(context, a.args[1] - s.position * Fraction(slope, k)):
            return None
        if not context.sign(a.arg) and not context.implies(Fact(spare, ">=")):
            return None
        ratio = integer_power(a.arg, abs(slope))
        row = replace(row, a=row.a * ratio) if slope > 0 else replace(row, b=row.b * ratio)
        row = replace(row, weight=row.weight * power(context, a.arg, spare))
    return _absorbed(s, row) if absorbs else row


def _absorbed(s: Sum, row: Row) -> Row | None:
    """The row over j + 1, by binomial(n, j)/(j + 1) = binomial(n + 1, j + 1)/(n + 1)."""
    if not s.context.sign(row.a) or not s.context.implies(Fact(row.low, ">=")):
        return None
    weight = divide(s.at(s.position - 1, row.weight), row.a * (row.top + 1))
    return Row(row.top + 1, weight, row.a, row.b, row.low + 1, row.high + 1)


def binomial_theorem(s: Sum, piece: Piece) -> Closed | None:
    if not (row := as_row(s, piece)):
        return None
    before, after = _missing(s, row.low), _missing(s, row.top - row.high)
    if before is None or after is None:
        return _half_row(s, row, before, after)
    if not s.context.implies(compare(row.top + 1, ">=", before + after)):
        return None
    left_out = [*map(as_term, range(before)), *(row.top - i for i in range(after))]
    value = whole_row(s, row) - total(_entry(s, row, j) for j in left_out)
    return Closed(value, "the binomial theorem")


def _half_row(s: Sum, row: Row, before: int | None, after: int | None) -> Closed | None:
    """A symmetric row, summed from one end to its middle."""
    if row.a != row.b or s.index in row.weight.names or 0 not in (before, after):
        return None
    reach = row.high if before == 0 else row.top - row.low
    excess = whole_number(reach * 2 + 1 - row.top)
    if excess is None or abs(excess) > 1:
        return None
    middle = _entry(s, row, row.top * Fraction(1, 2)) * excess if excess else ZERO
    return Closed((whole_row(s, row) + middle) * Fraction(1, 2), "the symmetry of the row")


def _missing(s: Sum, gap: Term) -> int | None:
    if s.context.implies(compare(gap, "<=")):
        return 0
    count = whole_number(gap)
    return count if count is not None and count <= _MAX_MISSING else None


def _entry(s: Sum, row: Row, j: Term) -> Term:
    powers = power(s.context, row.a, j) * power(s.context, row.b, row.top - j)
    return s.at(j, row.weight) * functions.binomial_in(s.context, row.top, j) * powers


def whole_row(s: Sum, row: Row) -> Term:
    """Newton's series writes the weight in the binomial(j, i), whose sums are known."""
    context, both = s.context, row.a + row.b
    parts = []
    for order, difference in differences(s, row.weight):
        exponent = row.top - order
        if not context.sign(both):
            # A negative exponent comes with the factor binomial(top, order) = 0.
            exponent = (exponent + functions.absolute(context, exponent)) * Fraction(1, 2)
        moment = binomial(row.top, as_term(order)) * integer_power(row.a, order)
        parts.append(s.at(ZERO, difference) * moment * power(context, both, exponent))
    return total(parts)


def hockey_stick(s: Sum, piece: Piece) -> Closed | None:
    """Both forms telescope by Pascal's rule, which holds for every top and bottom."""
    if piece.rate or s.index in piece.weight.names or len(piece.kernel) != 1:
        return None
    ((a, k),) = piece.kernel
    if a.kind is not Kind.BINOMIAL or k != 1:
        return None
    top, bottom = a.args
    slopes = [form and form[0] for form in (steps_of(arg, s.index) for arg in a.args)]
    if slopes not in ([1, 0], [1, 1], [-1, 0], [-1, -1]):
        return None
    if not is_integer(s.context.with_integer(s.index), bottom):
        return None
    below = binomial(top, bottom - 1 if slopes[1] else bottom + 1)
    first, past = (s.start, s.stop + 1) if slopes[0] == 1 else (s.stop, s.start - 1)
    return Closed(piece.weight * (s.at(past, below) - s.at(first, below)), "the hockey stick")


def vandermonde(s: Sum, piece: Piece) -> Closed | None:
    """The sum of weight(j) * binomial(m, j) * binomial(n, r - j) over all j that count."""
    if piece.rate or any(a.kind is not Kind.BINOMIAL or k not in (1, 2) for a, k in piece.kernel):
        return None
    factors = [a.args for a, k in piece.kernel for _ in range(int(k))]
    if len(factors) != 2 or any(s.index in top.names for top, _ in factors):
        return None
    for (m, j), (n, other) in (factors, factors[::-1]):
        shift = j - s.position
        if s.index in (j + other).names and _is_count(s, n):
            other = n - other
        r = j + other
        if s.index in shift.names | r.names:
            continue
        if not all(is_integer(s.context, term) for term in (shift, r)):
            continue
        lows = [ZERO, *[r - n] * _is_count(s, n)]
        highs = [r, *[m] * _is_count(s, m)]
        starts_early = any(s.context.implies(compare(s.start + shift, "<=", x)) for x in lows)
        if starts_early and any(s.context.implies(compare(s.stop + shift, ">=", x)) for x in highs):
            value = total(
                s.at(-shift, difference) * binomial(m, as_term(i)) * binomial(m + n - i, r - i)
                for i, difference in differences(s, piece.weight)
            )
            return Closed(value, "Vandermonde's identity")
    return None


def _is_count(s: Sum, term: Term) -> bool:
    return is_integer(s.context, term) and s.context.implies(Fact(term, ">="))
