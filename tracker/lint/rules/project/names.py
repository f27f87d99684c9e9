"""Labels are unique, and an object's page has the label, title and signature that its path implies."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tracker.lint.findings import Finding, Fix, Severity
from tracker.lint.formats import MARKDOWN, RST, format_of
from tracker.lint.formats.page import Heading, Label, Outline, Parameter, Signature
from tracker.lint.project import Project
from tracker.lint.python.signatures import last_name
from tracker.lint.rules import project_rule, register_fault

_MOST_LINES_TO_TITLE = 6
_DUPLICATE_LABEL = register_fault(
    "label-wrong/duplicate-label",
    Severity.ERROR,
    "The label “{name}” is also defined in {other}. Rename one of them.",
    "标签“{name}”在 {other} 中也有定义。请改掉其中一个。",
)
_WRONG_LABEL = register_fault(
    "label-wrong/wrong-label",
    Severity.ERROR,
    "This page must start with the label for its path. Write “.. _{expected}:”.",
    "本页应以与路径对应的标签开头。请写成“.. _{expected}:”。",
)
_WRONG_TITLE = register_fault(
    "title-mismatch/wrong-title",
    Severity.ERROR,
    "This page documents {name}, but its title is “{found}”. Write {expected}.",
    "本页介绍的是 {name}，但标题写成了“{found}”。请改为 {expected}。",
)
_OTHER_OBJECT = register_fault(
    "signature-name/other-object",
    Severity.ERROR,
    "This page documents {expected}, but its signature names {found}. Write {expected}.",
    "本页介绍的是 {expected}，但签名写成了 {found}。请改为 {expected}。",
)
_OTHER_MODULE = register_fault(
    "signature-name/other-module",
    Severity.WARNING,
    "This page's path means {expected}, but its signature has {found}. Check the module.",
    "本页的路径对应 {expected}，但签名写成了 {found}。请核对所在模块。",
)
_WRONG_FILE_NAME = register_fault(
    "title-mismatch/wrong-file-name",
    Severity.ERROR,
    "Label, title and signature all say {found}, but the file's name does not. Rename it to {path}.",
    "标签、标题和签名写的都是 {found}，只有文件名不一致。请把文件改名为 {path}。",
)
_INPLACE_DIFFERS = register_fault(
    "param-list/inplace-differs",
    Severity.WARNING,
    "This in-place version takes ({found}), but {twin} takes ({expected}). Check them against the library.",
    "这个原位版本的参数是 ({found})，而 {twin} 的参数是 ({expected})。请对照源码核对。",
)


@project_rule()
def duplicate_labels(page: Outline, project: Project) -> Iterator[Finding]:
    if not project.site_of(page.path):
        return
    profile = project.profile
    every = format_of(page.path) is MARKDOWN or not profile.object_of(page.path)
    for line, name in page.labels:
        for other in project.pages_with_label(name, page.path, every=every):
            if other == page.path or not project.site_of(other):
                continue
            other_page = project.outline(other)
            other_lines = [label.line for label in other_page.labels if label.name == name]
            if not other_lines or project.is_fragment(other) or project.is_fragment(page.path):
                continue
            # Sphinx complains only if both labels are before a heading.
            sphinx_complains = _is_before_heading(page, line) and _is_before_heading(
                other_page, other_lines[0]
            )
            is_other_edition = profile.edition_of(other) != profile.edition_of(page.path)
            fault = _DUPLICATE_LABEL.warning_if(is_other_edition or not sphinx_complains)
            yield fault.at(line, name=name, other=other)
            break


def _is_before_heading(page: Outline, line: int) -> bool:
    return any(0 < heading.line - line <= _MOST_LINES_TO_TITLE for heading in page.headings)


class _ObjectPage(NamedTuple):
    """The name that a page's path stands for, and the three places where the page says it."""

    name: str
    label: Label | None
    title: Heading | None
    signature: Signature | None

    @property
    def title_agrees(self) -> bool:
        return self.title is not None and self.title.text in (last_name(self.name), self.name)

    @property
    def signature_agrees(self) -> bool:
        """Whether the last part of the signature's name is right. Its module can still be wrong."""
        return self.signature is not None and last_name(self.signature.name) == last_name(self.name)


