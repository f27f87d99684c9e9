import pytest
from django.utils import translation

from tests.support.factories import make_event, make_person
from tracker import refusals
from tracker.models import Command
from tracker.publishing.replies import reply_to

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("language", ["en", "zh-hans"])
def test_the_bot_has_a_whole_sentence_for_every_code(language):
    event, ann = make_event(1), make_person("ann")
    with translation.override(language):
        for code in refusals.BY_CODE:
            assert "%(" not in reply_to(event, Command(person=ann, refusals={"1": code}))


def test_a_new_refusal_needs_no_change_to_the_bot(monkeypatch):
    monkeypatch.setattr(refusals, "BY_CODE", {})
    refusals.Refusal("too_hard", "Finish an easy task first.")
    refusals.Refusal("not_open", "It opens on %(day)s.")
    command = Command(person=make_person("ann"), refusals={"1": "too_hard", "2": "not_open"})
    assert reply_to(make_event(2), command) == (
        "@ann No.1: Finish an easy task first. No.2: This task cannot be claimed now."
    )
