import pytest

from tests.statements import case_statement, load_cases
from verify.prover.decide import decide


@pytest.mark.parametrize("case", load_cases("inequalities.jsonl"), ids=lambda case: case["id"])
def test_no_wrong_verdict(case):
    assert decide(case_statement(case), 20).verdict in (case["verdict"], "unknown")
