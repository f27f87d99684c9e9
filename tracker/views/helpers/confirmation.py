"""Asking first, with numbers, before a change takes away claims, credit or privacy."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from hashlib import sha256

from django.db import transaction
from django.http import HttpRequest

from tracker.models import Event
from tracker.queries.losses import Holdings


class Unconfirmed(Exception):
    def __init__(self, sentences: list[str]) -> None:
        self.sentences = sentences
        self.digest = sha256(ascii(sentences).encode()).hexdigest()


@contextmanager
def asking_first(request: HttpRequest, *events: Event, warnings: Iterable[str] = ()) -> Iterator[None]:
    """Makes the change, but takes it back and asks if it loses anything, or if there are ``warnings``.

    ``confirmed`` names the question that was answered, so a new loss is asked about. Empty, it allows any.
    """
    if request.POST.get("confirmed") == "":
        yield
        return
    with transaction.atomic():
        before = [Holdings.of(event) for event in Event.objects.filter(pk__in=[e.pk for e in events]).lock()]
        yield
        after = [Holdings.of(event) for event in sorted(events, key=lambda event: event.pk)]
        losses = [sentence for old, new in zip(before, after, strict=True) for sentence in old.losses(new)]
        question = Unconfirmed([*warnings, *losses])
        if question.sentences and question.digest != request.POST.get("confirmed"):
            raise question
