"""A library's Python source, read but never imported. Only the modules that a name leads through are read."""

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
    ABSENT = "absent"  # All that could define the name was read, and nothing does.
    UNKNOWN = "unknown"  # The trail ends in compiled code, in another library, or in what only running tells.


class Library:
    def __init__(self, tree: Tree, cache: Cache, name: str = "") -> None:
        """``name`` is that of the tree's own folder, which may be the package."""
        self._tree, self._cache = tree, cache
        self._read: dict[str, Definition | None] = {}
        self._paths: dict[str, str] = {}
        packages = {
            posixpath.dirname(path) for path in tree.files if posixpath.basename(path) == "__init__.py"
        }
        # The shallowest file wins, so a copy among the tests or in build/ does not.
        for path in sorted(python_paths(tree), key=lambda path: (-path.count("/"), path)):
            parts = path.removesuffix(".py").removesuffix("__init__").rstrip("/").split("/")
            top = next(
                (end for end in range(len(parts)) if "/".join(parts[: end + 1]) in packages), len(parts) - 1
            )
            self._paths[".".join(filter(None, [name, *parts] if "" in packages else parts[top:]))] = path

    def has_package_of(self, dotted_name: str) -> bool:
        return "." in dotted_name and dotted_name.partition(".")[0] in self._paths

    def public_names(self, package: str = "") -> Iterator[str]:
        """What ``__all__`` lists in each module that is not private, submodules aside."""
        for name, path in sorted(self._paths.items()):
            parts = name.split(".")
            is_public = not any(part.startswith("_") or part in _NOT_THE_LIBRARY for part in parts)
            if is_public and package in ("", parts[0]) and b"__all__" in self._tree.read([path])[path]:
                module = self._module(name)
                exported = (f"{name}.{export}" for export in (module.exports if module else ()))
                yield from (each for each in exported if not self._is_submodule(each))

    def _is_submodule(self, name: str) -> bool:
        found = name in self._paths and self.find(name)
        return isinstance(found, Definition) and found.kind == "module"

    def find(self, dotted_name: str, steps: int = _MOST_STEPS) -> Definition | Unresolved:
        package, *names = dotted_name.split(".")
        found: Definition | Unresolved = (steps and self._module(package)) or Unresolved.UNKNOWN
        for name in names:
            found = self.member(found, name, steps) if isinstance(found, Definition) else found
        return found

    def member(self, parent: Definition, name: str, steps: int = _MOST_STEPS) -> Definition | Unresolved:
        submodule = f"{parent.target}.{name}" if parent.kind == "module" else ""
        found = parent.members.get(name)
        if found and found.kind != "alias":
            return found
        if found and found.target != submodule:
            return self._followed(found.target, steps - 1)
        if submodule in self._paths:
            return self._module(submodule) or Unresolved.UNKNOWN
        is_open = found or parent.kind not in ("module", "class") or "__getattr__" in parent.members
        answers = list(self._inherited(parent, name, steps))
        unresolved = Unresolved.UNKNOWN if is_open or Unresolved.UNKNOWN in answers else Unresolved.ABSENT
        return next((answer for answer in answers if isinstance(answer, Definition)), unresolved)

    def _followed(self, target: str, steps: int) -> Definition | Unresolved:
        """An import names a module's file, even where the package binds that name to something else."""
        owner, _, name = target.rpartition(".")
        module = self._module(owner) if steps > 0 else None
        found = self.member(module, name, steps) if module else self.find(target, max(steps, 0))
        return Unresolved.UNKNOWN if found is Unresolved.ABSENT else found

    def _inherited(self, parent: Definition, name: str, steps: int) -> Iterator[Definition | Unresolved]:
        for source in parent.inherits:
            other = (parent.kind == "module" and self._module(source)) or self._followed(source, steps // 2)
            yield (
                self.member(other, name, steps // 2)
                if isinstance(other, Definition) and steps
                else Unresolved.UNKNOWN
            )

    def _module(self, name: str) -> Definition | None:
        if name not in self._read and (path := self._paths.get(name)):
            content = self._tree.read([path])[path]
            key = self._cache.key(content, name, path)
            if self._cache.get(key) is None:
                from tracker.lint.python.definitions import read_module

                self._cache.set(key, read_module(name, path, content))
            self._read[name] = self._cache.get(key)
        return self._read.get(name)


def python_paths(tree: Tree) -> list[str]:
    return [path for path in tree.files if path.endswith(".py")]


def open_library(folder: Path, cache: Cache) -> Library:
    """A bare repository stands for its HEAD."""
    is_bare = (folder / "HEAD").is_file() and (folder / "objects").is_dir()
    tree = Commit(Git.offline(folder), "HEAD") if is_bare else Folder(folder) if folder.is_dir() else None
    if not (tree and python_paths(tree)):
        raise UsageError(_("%(path)s holds no Python source.") % {"path": folder})
    return Library(tree, cache, folder.resolve().name)
