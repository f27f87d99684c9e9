"""The sections of an object's page, and its lines that copy examples from docstrings."""

import re
from collections.abc import Iterator

from tracker.lint.findings import Finding, Severity
from tracker.lint.formats import RST
from tracker.lint.formats.page import Example
from tracker.lint.formats.rst.directives import CODE
from tracker.lint.formats.rst.parameter_lists import section_lines
from tracker.lint.formats.rst.reader import RstPage
from tracker.lint.python.signatures import last_name
from tracker.lint.rules import page_rule, register_fault

_MALFORMED_COPY_LINE = register_fault(
    "copy-from-line/malformed-copy-line",
    Severity.ERROR,
    "No example will be copied. Write “{keyword}: {package}.name”, and at most one “:example-name” after it.",
    "这样写不会复制任何示例。请写成“{keyword}: {package}.名称”，其后最多跟一个“:示例名”。",
)
_COPIES_OTHER_OBJECT = register_fault(
    "copy-from-line/copies-other-object",
    Severity.WARNING,
    "This page documents {expected}, but copies the example of {found}. Write {expected}.",
    "本页介绍的是 {expected}，却复制了 {found} 的示例。请改为 {expected}。",
)
_PASTED_EXAMPLE = register_fault(
    "page-template/pasted-example",
    Severity.STYLE,
    "Copy the example from the docstring with a {keyword} line, so that the two stay the same.",
    "请用 {keyword} 从文档字符串复制示例，以免两处不一致。",
)
_UNWANTED_SECTION = register_fault(
    "page-template/unwanted-section",
    Severity.STYLE,
    "Pages here have no “{heading}” section. Remove it.",
    "这里的页面不设“{heading}”一节。请删去。",
)
_MISSING_SECTION = register_fault(
    "page-template/missing-section",
    Severity.STYLE,
    "This page has no “{heading}” section. Add one.",
    "本页缺少“{heading}”一节。请补上。",
)


@page_rule(RST)
def copy_lines(page: RstPage) -> Iterator[Finding]:
    """Check lines like "COPY-FROM: name". Also add the valid ones to the outline, for the project rules."""
    keyword, package = page.profile.copy_keyword, page.profile.package
    if not keyword:
        return
    loose_keyword = re.escape(keyword).replace(r"\-", "[-_ ]?")
    valid = rf"(?i:{re.escape(keyword)}): *({re.escape(package)}(?:\.\w+)+)(?: *: *([\w.-]+))?"
    expected = page.profile.object_of(page.outline.path)
    # The page may copy the examples of its object, and of the methods that it describes.
    own_names = {last_name(expected or "")}
    own_names.update(last_name(signature.name) for signature in page.outline.signatures[1:])
    own_names.update(heading.text.partition("(")[0] for heading in page.outline.headings[1:])
    for found in re.finditer(rf"(?im)^([ \t]*){loose_keyword}(?=[:： ])[:： ]*(.*?)\s*$", page.text):
        line = page.text.count("\n", 0, found.start()) + 1
        if example := re.fullmatch(valid, found[0].strip(), re.ASCII):
            page.outline.examples.append(Example(line, example[1], example[2] or ""))
            if expected and own_names.isdisjoint(example[1].split(".")):
                yield _COPIES_OTHER_OBJECT.at(line, expected=expected, found=example[1])
        else:
            indent, target = found.groups()
            target = re.sub(rf"(?i)^{re.escape(package)}\b", package, target.replace("：", ":").rstrip("。"))
            repaired = f"{keyword}: {target}"
            fix = indent + repaired if re.fullmatch(valid, repaired, re.ASCII) else None
            yield _MALFORMED_COPY_LINE.at(line, fix, keyword=keyword, package=package)


@page_rule(RST)
def pasted_examples(page: RstPage) -> Iterator[Finding]:
    """Python code directly under the heading of the examples should be copied from the docstring."""
    profile = page.profile
    if not (profile.copy_keyword and profile.object_of(page.outline.path)):
        return
    heading_lines = section_lines(page, profile.example_headings)
    for code in page.directives(*CODE):
        line = code.line or 1
        above = [start for start in heading_lines if start < line]
        if not above or "python" not in code["argument"]:
            continue
        between = "".join(page.lines[above[-1] : line - 1])
        if not any(char.isalpha() for char in between):
            yield _PASTED_EXAMPLE.at(line, keyword=profile.copy_keyword)


@page_rule(RST)
def sections(page: RstPage) -> Iterator[Finding]:
    profile, signatures = page.profile, page.outline.signatures
    name = profile.object_of(page.outline.path)
    if not name:
        return
    for line in section_lines(page, profile.unwanted_headings):
        yield _UNWANTED_SECTION.at(line, heading=page.line(line).strip(" *:："))
    if not signatures or signatures[0].kind != "function" or profile.twin_of(name):
        return
    required = [profile.return_headings, profile.example_headings]
    if signatures[0].parameters:
        required.append(profile.parameter_headings)
    for headings in required:
        any_heading = "|".join(map(re.escape, headings))
        if headings and not re.search(rf"(?m)^\W*(?:{any_heading})", page.text):
            yield _MISSING_SECTION.at(signatures[0].line, heading=headings[0])
