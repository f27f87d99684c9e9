from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from tracker.actions.settings import LIST_ITEM, MAX_INSTRUCTIONS, MAX_SETTING, time_zones
from tracker.lint.profiles import PROFILES
from tracker.models import Event


class BasicsForm(forms.Form):
    title = forms.CharField(label=_("Title"), max_length=MAX_SETTING)
    prefix = forms.CharField(  # type: ignore[assignment]  # Django takes fields out of the class.
        label=_("Title prefix"),
        help_text=_("A pull request is linked when its title has these words just before “No.”"),
        max_length=MAX_SETTING,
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
    proposals = forms.CharField(
        label=_("Repository for proposals"),
        help_text=_("Optional. Pull requests there are proposals, and do not finish a task."),
        required=False,
        widget=forms.TextInput({"placeholder": "OWNER/NAME"}),
    )

    def settings(self) -> dict[str, str]:
        """Of the fields that were sent, and changed since the page was shown."""
        sent = (
            name
            for name in self.fields
            if name not in ("slug", "repositories")
            and self.data.get(name) != self.data.get(f"initial-{name}")
        )
        return {name: str(self.cleaned_data[name]) for name in sent if self.cleaned_data[name] is not None}


def _moment(label: Any, help_text: Any) -> forms.CharField:
    widget = forms.TextInput({"type": "datetime-local", "step": 1})
    return forms.CharField(label=label, help_text=help_text, required=False, widget=widget)


class SettingsForm(BasicsForm):
    instructions = forms.CharField(
        label=_("Instructions"),
        help_text=_("Markdown. They are shown on the board."),
        max_length=MAX_INSTRUCTIONS,
        required=False,
        widget=forms.Textarea({"rows": 6}),
    )
    private = forms.ChoiceField(
        label=_("Who sees it"),
        choices=[
            ("false", _("Anyone, if all its repositories are public")),
            ("true", _("Only its team")),
        ],
        required=False,
    )
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        help_text=_("A start or a deadline that you leave as it is stays at the same moment."),
        choices=lambda: [(name, name) for name in time_zones()],
        required=False,
    )
    since = _moment(_("Start"), _("Claims open then. Pull requests opened earlier are not linked by title."))
    until = _moment(_("Deadline"), _("Claims end then. Pull requests opened later earn no points."))
    remind_after = forms.CharField(
        label=_("Remind idle holders after"),
        help_text=_("Days or hours, like 5d or 36h. 0 means never."),
        required=False,
    )
    release_after = forms.CharField(
        label=_("Free their tasks after"),
        help_text=_("Counted from the same moment. The clock stops while a reviewer has the turn."),
        required=False,
    )
    points = forms.CharField(
        label=_("Points"),
        help_text=_("For easy, medium and hard tasks. No difficulty counts as easy."),
        required=False,
    )
    language = forms.ChoiceField(
        label=_("Language on GitHub"),
        choices=[("auto", _("That of the tracking issue")), *settings.LANGUAGES],
        required=False,
    )
    ranked = forms.ChoiceField(
        label=_("Leaderboard"),
        choices=[("true", _("Ranked by points")), ("false", _("Unranked, by name"))],
        required=False,
    )
    response_hours = forms.IntegerField(
        label=_("Promised response time, in hours"),
        help_text=_("The queue marks what has waited longer for a reviewer. 0 means no promise."),
        min_value=0,
        max_value=100_000,
        required=False,
    )
    bots = forms.CharField(
        label=_("Machine accounts"),
        help_text=_("Logins whose comments and reviews are ignored. Well-known bots need not be listed."),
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

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():  # so that saving does not undo another organizer's change
            field.show_hidden_initial = True

    def sections(self) -> list[tuple[Any, list[forms.BoundField]]]:
        names = [
            (_("Event"), "title prefix instructions private language"),
            (_("Dates"), "time_zone since until"),
            (_("Claims"), "claims claim_limit remind_after release_after"),
            (_("Credit"), "points ranked"),
            (_("Review"), "response_hours bots paths profile source proposals"),
        ]
        return [(heading, [self[name] for name in fields.split()]) for heading, fields in names]


class NewEventForm(BasicsForm):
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
        return LIST_ITEM.findall(self.cleaned_data["repositories"])
