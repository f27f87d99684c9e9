"""The files and folders that a row of a list names: by a link, in its title or in the lines under it."""

import re
from urllib.parse import unquote

from tracker.parsing.names import PATH
from tracker.parsing.text import MAX_TEXT

FILE = re.compile(
    r"(?<![\w./\[\]-])[\w./\[\]-]+"
    r"\.(?:rst|mdx?|txt|ipynb|po|adoc|html|ya?ml|json|toml|pyi?|pyx|rs|go|[jt]sx?|vue|cc|cpp|h)\b"
)
_ADDRESS = re.compile(r"https?://[^/\s]+/[^/\s]+/[^/\s]+/(blob|tree|edit)/[^/\s]+/([^\s?#]+)")
_FOLDER = re.compile(r"(?<![^\s(])(?:[a-z_.][\w.-]*+(?:/[\w.-]++)+/?|[\w.-]++/)(?![^\s):])")
# What `git diff --numstat`, `git status` and `wc` write beside a file, and a bullet.
_BESIDE_A_FILE = re.compile(r"[-+*|0-9]+|[AMDR]|\W*(?:new|added|removed|deleted|renamed)\W*", re.IGNORECASE)


def row_paths(title: str, url: str, folder: str, files_below: list[str]) -> tuple[str, ...]:
    """Return the row's paths. ``folder`` is the one that its parent row or heading names, if any."""
    named = files_below or PATH.findall(title) or ([title] if folder and FILE.fullmatch(title) else [])
    if not files_below and (linked := linked_path(url) or linked_path(title)):
        return tuple(named) if len(named) > 1 else (linked,)
    return tuple(path if "/" in path else folder + path for path in named)


def linked_path(text: str) -> str:
    """Return the path in a ``blob/`` or ``tree/`` address, or an empty string. A folder ends in a slash."""
    address = _ADDRESS.search(text)
    if not address:
        return ""
    path: str = unquote(address[2]).strip("/")
    if ".." in path.split("/") or not path.isprintable():
        return ""
    return f"{path}/" if address[1] == "tree" and not FILE.fullmatch(path) else path


def folder_in(title: str, url: str, outer: str = "") -> str:
    """Return the folder that a heading or a parent row names, or else the ``outer`` one."""
    if (linked := linked_path(url)).endswith("/"):
        return linked
    folders: list[str] = [
        name for name in _FOLDER.findall(title) if not FILE.fullmatch(name) and name != "and/or"
    ]
    if len(folders) != 1:
        return outer
    folder = folders[0].rstrip("/") + "/"
    return outer + folder if folder.count("/") == 1 and folder != outer else folder


def files_in_lines(text: str) -> list[str]:
    """Return the file of each line that holds one file, and beside it only counts or marks."""
    files = []
    for line in text.splitlines():
        words = [word for word in line[:MAX_TEXT].split() if not _BESIDE_A_FILE.fullmatch(word)]
        if len(words) != 1:
            continue
        path = linked_path(words[0]) or words[0].replace("//", "/").removeprefix("./")
        if PATH.fullmatch(path) or FILE.fullmatch(path):
            files.append(path)
    return files
