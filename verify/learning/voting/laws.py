"""The vote's law: choosing between fractions and enclosures, and tightening the enclosures."""

import math
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from contextlib import AbstractContextManager
from fractions import Fraction

from verify.display import counted
from verify.exact.balls import Ball, ball, precision, sign
from verify.learning.chances import Chance, Law
from verify.learning.limits import CHEAP_STEPS, MAX_STEPS, require_affordable
from verify.learning.values import brief, in_whole_parts
from verify.learning.vote_rule import FAILURE, VoteRule
from verify.learning.voting import exact
from verify.learning.voting.enclosed import FAILING, Vote
from verify.learning.voting.groups import Group
from verify.learning.voting.rivals import TIE_ENTROPY

BITS = 50
# A tiny probability is given this many fewer bits, relative to its size.
_RELATIVE_SLACK = 16
_ADVICE = "reduce k or the number of outputs"


def vote_law(law: Mapping[str, Chance], rule: VoteRule, bits: int = BITS) -> Mapping[str, Chance]:
    """Exact if that is cheap, else to within 2^-bits. The outputs of `law` come lowest first.

    A ball must be certainly positive, and accurate to about `bits + log2(k)` bits of its size.
    """
    fractions = {output: p for output, p in law.items() if isinstance(p, Fraction)}
    if len(fractions) == len(law) and exact_steps(fractions, rule) <= CHEAP_STEPS:
        return exact_vote_law(fractions, rule)
    return enclosed_vote_law(law, rule, bits)


def exact_steps(law: Law, rule: VoteRule) -> float:
    parts = in_whole_parts([p for p in law.values() if p])
    return 1 if len(parts) == 1 else exact.steps(parts, rule)


def exact_vote_law(law: Law, rule: VoteRule) -> Law:
    outputs = [output for output, p in law.items() if p]
    job = f"the exact law of {_size(len(outputs), rule)}"
    require_affordable(math.log10(exact_steps(law, rule)), job, f"drop --exact, or {_ADVICE}")
    parts = in_whole_parts([law[output] for output in outputs])
    *wins, failure = exact.vote_chances(parts, rule) if parts[1:] else (Fraction(1), Fraction(0))
    return dict.fromkeys(law, Fraction(0)) | dict(zip(outputs, wins, strict=True), failure=failure)


def enclosed_vote_law(
    law: Mapping[str, Chance], rule: VoteRule, bits: int = BITS
) -> dict[str, Chance]:
    found: dict[str, Chance] = dict.fromkeys([*law, FAILURE], Fraction(0))
    with _working_precision(rule, bits):
        members, groups = _grouped(law, rule)
        if len(members) == len(members[0]) == 1:
            return found | {members[0][0]: Fraction(1)}
        vote = Vote(groups, rule, rule.ties)
        # The heaviest output has the most counts to sum, and is what the others leave.
        top = max(range(len(groups)), key=lambda index: groups[index].log)
        others = [index for index in range(len(groups)) if index != top]
        chances = _tightened(vote, others + [FAILING] * vote.can_fail, bits, rule)
        taken = sum((chances[i] * groups[i].size for i in others), chances.get(FAILING, ball(0)))
        chances[top] = (1 - taken) / groups[top].size
        if groups[top].size > 1:  # Its members may differ within their common ball.
            chances[top] *= (groups[top].chance / groups[top].chance.mid()) ** (2 * rule.k)
        if chances[top].rel_accuracy_bits() < bits - _RELATIVE_SLACK:
            chances |= _tightened(vote, [top], bits, rule)
        for index, chance in chances.items():
            found |= dict.fromkeys([FAILURE] if index == FAILING else members[index], chance)
    if len(groups) == 1 and not vote.can_fail and isinstance(law[members[0][0]], Fraction):
        found |= dict.fromkeys(members[0], Fraction(1, vote.outputs))
    return found


