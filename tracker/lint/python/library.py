"""Looks up names in a library's Python source. It parses only the modules it needs, and imports none."""

import posixpath
from collections.abc import Iterator, Sequence
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from tracker.git import Git
from tracker.language import gettext as _
from tracker.lint.config import UsageError
from tracker.lint.files.cache import Cache
from tracker.lint.files.trees import Commit, Folder, Tree
from tracker.lint.formats.page import Parameter

_MOST_STEPS = 30
_NOT_THE_LIBRARY = {"test", "tests", "setup", "conftest", "examples"}


class Definition(NamedTuple):
    kind: str  # "module", "class", "function", "attribute" or "alias"
    target: str = ""  # of an alias
    members: dict[str, "Definition"] = {}
    inherits: Sequence[str] = ()  # a class's bases, or the modules of a module's star imports
    parameters: Sequence[Parameter] | None = None  # None if they cannot be known
    examples: Sequence[str] | None = None  # the name of each, or ""; None if code may write the docstring
    exports: Sequence[str] = ()  # a module's __all__


class Unresolved(Enum):
    ABSENT = "absent"  # We read everything that could define the name, and nothing does.
    UNKNOWN = "unknown"  # It may come from compiled code or another library, or be made at run time.


class Library:
    def __init__(self, tree: Tree, cache: Cache, name: str = "") -> None:
        """``name`` is the name of the tree's own folder, which can be the package."""
        self._tree, self._cache = tree, cache
        self._read: dict[str, Definition | None] = {}
        self._paths: dict[str, str] = {}  # by the module's dotted name
        packages = {
            posixpath.dirname(path) for path in tree.files if posixpath.basename(path) == "__init__.py"
        }
        # The least deep file comes last and wins, so that a copy in tests/ or build/ is not used.
        for path in sorted(python_paths(tree), key=lambda path: (-path.count("/"), path)):
            self._paths[_module_name(path, packages, name)] = path

    def has_package_of(self, dotted_name: str) -> bool:
        return "." in dotted_name and dotted_name.partition(".")[0] in self._paths

    def public_names(self, package: str = "") -> Iterator[str]:
        """Yield the dotted names in the ``__all__`` of each public module, except those of submodules."""
        for name, path in sorted(self._paths.items()):
            parts = name.split(".")
            is_public = not any(part.startswith("_") or part in _NOT_THE_LIBRARY for part in parts)
            if not (is_public and package in ("", parts[0])):
                continue
            if b"__all__" in self._tree.read([path])[path] and (module := self._module(name)):
                for export in module.exports:
                    if not self._is_submodule(f"{name}.{export}"):
                        yield f"{name}.{export}"

    def _is_submodule(self, name: str) -> bool:
        if name not in self._paths:
            return False
        found = self.find(name)
        return isinstance(found, Definition) and found.kind == "module"

    def find(self, dotted_name: str, steps: int = _MOST_STEPS) -> Definition | Unresolved:
        """Return what a dotted name refers to. ``steps`` limits the search, since imports can be circular."""
        package, *names = dotted_name.split(".")
        module = self._module(package) if steps else None
        found: Definition | Unresolved = module or Unresolved.UNKNOWN
        for name in names:
            if isinstance(found, Definition):
                found = self.member(found, name, steps)
        return found

    def member(self, parent: Definition, name: str, steps: int = _MOST_STEPS) -> Definition | Unresolved:
        """Return what ``parent.name`` refers to, following imports, aliases and base classes."""
        submodule = f"{parent.target}.{name}" if parent.kind == "module" else ""
        found = parent.members.get(name)
        if found and found.kind != "alias":
            return found
        if found and found.target != submodule:
            return self._follow_alias(found.target, steps - 1)
        if submodule in self._paths:
            return self._module(submodule) or Unresolved.UNKNOWN
        inherited = list(self._inherited(parent, name, steps))
        for answer in inherited:
            if isinstance(answer, Definition):
                return answer
        may_have_more = parent.kind not in ("module", "class") or "__getattr__" in parent.members
        if found or may_have_more or Unresolved.UNKNOWN in inherited:
            return Unresolved.UNKNOWN
        return Unresolved.ABSENT

    def _follow_alias(self, target: str, steps: int) -> Definition | Unresolved:
        # An import refers to the module's file, even if its package uses that name for something else.
        owner, _, name = target.rpartition(".")
        module = self._module(owner) if steps > 0 else None
        found = self.member(module, name, steps) if module else self.find(target, max(steps, 0))
        return Unresolved.UNKNOWN if found is Unresolved.ABSENT else found

    def _inherited(self, parent: Definition, name: str, steps: int) -> Iterator[Definition | Unresolved]:
        """Yield what each base class, or each module of a star import, has under this name."""
        for base_name in parent.inherits:
            module = self._module(base_name) if parent.kind == "module" else None
            base = module or self._follow_alias(base_name, steps // 2)
            if isinstance(base, Definition) and steps:
                yield self.member(base, name, steps // 2)
            else:
                yield Unresolved.UNKNOWN

    def _module(self, name: str) -> Definition | None:
        if name not in self._read and (path := self._paths.get(name)):
            content = self._tree.read([path])[path]
            key = self._cache.key(content, name, path)
            if self._cache.get(key) is None:
                from tracker.lint.python.definitions import read_module

                self._cache.set(key, read_module(name, path, content))
            self._read[name] = self._cache.get(key)
        return self._read.get(name)


def _module_name(path: str, packages: set[str], tree_name: str) -> str:
    """Return the dotted name of the module in this file. It starts at the outermost package."""
    parts = path.removesuffix(".py").removesuffix("__init__").rstrip("/").split("/")
    if "" in packages:
        return ".".join(part for part in (tree_name, *parts) if part)
    for index in range(len(parts)):
        if "/".join(parts[: index + 1]) in packages:
            return ".".join(parts[index:])
    return parts[-1]


def python_paths(tree: Tree) -> list[str]:
    return [path for path in tree.files if path.endswith(".py")]


def open_library(folder: Path, cache: Cache) -> Library:
    """Return the library in this folder. For a bare repository, return the library at its HEAD."""
    tree: Tree | None = None
    if (folder / "HEAD").is_file() and (folder / "objects").is_dir():
        tree = Commit(Git.offline(folder), "HEAD")
    elif folder.is_dir():
        tree = Folder(folder)
    if not (tree and python_paths(tree)):
        raise UsageError(_("%(path)s holds no Python source.") % {"path": folder})
    return Library(tree, cache, folder.resolve().name)
