"""Minimising a function of a few floats without derivatives. Both methods stop at -inf."""

import math
from collections.abc import Callable

Vector = list[float]
Score = Callable[[Vector], float]

_FINEST, _WIDEST = 1e-11, 300.0


def by_coordinates(score: Score, start: Vector, free: list[int], passes: int) -> Vector:
    best, least = start, score(start)
    steps = dict.fromkeys(free, 0.7)
    history = [least]
    for _ in range(passes):
        for i, step in list(steps.items()):
            if least == -math.inf:
                return best
            level = 0
            for move in (step, -step):
                trial = [*best[:i], best[i] + move, *best[i + 1 :]]
                if (value := score(trial)) < least:
                    best, least, steps[i] = trial, value, 2 * move
                    break
                level += value == least
            else:
                # A plateau, as between integers, calls for longer steps.
                steps[i] = step * (3 if level == 2 else 0.3)
            if not _FINEST < abs(steps[i]) < _WIDEST:
                del steps[i]
        history.append(least)
        if not steps or (len(history) > 8 and not history[-9] - least > 1e-3):
            break
    return best


def by_simplex(score: Score, start: Vector, rounds: int) -> Vector:
    """Nelder and Mead's method, which can follow a curved valley."""

    def along(origin: Vector, target: Vector, share: float) -> tuple[float, Vector]:
        point = [a + share * (b - a) for a, b in zip(origin, target, strict=True)]
        return score(point), point

    size = len(start)
    corners = [[u + 0.5 * (i == j) for j, u in enumerate(start)] for i in range(size + 1)]
    simplex = sorted((score(corner), corner) for corner in corners)
    for _ in range(rounds):
        (least, best), (most, worst) = simplex[0], simplex[-1]
        if least == -math.inf or not most - least > 1e-5:
            break
        centre = [sum(corner[i] for _, corner in simplex[:-1]) / size for i in range(size)]
        trial = along(centre, worst, -1)
        if trial[0] < least:
            trial = min(trial, along(centre, worst, -2))
        elif trial[0] >= simplex[-2][0]:
            trial = min(trial, along(centre, worst, 0.5))
        if trial[0] < most:
            simplex[-1] = trial
        else:
            simplex[1:] = [along(best, corner, 0.5) for _, corner in simplex[1:]]
        simplex.sort()
    return simplex[0][1]
