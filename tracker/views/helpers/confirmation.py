"""Asks for confirmation before a change takes away claims, credit or privacy."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from hashlib import sha256

from django.db import transaction
from django.http import HttpRequest

from tracker.models import Event
from tracker.queries.losses import Holdings


class Unconfirmed(Exception):
    """The change needs confirmation. ``ConfirmationMiddleware`` catches this and shows the question."""

    def __init__(self, sentences: list[str]) -> None:
        self.sentences = sentences
        self.digest = sha256(ascii(sentences).encode()).hexdigest()


@contextmanager
def asking_first(request: HttpRequest, *events: Event, warnings: Iterable[str] = ()) -> Iterator[None]:
    """Runs the change. If it loses anything or has ``warnings``, rolls it back and raises Unconfirmed.

    The form's ``confirmed`` field is the digest of the question that the person answered. If the losses have
    changed since then, the person is asked again. An empty ``confirmed`` accepts any loss.
    """
    if request.POST.get("confirmed") == "":
        yield
        return
    with transaction.atomic():
        locked = Event.objects.filter(pk__in=[event.pk for event in events]).lock()
        before = [Holdings.of(event) for event in locked]
        yield
        after = [Holdings.of(event) for event in sorted(events, key=lambda event: event.pk)]
        sentences = list(warnings)
        for old, new in zip(before, after, strict=True):
            sentences += old.losses(new)
        question = Unconfirmed(sentences)
        if question.sentences and question.digest != request.POST.get("confirmed"):
            raise question
