"""What a preview says about how a task list was read."""

from django.utils.translation import gettext as _

from tracker.actions.settings import MAX_SETTING
from tracker.parsing.listed import TaskList

_USUAL_ENCODINGS = ("", "ascii", "utf-8", "utf-8-sig")


def reading_notes(listed: TaskList) -> list[str]:
    notes = []
    if listed.encoding.lower() not in _USUAL_ENCODINGS:
        message = _("The file was read as %(encoding)s. If the titles look wrong, save it as UTF-8.")
        notes.append(message % {"encoding": listed.encoding})
    notes += [_("Not read as a task: %(row)s") % {"row": row[:MAX_SETTING]} for row in listed.skipped[:20]]
    if unread := listed.unread:
        message = _("Not read as people, who are @mentions under a header such as “Assignee”: %(cells)s")
        notes.append(message % {"cells": "; ".join(dict.fromkeys(unread))[:MAX_SETTING]})
    if columns := listed.other_columns:
        notes.append(_("Columns that were not read: %(names)s") % {"names": ", ".join(columns)[:MAX_SETTING]})
    return notes
