"""Writes the preview's notes about how a task list was read."""

from collections.abc import Mapping

from django.utils.translation import gettext as _

from tracker.forms.inputs import MAX_SETTING
from tracker.parsing.task_lists.results import StatusDoubt, TaskList

_USUAL_ENCODINGS = ("", "ascii", "utf-8", "utf-8-sig")
_MAX_STATUS_NOTES = 200


def reading_notes(listed: TaskList, known_statuses: Mapping[str, str]) -> list[str]:
    """Returns a note for each part of the list that was skipped, or may have been read wrongly.

    A doubtful status gets no note if the task already has that status. Our own exports have such rows
    when the status comes from a ruling or from the work of a local account.
    """
    notes = []
    if listed.encoding.lower() not in _USUAL_ENCODINGS:
        message = _("The file was read as %(encoding)s. If the titles look wrong, save it as UTF-8.")
        notes.append(message % {"encoding": listed.encoding})
    if sheets := listed.other_sheets:
        message = _("Sheets that were not read, because they are hidden or list no tasks: %(names)s")
        notes.append(message % {"names": ", ".join(sheets)[:MAX_SETTING]})
    if listed.tasks and all(task.title == task.id for task in listed.tasks):
        notes.append(_("No column of titles was found, so each task's id is its title."))
    notes += [_("Not read as a task: %(row)s") % {"row": row[:MAX_SETTING]} for row in listed.skipped[:20]]
    if unread := listed.unread:
        message = _(
            "These cells were not read as people: %(cells)s. "
            "Write people as @mentions, under a header such as “Assignee”."
        )
        notes.append(message % {"cells": "; ".join(dict.fromkeys(unread))[:MAX_SETTING]})
    if columns := listed.other_columns:
        notes.append(_("Columns that were not read: %(names)s") % {"names": ", ".join(columns)[:MAX_SETTING]})
    doubts = [doubt for doubt in listed.doubts if doubt.status != known_statuses.get(doubt.task)]
    notes += [_status_note(doubt) for doubt in doubts[:_MAX_STATUS_NOTES]]
    more = len(doubts) - _MAX_STATUS_NOTES
    if more > 0:
        notes.append(_("Other rows with an unclear or conflicting status: %(count)d") % {"count": more})
    return notes


def _status_note(doubt: StatusDoubt) -> str:
    if not doubt.status:
        message = _("%(place)s: the status “%(status)s” was not understood. Use one such as claimed or done.")
    elif doubt.beside:
        message = _("%(place)s: the status “%(status)s” conflicts with “%(beside)s”. Correct one of them.")
    else:
        message = _("%(place)s: the status is “%(status)s”, but nobody is named. Add an @mention.")
    place = _("Row %(row)s (task %(task)s)") if doubt.row else _("Task %(task)s")
    place %= {"row": doubt.row, "task": doubt.task[:100]}
    return message % {"place": place, "status": doubt.cell, "beside": doubt.beside}
