"""Classes on up to five points as masks with a bit for each hypothesis, and their orbits.

A point cuts a class into two halves, which are classes on the other points. A mask is the least
of its orbit when no symmetry gives it a lesser upper half, or the same one and a lesser lower half.
So tables over the halves decide it, and the masks with one upper half are a piece of work.
"""

from functools import cache
from itertools import permutations
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

MAX_POINTS = 5

Masks: TypeAlias = NDArray[np.uint32]


def rows_of(mask: int, points: int) -> tuple[str, ...]:
    return tuple(f"{h:0{points}b}" for h in range(2**points) if mask >> h & 1)


@cache
def all_masks(points: int) -> Masks:
    return np.arange(2**2**points, dtype=np.uint32)


def halves(masks: Masks, points: int, bit: int) -> tuple[Masks, Masks]:
    """The hypotheses that say 0 at one point and those that say 1, without that point."""
    width = 2 ** (points - 1)
    lower, upper = masks & (2**width - 1), masks >> width
    of_lower, of_upper = _cuts(points, bit)
    both = of_lower.take(lower) | of_upper.take(upper)
    return both & (2**width - 1), both >> width


def upper_halves(points: int, flips: bool) -> list[int]:
    """Those that a least mask can have."""
    least, _ = _least_images(points - 1, flips)
    return list(map(int, np.flatnonzero(least == all_masks(points - 1))))


def least_masks(points: int, flips: bool, upper: int) -> Masks:
    """The non-empty classes with this upper half that are the least of their orbits."""
    least, mover = _least_images(points - 1, flips)
    low, high = _actions(points - 1, flips)
    lowers = settled = all_masks(points - 1)
    for symmetry in np.flatnonzero(low[:, upper & 255] | high[:, upper >> 8] == upper)[1:]:
        settled = np.minimum(settled, _images(low[symmetry], high[symmetry]))
    width = 2 ** (points - 1)
    masks = lowers[settled == lowers] | upper << width
    for bit in range(points):
        zeros, ones = halves(masks, points, bit)
        keep = np.ones(len(masks), dtype=bool)
        for top, bottom in [(ones, zeros), (zeros, ones)][: 1 + flips]:
            rival = least.take(top)
            keep &= rival >= upper
            tied = np.flatnonzero(rival == upper)
            move, rest = mover[top[tied]], bottom[tied]
            moved = low[move, rest & 255] | high[move, rest >> 8]
            keep[tied] &= settled[moved] >= masks[tied] & (2**width - 1)
        masks = masks[keep]
    return np.compress(masks != 0, masks)


@cache
def _cuts(points: int, bit: int) -> tuple[Masks, Masks]:
    """Where each lower half and each upper half goes when this bit is moved to the top."""
    width, below = 2 ** (points - 1), 2**bit - 1
    images = [(h >> bit & 1) * width | h >> 1 & ~below | h & below for h in range(2 * width)]
    return _spread(images[:width]), _spread(images[width:])


@cache
def _actions(points: int, flips: bool) -> tuple[Masks, Masks]:
    """For each symmetry, the identity first, the images of a mask's low and high byte."""
    moves = [
        [sum((h >> old & 1) << new for new, old in enumerate(order)) for h in range(2**points)]
        for order in permutations(range(points))
    ]
    moves = [[h ^ flip for h in move] for move in moves for flip in range(2 ** (points * flips))]
    return np.array([_spread(m[:8]) for m in moves]), np.array([_spread(m[8:]) for m in moves])


@cache
def _least_images(points: int, flips: bool) -> tuple[Masks, NDArray[np.intp]]:
    """The least mask in the orbit of each, and a symmetry that takes it there."""
    least = all_masks(points).copy()
    mover = np.zeros(len(least), dtype=np.intp)
    for symmetry, (low, high) in enumerate(zip(*_actions(points, flips), strict=True)):
        images = _images(low, high)
        mover[images < least] = symmetry
        np.minimum(least, images, out=least)
    return least, mover


def _images(low: Masks, high: Masks) -> Masks:
    return (high[:, None] | low).ravel()


def _spread(images: list[int]) -> Masks:
    """The image of every mask, when bit i goes to bit `images[i]`."""
    table = np.zeros(1, dtype=np.uint32)
    for image in images:
        table = np.concatenate([table, table | np.uint32(1 << image)])
    return table
