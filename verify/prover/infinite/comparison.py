"""Goals with series: evaluating them in a case, enclosing them, and comparing them termwise."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from verify.exact.balls import endpoints
from verify.language.tree import fresh_name
from verify.prover.algebra.binders import unbind
from verify.prover.algebra.facts import FALSE, Fact, above_zero, compare
from verify.prover.algebra.substitution import over_range, renormalise, rewrite
from verify.prover.algebra.terms import ONE, ZERO, Atom, Kind, Term, total, variable
from verify.prover.infinite.enclosures import enclose
from verify.prover.infinite.opened import Series
from verify.prover.infinite.sequence_limits import deciding_cases, limit_in_case
from verify.prover.infinite.series import sum_series
from verify.prover.proof import Goal, Move, Reason, Reduction

_MAX_PEELED = 8


def _series_in(term: Term) -> list[Atom]:
    return [a for a in term.all_atoms if a.kind is Kind.SERIES]


def evaluate_series(goal: Goal) -> Iterator[Move]:
    """A case or a substitution may have given a series a closed form."""
    for a in _series_in(goal.term):
        found = sum_series(Series.of(goal.context, a, goal.term.names))
        if found and not found.value.has(Kind.SERIES):
            fact = goal.fact.about(rewrite(goal.context, goal.term, {a: found.value}))
            reason: Reason = [a.term, " = ", found.value, f", by {found.rule}"]
            yield Reduction(reason, [Goal(goal.context, fact)], final=True)
            return


def evaluate_limits(goal: Goal) -> Iterator[Move]:
    """A limit stays in a goal only if its value depends on the case."""
    context = goal.context
    for a in (a for a in goal.term.all_atoms if a.kind is Kind.LIMIT):
        body, index = unbind(a, context.names | goal.term.names)
        body = renormalise(over_range(context, index, ONE, None), body)
        if (value := limit_in_case(context, body, index)) is not None:
            fact = goal.fact.about(rewrite(context, goal.term, {a: value}))
            reason: Reason = [a.term, " = ", value, ", by asymptotic expansion"]
            yield Reduction(reason, [Goal(context, fact)], final=True)
        elif cases := deciding_cases(context, body, index):
            contexts = {case: context.assume(case) for case in cases}
            subgoals = [Goal(c, FALSE if c.is_empty() else goal.fact) for c in contexts.values()]
            yield Reduction(["by cases"], subgoals, [["if ", case] for case in contexts])
        return


def by_enclosure(goal: Goal) -> Iterator[Move]:
    context = goal.context
    terms = (goal.term, *(fact.term for fact in context.facts))
    a = next((a for term in terms for a in _series_in(term) if not a.names), None)
    if not a or not (ends := endpoints(enclose(context, a.term))):
        return
    scale = 10**12
    low, high = Fraction(ends[0] * scale // 1, scale), Fraction(ends[1] * scale // 1 + 1, scale)
    value = variable(fresh_name("S", {*context.names, *goal.term.names}))
    bounded = context.only(fact for fact in context.facts if a not in fact.term.all_atoms)
    bounded = bounded.assume(compare(value, ">=", low), compare(value, "<=", high))
    # Outside the series' own value a part may be undefined, which only leaves those points out.
    for fact in (fact for fact in context.facts if a in fact.term.all_atoms):
        bounded = bounded.assume(fact.about(rewrite(bounded, fact.term, {a: value})))
    reason: Reason = ["enclosing ", value, " = ", a.term, f" ≈ {float(ends[0]):.10g}"]
    yield Reduction(
        reason, [Goal(bounded, goal.fact.about(rewrite(bounded, goal.term, {a: value})))]
    )


def as_one_series(goal: Goal) -> Iterator[tuple[Term, Series]]:
    """Ways to write the goal's term as a rest plus one series."""
    rest, parts = goal.term, []
    for a in _series_in(goal.term):
        powers = rest.collect(a)
        if set(powers) - {0} != {1} or powers[1].has(Kind.SERIES):
            return
        series = Series.of(goal.context, a, goal.term.names)
        parts.append(series.with_body(series.body * powers[1]))
        rest = powers.get(0, ZERO)
    if not parts or rest.has(Kind.SERIES):
        return
    gaps = [(part.start - parts[0].start).rational for part in parts]
    if all(gap is not None and abs(gap) <= _MAX_PEELED for gap in gaps):
        start = parts[0].start + max(gap or 0 for gap in gaps)
        heads = total(head(part, int((start - part.start).rational or 0)) for part in parts)
        yield rest + heads, replace(parts[0], body=total(part.body for part in parts), start=start)
    if any(gap != 0 for gap in gaps):
        bodies = (part.starting_at(parts[0].start).body for part in parts)
        yield rest, parts[0].with_body(total(bodies))


def head(series: Series, count: int) -> Term:
    return total(series.at(series.start + i) for i in range(count))


def termwise(goal: Goal) -> Iterator[Move]:
    context, fact = goal.context, goal.fact
    reason: Reason
    for rest, series in as_one_series(goal):
        several = len(_series_in(goal.term)) > 1
        if several and (found := sum_series(series)) and not found.value.has(Kind.SERIES):
            reason = ["as one series, which is ", found.value, f" by {found.rule}"]
            yield Reduction(reason, [Goal(context, fact.about(rest + found.value))])
        for count in (0, 1, 2, 4) if fact.is_inequality else ():
            later = replace(series, start=series.start + count)
            first = rest + head(series, count)
            for strict_terms in (False, True)[: 1 + fact.strict]:
                subgoals = [
                    Goal(context, above_zero(first, fact.strict and not strict_terms)),
                    Goal(later.inside, Fact(series.body, ">" if strict_terms else ">=")),
                ]
                reason = ["term by term, from ", series.position, " = ", later.start, " on"]
                yield Reduction(reason, subgoals)
