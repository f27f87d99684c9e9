"""A withdrawn task is treated the same, whoever withdrew it."""

import pytest

from tests.support.factories import import_text, make_local, make_person, statuses
from tracker.actions.rulings import correcting
from tracker.actions.tasks import edit_tasks, flag_task
from tracker.matching.comments import TaskNames
from tracker.models import Event, Status
from tracker.queries.attention.collect import attention_items
from tracker.refusals import Refused

pytestmark = pytest.mark.django_db
LIST = "| No. | Task |\n|-|-|\n| 1 | pour |\n| 2 | pour |\n"


@pytest.fixture
def root():
    return make_local("root", is_administrator=True)


@pytest.fixture(params=["list", "tasks page", "ruling"])
def event(request, root):
    event = import_text(LIST).event
    task = event.tasks.get(number="1")
    flag_task(task=task, person=make_person("ann"), reason="It is gone")
    if request.param == "list":
        import_text(LIST.replace("| 1 | pour", "| 1 | ~~pour~~"))
    elif request.param == "tasks page":
        edit_tasks(actor=root, event=event, tasks=[task], fields={"withdrawn": True})
    else:
        with correcting(event, actor=root, reason="Gone") as corrections:
            corrections.set_status(task, Status.WITHDRAWN)
    return Event.objects.get()


def test_it_needs_no_attention_and_has_no_name(event, root):
    assert attention_items(event, root) == []
    assert TaskNames(event).by_id({"pour": "claim"}) == {"2": "claim"}


def test_the_tasks_page_restores_it(event, root):
    def change(withdrawn):
        return edit_tasks(
            actor=root, event=event, tasks=[event.tasks.first()], fields={"withdrawn": withdrawn}
        )

    assert (change(withdrawn=True), statuses(event)) == (0, {"1": "withdrawn"})
    assert (change(withdrawn=False), statuses(event)) == (1, {})


def test_setting_it_to_open_reopens_it_or_says_what_to_do(event, root):
    task = event.tasks.first()
    try:
        with correcting(event, actor=root, reason="It is needed") as corrections:
            corrections.set_status(task, Status.OPEN)
    except Refused as refusal:
        assert ("Restore it" in refusal.message, event.rulings.count()) == (True, 0)
    else:
        assert statuses(event) == {}