def tie_entropy(law: Mapping[str, Chance], rule: VoteRule) -> Ball:
    """The mean of log2 of the number of tied winners, to within 1e-14. Failure counts as 0."""
    with _working_precision(rule, BITS):
        _, groups = _grouped(law, VoteRule(rule.k, rule.eta, "uniform"))
        vote = Vote(groups, rule, TIE_ENTROPY)
        if vote.outputs == 1 or 2 * vote.least > rule.k:
            return ball(0)
        tolerance = -BITS * math.log(2) - 2 * math.log(vote.outputs)
        tasks = {index: vote.task(index, tolerance) for index in range(len(groups))}
        job = f"the ties of {_size(vote.outputs, rule)}"
        require_affordable(math.log10(1 + vote.steps(tasks)), job, _ADVICE)
        return sum((part * groups[i].size for i, part in vote.enclose(tasks).items()), ball(0))


def _working_precision(rule: VoteRule, bits: int) -> AbstractContextManager[None]:
    return precision(bits + 80 + 2 * rule.k.bit_length())


def _grouped(law: Mapping[str, Chance], rule: VoteRule) -> tuple[list[list[str]], list[Group]]:
    """The possible outputs, together where they are surely equally likely to win."""
    same: dict[Hashable, list[str]] = defaultdict(list)
    for output, p in law.items():
        if isinstance(p, Fraction):
            if p:
                same[output if rule.ties == "lowest" else p].append(output)
        else:  # Equal balls give equal enclosures, even if the values in them differ.
            same[output if rule.ties == "lowest" else _ends(p)].append(output)
    members = list(same.values())
    outputs = sum(map(len, members))
    if outputs > 1:
        # Planning is quadratic in the groups, and its floats must tell counts apart.
        planning = 20 * len(members) ** 2 + 100 * math.sqrt(rule.k)
        require_affordable(math.log10(planning), _size(outputs, rule), _ADVICE)
    return members, [Group(ball(law[names[0]]), len(names)) for names in members]


def _ends(value: Ball) -> Hashable:
    return value.mid().man_exp(), value.rad().man_exp()


def _tightened(vote: Vote, winners: Sequence[int], bits: int, rule: VoteRule) -> dict[int, Ball]:
    """Leading digits come first. They are given up only where they would cost too much."""
    widest = -bits * math.log(2) - math.log(vote.outputs)
    relative = (_RELATIVE_SLACK - bits) * math.log(2)
    tolerances = {i: min(widest, vote.log_estimate(i) + relative) for i in winners}
    found: dict[int, Ball] = {}
    spent, drop = 0.0, 20.0
    while tolerances:
        tasks = {i: vote.task(i, tolerance) for i, tolerance in tolerances.items()}
        spent += 1000 + vote.steps(tasks)
        if spent > MAX_STEPS or drop > 1e7:
            break
        found |= vote.enclose(tasks)
        tolerances = {
            i: tolerance - drop
            for i, tolerance in tolerances.items()
            if not _is_tight(found[i], ball(widest).exp(), ball(relative).exp(), tolerance)
        }
        drop *= 3
    if missing := [i for i in winners if i not in found]:
        tasks = {i: vote.task(i, widest) for i in missing}
        require_affordable(math.log10(1 + vote.steps(tasks)), _size(vote.outputs, rule), _ADVICE)
        found |= vote.enclose(tasks)
    return found


def _is_tight(value: Ball, absolute: Ball, relative: Ball, log_tolerance: float) -> bool:
    """Also where the error is that of the inputs, which more work would not lessen."""
    if sign(value) == 1 and value.rad() < 4 * absolute.min(relative * value.lower()):
        return True
    return sign(value) == 1 and bool(value.rad() > ball(log_tolerance + 30).exp())


def _size(outputs: int, rule: VoteRule) -> str:
    return f"a vote of {brief(rule.k)} runs over {counted(outputs, 'output')}"
