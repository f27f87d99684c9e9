"""References lead somewhere. What a build may add is at most a warning, unless the change removed it."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from tracker.lint.findings import Fault, Finding, Severity
from tracker.lint.outline import Kind, Outline, Reference
from tracker.lint.project import Project
from tracker.lint.sites import Site
from tracker.lint.spelling import closest, misspelt
from tracker.lint.trees import is_within

_RULE = "ref-unresolved"
_NO_LABEL = Fault(
    _RULE,
    Severity.ERROR,
    "No page defines the label “{target}”. Correct it, or define it with “.. _name:”.",
    "没有页面定义标签“{target}”。请改正，或用“.. _名称:”定义它。",
)
_NO_FILE = Fault(
    _RULE,
    Severity.ERROR,
    "There is no page or file “{target}”. Correct the path, or add the file.",
    "找不到页面或文件“{target}”。请改正路径，或添加该文件。",
)
_NO_IMAGE = Fault(
    "image-missing",
    Severity.ERROR,
    "There is no image “{target}”. Correct the path, minding its case, or add the file.",
    "找不到图片“{target}”。请改正路径（注意大小写），或添加该文件。",
)
_NO_ANCHOR = Fault(
    _RULE,
    Severity.ERROR,
    "“{target}” names no heading or anchor on that page. Correct what follows the #.",
    "“{target}”在目标页面中没有对应的标题或锚点。请改正 # 之后的部分。",
)
_NO_TARGET = Fault(
    _RULE,
    Severity.ERROR,
    "{text} is a link, but this page has no such target. Define it with “.. _{target}: address”.",
    "{text} 是一个链接，但本页没有这个目标。请用“.. _{target}: 地址”定义它。",
)
_UNESCAPED = Fault(
    "inline-markup",
    Severity.ERROR,
    "The final underscore makes {text} a link to nothing. Write {name}\\_, or define the target.",
    "末尾的下划线使 {text} 成了一个没有目标的链接。请写成 {name}\\_，或定义该目标。",
)
_NO_SUBSTITUTION = Fault(
    "inline-markup",
    Severity.WARNING,
    "|{target}| is a substitution, but nothing defines it. Define it, or write \\|{target}\\|.",
    "|{target}| 会被当作替换引用，但没有定义。请定义它，或写成 \\|{target}\\|。",
)
_DID_YOU_MEAN = (" Did you mean {near}?", "是否应为 {near}？")
_SPHINX_LABELS = {"genindex", "modindex", "py-modindex", "search"}
_SPHINX_SUBSTITUTIONS = {"release", "version", "today", "translation progress"}
_DOCUMENT_SUFFIXES = ("", ".rst", ".md", ".txt", ".rest", ".ipynb")
_ELSEWHERE = re.compile(r"[A-Za-z][\w+.-]*:|//|<|.*[{$]")
_FILE_SUFFIX = re.compile(r"/|\.(?:md|rst|txt|ipynb|png|jpe?g|gif|svg|pdf|py|toml|ya?ml|zip)$")


def unresolved(page: Outline, project: Project) -> Iterator[Finding]:
    for reference in page.references:
        if not (fault := _fault(reference, page.path, project)):
            continue
        was_there = project.previous and reference.kind in (Kind.LABEL, Kind.DOCUMENT, Kind.IMAGE, Kind.LINK)
        if project.previous and was_there and not _fault(reference, page.path, project.previous):
            fault = fault._replace(severity=Severity.ERROR)
        yield _finding(fault, reference, page, project)


def _fault(reference: Reference, page: str, project: Project) -> Fault | None:
    if reference.kind == Kind.LABEL:
        return _label(reference.target.lower(), page, project)
    if reference.kind in (Kind.TARGET, Kind.SUBSTITUTION):
        return _within_page(reference, page, project)
    if _ELSEWHERE.match(reference.target):
        return None
    if reference.kind == Kind.LINK:
        return _link(reference.target, page, project)
    return _file(reference, page, project)


def _label(label: str, page: str, project: Project) -> Fault | None:
    if label in _SPHINX_LABELS or project.pages_with_label(label, page):
        return None
    site, profile = project.site_of(page), project.profile
    if project.pages_with_label(label.lstrip("_"), page):
        return _NO_LABEL
    if site and site.labels_sections and project.mentioning(label.rpartition(":")[2]) != [page]:
        return None
    if site and site.labels_sections and label.rpartition(":")[2] in _headings(project.outline(page)):
        return None
    if (":" in label and (not site or site.inventories)) or profile.edition_of(
        page
    ) in profile.generated_editions:
        return None
    return _NO_LABEL.unless(not site or site.adds_labels or ":" in label or project.is_fragment(page))


def _headings(page: Outline) -> list[str]:
    return [heading.text.lower() for heading in page.headings]


def _within_page(reference: Reference, page: str, project: Project) -> Fault | None:
    if page not in project.sources:
        return None
    site, name = project.site_of(page) or Site(), reference.target
    shares_text = site.adds_text or project.outline(page).includes or project.is_fragment(page)
    if reference.kind == Kind.SUBSTITUTION:
        is_defined = name.lower() in _SPHINX_SUBSTITUTIONS or (
            shares_text and project.mentioning(f".. |{name}|")
        )
        return None if is_defined else _NO_SUBSTITUTION
    if any(heading.line == reference.line for heading in project.outline(page).headings):
        return None  # The rule for titles has it.
    # A definition may also stand in an extension's directive, whose content is not parsed.
    definitions = (f"_{name}:", f"_`{name}`", f".. [{name}]", f".. [#{name}]", f"`{name} <")
    if project.mentioning(*definitions, among=None if shares_text else [page]):
        return None
    return (_NO_TARGET if reference.text[0] in "`[" else _UNESCAPED).unless(shares_text)


def _file(reference: Reference, page: str, project: Project) -> Fault | None:
    tree, target = project.tree, reference.target
    if page.endswith(".md") and reference.kind == Kind.IMAGE:
        target = unquote(re.split("[?#]", target)[0])
    if reference.kind == Kind.DOCUMENT:
        target = re.sub(r"\.(?:rst|md)$", "", target)
    places = project.places(page, target)
    suffixes = _DOCUMENT_SUFFIXES if reference.kind == Kind.DOCUMENT else ("",)
    if reference.kind == Kind.DOCUMENT:
        if target in ("self", *_SPHINX_LABELS):
            return None
        # Sphinx stops a path that climbs too far at the root.
        places += (
            project.places(page, "/" + target.lstrip("./")) if _leaves_site(places[0], page, project) else []
        )
    if any(place + suffix in tree.files for place in places for suffix in suffixes):
        return None
    if any(place not in tree.folders and tree.may_hold(place) for place in places) or not target:
        return None
    if any(place + suffix in tree.links for place in places for suffix in suffixes):
        return None
    if target.endswith(".*") and any(path.startswith(place[:-1]) for place in places for path in tree.files):
        return None
    fault = _NO_IMAGE if reference.kind == Kind.IMAGE else _NO_FILE
    return fault.unless(_may_be_made(reference, places, page, project))


def _leaves_site(place: str, page: str, project: Project) -> bool:
    site = project.site_of(page)
    return place.startswith("..") or not is_within(place, (site and site.root) or "")


def _may_be_made(reference: Reference, places: list[str], page: str, project: Project) -> bool:
    """Generators draw into folders of their own, and an include may be anywhere on the builder's disk."""
    site, profile = project.site_of(page), project.profile
    is_new_folder = project.tree.folders.isdisjoint(map(posixpath.dirname, places))
    if site and site.adds_files and (is_new_folder or reference.kind != Kind.IMAGE):
        return True
    return (
        reference.kind == Kind.FILE
        or (reference.kind == Kind.DOCUMENT and profile.edition_of(page) in profile.generated_editions)
        or (page.endswith(".md") and _is_served_elsewhere(reference.target, page, project))
        or project.is_fragment(page)
    )


