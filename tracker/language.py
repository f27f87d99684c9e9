"""The terminal's language, for the commands that run without Django."""

import gettext as catalogs
import os
from pathlib import Path

_APP = Path(__file__).resolve().parent
_LOCALE = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")

LANGUAGE = "zh-hans" if _LOCALE.startswith("zh") else "en"
# A wheel keeps the catalog inside the app, a checkout beside it.
LOCALE_DIR = _APP / "locale" if (_APP / "locale").is_dir() else _APP.parent / "locale"

gettext = catalogs.translation(
    "django", LOCALE_DIR, ["zh_Hans"] if LANGUAGE == "zh-hans" else [], fallback=True
).gettext