@project_rule(RST)
def object_names(page: Outline, project: Project) -> Iterator[Finding]:
    """The label, the title and the signature of an object's page all agree with its path."""
    name = project.profile.object_of(page.path)
    if not (name and page.is_readable):
        return
    title = page.headings[0] if page.headings else None
    signature = page.signatures[0] if page.signatures else None
    label = next((label for label in page.labels if not title or label.line < title.line), None)
    names = _ObjectPage(name, label, title, signature)
    if title and " " in title.text and not names.signature_agrees:
        return  # This is a guide among the pages of objects.
    if misnamed_file := _check_file_name(names, page, project):
        yield misnamed_file
        return
    yield from _check_label(names, page, project)
    yield from _check_title(names, page, project)
    yield from _check_signature(names, page, project)


def _check_file_name(names: _ObjectPage, page: Outline, project: Project) -> Finding | None:
    """Return a finding if the label, the title and the signature all name another object than the path."""
    name, label, title, signature = names
    if not (label and title and signature):
        return None
    if title.text != last_name(signature.name) or title.text == last_name(name):
        return None
    profile = project.profile
    path = profile.page_of(signature.name, profile.root_of(page.path))
    if path and path not in project.inputs and (profile.label_of(path) or "").lower() == label.name:
        return _WRONG_FILE_NAME.at(title.line, found=signature.name, path=path)
    return None


def _check_label(names: _ObjectPage, page: Outline, project: Project) -> Iterator[Finding]:
    expected = project.profile.label_of(page.path)
    if not expected:
        return
    allowed = (expected.lower(), expected.removesuffix(project.profile.case_suffix).lower())
    if any(label.name in allowed for label in page.labels) or not project.follows_label_rule:
        return
    if names.label:
        fix = f".. _{expected}:" if _can_be_renamed(names.label.name, page, project) else None
        yield _WRONG_LABEL.at(names.label.line, fix, expected=expected)
    else:
        yield _WRONG_LABEL.at(1, expected=expected)


def _can_be_renamed(label: str, page: Outline, project: Project) -> bool:
    """Return whether renaming this label breaks no reference on another page."""
    if len(project.rst_labels.get(label, ())) > 1:
        return True  # The references are meant for the other page with this label.
    return all(path == page.path for path in project.mentioning(f"`{label}`", f"<{label}>"))


def _check_title(names: _ObjectPage, page: Outline, project: Project) -> Iterator[Finding]:
    name, title = names.name, names.title
    if not title or names.title_agrees:
        return
    lines = project.lines(page.path)
    if lines[title.line - 1].strip() == last_name(name):
        return  # Only the backslash before a final underscore is missing, which another rule reports.
    expected = re.sub("_$", r"\\_", last_name(name))
    underline = lines[title.line].strip()
    has_overline = lines[title.line - 2].strip() == underline
    fix = None
    if names.signature_agrees and not has_overline:
        fix = Fix(
            title.line, title.line + 1, (expected, underline.ljust(len(expected), underline[:1] or "-"))
        )
    fault = _WRONG_TITLE.warning_if(names.signature is None)
    yield fault.at(title.line, fix, name=name, found=title.text, expected=expected)


def _check_signature(names: _ObjectPage, page: Outline, project: Project) -> Iterator[Finding]:
    name, signature = names.name, names.signature
    if not signature or signature.name == name:
        return
    may_be_alias = names.signature_agrees and "." in signature.name
    fix = None
    if names.title_agrees and not may_be_alias and signature.parameters is not None:
        line = project.lines(page.path)[signature.line - 1]
        fix = re.sub(rf"(?<=\s){re.escape(signature.name)}(?![\w.])", name, line, count=1)
    fault = _OTHER_MODULE if names.signature_agrees else _OTHER_OBJECT
    yield fault.at(signature.line, fix, expected=name, found=signature.name)


@project_rule()
def inplace_parameters(page: Outline, project: Project) -> Iterator[Finding]:
    """An in-place function's page has no parameter list, so compare it with the ordinary version's page."""
    path = project.profile.twin_page(page.path)
    if not (page.signatures and path and path in project.inputs):
        return
    ordinary_signatures = project.outline(path).signatures
    if not ordinary_signatures:
        return
    signature, ordinary = page.signatures[0], ordinary_signatures[0]
    if signature.parameters is None or ordinary.parameters is None:
        return
    found, expected = _shared_names(signature.parameters), _shared_names(ordinary.parameters)
    if found != expected:
        yield _INPLACE_DIFFERS.at(signature.line, found=found, expected=expected, twin=ordinary.name)


def _shared_names(parameters: Sequence[Parameter]) -> str:
    """Return the names, joined by commas, without those that only one of the two versions may have."""
    return ", ".join(parameter.name for parameter in parameters if parameter.name not in ("out", "name"))
