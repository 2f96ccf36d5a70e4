"""The geometric families. Each builder lists every hypothesis once."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product

from verify.classes.set_systems import Built, bit_strings


def rectangles(n: int) -> Built:
    spans = list(combinations(range(n + 1), 2))
    lines = ["0" * left + "1" * (right - left) + "0" * (n - right) for left, right in spans]
    rows = [
        "0" * (n * top) + line * (bottom - top) + "0" * (n * (n - bottom))
        for top, bottom in spans
        for line in lines
    ]
    return ["0" * n * n, *rows], _coordinates(list(product(range(n), repeat=2)), ",")


def affine(q: int, length: int, d: int) -> Built:
    vectors = list(product(range(q), repeat=length))
    masks = [0]
    if d == 0:
        masks += [1 << x for x in range(len(vectors))]
    else:
        levels = _LevelSets(q)
        for rank in range(min(d, length) + 1):
            for equations in _echelon_forms(q, length, length - rank):
                flats = [(1 << len(vectors)) - 1]
                for equation in equations:
                    flats = [flat & level for flat in flats for level in levels[equation]]
                masks += flats
    return bit_strings(masks, len(vectors)), _coordinates(vectors, ",")


def projective(q: int) -> Built:
    slopes = range(q)
    vectors = [(0, 0, 1), *((0, 1, z) for z in slopes), *product([1], slopes, slopes)]
    position = {vector: x for x, vector in enumerate(vectors)}
    # The line at infinity; then, with (1:y:z) as the point (y, z), y = c and z = m*y + c.
    lines = [vectors[: q + 1]]
    lines += [[(0, 0, 1), *((1, c, z) for z in slopes)] for c in slopes]
    lines += [
        [(0, 1, m), *((1, y, (m * y + c) % q) for y in slopes)] for m in slopes for c in slopes
    ]
    masks = (sum(1 << position[vector] for vector in line) for line in lines)
    return bit_strings(masks, len(vectors)), _coordinates(vectors, ":")


class _LevelSets(dict[tuple[int, ...], list[int]]):
    """For a linear form, the mask of the points at which it takes each value."""

    def __init__(self, q: int) -> None:
        self.q = q

    def __missing__(self, form: tuple[int, ...]) -> list[int]:
        values = [0]
        for coefficient in form:
            values = [(value + coefficient * t) % self.q for value in values for t in range(self.q)]
        self[form] = masks = [0] * self.q
        for x, value in enumerate(values):
            masks[value] |= 1 << x
        return masks


def _echelon_forms(q: int, length: int, rank: int) -> Iterator[tuple[tuple[int, ...], ...]]:
    """Each reduced row echelon matrix of this rank, hence each subspace, once."""
    for pivots in combinations(range(length), rank):
        choices = [
            [
                [int(column == pivot)] if column < pivot or column in pivots else range(q)
                for column in range(length)
            ]
            for pivot in pivots
        ]
        yield from product(*(product(*row) for row in choices))


def _coordinates(vectors: Sequence[tuple[int, ...]], separator: str) -> list[str]:
    return [f"({separator.join(map(str, vector))})" for vector in vectors]
