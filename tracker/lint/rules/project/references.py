"""References that lead nowhere. It is only a warning if the build could generate the target."""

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
            fault = _fault_within_page(reference, page, project)
        else:
            fault = _fault_across_pages(reference, page.path, project)
            if fault and project.previous and not _fault_across_pages(reference, page.path, project.previous):
                fault = fault._replace(severity=Severity.ERROR)  # It worked before this change.
        if fault:
            yield _finding(fault, reference, page, project)


def _fault_across_pages(reference: Reference, page: str, project: Project) -> Fault | None:
    """Return the fault of a reference to a label or a file, or None if it has none."""
    if reference.kind != Kind.LABEL:
        return missing_file(reference, page, project)
    label, site, profile = reference.target.lower(), project.site_of(page), project.profile
    if label in SPHINX_PAGES or project.pages_with_label(label, page):
        return None
    if project.pages_with_label(label.lstrip("_"), page):
        return _NO_LABEL
    if site and site.labels_sections and _is_heading(label.rpartition(":")[2], project):
        return None
    is_in_other_project = ":" in label and (not site or site.inventories)
    if is_in_other_project or profile.edition_of(page) in profile.generated_editions:
        return None
    return _NO_LABEL.warning_if(not site or site.adds_labels or ":" in label or project.is_fragment(page))


def _is_heading(text: str, project: Project) -> bool:
    for path in project.mentioning(f"{text}\n", f"{text}\r"):
        if path in project.pages:
            headings = project.outline(path).headings
            if any(heading.text.lower() == text for heading in headings):
                return True
    return False


def _fault_within_page(reference: Reference, page: Outline, project: Project) -> Fault | None:
    """Return the fault of a ``name_`` or a ``|name|`` that the parser found no definition for, or None."""
    line, kind, name, text = reference
    site = project.site_of(page.path) or Site()
    shares_text = site.adds_text or page.includes or project.is_fragment(page.path)
    # Search the page itself too: a definition can be in an extension's directive, which is not parsed.
    among = None if shares_text else [page.path]
    if kind == Kind.SUBSTITUTION:
        is_defined = name.lower() in _SPHINX_SUBSTITUTIONS or project.mentioning(f".. |{name}|", among=among)
        return None if is_defined else _NO_SUBSTITUTION
    # rst/inline_markup.py reports a link with no space before its address, and a title's final underscore.
    if name.endswith(">") or any(heading.line == line for heading in page.headings):
        return None
    definitions = (f"_{name}:", f"_`{name}`", f".. [{name}]", f".. [#{name}]", f"`{name} <")
    if project.mentioning(*definitions, among=among):
        return None
    if text.startswith("`"):
        return _NO_TARGET.warning_if(shares_text)
    if text.startswith("["):
        return _NO_FOOTNOTE.warning_if(shares_text)
    return _UNESCAPED_UNDERSCORE.warning_if(shares_text)


def _finding(fault: Fault, reference: Reference, page: Outline, project: Project) -> Finding:
    """Return the finding, with similar targets as suggestions. It has a fix if one of them is certain."""
    if reference.kind == Kind.LABEL:
        similar, certain = _similar_labels(reference.target, page.path, project)
    elif reference.kind == Kind.IMAGE:
        similar, certain = _similar_images(reference.target, page.path, project)
    else:
        similar, certain = [], None
    fix = None
    if certain and fault.severity == Severity.ERROR:
        line = project.lines(page.path)[reference.line - 1]
        pieces = re.split(rf"(?<![\w./-]){re.escape(reference.target)}(?![\w./-])", line)
        if len(pieces) == 2:  # The target is on the line exactly once.
            fix = certain.join(pieces)
    finding = fault.at(
        reference.line, fix, target=reference.target, text=reference.text, name=reference.text[:-1]
    )
    return finding.with_sentence(_DID_YOU_MEAN, near=" / ".join(similar)) if similar else finding


def _similar_labels(target: str, page: str, project: Project) -> tuple[list[str], str | None]:
    """Return the labels that are like the target, and the one that is certainly meant, if any."""
    without_underscore = target.lstrip("_")
    if project.pages_with_label(without_underscore, page):
        return [without_underscore], without_underscore
    similar = [
        name
        for name in closest(target, [*project.rst_labels, *project.markdown_labels], least=0.8)
        if project.pages_with_label(name, page)
    ]
    meant = misspelt(target.lower(), similar)
    if not meant:
        return similar, None
    # If a short last word differs, the target is more likely another object, whose page is not written yet.
    written_word = re.split("[_-]", target.lower())[-1]
    meant_word = re.split("[_-]", meant)[-1]
    is_certain = written_word == meant_word or min(len(written_word), len(meant_word)) > 6
    return similar, meant if is_certain else None


def _similar_images(target: str, page: str, project: Project) -> tuple[list[str], str | None]:
    """Return the similar names in the target's folder, and the path that is certainly meant, if any."""
    folder = posixpath.dirname(project.places(page, target)[0])
    paths = {
        posixpath.basename(path): path for path in project.tree.files if posixpath.dirname(path) == folder
    }
    written = posixpath.basename(target)
    similar = closest(written, paths, least=0.8)
    meant = [name for name in similar if name.lower() == written.lower()]
    if not meant and project.previous:
        meant = [name for name in similar if paths[name] not in project.previous.tree.files]  # just added
    if len(meant) != 1:
        return similar, None
    return similar, posixpath.join(posixpath.dirname(target), meant[0])
