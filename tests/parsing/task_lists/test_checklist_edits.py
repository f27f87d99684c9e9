import pytest
from hypothesis import given
from hypothesis import strategies as st

from tracker.parsing.task_lists.checklist_edits import RowStyle, Wanted, edited_row
from tracker.parsing.task_lists.reader import read_task_list
from tracker.parsing.task_lists.results import PullRef, RowPlace

STYLES = [
    "- [x] Pot (@bob) #3",
    "- [X] Pot (@bob #3)",
    "- [x] Pot @bob #3",
    "- [x] Pot - @bob #3",
    "- [x] Pot [@bob](https://github.com/bob) #3",
    "- [x] Pot @bob https://github.com/o/r/pull/3",
    "- [x] Pot @bob [#3](https://github.com/o/r/pull/3)",
]
TITLES = [
    "Warm the Pot",
    "`@brew`",
    "[a.md](https://github.com/o/r/blob/main/a.md#L1)",
    "tea.md (mentor: @rita)",
    "Where tea comes from",
    "Cups (see #900)",
    "泡茶",
    "Serving (2)",
]
PEOPLE = st.dictionaries(st.sampled_from(["ann", "Bo-b", "cat"]), st.sets(st.integers(1, 3)), max_size=3)


def style_of(row):
    return RowStyle("https://github.com", "o/r").learned_from([row])


def wanted(is_done, people, old=()):
    pulls = {login: [PullRef("", number) for number in sorted(numbers)] for login, numbers in people.items()}
    return Wanted(is_done, pulls, frozenset(old) - set().union(*people.values()))


@pytest.mark.parametrize("row", STYLES)
def test_a_row_is_written_as_the_others_are(row):
    assert edited_row("- [ ] Pot\r\n", RowPlace(0), wanted(True, {"bob": {3}}), style_of(row)) == f"{row}\r\n"
    assert edited_row(row, RowPlace(0), wanted(False, {}, [3]), style_of(row)) == "- [ ] Pot"


@pytest.mark.parametrize(
    ("before", "people", "after"),
    [
        ("  * [ ]  Pot (@ann ) needs care  ", {"ann": {4}}, "  * [ ]  Pot (@ann ) #4 needs care  "),
        ("- [ ] Pot (@ann) #77", {"ann": (), "bob": ()}, "- [ ] Pot (@ann, @bob) #77"),
        ("- [ ] Pot (@ann, @bob)", {"bob": ()}, "- [ ] Pot (@bob)"),
        ("- [ ] Pot (@ann)", {"ann": (), "bob": {4}}, "- [ ] Pot (@bob) #4 (@ann)"),
        ("* pot.md ()", {"ann": ()}, "* pot.md (@ann)"),
    ],
)
def test_the_rest_of_the_row_stays(before, people, after):
    assert edited_row(before, RowPlace(0), wanted(False, people), style_of(STYLES[0])) == after


@given(
    st.sampled_from(TITLES), st.sampled_from(STYLES), st.lists(st.tuples(st.booleans(), PEOPLE), max_size=5)
)
def test_any_history_reads_back_and_leaves_nothing_behind(title, example, history):
    line = first = f"- [ ] {title}"
    [original] = read_task_list(line).tasks
    for is_done, people in [*history, (False, {})]:
        state = wanted(is_done, people, [1, 2, 3])
        line = edited_row(line, RowPlace(0), state, style_of(example))
        [task] = read_task_list(line).tasks
        assert (task.title, task.url, task.paths) == (original.title, original.url, original.paths)
        assert {
            work.login: {pull.number for pull in work.pulls} for work in task.work if work.login
        } == people
        assert any(work.status == "done" for work in task.work) == is_done
        assert edited_row(line, RowPlace(0), state, style_of(example)) == line
    assert line == first
