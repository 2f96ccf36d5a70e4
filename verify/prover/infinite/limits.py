"""The limit of a term in one variable, for every value of the other variables."""

from dataclasses import dataclass

from verify.prover.algebra.facts import domain
from verify.prover.algebra.substitution import substitute
from verify.prover.algebra.terms import ZERO, Kind, Meaningless, Term, TooLarge, as_term
from verify.prover.context import Context
from verify.prover.infinite.asymptotics import Expander, ask
from verify.prover.infinite.expansions import Expansion, NoExpansion, TooCoarse, constant
from verify.prover.infinite.scales import UNIT, X

_CONTINUOUS = (Kind.VARIABLE, Kind.EXP, Kind.LN, Kind.BASE, Kind.ABS)
_WORK = 12_000


@dataclass(frozen=True)
class Infinity:
    sign: int


def limit(
    context: Context, term: Term, name: str, at: Term | Infinity, side: int = 1
) -> Term | Infinity | None:
    """The limit from above (side 1) or below (-1), if one holds all over the context.

    The context and `at` do not mention the name. The caller vouches that the term is defined
    near `at` on that side.
    """
    if name not in term.names:
        return term
    known, key = context.session.memo("limits"), (context, term, name, at, side)
    if key not in known:
        with context.session.allow(_WORK):
            value = value_at(context, term, name, at) if isinstance(at, Term) else None
            if value is None:
                known[key] = ask(context, name, lambda e: _limit(e, term), _path(at, side))
            else:
                known[key] = value
    result: Term | Infinity | None = known.get(key)
    return result


def eventual_sign(
    context: Context, term: Term, name: str, at: Term | Infinity, side: int = 1
) -> int | None:
    """The strict sign that the term keeps near enough to `at`, under the terms of `limit`."""
    with context.session.allow(_WORK):
        return ask(context, name, lambda e: e.dominant(e.expand(term))[1], _path(at, side))
    return None


def value_at(context: Context, term: Term, name: str, at: Term) -> Term | None:
    """The value, if the term quickly shows that it is defined and continuous there."""
    if any(a.kind not in _CONTINUOUS for a in term.all_atoms if name in a.names):
        return None
    try:
        for need in (need for need in domain(term) if name in need.term.names):
            if not context.implies(need.about(substitute(context, need.term, name, at))):
                return None
        return substitute(context, term, name, at)
    except (Meaningless, TooLarge):
        return None


def _path(at: Term | Infinity, side: int) -> Expansion:
    if isinstance(at, Infinity):
        return Expansion({X: as_term(at.sign)})
    return Expansion({**constant(at).terms, X**-1: as_term(side)})


def _limit(expander: Expander, term: Term) -> Term | Infinity:
    value = expander.expand(term)
    lasting = [scale for scale in value.without(UNIT).scales if not expander.vanishes(scale)]
    if not lasting:
        return value.terms.get(UNIT, ZERO)
    scale, sign = expander.dominant(value)
    if expander.explodes(scale):
        return Infinity(sign)
    raise TooCoarse if value.errors else NoExpansion
