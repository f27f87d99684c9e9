import re
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from tracker.actions.events import MAX_TEXT
from tracker.lint.profiles import PROFILES
from tracker.models import Event, Membership


class SourceForm(forms.Form):
    issue = forms.CharField(
        label=_("Tracking issue"),
        help_text=_("Its address, or OWNER/NAME#123. Sign-ups in its comments are followed."),
        required=False,
        widget=forms.TextInput({"placeholder": "https://github.com/OWNER/NAME/issues/123"}),
    )
    file = forms.FileField(
        label=_("Markdown file"), required=False, widget=forms.FileInput({"accept": ".md,.txt"})
    )
    text = forms.CharField(
        label=_("Pasted list"), required=False, strip=False, widget=forms.Textarea({"rows": 8})
    )

    def clean(self) -> None:
        data = self.cleaned_data
        if not self.errors and sum(map(bool, [data.get("issue"), data["file"], data["text"].strip()])) != 1:
            raise forms.ValidationError(_("Give one task list: an issue, a file or pasted text."))


class SettingsForm(forms.Form):
    title = forms.CharField(label=_("Title"), max_length=MAX_TEXT)
    prefix = forms.CharField(  # type: ignore[assignment]  # Django takes fields out of the class.
        label=_("Title prefix"),
        help_text=_("A pull request is linked when its title has these words just before “No.”"),
        max_length=MAX_TEXT,
    )
    claims = forms.ChoiceField(
        label=_("Claims"),
        choices=[
            ("exclusive", _("Exclusive: one person holds a task")),
            ("open", _("Open race: the first merge wins")),
        ],
    )
    claim_limit = forms.IntegerField(
        label=_("Limit per person"),
        help_text=_("Tasks that are done, withdrawn or in review do not count. 0 means no limit."),
        min_value=0,
        max_value=100_000,
    )
    response_hours = forms.IntegerField(
        label=_("Promised response time, in hours"),
        help_text=_("The queue marks what has waited longer for a reviewer. 0 means no promise."),
        min_value=0,
        max_value=100_000,
        required=False,
    )
    paths = forms.CharField(
        label=_("Docs paths"),
        help_text=_(
            "Optional. A pull request that touches these folders joins the queue even if it names no task."
        ),
        required=False,
        widget=forms.TextInput({"placeholder": "docs/api, docs/guides"}),
    )
    proposals = forms.CharField(
        label=_("Repository for proposals"),
        help_text=_("Optional. Pull requests there are proposals, and do not finish a task."),
        required=False,
        widget=forms.TextInput({"placeholder": "OWNER/NAME"}),
    )
    profile = forms.ChoiceField(
        label=_("Page conventions"),
        help_text=_("Automatic follows [tool.docathon] on the base branch, or else the layout of the pages."),
        choices=[
            ("auto", _("Automatic")),
            *((name, name) for name in PROFILES),
            ("none", _("No conventions")),
        ],
        required=False,
    )
    source = forms.CharField(
        label=_("Repository of the library's source"),
        help_text=_("Optional. Signatures and copied examples are checked against its default branch."),
        required=False,
        widget=forms.TextInput({"placeholder": "OWNER/NAME"}),
    )

    @staticmethod
    def values_of(event: Event) -> dict[str, Any]:
        return {
            "title": event.title,
            "prefix": event.prefix,
            "claims": "exclusive" if event.exclusive else "open",
            "claim_limit": event.claim_limit,
            "proposals": event.proposal_repository.name if event.proposal_repository else "",
            "response_hours": event.response_hours,
            "paths": ", ".join(path or "." for path in event.paths),
            "profile": event.profile or "auto",
            "source": event.source_repository.name if event.source_repository else "",
        }

    def settings(self) -> dict[str, str]:
        given = {name: self.cleaned_data[name] for name in SettingsForm.base_fields}
        return {name: str(value) for name, value in given.items() if value is not None}


class NewEventForm(SettingsForm):
    slug = forms.SlugField(
        label=_("Name in addresses"), help_text=_("Letters, digits and hyphens."), max_length=60
    )
    repositories = forms.CharField(
        label=_("Repositories"),
        help_text=_("Where pull requests are opened: OWNER/NAME, separated by commas."),
        required=False,
    )
    field_order = ["title", "slug", "prefix", "repositories"]

    def clean_slug(self) -> str:
        slug: str = self.cleaned_data["slug"]
        if Event.objects.filter(slug=slug).exists():
            raise forms.ValidationError(_("Another event has this name."))
        return slug

    def clean_repositories(self) -> list[str]:
        return re.findall(r"[^\s,，、;；]+", self.cleaned_data["repositories"])


class MemberForm(forms.Form):
    name = forms.CharField(label=_("GitHub login, or local:NAME"), max_length=MAX_TEXT)
    role = forms.ChoiceField(
        label=_("Role"), choices=Membership.Role.choices, initial=Membership.Role.REVIEWER
    )
