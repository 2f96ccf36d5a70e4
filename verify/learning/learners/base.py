"""The base class of learners, and the checks on what a user's own learner returns."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from fractions import Fraction
from typing import Any

from verify.errors import InputError
from verify.learning.chances import Law
from verify.learning.values import brief, rational

State = Hashable

CERTAIN = Fraction(1)


class Learner(ABC):
    """A learner that reads its sample one example at a time, from the state `start`.

    A state is any hashable value. The methods must depend on their arguments alone: to toss a
    coin, return a dict from results to exact probabilities.
    """

    start: Any = None

    @abstractmethod
    def step(self, state: Any, point: int, label: int) -> Any:
        """The state after the example (point, label), where label is 0 or 1."""

    @abstractmethod
    def output(self, state: Any) -> Any:
        """The bit string that is output in this state, point 0 first."""


class Checked(Learner):
    """A user's learner, whose random results are laws with positive Fractions."""

    def __init__(self, learner: Learner, points: int) -> None:
        self._learner, self._points = learner, points
        self._name = type(learner).__name__
        self.start = learner.start
        if getattr(self.start, "__self__", None) is learner or not _hashable(self.start):
            raise InputError(
                f"{self._name}.start must be a hashable value, such as a number, a tuple or a "
                f"frozenset, not {brief(self.start)}"
            )

    def step(self, state: State, point: int, label: int) -> State | dict[State, Fraction]:
        result = self._learner.step(state, point, label)
        try:
            if isinstance(result, dict):
                return _law(result)
            if not _hashable(result):
                raise ValueError("a state must be hashable, such as a tuple or a frozenset")
            if result is None and self.start is not None:
                raise ValueError("only a learner that starts at None may have that state")
        except ValueError as error:
            raise self._fault(f"step({brief(state)}, {point}, {label})", result, error) from None
        checked: State = result
        return checked

    def output(self, state: State) -> Law:
        result = self._learner.output(state)
        try:
            law = _law(result) if isinstance(result, dict) else None
            for bits in [result] if law is None else law:
                if not isinstance(bits, str) or len(bits) != self._points or bits.strip("01"):
                    raise ValueError(f"an output must be a bit string of length {self._points}")
        except ValueError as error:
            raise self._fault(f"output({brief(state)})", result, error) from None
        return law or {result: CERTAIN}

    def _fault(self, call: str, result: object, error: ValueError) -> InputError:
        return InputError(f"{self._name}.{call} returned {brief(result)}: {error}")


def as_law(result: Any) -> dict[Any, Fraction]:
    """What a step or an output returned, as a law even if it is certain."""
    return result if isinstance(result, dict) else {result: CERTAIN}


def _hashable(value: object) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True


def _law(result: dict[Any, Any]) -> dict[Any, Fraction]:
    law = {key: rational(value) for key, value in result.items()}
    if any(chance < 0 for chance in law.values()):
        raise ValueError("a probability cannot be negative")
    if (total := sum(law.values())) != 1:
        raise ValueError(
            f"a dict is a law, so its values must sum to exactly 1, not {brief(total)}; "
            "write a third as Fraction(1, 3)"
        )
    return {key: chance for key, chance in law.items() if chance}
