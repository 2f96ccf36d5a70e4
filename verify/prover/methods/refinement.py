"""z3 with refinement: where its model gets ln or exp wrong, tell it more and ask again."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import combinations

from verify.exact.balls import ball, endpoints, power
from verify.prover import smt
from verify.prover.algebra import functions
from verify.prover.algebra.factoring import divide
from verify.prover.algebra.facts import Fact, compare
from verify.prover.algebra.numeric import constant_value
from verify.prover.algebra.terms import Atom, Kind, Term, as_term
from verify.prover.context import Context
from verify.prover.proof import Goal, Move, Proof
from verify.prover.smtlib import Clause

_MAX_ROUNDS = 25
_MAX_ATOMS = 8

Model = dict[Atom, Fraction]
# A point of the graph of exp: (x, exp(x)) for an exponential, and (ln(y), y) for a logarithm.
Pair = tuple[Term, Term]


def refine(goal: Goal) -> Iterator[Move]:
    facts = [*smt.relevant_facts(goal.context, goal.fact), goal.fact.negated()]
    atoms = dict.fromkeys(a for fact in facts for a in fact.term.all_atoms)
    pairs = [
        (a.term, a.arg) if a.kind is Kind.LN else (a.arg, a.term)
        for a in atoms
        if a.kind in (Kind.LN, Kind.EXP)
    ]
    if any(y.names for _, y in pairs) and len(pairs) <= _MAX_ATOMS:
        yield partial(_refine, goal, facts, pairs)


def _refine(goal: Goal, facts: list[Fact], pairs: list[Pair]) -> Proof | None:
    context = goal.context
    clauses: list[Clause] = [(fact,) for fact in facts]
    for _ in range(_MAX_ROUNDS):
        answer = smt.solve(context, clauses, context.session.remaining // 4)
        if answer.unsatisfiable:
            return Proof(goal.fact, ["by z3, with tangent, secant and Padé bounds on ln and exp"])
        if answer.model is None:
            return None
        for lemmas in (_global_lemmas(pairs), _local_lemmas(context, pairs, answer.model)):
            if broken := [lemma for lemma in lemmas if _breaks(answer.model, lemma)][:3]:
                clauses += broken
                break
        else:
            return None
    return None


def _global_lemmas(pairs: list[Pair]) -> Iterator[Clause]:
    for (x, y), (u, v) in combinations(pairs, 2):
        if y.names or v.names:
            for operator, denial in (("<", ">="), (">", "<="), ("=", "!=")):
                yield (compare(y, denial, v), compare(x, operator, u))
    for x, y in pairs:
        if y.names:
            yield from _around(x, y)
    for (x, y), (u, v) in combinations(pairs, 2):
        if y.names or v.names:
            yield from _around(x - u, divide(y, v))


def _around(x: Term, y: Term) -> Iterator[Clause]:
    """Bounds on x = ln(y) that are tight at y = 1: tangents, then Padé approximants."""
    yield (compare(x, "<=", y - 1),)
    yield (compare(x * y, ">=", y - 1),)
    yield (compare(y, "=", 1), compare(x, "<", y - 1))
    yield (compare(y, "<", 1), compare(x * (y + 1), ">=", (y - 1) * 2))
    yield (compare(y, ">", 1), compare(x * (y + 1), "<=", (y - 1) * 2))
    yield (compare(x * (y * 4 + 2), "<=", (y - 1) * (y + 5)),)
    yield (compare(x * y * (y + 2) * 2, ">=", (y - 1) * (y * 5 + 1)),)
    yield (compare(x, "<"), compare(y, ">=", 1 + x + x * x * Fraction(1, 2)))


def _local_lemmas(context: Context, pairs: list[Pair], model: Model) -> Iterator[Clause]:
    """The same bounds, moved to a simple point near the model's."""
    for x, y in pairs:
        value = _value(model, y)
        if y.names and value and Fraction(1, 10**12) < value < 10**12:
            for denominator in (4, 100, 10**4):
                near = max(value, 1 / value).limit_denominator(denominator)
                near = near if value > 1 else 1 / near
                ends = endpoints(constant_value(functions.ln(context, as_term(near))))
                if ends:
                    slack = Fraction(1, denominator**2 * 100)
                    low = (ends[0] // slack) * slack
                    yield (compare(x - low - 2 * slack, "<=", y * (1 / near) - 1),)
                    yield (compare((x - low) * y, ">=", y - near),)


def _value(model: Model, term: Term) -> Fraction | None:
    result = Fraction(0)
    for monomial, c in term.parts.items():
        for a, k in monomial:
            base = model.get(a)
            if base is None or (base == 0 and k < 0) or (base < 0 and k.denominator != 1):
                return None
            if k.denominator == 1 and abs(k.numerator) < 100:
                c *= base**k.numerator
            elif ends := endpoints(power(ball(base), k)):
                c *= ends[0]
            else:
                return None
        result += c
    return result


def _breaks(model: Model, clause: Clause) -> bool:
    values = [_value(model, fact.term) for fact in clause]
    return all(
        value is not None and (value > 0) - (value < 0) not in fact.signs
        for fact, value in zip(clause, values, strict=True)
    )
