"""The combinatorial families. Each builder lists every hypothesis once."""

from collections.abc import Iterable
from itertools import combinations, permutations
from typing import TypeAlias

# The bit strings, and the names of the points (none when their numbers say it all).
Built: TypeAlias = tuple[Iterable[str], Iterable[str]]


def bit_strings(masks: Iterable[int], points: int) -> list[str]:
    """Bit x of a mask is the label of point x."""
    layout = f"0{points}b"
    return [format(mask, layout)[::-1] for mask in masks]


def thresholds(n: int) -> Built:
    return ("0" * a + "1" * (n - a) for a in range(n + 1)), ()


def singletons(n: int) -> Built:
    return ("0" * x + "1" + "0" * (n - x - 1) for x in range(n)), ()


def cube(n: int) -> Built:
    return _binary_words(n), ()


def sparse(n: int, k: int) -> Built:
    masks = (
        sum(1 << x for x in ones)
        for size in range(min(k, n) + 1)
        for ones in combinations(range(n), size)
    )
    return bit_strings(masks, n), ()


def unions(n: int, k: int) -> Built:
    # The gaps at which the label changes determine the runs.
    masks = (
        sum(1 << end for end in gaps[1::2]) - sum(1 << start for start in gaps[::2])
        for runs in range(min(k, (n + 1) // 2) + 1)
        for gaps in combinations(range(n + 1), 2 * runs)
    )
    return bit_strings(masks, n), ()


def parities(n: int) -> Built:
    masks = [0]
    for variable in _variables(n):
        masks += [mask ^ variable for mask in masks]
    return bit_strings(masks, 2**n), _binary_words(n)


def conjunctions(n: int) -> Built:
    masks = [(1 << 2**n) - 1]
    for variable in _variables(n):
        masks += [mask & literal for literal in (variable, ~variable) for mask in masks]
    return bit_strings([0, *masks], 2**n), _binary_words(n)


def orders(n: int) -> Built:
    pairs = list(combinations(range(n), 2))
    rows = (
        "".join(["1" if rank[i] < rank[j] else "0" for i, j in pairs])
        for rank in permutations(range(n))
    )
    return rows, (f"{i}<{j}" for i, j in pairs)


def _binary_words(n: int) -> list[str]:
    layout = f"0{n}b"
    return [format(word, layout) for word in range(2**n)]


def _variables(n: int) -> list[int]:
    """For each coordinate of {0,1}^n, the mask of the points at which it is 1."""
    return [int(("1" * 2**i + "0" * 2**i) * 2 ** (n - i - 1), 2) for i in range(n)]
