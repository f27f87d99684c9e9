import pytest
from django.utils import translation

from tests.support.factories import make_event, make_person
from tracker import refusals
from tracker.models import Command
from tracker.publishing.replies import reply_to


@pytest.mark.django_db
@pytest.mark.parametrize("language", ["en", "zh-hans"])
def test_the_bot_can_give_every_refusal_of_a_claim(language):
    event, ann = make_event(1), make_person("ann")
    with translation.override(language):
        replies = {
            reply_to(event, Command(person=ann, refusals={"1": code})) for code in refusals.CLAIM_REFUSALS
        }
    assert len(replies) == len(refusals.CLAIM_REFUSALS)
    assert not any("%" in reply for reply in replies)
