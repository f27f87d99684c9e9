"""Reads ``[tool.docathon]`` from a project's pyproject.toml."""

from collections.abc import Collection, Sequence
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from tracker.language import gettext as _
from tracker.lint.files.cache import Cache
from tracker.lint.files.trees import Tree, ancestors
from tracker.lint.findings import Finding
from tracker.lint.rules import is_rule_name
from tracker.lint.sites.profiles import NO_PROFILE, PROFILES, Profile, suggested_profile

CONFIG_FILE = "pyproject.toml"
_PROFILES_BY_NAME = PROFILES | {"none": NO_PROFILE}


class UsageError(Exception):
    """The command line or the configuration is wrong. The message says what to change."""


class Config(NamedTuple):
    profile: Profile
    enabled: frozenset[str]  # names of rules
    disabled: frozenset[str]
    exclude: Sequence[str]

    def excludes(self, path: str) -> bool:
        return matches(path, self.exclude)

    def reports(self, finding: Finding) -> bool:
        """Return whether the rule of this finding is turned on."""
        if finding.rule in self.disabled:
            return False
        return finding.rule in self.enabled or not finding.opt_in

    def enabling(self, rules: Collection[str]) -> "Config":
        """Return a copy with these rules turned on, even if the project turns them off."""
        return self._replace(enabled=self.enabled.union(rules), disabled=self.disabled.difference(rules))


def matches(path: str, patterns: Sequence[str]) -> bool:
    """Return whether any pattern matches the path, or a folder above it."""
    return any(
        fnmatchcase(part, pattern.removeprefix("./").strip("/"))
        for pattern in patterns
        for part in (path, *ancestors(path))
    )


def read_config(tree: Tree, profile_name: str | None, paths: Collection[str], cache: Cache) -> Config:
    """Return the tree's configuration, or raise UsageError.

    The profile is ``profile_name``, or else the project's own choice, or else one that fits the paths.
    """
    table = _read_table(tree)
    own_profile = table.pop("profile", None)
    _check_keys(table, {"enable": (), "disable": (), "exclude": ()})
    chosen = profile_name or own_profile
    profile = _profile(chosen) if chosen else suggested_profile(paths)
    enabled = frozenset([*profile.enable, *table.get("enable", ())])
    disabled = frozenset(table.get("disable", ()))
    for name in sorted(enabled | disabled):
        _check_rule_name(name, cache)
    return Config(profile, enabled, disabled, table.get("exclude", ()))


def _check_rule_name(name: str, cache: Cache) -> None:
    # Finding a rule can import a parser, which a run on cached pages would not otherwise need.
    key = cache.key(b"", "rule name", name)
    if cache.get(key):
        return
    if not is_rule_name(name):
        raise _config_error(_("there is no rule “%(name)s”") % {"name": name})
    cache.set(key, True)


def _read_table(tree: Tree) -> dict[str, Any]:
    if CONFIG_FILE not in tree.files:
        return {}
    content = tree.read([CONFIG_FILE])[CONFIG_FILE]
    if b"docathon" not in content:
        return {}
    import tomllib

    try:
        return dict(tomllib.loads(content.decode("utf-8-sig")).get("tool", {}).get("docathon", {}))
    except (ValueError, TypeError, AttributeError) as error:
        raise _config_error(str(error)) from None


def _profile(chosen: object) -> Profile:
    """Return the profile that a name or a table describes."""
    if isinstance(chosen, dict):
        _check_keys(chosen, Profile._field_defaults)
        profile = Profile(**chosen)
        if not profile.package or profile.page.count("{name}") != 1:
            raise _config_error(_("a profile needs a package, and a page with {name} in it"))
        return profile
    if not isinstance(chosen, str) or chosen not in _PROFILES_BY_NAME:
        names = ", ".join(_PROFILES_BY_NAME)
        raise _config_error(_("the profile must be a table or one of: %(names)s") % {"names": names})
    return _PROFILES_BY_NAME[chosen]


def _check_keys(table: dict[str, Any], defaults: dict[str, Any]) -> None:
    """Raise UsageError unless every key has a default, and a value of the same kind as that default."""
    for key, value in table.items():
        if key not in defaults:
            raise _config_error(_("there is no key “%(name)s”") % {"name": key})
        if defaults[key] == "" and not isinstance(value, str):
            raise _config_error(_("%(name)s must be a string") % {"name": key})
        is_list_of_strings = isinstance(value, list) and all(isinstance(item, str) for item in value)
        if defaults[key] == () and not is_list_of_strings:
            raise _config_error(_("%(name)s must be a list of strings") % {"name": key})


def _config_error(reason: str) -> UsageError:
    return UsageError(_("[tool.docathon] in pyproject.toml cannot be used: %(reason)s.") % {"reason": reason})