def _is_served_elsewhere(target: str, page: str, project: Project) -> bool:
    """Site generators map addresses to files in ways of their own."""
    return target.startswith("/") or any(
        project.tree.may_hold(place) for place in project.places(f"{page}/", target) if ".." in target
    )


def _link(target: str, page: str, project: Project) -> Fault | None:
    path, _, anchor = map(unquote, target.partition("#"))
    path, site = path.partition("?")[0], project.site_of(page)
    in_sphinx = bool(site and site.root is not None)
    places = project.places(page, path) + [path.lstrip("/")] * path.startswith("/") if path else [page]
    # GitHub reads ../../issues as a page of the repository.
    if places[0] == "." or places[0].startswith("..") or (in_sphinx and path.endswith(".html")):
        return None
    stems = [place.removesuffix(".html") for place in places]
    candidates = (*places, *(stem + suffix for stem in stems for suffix in _DOCUMENT_SUFFIXES))
    if found := next(filter(project.tree.may_hold, candidates), None):
        has_anchor = (
            not anchor or _has_anchor(found, anchor, project) or project.pages_with_label(anchor, page)
        )
        is_built = in_sphinx or "mkdocs.yml" in project.tree.files
        return None if has_anchor else _NO_ANCHOR.unless(is_built and ("." in anchor or in_sphinx))
    # In MyST, the target may be a label or a Python object.
    if project.pages_with_label(path, page):
        return None
    if not _FILE_SUFFIX.search(path):
        return None if "." in path or (site and site.adds_labels) else _NO_FILE.unless(True)
    is_address = not posixpath.splitext(path)[1] or path.endswith(".html")
    return _NO_FILE.unless(is_address or _may_be_made(Reference(0, Kind.LINK, path), places, page, project))


