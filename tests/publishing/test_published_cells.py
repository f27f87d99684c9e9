"""Publishing reads its own cells back, beside whatever an organizer wrote there."""

import pytest

from tests.support.factories import title
from tests.support.fake_github import merge
from tracker.models import TrackingIssue
from tracker.parsing.task_lists.reader import read_task_list
from tracker.publishing.board import Board

pytestmark = [pytest.mark.publishes, pytest.mark.usefixtures("unpaced")]
WORDS = [
    "to be done",
    "50% done",
    "done?",
    "没完成",
    "not urgent",
    "feel free to ask",
    "(almost) done",
    "2031-05-01",
]


@pytest.mark.parametrize("before", ["", "@ann ", "🙋 @ann "])
def test_unsure_words_are_kept_and_the_cell_reads_back_right(docs, start, sync, before):
    rows = "".join(f"| {number} | brew | {before}{words} |\n" for number, words in enumerate(WORDS, 1))
    start("--set=publish=true", body=f"| No. | Task | Status |\n|-|-|-|\n{rows}")
    merge(docs.pull(title(f"1-{len(WORDS)}"), "ann"))
    sync()
    body = docs.issues[1]["body"]
    assert [words for words in WORDS if f"{words} |" not in body] == []
    shown = [[(work.login, work.status) for work in task.work] for task in read_task_list(body).tasks]
    assert shown == [[("ann", "done")]] * len(WORDS)
    assert Board(TrackingIssue.objects.get()).updated(body) == body


def test_a_table_without_titles_is_kept_current(docs, start, sync):
    done = "| 1 ✅(2024/3/9) | @ann | #7 |\n"
    start("--set=publish=true", body=f"| Group ID | Claimer | PR |\n|-|-|-|\n{done}| 2 | | |\n")
    docs.pull(title("2"), "bob")
    sync()
    assert f"{done}| 2 | 🚧 @bob | #101 |\n" in docs.issues[1]["body"]
