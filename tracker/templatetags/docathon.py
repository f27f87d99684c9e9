"""Small pieces that pages repeat by the hundred, where an include for each would be slow."""

from datetime import datetime

from django import template
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from tracker.models import Event, Person, PullRequest, Status
from tracker.models.work import PullMention, Work

register = template.Library()


@register.filter
def badge(status: Status) -> SafeString:
    return format_html('<span class="status {}">{}</span>', status.slug, status.label)


@register.filter
def name(person: Person | None) -> SafeString:
    if not person:
        return format_html('<span class="muted">{}</span>', _("Someone"))
    mark = format_html(' <span class="tag">{}</span>', _("local")) if person.is_local else ""
    return format_html('<span class="person">{}</span>{}', person.login, mark)


@register.filter
def linked(text: str, url: str) -> SafeString:
    """The sample has no addresses, and so no links."""
    return format_html('<a href="{}">{}</a>', url, text) if url else format_html("<span>{}</span>", text)


@register.filter
def pull_link(pull: PullRequest | PullMention) -> SafeString:
    if url := pull.url:
        return format_html('<a class="pull" href="{}" title="{}">#{}</a>', url, pull.ref, pull.number)
    return format_html('<span class="pull">#{}</span>', pull.number)


@register.simple_tag
def pull_url(event: Event, pull: PullRequest) -> str:
    return reverse("pull", args=[event.slug, pull.repository.name, pull.number])


@register.filter
def who(work: Work) -> SafeString:
    return format_html(
        "{} {}", name(work.person), format_html_join(" ", "{}", ([pull_link(p)] for p in work.pulls))
    )


@register.filter
def moment(at: datetime) -> SafeString:
    """The browser words it as "3 days ago"; without scripts the time stands."""
    return format_html(
        '<time datetime="{}">{} UTC</time>', at.isoformat(timespec="seconds"), f"{at:%Y-%m-%d %H:%M}"
    )
