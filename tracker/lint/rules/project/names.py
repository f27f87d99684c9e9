"""Labels are unique, and an object's page has the label, title and signature that its path implies."""

import re
from collections.abc import Iterator

from tracker.lint.findings import Finding, Fix, Severity
from tracker.lint.formats import MARKDOWN, RST, format_of
from tracker.lint.formats.page import Outline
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
    "This page's path stands for {expected}, but its signature names {found}. Check the module.",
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
    site = project.site_of(page.path)
    every = format_of(page.path) is MARKDOWN or not project.profile.object_of(page.path)
    for line, name in page.labels if site else ():
        for other in project.pages_with_label(name, page.path, every=every):
            if other == page.path or not project.site_of(other):
                continue
            twin = next((label for label in project.outline(other).labels if label.name == name), None)
            if twin and not (project.is_fragment(other) or project.is_fragment(page.path)):
                # Sphinx lets it pass unless both stand before a heading, and then takes either.
                is_silent = not (_is_titled(page, line) and _is_titled(project.outline(other), twin.line))
                is_apart = project.profile.edition_of(other) != project.profile.edition_of(page.path)
                yield _DUPLICATE_LABEL.warning_if(is_silent or is_apart).at(line, name=name, other=other)
                break


def _is_titled(page: Outline, line: int) -> bool:
    return any(0 < heading.line - line <= _MOST_LINES_TO_TITLE for heading in page.headings)


@project_rule(RST)
def object_names(page: Outline, project: Project) -> Iterator[Finding]:
    profile = project.profile
    if not (page.is_readable and (name := profile.object_of(page.path))):
        return
    title, signature = next(iter(page.headings), None), next(iter(page.signatures), None)
    is_signed = bool(signature and last_name(signature.name) == last_name(name))
    if title and " " in title.text and not is_signed:
        return  # a guide among the objects' pages
    label = next((label for label in page.labels if not title or label.line < title.line), None)
    if title and signature and label and last_name(signature.name) == title.text != last_name(name):
        path = profile.page_of(signature.name, profile.root_of(page.path))
        if path and path not in project.inputs and (profile.label_of(path) or "").lower() == label.name:
            yield _WRONG_FILE_NAME.at(title.line, found=signature.name, path=path)
            return

    expected = profile.label_of(page.path)
    allowed = (
        [variant.lower() for variant in (expected, expected.removesuffix(profile.case_suffix))]
        if expected
        else []
    )
    if expected and not any(label.name in allowed for label in page.labels) and project.follows_label_rule:
        # Renaming a label would break the references to it, unless they are meant for another page.
        is_free = label and (
            len(project.rst_labels.get(label.name, ())) > 1
            or project.mentioning(f"`{label.name}`", f"<{label.name}>") in ([], [page.path])
        )
        yield _WRONG_LABEL.at(
            label.line if label else 1, f".. _{expected}:" if is_free else None, expected=expected
        )

    is_titled = bool(title and title.text in (last_name(name), name))
    if title and not is_titled:
        lines = project.lines(page.path)
        written = re.sub("_$", r"\\_", last_name(name))
        if lines[title.line - 1].strip() != last_name(name):  # else only its escape is missing
            rule = lines[title.line].strip()
            is_plain = is_signed and lines[title.line - 2].strip() != rule
            fix = Fix(title.line, title.line + 1, (written, rule.ljust(len(written), rule[:1] or "-")))
            fault = _WRONG_TITLE.warning_if(not signature)
            yield fault.at(
                title.line, fix if is_plain else None, name=name, found=title.text, expected=written
            )
    if signature and signature.name != name:
        line = project.lines(page.path)[signature.line - 1]
        is_sure = (
            is_titled and (not is_signed or "." not in signature.name) and signature.parameters is not None
        )
        fixed = re.sub(rf"(?<=\s){re.escape(signature.name)}(?![\w.])", name, line, count=1)
        fault = _OTHER_MODULE if is_signed else _OTHER_OBJECT
        yield fault.at(signature.line, fixed if is_sure else None, expected=name, found=signature.name)


@project_rule()
def inplace_parameters(page: Outline, project: Project) -> Iterator[Finding]:
    """An in-place page has no list of its own, so the ordinary page beside it is the reference."""
    path = project.profile.twin_page(page.path)
    if not (
        page.signatures and path and path in project.inputs and (others := project.outline(path).signatures)
    ):
        return
    signature, ordinary = page.signatures[0], others[0]
    if signature.parameters is not None and ordinary.parameters is not None:
        found, expected = (
            ", ".join(parameter.name for parameter in parameters if parameter.name not in ("out", "name"))
            for parameters in (signature.parameters, ordinary.parameters)
        )
        if found != expected:
            yield _INPLACE_DIFFERS.at(signature.line, found=found, expected=expected, twin=ordinary.name)
