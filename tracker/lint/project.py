"""A tree seen as documentation: its pages, the sites that they form, and the labels that they define."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from typing import TYPE_CHECKING

from tracker.lint.config import Config, matches
from tracker.lint.files.trees import Tree, ancestors, is_within
from tracker.lint.formats import MARKDOWN, PAGE_SUFFIXES, RST, format_of
from tracker.lint.formats.page import Outline
from tracker.lint.loader import Loader
from tracker.lint.sites.sphinx import CONF, Site, input_paths, is_conf, read_site

if TYPE_CHECKING:
    from tracker.lint.python.library import Library

_WHOLE_TREE = Site()
_INCLUDE = re.compile(rb"include(?:::|\}) *(\S+)")


class Project:
    def __init__(
        self,
        tree: Tree,
        config: Config,
        loader: Loader,
        library: "Library | None" = None,
        previous: "Project | None" = None,
    ) -> None:
        """``previous`` is the project before the change that is being checked."""
        self.tree, self.config, self.profile = tree, config, config.profile
        self.loader, self.library, self.previous = loader, library, previous
        self.inputs = set(input_paths(tree))  # every file that lint may read
        self._contents: dict[str, bytes] = {}
        self._outlines: dict[str, Outline] = {}
        self._site_by_folder: dict[str, Site | None] = {}
        self._lowered = cache(bytes.lower)
        self._build_of = cache(lambda path: (self.site_of(path), self.profile.edition_of(path)))
        self._site_at = cache(self._read_site)
        self.lines = cache(self._lines)

    @cached_property
    def pages(self) -> list[str]:
        pages = (path for path in self.inputs if path.endswith(PAGE_SUFFIXES) or self._is_site_page(path))
        return sorted(path for path in pages if "/_templates/" not in f"/{path}")

    def read(self, paths: Iterable[str]) -> dict[str, bytes]:
        wanted = list(paths)
        if unread := [path for path in wanted if path not in self._contents]:
            self._contents |= self.tree.read(unread)
        return {path: self._contents[path] for path in wanted}

    def content(self, path: str) -> bytes:
        return self.read([path])[path] if path in self.inputs else b""

    def outlines(self, paths: Iterable[str]) -> list[Outline]:
        pages = self.read(paths)
        unread = {path: content for path, content in pages.items() if path not in self._outlines}
        if unread:
            self._outlines |= self.loader.outlines(unread, self.profile)
        return [self._outlines[path] for path in pages]

    def outline(self, path: str) -> Outline:
        return self.outlines([path])[0]

    def _lines(self, path: str) -> list[str]:
        return self.content(path).decode("utf-8-sig", "replace").replace("\r\n", "\n").split("\n")

    def mentioning(self, *words: str, among: Iterable[str] | None = None) -> list[str]:
        """Return the inputs that contain any of these words, ignoring the case of ASCII letters."""
        needles = [word.encode("utf-8", "surrogateescape").lower() for word in words]
        texts = self.read(self.inputs if among is None else among)
        return [
            path for path, text in texts.items() if any(needle in self._lowered(text) for needle in needles)
        ]

    def site_of(self, path: str) -> Site | None:
        """Return the page's site, or None if it is outside every site, like a README beside the docs."""
        if not self._roots:
            return _WHOLE_TREE
        folder = path.rpartition("/")[0]
        if folder not in self._site_by_folder:
            nearest = next((root for root in ancestors(path) if root in self._roots), None)
            self._site_by_folder[folder] = self._site_at(nearest) if nearest is not None else None
        return self._site_by_folder[folder]

    def is_fragment(self, path: str) -> bool:
        """Return whether another page may include this one, and so give it labels, targets and a folder."""
        return self._is_excluded(path) or path in self._included

    def pages_with_label(self, label: str, seen_from: str, *, every: bool = False) -> list[str]:
        """Return the pages that define this label, among those that are built with the page ``seen_from``.

        Markdown seldom has labels. To save time, we search it only with ``every``, or if nothing else fits.
        """
        label = label.lower()
        pages = self._built_with(seen_from, self.rst_labels.get(label, ()))
        if every or not pages:
            pages += self._built_with(seen_from, self.markdown_labels.get(label, ()))
        return pages

    def _built_with(self, page: str, paths: Iterable[str]) -> list[str]:
        return [path for path in paths if self._are_built_together(path, page)]

    def _are_built_together(self, one: str, other: str) -> bool:
        site, edition = self._build_of(one)
        other_site, other_edition = self._build_of(other)
        if site and other_site and site is not other_site:
            return False
        return edition == other_edition or not edition or not other_edition

    @cached_property
    def rst_labels(self) -> dict[str, list[str]]:
        return label_index(self.read(path for path in self.inputs if format_of(path) is RST))

    @cached_property
    def markdown_labels(self) -> dict[str, list[str]]:
        return label_index(self.read(path for path in self.inputs if format_of(path) is MARKDOWN))

    @cached_property
    def follows_label_rule(self) -> bool:
        """Whether most pages have the label that the profile asks for.

        A tree that is older than this convention breaks it on every page, and reporting that helps nobody.
        """
        labels = [label for path in self.inputs if (label := self.profile.label_of(path))]
        missing = [label for label in labels if label.lower() not in self.rst_labels]
        return len(missing) <= max(20, len(labels) // 10)

    @cached_property
    def _roots(self) -> set[str]:
        """The top folder of each site."""
        confs = {posixpath.dirname(path) for path in self.inputs if is_conf(path)}
        with_pages = {root for root in confs if self._holds_pages(root)}
        by_profile = {root for path in self.inputs if (root := self.profile.root_of(path)) is not None}
        return with_pages | {root for root in by_profile if with_pages.isdisjoint(ancestors(f"{root}/"))}

    def _holds_pages(self, root: str) -> bool:
        if f"{root}/__init__.py".lstrip("/") in self.tree.files:
            return False  # This conf.py is a module of a Python package.
        return any(is_within(path, root) and not is_conf(path) for path in self.inputs)

    def _read_site(self, root: str) -> Site:
        conf = posixpath.join(root, CONF)
        site = read_site(root, self.content(conf))
        if not self.previous:
            return site
        # A change may add an extension, but must not take pages out of the check.
        old = read_site(root, self.previous.content(conf))
        return site._replace(excluded=old.excluded, suffixes=site.suffixes + old.suffixes)

    def _has_conf(self, path: str) -> bool:
        site = self.site_of(path)
        return bool(site and posixpath.join(site.root or "", CONF) in self.inputs)

    def _is_excluded(self, path: str) -> bool:
        site = self.site_of(path)
        return bool(site and matches(path.removeprefix(f"{site.root}/"), site.excluded))

    def _is_site_page(self, path: str) -> bool:
        site = self.site_of(path)
        return bool(site and path.endswith(site.suffixes) and not self._is_excluded(path))

    @cached_property
    def _included(self) -> set[str]:
        may_include = [path for path in self.inputs if format_of(path) is RST or self._has_conf(path)]
        return {
            place
            for path, content in self.read(may_include).items()
            for target in _INCLUDE.findall(content)
            for place in self.places(path, target.decode(errors="replace"))
        }

    def places(self, page: str, target: str) -> list[str]:
        """Return the paths in the tree that ``target`` can mean on this page.

        A leading slash means the site's root. If that is unknown, it can be any folder above the page.
        """
        site = self.site_of(page)
        if not target.startswith("/"):
            folders = [posixpath.dirname(page)]
        elif site and site.root is not None:
            folders = [site.root]
        else:
            folders = list(ancestors(page))
        return [posixpath.normpath(posixpath.join(folder, target.lstrip("/"))) for folder in folders]


def label_index(contents: Mapping[str, bytes]) -> dict[str, list[str]]:
    """Return the files that define each label. Labels are in lower case, as Sphinx compares them."""
    index = defaultdict(list)
    for path, content in sorted(contents.items()):
        for written in set(format_of(path).find_labels(content)):
            label = written.decode(errors="replace").replace("\\", "").lower()
            index[" ".join(label.split())].append(path)
    return dict(index)
