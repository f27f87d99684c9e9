"""Finds labels with a text search, because parsing every page to check five would be far too slow.

A search can find too much, such as a label in a code sample. So a rule must parse the page before it
reports one of these labels.
"""

import codecs
import re

_RST_LABEL = re.compile(rb"\.\. +_`?([^\n]{1,200}?)`?:[ \t\r]*$", re.MULTILINE)
_NAME_OPTION = re.compile(rb":name: +([^\n]+)")
_MYST_LABEL = re.compile(rb"^\((\S{1,200})\)=|\{#([\w.:-]+)\}|^(?:name|label): +(\S+)", re.MULTILINE)


def find_rst_labels(content: bytes) -> list[bytes]:
    labels = _RST_LABEL.findall(content)
    if b":name:" in content:
        labels += _NAME_OPTION.findall(content)
    return labels


def find_myst_labels(content: bytes) -> list[bytes]:
    # Most Markdown has no labels, and these tests are much faster than the patterns.
    has_directives = b"{" in content and any(sign in content for sign in (b"{#", b"``{", b"::{"))
    if not (has_directives or b")=" in content or b"eval_rst" in content):
        return []
    embeds_rst = re.search(rb"eval[-_]rst", content)
    labels = find_rst_labels(content) if embeds_rst else _NAME_OPTION.findall(content)
    for groups in _MYST_LABEL.findall(content.removeprefix(codecs.BOM_UTF8)):
        labels.append(b"".join(groups))
    return labels
