"""The learners, each as the law of its output given the version space of its sample.

A sample labelled by a target in the class never empties the version space, so that is all
that these learners need to know about it.
"""

from collections.abc import Callable
from fractions import Fraction

from verify.learning.version_spaces import Space, VersionSpaces

Law = dict[str, Fraction]
Learner = Callable[[VersionSpaces, Space], Law]


def soa(spaces: VersionSpaces, space: Space) -> Law:
    """Predict the label that keeps the larger Littlestone dimension, and 0 on a tie."""

    def predict(point: int) -> str:
        zeros, ones = (spaces.restrict(space, point, label) for label in "01")
        if not zeros or not ones:
            return "1" if ones else "0"
        return "1" if spaces.ldim(ones) > spaces.ldim(zeros) else "0"

    return {"".join(map(predict, range(spaces.points))): Fraction(1)}


def erm(spaces: VersionSpaces, space: Space) -> Law:
    return {next(spaces.members(space)): Fraction(1)}


def random_erm(spaces: VersionSpaces, space: Space) -> Law:
    return dict.fromkeys(spaces.members(space), Fraction(1, space.bit_count()))


LEARNERS: dict[str, Learner] = {"soa": soa, "erm": erm, "random-erm": random_erm}
