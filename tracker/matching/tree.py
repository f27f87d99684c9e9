"""Finds a task's files in a repository: by its listed paths, its link, its name, or the title of a page."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cached_property
from urllib.parse import unquote, urlsplit

from tracker.lint.files.trees import ancestors
from tracker.matching.files import is_page, without_language
from tracker.models import Task

_TITLED_SUFFIXES = (".md", ".mdx", ".rst")
_INDEX_NAMES = ("index", "readme")
_NOT_DOCS = re.compile(r"(?:^|/)(?:tests?|node_modules|vendor|third_party|versioned_docs|\.[^/]+)/")
_VERB = re.compile(r"\A(?:\[[^\]]*\]\s*)*(?:(?:translate|update|document|traducir)\s+|翻译\s*)?", re.I)
_FRONT_MATTER = re.compile(r"\A---\r?\n(.*?)\n---", re.DOTALL)
_NAMING_KEY = re.compile(r"^(?:title|slug|id): *(.+)", re.MULTILINE)
_HEADING = re.compile(r"^# +([^\n{]+)|^(\S.*)\r?\n[=*#~-]{3,}\r?$", re.MULTILINE)
_READ_OF_A_PAGE = 3000  # characters


class RepositoryFiles:
    """The files of a default branch. ``read`` gives the text of pages, and is called only if needed."""

    def __init__(self, files: Collection[str], read: Callable[[list[str]], Mapping[str, bytes]]) -> None:
        self._files = files
        self._read = read
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in files:
            self._by_name[_parts(path)[-1]].append(path)

    def paths_of(self, task: Task) -> list[str]:
        """Returns the task's files. Nothing is returned unless exactly one file fits."""
        if task.paths:
            return list(dict.fromkeys(self._completed(path) for path in task.paths))
        name = _VERB.sub("", task.title).strip("`'\" ")
        found = self._by_link(task.url) or self._by_path_end(name) or self._by_title(name)
        return [found] if found else []

    def _completed(self, path: str) -> str:
        """Returns the whole path of the one file that ends like this, or else the path as it is."""
        if path in self._files or path.strip("/") in self._folders:
            return path
        same_name = self._by_name.get(_parts(path)[-1], ())
        return _only(other for other in same_name if other.endswith(f"/{path.lstrip('/')}")) or path

    def _by_link(self, url: str) -> str:
        """Returns the page whose path ends most like the address of the published page."""
        address = unquote(urlsplit(url).path).strip("/")
        if not address or re.search(r"/(?:issues|pull)/[0-9]", address):
            return ""
        wanted = _parts(address)
        by_length = defaultdict(list)
        for path in self._pages_named(wanted[-1]):
            by_length[len(posixpath.commonprefix([_parts(path)[::-1], wanted[::-1]]))].append(path)
        return _only(by_length[max(by_length)]) if by_length else ""

    def _by_path_end(self, name: str) -> str:
        if re.fullmatch(r"[\w./-]+\.py", name):  # an example's script
            return _only([path] if (path := self._completed(name)) in self._files else [])
        wanted = _parts(name)
        return _only(path for path in self._pages_named(wanted[-1]) if _parts(path)[-len(wanted) :] == wanted)

    def _by_title(self, name: str) -> str:
        return _only(self._pages_by_title.get(_slug(name), ())) if _slug(name) else ""

    def _pages_named(self, slug: str) -> list[str]:
        same_name = self._by_name.get(slug, ()) if slug else ()
        return [path for path in same_name if is_page(path) and not _NOT_DOCS.search(path)]

    @cached_property
    def _folders(self) -> set[str]:
        return {
            folder
            for parent in set(map(posixpath.dirname, self._files))
            for folder in ancestors(f"{parent}/")
        }

    @cached_property
    def _pages_by_title(self) -> dict[str, list[str]]:
        pages = [
            path for path in self._files if path.endswith(_TITLED_SUFFIXES) and not _NOT_DOCS.search(path)
        ]
        by_title = defaultdict(list)
        for path, content in self._read(pages).items():
            for name in _names_of_page(content[:_READ_OF_A_PAGE].decode(errors="replace")):
                by_title[name].append(path)
        return by_title


def _names_of_page(text: str) -> set[str]:
    """Returns the slugs of the title and the address in the front matter, or else of the first heading."""
    front_matter = _FRONT_MATTER.match(text)
    names = _NAMING_KEY.findall(front_matter[1]) if front_matter else []
    if not names and (heading := _HEADING.search(text, front_matter.end() if front_matter else 0)):
        names = [heading[1] or heading[2]]
    return {_slug(name) for name in names}


def _parts(path: str) -> list[str]:
    """Returns the slug of each folder and of the file. An index page goes by the name of its folder."""
    stem = re.sub(r"\.(?:mdx?|rst|adoc|qmd|ipynb|po|py|html?|txt)$", "", path.strip("/"))
    parts = [_slug(part) for part in stem.split("/")]
    return parts[:-1] if len(parts) > 1 and parts[-1] in _INDEX_NAMES else parts


def _slug(text: str) -> str:
    """Returns the letters and digits in lower case. A last underscore counts: "cast_" is not "cast"."""
    return re.sub(r"[\W_]", "", text.casefold()) + ("_" if text.endswith("_") else "")


def _only(paths: Iterable[str]) -> str:
    """Returns the one file among these paths, or "". A page and its translations count as one file."""
    paths = sorted(paths)
    if len({without_language(path)[0] for path in paths}) != 1:
        return ""
    originals = [path for path in paths if without_language(path)[1][:2] in ("", "en")]
    return (originals or paths)[0]
