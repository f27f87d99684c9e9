"""References that resolve, but to another object than they say."""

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
    "This reference reads {text}, but leads to the page of {name}. Correct the text or the target.",
    "这个引用显示的是 {text}，却指向 {name} 的页面。请改正文字或目标。",
)
_WRONG_ORDINARY_VERSION = register_fault(
    "ref-mismatch/wrong-ordinary-version",
    Severity.WARNING,
    "This page is the in-place version of {twin}, but refers to {name}. Refer to {label}.",
    "本页是 {twin} 的原位版本，却引用了 {name}。请改为引用 {label}。",
)


def object_referred_to(reference: Reference, page: Outline, project: Project) -> str | None:
    pages = project.pages_with_label(reference.target, page.path) if reference.kind == Kind.LABEL else []
    return project.profile.object_of(pages[0]) if len(pages) == 1 else None


@project_rule()
def reference_texts(page: Outline, project: Project) -> Iterator[Finding]:
    rows = {row for table in page.tables for row in table.rows}
    for reference in page.references:
        text = reference.text.strip().removesuffix("()")
        is_name = re.fullmatch(r"[\w.]+", text, re.ASCII) and ("." in text or reference in rows)
        name = is_name and object_referred_to(reference, page, project)
        if not name or f".{name}".endswith(f".{text}"):
            continue
        # A method links to its class, and a page may declare its object under an alias.
        target = project.outline(project.pages_with_label(reference.target, page.path)[0])
        is_member = last_name(name) in text.split(".")[:-1] and last_name(name)[0].isupper()
        is_member |= last_name(text) in (heading.text.partition("(")[0] for heading in target.headings[1:])
        is_alias = last_name(text) == last_name(name) and reference not in rows
        if not (is_member or is_alias or any(f".{s.name}".endswith(f".{text}") for s in target.signatures)):
            yield _TEXT_NAMES_OTHER_OBJECT.at(reference.line, text=text, name=name)


@project_rule()
def inplace_pointers(page: Outline, project: Project) -> Iterator[Finding]:
    profile = project.profile
    path = profile.twin_page(page.path)
    if not (path and path in project.inputs and (twin := profile.object_of(path))):
        return
    named = [(ref, name) for ref in page.references if (name := object_referred_to(ref, page, project))]
    if named and all(last_name(name) != last_name(twin) for _, name in named):
        reference, name = named[0]
        yield _WRONG_ORDINARY_VERSION.at(reference.line, twin=twin, name=name, label=profile.label_of(path))
