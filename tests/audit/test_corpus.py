import io

import pytest

from rollbook_protocol.proof import check_log, read_log
from tests.audit.corpus import corpus


@pytest.mark.parametrize("case", corpus(), ids=lambda case: case.name)
def test_honest_logs_pass_and_damage_is_named_at_its_entry(case):
    problems = check_log(io.BytesIO(case.log), read_log(io.BytesIO(case.receipts))).problems
    assert bool(problems) != case.honest, problems
    if case.first:
        assert problems[0].seq == case.first[0], problems
        assert case.first in [(problem.seq, problem.kind) for problem in problems]
