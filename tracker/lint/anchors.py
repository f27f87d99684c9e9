"""Every site generator makes anchors its own way, but all keep a heading's letters and digits."""

import re
import unicodedata

from tracker.lint.outline import Outline

_ON_EVERY_PAGE = re.compile(r"top|readme|L\d+(-L\d+)?")


def anchor_key(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.lower())))


def has_anchor(page: Outline, anchor: str) -> bool:
    if not page.is_readable or _ON_EVERY_PAGE.fullmatch(anchor):
        return True
    repeated = re.fullmatch(r"(.*)[-_](\d{1,6})", anchor)
    is_repeat = repeated and page.anchors[anchor_key(repeated[1])] > int(repeated[2])
    return bool(is_repeat or page.anchors[anchor_key(anchor.removeprefix("user-content-"))])
