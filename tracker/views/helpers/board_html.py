"""The board's rows and map as HTML. There are hundreds of them, and templates would double the page's time.

Every value that a user can write goes through ``escape``.
"""

from collections.abc import Iterable
from html import escape

from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from tracker.models import Event, Status
from tracker.queries.task_states import TaskState
from tracker.templatetags.docathon import badge, task_hint, who


class BoardHtml:
    def __init__(self, event: Event) -> None:
        self._board = event.get_absolute_url()
        self._labels = {status: str(status.label) for status in Status}
        self._badges = {status: badge(status) for status in Status}
        self._claim, self._release = escape(_("Claim")), escape(_("Release"))

    def map(self, states: Iterable[TaskState]) -> SafeString:
        cells = []
        for state in states:
            id_ = escape(state.task.number)
            names = [participant.person.handle for participant in state.participants if participant.person]
            tooltip = escape(" · ".join([state.task.title, self._labels[state.status], *names]))
            link = f'class="{state.status.slug}" href="{self._board}tasks/{id_}/" title="{tooltip}"'
            cells.append(f"<li><a {link}>{id_}</a></li>")
        return SafeString("".join(cells))

    def row(self, state: TaskState, action: str) -> str:
        """``action`` is the row's button: "claim", "release" or none."""
        task, id_ = state.task, escape(state.task.number)
        title = f'<a href="{self._board}tasks/{id_}/">{escape(task.title)}</a>'
        if hint := task_hint(task):
            title += f'<span class="hint">{escape(hint)}</span>'
        people = "".join(f"<span>{who(participant)}</span>" for participant in state.participants)
        return (
            f'<tr>\n<td class="number">{id_}</td>\n'
            f'<td class="title">{title}</td>\n'
            f'<td class="state">{self._badges[state.status]}</td>\n'
            f'<td class="who">{people}</td>\n'
            f'<td class="action">{self._button(id_, action)}</td>\n</tr>'
        )

    def _button(self, id_: str, action: str) -> str:
        if action == "claim":
            label = self._claim
            attributes = f'class="small" name="tasks" value="{id_}" hx-post="{self._board}claim/"'
        elif action == "release":
            label, address = self._release, f"{self._board}tasks/{id_}/release/"
            attributes = f'class="small plain" formaction="{address}" hx-post="{address}"'
        else:
            return ""
        return f'<button id="act-{id_}" {attributes} aria-label="{label} {id_}">{label}</button>'
