"""A project's ``[tool.docathon]``."""

from collections.abc import Collection, Sequence
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from tracker.language import gettext as _
from tracker.lint.files.trees import Tree, ancestors
from tracker.lint.sites.profiles import NO_PROFILE, PROFILES, Profile, suggested_profile

CONFIG_FILE = "pyproject.toml"
RULES = (
    "page-unreadable ignore-comment inline-markup block-layout directive-syntax heading-underline whitespace "
    "ref-unresolved image-missing label-wrong signature-syntax cjk-spacing punctuation title-mismatch "
    "signature-name ref-mismatch param-list param-optional param-default param-type param-format "
    "copy-from-line page-template overview-missing overview-placement copy-from-target api-drift "
    "object-type source-unknown"
).split()
_OPT_IN = {"cjk-spacing", "punctuation"}
_NAMED = PROFILES | {"none": NO_PROFILE}


class UsageError(Exception):
    """The command or the configuration cannot be followed. The message says what to change."""


class Config(NamedTuple):
    profile: Profile
    rules: frozenset[str]
    exclude: Sequence[str]

    def excludes(self, path: str) -> bool:
        return matches(path, self.exclude)


def matches(path: str, patterns: Sequence[str]) -> bool:
    """A pattern names a file, or a folder above it."""
    return any(
        fnmatchcase(part, pattern.removeprefix("./").strip("/"))
        for pattern in patterns
        for part in (path, *ancestors(path))
    )


def read_config(tree: Tree, profile_name: str | None, paths: Collection[str]) -> Config:
    """``profile_name`` overrules the project's choice. With neither, the paths suggest a profile."""
    table = _table(tree)
    chosen = table.pop("profile", None)
    _check_keys(table, {"enable": (), "disable": (), "exclude": ()})
    profile = _profile(profile_name or chosen) if profile_name or chosen else suggested_profile(paths)
    enabled, disabled = {*profile.enable, *table.get("enable", ())}, set(table.get("disable", ()))
    if unknown := (enabled | disabled).difference(RULES):
        raise _wrong(_("there is no rule “%(name)s”") % {"name": min(unknown)})
    return Config(profile, frozenset((set(RULES) - _OPT_IN | enabled) - disabled), table.get("exclude", ()))


def _table(tree: Tree) -> dict[str, Any]:
    content = tree.read([CONFIG_FILE])[CONFIG_FILE] if CONFIG_FILE in tree.files else b""
    if b"docathon" not in content:
        return {}
    import tomllib

    try:
        return dict(tomllib.loads(content.decode("utf-8-sig")).get("tool", {}).get("docathon", {}))
    except (ValueError, TypeError, AttributeError) as error:
        raise _wrong(str(error)) from None


def _profile(chosen: object) -> Profile:
    if isinstance(chosen, dict):
        _check_keys(chosen, Profile._field_defaults)
        profile = Profile(**chosen)
        if not profile.package or profile.page.count("{name}") != 1:
            raise _wrong(_("a profile needs a package, and a page with {name} in it"))
        return profile
    if not isinstance(chosen, str) or chosen not in _NAMED:
        raise _wrong(_("the profile must be a table or one of: %(names)s") % {"names": ", ".join(_NAMED)})
    return _NAMED[chosen]


def _check_keys(table: dict[str, Any], defaults: dict[str, Any]) -> None:
    for key, value in table.items():
        if key not in defaults:
            raise _wrong(_("there is no key “%(name)s”") % {"name": key})
        if defaults[key] == "" and not isinstance(value, str):
            raise _wrong(_("%(name)s must be a string") % {"name": key})
        if defaults[key] == () and not (isinstance(value, list) and all(type(item) is str for item in value)):
            raise _wrong(_("%(name)s must be a list of strings") % {"name": key})


def _wrong(reason: str) -> UsageError:
    return UsageError(_("[tool.docathon] in pyproject.toml cannot be used: %(reason)s.") % {"reason": reason})
