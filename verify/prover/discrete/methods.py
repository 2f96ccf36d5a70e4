"""The methods for integers, in the order in which the search tries them."""

from verify.prover.discrete import closed_forms
from verify.prover.proof import Method

METHODS: tuple[Method, ...] = (closed_forms.evaluate_sums,)
LAST_METHODS: tuple[Method, ...] = ()
