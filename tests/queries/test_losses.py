import pytest

from tests.support.factories import import_text
from tracker.queries.losses import described_losses


@pytest.mark.django_db
def test_a_lost_claim_is_named_by_its_title_where_people_use_no_numbers():
    event = import_text("- [ ] oolong\n- [ ] sencha\n").event
    event.prefix = ""
    assert described_losses(event, {("2", "ann")}, {}) == ["1 claim will be released: ann (“sencha”)."]
