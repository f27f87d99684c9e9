"""A task's fields as an organizer types them, on a page or through the API."""

from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tracker.parsing.names import LOGIN
from tracker.parsing.task_lists.rows import paths_in
from tracker.parsing.text import MAX_TEXT, one_line


class TaskForm(forms.Form):
    number = forms.CharField(
        label=gettext_lazy("No."),
        help_text=gettext_lazy("Leave it empty for the next number."),
        required=False,
    )
    title = forms.CharField(label=gettext_lazy("Title"), max_length=MAX_TEXT)
    paths = forms.CharField(
        label=gettext_lazy("Files to change"),
        help_text=gettext_lazy("Separated by spaces. End a folder with a slash."),
        max_length=MAX_TEXT,
        required=False,
    )
    url = forms.RegexField(
        r"^https?://\S+$",
        label=gettext_lazy("Link to details"),
        max_length=MAX_TEXT,
        strip=True,
        required=False,
    )
    track = forms.CharField(
        label=gettext_lazy("Track"),
        max_length=MAX_TEXT,
        required=False,
        widget=forms.TextInput({"list": "tracks"}),
    )
    difficulty = forms.CharField(
        label=gettext_lazy("Difficulty"),
        help_text=gettext_lazy("Easy, medium or hard, or one to three stars."),
        max_length=MAX_TEXT,
        required=False,
    )
    reviewer = forms.RegexField(
        rf"^@?{LOGIN}$",
        label=gettext_lazy("Reviewer"),
        help_text=gettext_lazy("GitHub login"),
        strip=True,
        required=False,
    )

    def clean_reviewer(self) -> str:
        return str(self.cleaned_data["reviewer"]).removeprefix("@")

    def clean_paths(self) -> list[str]:
        typed = self.cleaned_data["paths"].replace(",", " ")
        not_paths = set(typed.split()).difference(paths_in(typed, ""))
        if not_paths:
            raise forms.ValidationError(
                _("“%(name)s” is not a path like docs/index.rst.") % {"name": min(not_paths)}
            )
        return list(paths_in(typed, self.cleaned_data.get("title", "")))

    def task_fields(self) -> dict[str, Any]:
        """Returns the values for the task's columns, except its number."""
        values = {}
        for name, value in self.cleaned_data.items():
            if name == "paths":
                values[name] = value
            elif name != "number":
                values[name] = one_line(value)
        return values
