"""SOA, ERM, random ERM and closure, as machines whose states are version spaces."""

from fractions import Fraction

from verify.learning.chances import Law
from verify.learning.learners.base import Learner
from verify.learning.version_spaces import Space, VersionSpaces


class OnSpaces(Learner):
    def __init__(self, spaces: VersionSpaces) -> None:
        self.spaces = spaces
        self.start = spaces.whole


class Erm(OnSpaces):
    def step(self, state: Space, point: int, label: int) -> Space:
        return self.spaces.restrict(state, point, label)

    def output(self, state: Space) -> str | Law:
        return self.spaces.least(state)


class RandomErm(Erm):
    def output(self, state: Space) -> Law:
        return dict.fromkeys(self.spaces.members(state), Fraction(1, state.bit_count()))


class Closure(Erm):
    """In a class closed under intersection, the least bit string of a space lies in all others."""

    def step(self, state: Space, point: int, label: int) -> Space:
        return self.spaces.restrict(state, point, 1) if label else state


class Soa(OnSpaces):
    """Once an example would empty the version space, the state is the predictor itself."""

    def __init__(self, spaces: VersionSpaces) -> None:
        super().__init__(spaces)
        self._predictors: dict[Space, str] = {}

    def step(self, state: Space | str, point: int, label: int) -> Space | str:
        if isinstance(state, int) and (rest := self.spaces.restrict(state, point, label)):
            return rest
        predictor = self.output(state)
        return f"{predictor[:point]}{label}{predictor[point + 1 :]}"

    def output(self, state: Space | str) -> str:
        if isinstance(state, str):
            return state
        if state not in self._predictors:
            self._predictors[state] = self.spaces.larger_sides(state)
        return self._predictors[state]


# Each name, and the machine that reads its examples.
MACHINES: dict[str, type[OnSpaces]] = {
    "soa": Soa,
    "erm": Erm,
    "random-erm": RandomErm,
    "closure": Closure,
    "tournament": Soa,
    "positive-tournament": Closure,
}
# The labels that a tournament may give to a disagreement, each as likely.
TOURNAMENT_LABELS = {"tournament": (0, 1), "positive-tournament": (1,)}
