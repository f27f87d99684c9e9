"""Reads one Python module with griffe, and keeps only what the rules compare."""

import logging
import re
import warnings
from pathlib import Path

import griffe

from tracker.lint.formats.page import Parameter
from tracker.lint.python.library import Definition

_STARS = {griffe.ParameterKind.var_positional: "*", griffe.ParameterKind.var_keyword: "**"}
_EXAMPLE = re.compile(r"\.\. +code(?:-block)?::.*((?:\n[ \t]*:.*)*)")
_SIBLING_IMPORT = re.compile(r"from \. import (\([^)]*|.*)")
logging.getLogger("griffe").addHandler(logging.NullHandler())


def read_module(name: str, path: str, content: bytes) -> Definition:
    parent = None
    for package in name.split(".")[:-1]:
        parent = griffe.Module(package, filepath=Path(package, "__init__.py"), parent=parent)
    try:
        module_text = content.decode("utf-8-sig")
        with warnings.catch_warnings(action="ignore"):
            module = griffe.visit(name.rpartition(".")[2], Path(path), module_text, parent=parent)
            found = _definition(module)
        # griffe leaves out "from . import name", and names that appear only in __all__.
        siblings = re.findall(r"\w+", " ".join(_SIBLING_IMPORT.findall(module_text)))
        exports = [name for name in module.exports or () if isinstance(name, str) and name[:1] != "_"]
        promised = {
            str(member): Definition("alias", f"{name}.{member}")
            for member in (*siblings, *(module.exports or ()))
        }
        return found._replace(target=name, members=promised | found.members, exports=exports)
    except Exception:  # A module that cannot be read could define anything.
        return Definition("module", name, {"__getattr__": Definition("function")})


def _definition(found: griffe.Object | griffe.Alias) -> Definition:
    if isinstance(found, griffe.Alias):
        return Definition("alias", found.target_path)
    if isinstance(found, griffe.Attribute) and isinstance(
        found.value, griffe.ExprName | griffe.ExprAttribute
    ):
        is_alias = "instance-attribute" not in found.labels or "class-attribute" in found.labels
        if is_alias:
            return Definition("alias", _full_name(found.value, found))
    members = {name: _definition(member) for name, member in found.members.items()}
    inherits = [member.target for name, member in members.items() if name.endswith("/*")]
    if isinstance(found, griffe.Class):
        inherits = [_full_name(base, found) for base in found.bases if str(base) != "object"]
    parameters = _parameters(found) if isinstance(found, griffe.Function) else None
    return Definition(found.kind.value, "", members, inherits, parameters, _examples(found))


def _full_name(name: griffe.Expr | str, user: griffe.Object) -> str:
    """Return the dotted name. If griffe cannot resolve it, assume it is in the module that uses it."""
    placed = name if isinstance(name, str) else name.canonical_path
    return placed if placed != str(name) else f"{user.module.path}.{placed}"


def _parameters(function: griffe.Function) -> list[Parameter] | None:
    """Return the parameters without self or cls, or None if it takes only *args and **kwargs."""
    parameters = [
        Parameter(
            _STARS.get(parameter.kind or griffe.ParameterKind.keyword_only, "") + parameter.name,
            None if parameter.default is None or parameter.kind in _STARS else str(parameter.default),
            None if parameter.annotation is None else str(parameter.annotation),
        )
        for parameter in function.parameters
    ]
    has_receiver = isinstance(function.parent, griffe.Class) and "staticmethod" not in function.labels
    taken = parameters[1:] if has_receiver else parameters
    if taken and all(parameter.name[0] == "*" for parameter in taken):
        return None  # It only passes its arguments on.
    return taken


def _examples(found: griffe.Object) -> list[str] | None:
    """Return the name of each example in the docstring, "" for one without. None if there is no docstring."""
    if not found.docstring:
        return None
    names = [
        "".join(re.findall(r":name: *(\S+)", options)) for options in _EXAMPLE.findall(found.docstring.value)
    ]
    if not names and ">>>" in found.docstring.value:
        return [""]
    return names
