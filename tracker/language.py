"""The terminal's language, for the commands that run without Django."""

import gettext as catalogs
import os
from pathlib import Path

_APP = Path(__file__).resolve().parent
_LOCALE = os.environ.get("LC_ALL") or os.environ.get("LC_MESSAGES") or os.environ.get("LANG") or ""

LANGUAGE = "zh-hans" if _LOCALE.startswith("zh") else "en"
# A wheel keeps the catalog inside the app. A checkout keeps it beside the app.
LOCALE_DIR = _APP / "locale" if (_APP / "locale").is_dir() else _APP.parent / "locale"

gettext = catalogs.translation(
    "django", LOCALE_DIR, ["zh_Hans"] if LANGUAGE == "zh-hans" else [], fallback=True
).gettext
