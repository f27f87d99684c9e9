from unittest.mock import patch

import pytest

from tests.support.factories import table
from tracker.publishing import plan


@pytest.mark.publishes
def test_many_writes_come_from_one_plan(docs, start, sync, unpaced):
    start("--set=publish=true", body=table(30))
    for number in range(1, 31):
        docs.comment(1, f"writer-{number}", f"/claim {number}")
    with patch.object(plan, "open_submissions", wraps=plan.open_submissions) as planning:
        sync()
    assert (len(docs.reactions), planning.call_count) == (30, 1)