def _has_anchor(path: str, anchor: str, project: Project) -> bool:
    """Every site generator makes anchors its own way, but all keep a heading's letters and digits."""
    if not path.endswith(".md") or path not in project.sources or re.fullmatch(r"top|L\d+(-L\d+)?", anchor):
        return True
    page = project.outline(path)
    names = [*page.anchors, *(label.name for label in page.labels), *_headings(page)]
    known = [re.sub(r"[\W_]", "", name.lower()) for name in names]
    repeated = re.fullmatch(r"(.*)[-_](\d+)", anchor)
    wanted, count = (repeated[1], int(repeated[2])) if repeated else (anchor, 0)
    return (
        not page.is_readable
        or re.sub(r"[\W_]", "", anchor.lower().removeprefix("user-content-")) in known
        or known.count(re.sub(r"[\W_]", "", wanted.lower())) > count
    )


def _finding(fault: Fault, reference: Reference, page: Outline, project: Project) -> Finding:
    target, near, sure = reference.target, list[str](), None
    if reference.kind == Kind.LABEL:
        near, sure = _near_labels(target, page.path, project)
    elif reference.kind == Kind.IMAGE:
        near, sure = _near_images(target, page.path, project)
    if near:
        fault = fault._replace(en=fault.en + _DID_YOU_MEAN[0], zh_hans=fault.zh_hans + _DID_YOU_MEAN[1])
    fix = None
    if sure and fault.severity == Severity.ERROR:
        line = project.lines(page.path)[reference.line - 1]
        fixed, count = re.subn(rf"(?<![\w./-]){re.escape(target)}(?![\w./-])", lambda _: sure, line)
        fix = fixed if count == 1 and not line.lstrip().startswith("|") else None
    facts = {"target": reference.target, "text": reference.text, "name": reference.text[:-1]}
    return fault.at(reference.line, fix, near=" / ".join(near), **facts)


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
