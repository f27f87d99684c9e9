"""References lead somewhere. What a build may add is at most a warning, unless the change removed it."""

import posixpath
import re
from collections.abc import Iterator

from tracker.lint.findings import Fault, Finding, Message, Severity
from tracker.lint.formats.page import Kind, Outline, Reference
from tracker.lint.project import Project
from tracker.lint.rules import project_rule, register_fault
from tracker.lint.rules.project.paths import SPHINX_PAGES, missing_file
from tracker.lint.rules.spelling import closest, misspelt
from tracker.lint.sites.sphinx import Site

_NO_LABEL = register_fault(
    "ref-unresolved/no-label",
    Severity.ERROR,
    "No page defines the label “{target}”. Correct it, or define it.",
    "没有页面定义标签“{target}”。请改正，或定义它。",
)
_NO_TARGET = register_fault(
    "ref-unresolved/no-target",
    Severity.ERROR,
    "{text} is a link, but this page has no such target. Define it with “.. _{target}: address”.",
    "{text} 是一个链接，但本页没有这个目标。请用“.. _{target}: 地址”定义它。",
)
_UNESCAPED_UNDERSCORE = register_fault(
    "inline-markup/unescaped-underscore",
    Severity.ERROR,
    "The final underscore makes {text} a link to nothing. Write {name}\\_, or define the target.",
    "末尾的下划线使 {text} 成了一个没有目标的链接。请写成 {name}\\_，或定义该目标。",
)
_NO_SUBSTITUTION = register_fault(
    "inline-markup/no-substitution",
    Severity.WARNING,
    "|{target}| is a substitution, but nothing defines it. Define it, or write \\|{target}\\|.",
    "|{target}| 会被当作替换引用，但没有定义。请定义它，或写成 \\|{target}\\|。",
)
_NO_FOOTNOTE = register_fault(
    "ref-unresolved/no-footnote",
    Severity.ERROR,
    "This page has no footnote {text}. Add it, as “.. [{target}] text”.",
    "本页没有脚注 {text}。请用“.. [{target}] 内容”添加。",
)
_DID_YOU_MEAN = Message(" Did you mean {near}?", "是否应为 {near}？")
_SPHINX_SUBSTITUTIONS = {"release", "version", "today", "translation progress"}


@project_rule()
def unresolved(page: Outline, project: Project) -> Iterator[Finding]:
    for reference in page.references:
        if reference.kind in (Kind.TARGET, Kind.SUBSTITUTION):
            fault = _within_page(reference, page, project)
        elif (fault := _across_pages(reference, page.path, project)) and _resolved_before(
            reference, page, project
        ):
            fault = fault._replace(severity=Severity.ERROR)
        if fault:
            yield _finding(fault, reference, page, project)


def _resolved_before(reference: Reference, page: Outline, project: Project) -> bool:
    return bool(project.previous and not _across_pages(reference, page.path, project.previous))


def _across_pages(reference: Reference, page: str, project: Project) -> Fault | None:
    if reference.kind != Kind.LABEL:
        return missing_file(reference, page, project)
    label, site, profile = reference.target.lower(), project.site_of(page), project.profile
    if label in SPHINX_PAGES or project.pages_with_label(label, page):
        return None
    if project.pages_with_label(label.lstrip("_"), page):
        return _NO_LABEL
    if site and site.labels_sections and _is_heading(label.rpartition(":")[2], project):
        return None
    is_foreign = ":" in label and (not site or site.inventories)
    if is_foreign or profile.edition_of(page) in profile.generated_editions:
        return None
    return _NO_LABEL.warning_if(not site or site.adds_labels or ":" in label or project.is_fragment(page))


def _is_heading(text: str, project: Project) -> bool:
    pages = (
        project.outline(path)
        for path in project.mentioning(f"{text}\n", f"{text}\r")
        if path in project.pages
    )
    return any(heading.text.lower() == text for page in pages for heading in page.headings)


def _within_page(reference: Reference, page: Outline, project: Project) -> Fault | None:
    line, kind, name, text = reference
    site = project.site_of(page.path) or Site()
    shares_text = site.adds_text or page.includes or project.is_fragment(page.path)
    # A definition may also stand in an extension's directive, whose content is not parsed.
    among = None if shares_text else [page.path]
    if kind == Kind.SUBSTITUTION:
        is_defined = name.lower() in _SPHINX_SUBSTITUTIONS or project.mentioning(f".. |{name}|", among=among)
        return None if is_defined else _NO_SUBSTITUTION
    # The inline rules have a title's final underscore, and a link with no space before its address.
    if name.endswith(">") or any(heading.line == line for heading in page.headings):
        return None
    definitions = (f"_{name}:", f"_`{name}`", f".. [{name}]", f".. [#{name}]", f"`{name} <")
    if project.mentioning(*definitions, among=among):
        return None
    return {"`": _NO_TARGET, "[": _NO_FOOTNOTE}.get(text[0], _UNESCAPED_UNDERSCORE).warning_if(shares_text)


def _finding(fault: Fault, reference: Reference, page: Outline, project: Project) -> Finding:
    suggest = {Kind.LABEL: _near_labels, Kind.IMAGE: _near_images}.get(reference.kind)
    near, sure = suggest(reference.target, page.path, project) if suggest else ([], None)
    fix = None
    if sure and fault.severity == Severity.ERROR:
        target = rf"(?<![\w./-]){re.escape(reference.target)}(?![\w./-])"
        fixed, count = re.subn(target, lambda _: sure, project.lines(page.path)[reference.line - 1])
        fix = fixed if count == 1 else None
    finding = fault.at(
        reference.line, fix, target=reference.target, text=reference.text, name=reference.text[:-1]
    )
    return finding.with_sentence(_DID_YOU_MEAN, near=" / ".join(near)) if near else finding


def _near_labels(target: str, page: str, project: Project) -> tuple[list[str], str | None]:
    if project.pages_with_label(target.lstrip("_"), page):
        return [target.lstrip("_")], target.lstrip("_")
    near = [
        name
        for name in closest(target, [*project.rst_labels, *project.markdown_labels], least=0.8)
        if project.pages_with_label(name, page)
    ]
    slip = misspelt(target.lower(), near)
    # A short last word that differs is more likely another object, whose page is yet to come.
    words = [re.split("[_-]", name)[-1] for name in (slip or "", target.lower())]
    return near, slip if words[0] == words[1] or min(map(len, words)) > 6 else None


def _near_images(target: str, page: str, project: Project) -> tuple[list[str], str | None]:
    folder = posixpath.dirname(project.places(page, target)[0])
    beside = {
        posixpath.basename(path): path for path in project.tree.files if posixpath.dirname(path) == folder
    }
    names = closest(posixpath.basename(target), beside, least=0.8)
    added = [name for name in names if project.previous and beside[name] not in project.previous.tree.files]
    in_other_case = [name for name in names if name.lower() == posixpath.basename(target).lower()]
    sure = in_other_case or added
    return names, posixpath.join(posixpath.dirname(target), sure[0]) if len(sure) == 1 else None
