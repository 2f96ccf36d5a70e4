import pytest

from tests.statements import case_statement, load_cases
from verify.prover.decide import decide

CASES = load_cases("inequalities.jsonl") + load_cases("more_inequalities.jsonl")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_verdict(case):
    assert decide(case_statement(case), 120).verdict == case["verdict"]
