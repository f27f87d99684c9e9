"""Labels found by searching, because parsing every page to check five would take far too long.

A search may find too much, such as a label in a code sample, so a rule parses a page before it blames it.
"""

import re
from collections import defaultdict
from collections.abc import Mapping

_RST = re.compile(rb"\.\. +_`?([^\n]{1,200}?)`?:[ \t\r]*$", re.MULTILINE)
_OPTION = re.compile(rb":name: +([^\n]+)")
_MYST = re.compile(rb"^\((\S{1,200})\)=|\{#([\w.:-]+)\}|^(?:name|label): +(\S+)", re.MULTILINE)


def label_index(sources: Mapping[str, bytes]) -> dict[str, list[str]]:
    """The files that define each label. Sphinx compares labels without case."""
    index = defaultdict(list)
    for path, content in sorted(sources.items()):
        for name in set(_myst_labels(content) if path.endswith(".md") else _rst_labels(content)):
            index[" ".join(name.decode(errors="replace").replace("\\", "").lower().split())].append(path)
    return dict(index)


def _rst_labels(content: bytes) -> list[bytes]:
    return _RST.findall(content) + (_OPTION.findall(content) if b":name:" in content else [])


def _myst_labels(content: bytes) -> list[bytes]:
    has_directives = b"{" in content and any(sign in content for sign in (b"{#", b"``{", b"::{"))
    if not (has_directives or b")=" in content or b"eval_rst" in content):
        return []
    embedded = _rst_labels(content) if re.search(rb"eval[-_]rst", content) else _OPTION.findall(content)
    return embedded + [b"".join(groups) for groups in _MYST.findall(content.removeprefix(b"\xef\xbb\xbf"))]
