"""The baseline for dimensions: a memoised search on Python's integers, as one first writes it."""

from collections.abc import Sequence
from functools import cache


def plain_ldim(hypotheses: Sequence[str]) -> int:
    cells, points = "".join(hypotheses), len(hypotheses[0])
    columns = list({int(cells[point::points], 2) for point in range(points)})

    @cache
    def shatters(space: int, depth: int) -> bool:
        size = space.bit_count()
        if size < 1 << depth:
            return False
        if depth <= 1:
            return True
        least, splits = 1 << depth - 1, {}
        for column in columns:
            ones = space & column
            count = ones.bit_count()
            if least <= count <= size - least:
                splits[ones if 2 * count <= size else space ^ ones] = abs(size - 2 * count)
        return any(
            shatters(smaller, depth - 1) and shatters(space ^ smaller, depth - 1)
            for smaller in sorted(splits, key=splits.__getitem__)
        )

    depth = 0
    while shatters((1 << len(hypotheses)) - 1, depth + 1):
        depth += 1
    return depth
