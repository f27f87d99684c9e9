"""The forms that start an event or add tasks to it: from a list, from an earlier event or from a scan."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from django import forms
from django.utils.functional import lazy
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from tracker import refusals
from tracker.forms.inputs import LIST_ITEM, MAX_SETTING, repository_name, typed_paths
from tracker.forms.settings import SETTINGS, SettingsForm
from tracker.lint.rules import rule_names
from tracker.models import Event
from tracker.parsing.spreadsheets.sheets import MAX_ROWS

MAX_LIST_BYTES = 20_000_000
LIST_LIMITS = {"size": MAX_LIST_BYTES // 1_000_000, "rows": MAX_ROWS}


@dataclass(frozen=True)
class Scan:
    """What an organizer asked a scan to look for."""

    kind: str  # as in ``docathon scan``
    repository: str
    source: str = ""  # the repository of the library's source
    only: list[str] = field(default_factory=list)
    rules: list[str] = field(default_factory=list)
    language: str = "en"  # in which to say why it failed


class SourceForm(forms.Form):
    issue = forms.CharField(
        label=_("Tracking issue or label"),
        help_text=_("The URL of an issue that lists the tasks, or of a label whose issues are the tasks."),
        required=False,
        widget=forms.TextInput({"placeholder": "https://github.com/OWNER/NAME/issues/123"}),
    )
    file = forms.FileField(
        label=_("Spreadsheet or Markdown file"),
        help_text=_("CSV, XLSX or Markdown, with headers such as id, title, track and difficulty."),
        required=False,
        widget=forms.FileInput(
            {
                "accept": ".csv,.tsv,.xlsx,.md,.txt,.json",
                "data-most": MAX_LIST_BYTES,
                "data-too-large": lazy(lambda: refusals.TOO_MANY_TASKS(**LIST_LIMITS).message, str)(),
            }
        ),
    )
    text = forms.CharField(
        label=_("Pasted list"), required=False, strip=False, widget=forms.Textarea({"rows": 8})
    )

    def clean(self) -> None:
        if self.errors:
            return
        data = self.cleaned_data
        given = [value for value in (data.get("issue"), data["file"], data["text"].strip()) if value]
        if len(given) != 1:
            raise forms.ValidationError(_("Give one task list: an issue, a label, a file or pasted text."))


class CopyForm(forms.Form):
    original = forms.ModelChoiceField(
        Event.objects.order_by("-pk"), label=_("Earlier event"), to_field_name="slug", empty_label=None
    )
    keep = forms.ChoiceField(
        label=_("Tasks"),
        choices=[("unfinished", _("Unfinished tasks")), ("all", _("All")), ("none", _("None yet"))],
    )


class ScanForm(forms.Form):
    repository = forms.CharField(
        label=_("Repository of the docs"), widget=forms.TextInput({"placeholder": "OWNER/NAME"})
    )
    kind = forms.ChoiceField(
        label=_("Create a task for"),
        choices=[("findings", _("Each page with errors")), ("missing", _("Each public object with no page"))],
    )
    source = forms.CharField(
        label=_("Repository of the library's source"),
        help_text=_("Needed to find objects when the source is in another repository."),
        required=False,
        widget=forms.TextInput({"placeholder": "OWNER/NAME"}),
    )
    only = forms.CharField(
        label=_("Limit to"),
        help_text=_("Optional. Folders, or names with wildcards."),
        max_length=10 * MAX_SETTING,
        required=False,
        widget=forms.TextInput({"placeholder": "docs/api, package.*_"}),
    )
    rule = forms.ChoiceField(
        label=_("Rule"),
        choices=lambda: [("", _("All errors")), *((name, name) for name in rule_names())],
        required=False,
    )

    def scan(self) -> Scan:
        data = self.cleaned_data
        repository = repository_name(data["repository"])
        if data["source"]:
            source = repository_name(data["source"])
        elif data["kind"] == "missing":
            source = repository
        else:
            source = ""
        return Scan(
            kind=data["kind"],
            repository=repository,
            source=source,
            only=typed_paths(data["only"]),
            rules=data["rule"].split(),
            language=get_language() or "en",
        )


class NewEventForm(SettingsForm):
    """The few settings that an import's preview asks for, with the event's name and repositories."""

    slug = forms.SlugField(
        label=_("Name in URLs"), help_text=_("Letters, digits and hyphens."), max_length=60
    )
    repositories = forms.CharField(
        label=_("Repositories"),
        help_text=_("Where pull requests are opened: OWNER/NAME, separated by commas."),
        required=False,
    )

    _SHOWN = ("title", "slug", "prefix", "repositories", "claims", "claim_limit", "proposals")

    def __init__(self, data: Mapping[str, Any]) -> None:
        sent = {name: data[name] for name in self._SHOWN if name in data}
        self.settings = {name: text for name, text in sent.items() if name in SETTINGS}
        # The event does not exist yet. With the primary key 0, queries for its rows work and find nothing.
        super().__init__(Event(pk=0, title="-", prefix="-"), sent)
        self.fields = {name: self.fields[name] for name in self._SHOWN}

    def clean_slug(self) -> str:
        slug: str = self.cleaned_data["slug"]
        if Event.objects.filter(slug=slug).exists():
            raise forms.ValidationError(_("Another event has this name."))
        return slug

    def clean_repositories(self) -> list[str]:
        return LIST_ITEM.findall(self.cleaned_data["repositories"])
