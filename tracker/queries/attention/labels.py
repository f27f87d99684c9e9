"""Items about an event's label."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from tracker.models import Event, TrackingLabel
from tracker.queries.attention.items import AttentionItem, AttentionKind


def held_back_issues(event: Event) -> Iterator[AttentionItem]:
    for label in TrackingLabel.objects.filter(event=event):
        for name, count in label.held_back.items():
            text = _(
                "%(count)d issues in %(name)s lost the label “%(label)s” at once, so their tasks were kept. "
                "To withdraw them, or to follow a renamed label, import the label again on the Tasks page."
            )
            text %= {"count": count, "name": name, "label": label.name}
            yield AttentionItem(
                AttentionKind.LABEL, f"{name} {count}", text, label.imported_at, offers_import=True
            )
