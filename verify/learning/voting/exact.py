"""The exact law of the vote, from exponential generating functions.

Let A(x) = 1 + x + … + x^(c-1)/(c-1)! + t x^c/c!. Output i wins with the count c when the others
share k - c runs and stay at or below c, which has the weight

    k! w_i^c / c! * [x^(k-c)] of the product of A(w_j x) over j != i.

A rival that reaches c brings a factor t. Integrating t over [0, 1] shares a tie equally, and
putting t = 0 or 1 gives it to the lowest output. The series are multiplied modulo word-sized
primes, which is several times as fast as with long integers.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate
from operator import mul

from flint import fmpq_poly, fmpz, nmod, nmod_mat, nmod_poly

from verify.learning.vote_rule import VoteRule

# FLINT's products are quickest a few bits short of a word.
_PRIME_BITS = 60
_PRIMES: list[int] = []


def vote_chances(parts: Sequence[int], rule: VoteRule) -> list[Fraction]:
    """Of each output, then of failure. `parts` are positive and in proportion to the law of G."""
    total = sum(parts)
    shares = 1 if rule.ties == "lowest" else math.lcm(*range(1, _most_tied(len(parts), rule) + 1))
    denominator = fmpz(total) ** rule.k * shares
    wins = _contested_wins(parts, rule, shares, denominator)
    clear = {part: _majority_weight(part, total - part, rule) * shares for part in set(parts)}
    weights = [int(win + clear[part]) for win, part in zip(wins, parts, strict=True)]
    weights.append(int(denominator) - sum(weights))
    reduced = {weight: Fraction(weight, int(denominator)) for weight in set(weights)}
    return [reduced[weight] for weight in weights]


def steps(parts: Sequence[int], rule: VoteRule) -> float:
    """An estimate of the work. A step is about a microsecond."""
    k, kinds = rule.k, len(set(parts))
    words = 1 + k * math.log2(sum(parts)) / _PRIME_BITS
    # Python reduces a fraction in quadratic time.
    work = kinds * k * (1 + words * (1 + words / k) / 100) + len(parts) * words**2 / 100
    levels = _contested_levels(len(parts), rule)
    if levels and len(parts) > 2:
        first = levels.start
        product = 2 + k * min(k / 3000, 0.1)
        if rule.ties == "lowest":
            each = (levels.stop - first) * 3 * len(parts) * product
        else:
            nodes = levels.stop - first + k * math.log(max(1, k / 3 / first))
            factors = sum(2 * count.bit_length() - 1 for count in Counter(parts).values())
            each = nodes * ((factors + 3) * product + k / 8)
        work += words * (each + kinds * k / 3)
    return work


def _most_tied(outputs: int, rule: VoteRule) -> int:
    return min(outputs, rule.k // rule.quorum)


def _contested_levels(outputs: int, rule: VoteRule) -> range:
    """The winning counts that a rival can reach too."""
    return range(max(rule.quorum, -(-rule.k // outputs)), rule.k // 2 + 1)


def _majority_weight(part: int, rest: int, rule: VoteRule) -> fmpz:
    """The weight of the outcomes in which one output takes over half of the runs."""
    least = max(rule.quorum, rule.k // 2 + 1)
    term = weight = fmpz(part) ** rule.k
    for count in range(rule.k, least, -1):
        term = term * (count * rest) // ((rule.k - count + 1) * part)
        weight += term
    return weight


def _contested_wins(parts: Sequence[int], rule: VoteRule, shares: int, bound: fmpz) -> list[fmpz]:
    """`shares` times the weight of each output's other wins, by Chinese remainders."""
    wins, modulus = [fmpz(0)] * len(parts), fmpz(1)
    if not _contested_levels(len(parts), rule):
        return wins
    if len(parts) == 2:
        tie = fmpz.bin_uiui(rule.k, rule.k // 2) * fmpz(parts[0] * parts[1]) ** (rule.k // 2)
        return [tie, fmpz(0)] if rule.ties == "lowest" else [tie, tie]
    for prime in _primes():
        field = _Field(prime, rule)
        found = field.lowest_wins(parts) if rule.ties == "lowest" else field.shared_wins(parts)
        scale, step = field.factorial * shares, 1 / nmod(modulus, prime)
        wins = [
            win + modulus * int((residue * scale - win) * step)
            for win, residue in zip(wins, found, strict=True)
        ]
        modulus *= prime
        if modulus > bound:
            break
    return wins


def _primes() -> Iterator[int]:
    """Primes that are -1 modulo 60, in which 3 and 5 are squares, so Gauss's first rules exist."""
    yield from _PRIMES
    for candidate in range(_PRIMES[-1] - 60 if _PRIMES else 2**_PRIME_BITS // 60 * 60 - 1, 0, -60):
        if fmpz(candidate).is_prime():
            _PRIMES.append(candidate)
            yield candidate


class _Field:
    """The computation modulo one prime. Wins still lack the factor k!, and `shares`."""

    def __init__(self, prime: int, rule: VoteRule) -> None:
        self.prime, self.rule = prime, rule
        self.one = nmod(1, prime)
        self.factorial = math.prod(range(1, rule.k + 1), start=self.one)
        inverses = accumulate(range(rule.k, 0, -1), mul, initial=1 / self.factorial)
        self.inverse_factorials = list(inverses)[::-1]
        self.rules: dict[int, list[tuple[nmod, nmod]]] = {}

    def quadrature(self, degree: int) -> list[tuple[nmod, nmod]]:
        """Nodes and weights that integrate a polynomial of this degree over [0, 1]."""
        half = degree // 2
        if half not in self.rules:
            if half < 3:
                legendre = nmod_poly(fmpq_poly.legendre_p(half + 1).numer(), self.prime)
                offsets = [root for root, _ in legendre.roots()]
            else:  # An odd number of symmetric nodes gains one degree.
                offsets = [self.one * n for n in range(-half, half + 1)]
            nodes = [(offset + 1) / 2 for offset in offsets]
            powers = nmod_mat([[t**d for t in nodes] for d in range(len(nodes))], self.prime)
            moments = nmod_mat([[self.one / (d + 1)] for d in range(len(nodes))], self.prime)
            self.rules[half] = list(zip(nodes, powers.solve(moments).entries(), strict=True))
        return self.rules[half]

    def exponential(self, part: int) -> nmod_poly:
        powers = accumulate([nmod(part, self.prime)] * (self.rule.k // 2), mul, initial=self.one)
        return nmod_poly(list(map(mul, powers, self.inverse_factorials)), self.prime)

    def shared_wins(self, parts: Sequence[int]) -> list[nmod]:
        """Dividing the whole product by A(w x) leaves a polynomial in w that serves all outputs."""
        k, groups = self.rule.k, Counter(parts)
        series = [self.exponential(part) for part in (1, *groups)]
        by_weight = nmod_poly([], self.prime)
        for level in _contested_levels(len(parts), self.rule):
            length = k - level + 1
            below = [each.truncate(level) for each in series]
            tops = [each.truncate(level + 1) - low for each, low in zip(series, below, strict=True)]
            for t, weight in self.quadrature(min(len(parts), k // level) - 1):
                plain, *factors = (low + high * t for low, high in zip(below, tops, strict=True))
                whole = _product(factors, list(groups.values()), length).reverse(length - 1)
                terms = map(mul, whole.coeffs(), plain.inverse_series_trunc(length).coeffs())
                scale = self.inverse_factorials[level] * weight
                by_weight += (nmod_poly(list(terms), self.prime) * scale).left_shift(level)
        return [by_weight(nmod(part, self.prime)) for part in parts]

    def lowest_wins(self, parts: Sequence[int]) -> list[nmod]:
        series = {part: self.exponential(part) for part in set(parts)}
        unit = nmod_poly([1], self.prime)
        wins = [self.one * 0] * len(parts)
        for level in _contested_levels(len(parts), self.rule):
            left = self.rule.k - level
            later = [unit]
            for part in reversed(parts[1:]):
                later.append(later[-1].mul_low(series[part].truncate(level + 1), left + 1))
            earlier = unit
            for index, part in enumerate(parts):
                wins[index] += earlier.mul_low(later.pop(), left + 1)[left] * series[part][level]
                earlier = earlier.mul_low(series[part].truncate(level), left + 1)
        return wins


def _product(factors: list[nmod_poly], powers: list[int], length: int) -> nmod_poly:
    level = [f if n == 1 else f.pow_trunc(n, length) for f, n in zip(factors, powers, strict=True)]
    while len(level) > 1:
        paired = [a.mul_low(b, length) for a, b in zip(level[::2], level[1::2], strict=False)]
        level = paired + level[2 * len(paired) :]
    return level[0].truncate(length)
