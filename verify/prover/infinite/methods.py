"""The methods for goals that still hold a series, in the order in which the search tries them."""

from verify.prover.infinite import comparison, tail_bounds
from verify.prover.proof import Method

METHODS: tuple[Method, ...] = (
    comparison.evaluate_series,
    comparison.by_enclosure,
    comparison.termwise,
    tail_bounds.bound_series,
)
