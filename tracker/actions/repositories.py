"""Repositories as people name them."""

import re

from django.utils.translation import gettext as _

from tracker.actions import Refused
from tracker.models import Repository
from tracker.parsing.cells import REPOSITORY


def repository_name(typed: str) -> str:
    """``OWNER/NAME``, also from the repository's address."""
    if match := re.fullmatch(rf"(?:https?://[^/]+/)?({REPOSITORY})/?", typed.strip()):
        return match[1].removesuffix(".git")
    raise Refused(
        "bad_repository", _("“%(name)s” is not a repository. Write it as OWNER/NAME.") % {"name": typed}
    )


def repository_named(name: str) -> Repository:
    known = Repository.objects.filter(name__iexact=name, is_sample=False).order_by("pk").last()
    return known or Repository.objects.create(name=name)
