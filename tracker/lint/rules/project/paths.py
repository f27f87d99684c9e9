"""References to pages, images and other files, and Markdown's links."""

import posixpath
import re
from urllib.parse import unquote

from tracker.lint.files.trees import is_within
from tracker.lint.findings import Fault, Severity
from tracker.lint.formats import MARKDOWN, PAGE_SUFFIXES, format_of
from tracker.lint.formats.page import Kind, Reference, has_anchor
from tracker.lint.project import Project
from tracker.lint.rules import register_fault
from tracker.lint.sites.sphinx import Site

_NO_FILE = register_fault(
    "ref-unresolved/no-file",
    Severity.ERROR,
    "There is no page or file “{target}”. Correct the path, or add the file.",
    "找不到页面或文件“{target}”。请改正路径，或添加该文件。",
)
_NO_IMAGE = register_fault(
    "image-missing/no-image",
    Severity.ERROR,
    "There is no image “{target}”. Check the path, including upper and lower case, or add the file.",
    "找不到图片“{target}”。请改正路径（注意大小写），或添加该文件。",
)
_NO_ANCHOR = register_fault(
    "ref-unresolved/no-anchor",
    Severity.ERROR,
    "The linked page has no heading or anchor for “{target}”. Correct the part after the #.",
    "“{target}”在目标页面中没有对应的标题或锚点。请改正 # 之后的部分。",
)
SPHINX_PAGES = {"genindex", "modindex", "py-modindex", "search"}
_DOCUMENT_SUFFIXES = ("", *PAGE_SUFFIXES, ".txt", ".rest", ".ipynb")
_ELSEWHERE = re.compile(r"[A-Za-z][\w+.-]*:|//|<|.*[{$]")
_PATH = re.compile(r"/|\.(?:md|rst|txt|ipynb|png|jpe?g|gif|svg|pdf|py|toml|ya?ml|zip)$")


def missing_file(reference: Reference, page: str, project: Project) -> Fault | None:
    """Return the fault of a reference to a page, an image or another file, or None if it has none."""
    kind, target = reference.kind, reference.target
    if not target or _ELSEWHERE.match(target):
        return None
    if kind == Kind.DOCUMENT and target in ("self", *SPHINX_PAGES):
        return None
    if kind == Kind.LINK:
        return _broken_link(target, page, project)
    if format_of(page) is MARKDOWN:
        target = unquote(re.split("[?#]", target)[0])
    places = _document_paths(target, page, project) if kind == Kind.DOCUMENT else project.places(page, target)
    tree = project.tree
    if any(place in tree.files or (place not in tree.folders and tree.may_hold(place)) for place in places):
        return None
    if target.endswith(".*") and any(path.startswith(place[:-1]) for place in places for path in tree.files):
        return None
    fault = _NO_IMAGE if kind == Kind.IMAGE else _NO_FILE
    return fault.warning_if(_may_be_generated(kind, target, page, project))


def _document_paths(target: str, page: str, project: Project) -> list[str]:
    """Return the files that the target of a ``:doc:`` or a toctree can mean."""
    name = target.rpartition(".")[0] if target.endswith(PAGE_SUFFIXES) else target
    stems = project.places(page, name)
    if stems[0].startswith("..") or not is_within(stems[0], (project.site_of(page) or Site()).root or ""):
        stems = project.places(page, f"/{name.lstrip('./')}")  # In Sphinx, ../ stops at the site's root.
    return [stem + suffix for stem in stems for suffix in _DOCUMENT_SUFFIXES]


def _may_be_generated(kind: Kind, target: str, page: str, project: Project) -> bool:
    """Return whether a missing file may exist when the site is built.

    Extensions put their images in new folders. An included file can be anywhere on the machine that builds.
    """
    site, profile = project.site_of(page) or Site(), project.profile
    is_new_folder = project.tree.folders.isdisjoint(map(posixpath.dirname, project.places(page, target)))
    return (
        kind == Kind.FILE
        or (site.adds_files and (is_new_folder or kind != Kind.IMAGE))
        or (kind == Kind.DOCUMENT and profile.edition_of(page) in profile.generated_editions)
        or (format_of(page) is MARKDOWN and _may_be_site_address(target, page, project))
        or project.is_fragment(page)
    )


def _may_be_site_address(target: str, page: str, project: Project) -> bool:
    """Return whether the link may work on the built site, which has its own root and may serve a.md as a/."""
    from_own_folder = project.places(f"{page}/", target) if ".." in target else []
    return target.startswith("/") or any(map(project.tree.may_hold, from_own_folder))


def _broken_link(target: str, page: str, project: Project) -> Fault | None:
    """Return the fault of a Markdown link, or None if it has none."""
    path, _, anchor = map(unquote, target.partition("#"))
    path = path.partition("?")[0]
    site = project.site_of(page) or Site()
    in_sphinx = site.root is not None
    places = project.places(page, path) if path else [page]
    if path.startswith("/"):
        places.append(path.lstrip("/"))
    # GitHub reads ../../issues as a page of the repository.
    if places[0] == "." or places[0].startswith("..") or (in_sphinx and path.endswith(".html")):
        return None
    documents = (place.removesuffix(".html") + suffix for place in places for suffix in _DOCUMENT_SUFFIXES)
    found = next((place for place in (*places, *documents) if project.tree.may_hold(place)), None)
    if found:
        if not anchor or format_of(found) is not MARKDOWN or found not in project.inputs:
            return None
        if has_anchor(project.outline(found), anchor) or project.pages_with_label(anchor, page):
            return None
        # Sphinx numbers anchors its own way, and plugins make one for each Python object.
        return _NO_ANCHOR.warning_if(in_sphinx or ("." in anchor and "mkdocs.yml" in project.tree.files))
    # In MyST, the target may be a label or a Python object.
    if project.pages_with_label(path, page) or (not _PATH.search(path) and ("." in path or site.adds_labels)):
        return None
    is_no_file_name = not posixpath.splitext(path)[1] or path.endswith(".html")
    return _NO_FILE.warning_if(is_no_file_name or _may_be_generated(Kind.LINK, path, page, project))
