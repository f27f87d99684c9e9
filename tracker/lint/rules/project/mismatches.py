"""References that work, but lead to another object than their text names."""

import re
from collections.abc import Iterator

from tracker.lint.findings import Finding, Severity
from tracker.lint.formats.page import Kind, Outline, Reference
from tracker.lint.project import Project
from tracker.lint.python.signatures import last_name
from tracker.lint.rules import project_rule, register_fault

_TEXT_NAMES_OTHER_OBJECT = register_fault(
    "ref-mismatch/text-names-other-object",
    Severity.WARNING,
    "This reference shows {text}, but leads to the page of {name}. Correct the text or the target.",
    "这个引用显示的是 {text}，却指向 {name} 的页面。请改正文字或目标。",
)
_WRONG_ORDINARY_VERSION = register_fault(
    "ref-mismatch/wrong-ordinary-version",
    Severity.WARNING,
    "This page is the in-place version of {twin}, but refers to {name}. Refer to {label}.",
    "本页是 {twin} 的原位版本，却引用了 {name}。请改为引用 {label}。",
)


def object_referred_to(reference: Reference, page: Outline, project: Project) -> str | None:
    """Return the dotted name of the object whose page the reference leads to, if it leads to one."""
    if reference.kind != Kind.LABEL:
        return None
    pages = project.pages_with_label(reference.target, page.path)
    return project.profile.object_of(pages[0]) if len(pages) == 1 else None


@project_rule()
def reference_texts(page: Outline, project: Project) -> Iterator[Finding]:
    """If the text of a reference is the name of an object, it must lead to the page of that object."""
    rows = {row for table in page.tables for row in table.rows}
    for reference in page.references:
        text = reference.text.strip().removesuffix("()")
        is_name = re.fullmatch(r"[\w.]+", text, re.ASCII) and ("." in text or reference in rows)
        if not is_name:
            continue
        name = object_referred_to(reference, page, project)
        if not name or _ends_with_name(name, text):
            continue
        target = project.outline(project.pages_with_label(reference.target, page.path)[0])
        is_alias = last_name(text) == last_name(name) and reference not in rows
        is_declared = any(_ends_with_name(signature.name, text) for signature in target.signatures)
        if not (is_alias or is_declared or _is_member(text, name, target)):
            yield _TEXT_NAMES_OTHER_OBJECT.at(reference.line, text=text, name=name)


def _ends_with_name(dotted_name: str, ending: str) -> bool:
    return f".{dotted_name}".endswith(f".{ending}")


def _is_member(text: str, name: str, target: Outline) -> bool:
    """Return whether ``text`` names a member of the class ``name``, whose page is ``target``."""
    class_name = last_name(name)
    if class_name in text.split(".")[:-1] and class_name[0].isupper():
        return True
    return any(heading.text.partition("(")[0] == last_name(text) for heading in target.headings[1:])


@project_rule()
def inplace_references(page: Outline, project: Project) -> Iterator[Finding]:
    """If an in-place function's page refers to other objects, one of them must be its ordinary version."""
    profile = project.profile
    path = profile.twin_page(page.path)
    if not (path and path in project.inputs and (twin := profile.object_of(path))):
        return
    referred = []
    for reference in page.references:
        if name := object_referred_to(reference, page, project):
            referred.append((reference.line, name))
    if referred and all(last_name(name) != last_name(twin) for _, name in referred):
        line, name = referred[0]
        yield _WRONG_ORDINARY_VERSION.at(line, twin=twin, name=name, label=profile.label_of(path))
