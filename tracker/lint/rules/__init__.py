"""The registry of rules. To add a rule, write it in any module of these folders. Nothing else lists it.

- ``page/`` for a rule that reads one page of any format
- ``rst/`` or ``markdown/`` for one that needs the parser of that format
- ``project/`` for one that looks at other pages, at files, or at the library's source

::

    _TAB = register_fault("whitespace/tab", Severity.STYLE, "Remove the tab.", "请删去制表符。")

    @page_rule(RST)
    def tabs(page: Page) -> Iterator[Finding]:
        for number, line in enumerate(page.lines, 1):
            if "\\t" in line:
                yield _TAB.at(number)

Users know a rule by the first part of its faults' ids, here ``whitespace``. Give each such name an example in
``docs/lint-rules.md``, which a test runs.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from tracker.lint.findings import Fault, Finding, Message, Severity
from tracker.lint.formats import FORMATS, MARKDOWN, RST, Format
from tracker.lint.formats.page import Outline

if TYPE_CHECKING:
    from tracker.lint.project import Project

PageRule = Callable[[Any], Iterable[Finding]]  # takes the Page that its format's reader returns
ProjectRule = Callable[[Outline, "Project"], Iterable[Finding]]
_Rule = TypeVar("_Rule", bound=Callable[..., Iterable[Finding]])

# Importing rst/ imports docutils, which is slow. So a folder is imported only when needed, and rst/ last.
_FOLDERS = ("project", "page", MARKDOWN.name, RST.name)

_faults: dict[str, Fault] = {}
_page_rules: dict[Format, list[PageRule]] = defaultdict(list)
_project_rules: dict[Format, list[ProjectRule]] = defaultdict(list)


def register_fault(id: str, severity: Severity, en: str, zh_hans: str, *, opt_in: bool = False) -> Fault:
    """Return a new fault. Its id is "rule-name/fault-name", and must not change after a release.

    With ``opt_in``, it is reported only where a project or its profile enables the rule.
    """
    if id in _faults:
        raise ValueError(f"Two faults have the id {id}.")
    _faults[id] = Fault(id, severity, Message(en, zh_hans), opt_in)
    return _faults[id]


def page_rule(*formats: Format) -> Callable[[_Rule], _Rule]:
    """Register a rule that reads one page, so that its findings can be cached. No format means all."""
    return _registering(_page_rules, formats)


def project_rule(*formats: Format) -> Callable[[_Rule], _Rule]:
    """Register a rule that compares a page's outline with the project. No format means all."""
    return _registering(_project_rules, formats)


def _registering(rules: dict[Format, list[Any]], formats: tuple[Format, ...]) -> Callable[[_Rule], _Rule]:
    def register(rule: _Rule) -> _Rule:
        for page_format in formats or FORMATS:
            rules[page_format].append(rule)
        return rule

    return register


def page_rules(page_format: Format) -> list[PageRule]:
    _import_folder("page")
    _import_folder(page_format.name)
    return _page_rules[page_format]


def project_rules(page_format: Format) -> list[ProjectRule]:
    _import_folder("project")
    return _project_rules[page_format]


def all_faults() -> list[Fault]:
    for folder in _FOLDERS:
        _import_folder(folder)
    return list(_faults.values())


def rule_names() -> list[str]:
    """Return the name of every rule, in alphabetical order."""
    return sorted({fault.rule for fault in all_faults()})


def is_rule_name(name: str) -> bool:
    """Return whether a rule has this name. It imports fewer folders than ``rule_names``, if it can."""
    for folder in _FOLDERS:
        _import_folder(folder)
        if any(fault.rule == name for fault in _faults.values()):
            return True
    return False


@cache
def _import_folder(folder: str) -> None:
    for file in sorted((Path(__file__).parent / folder).iterdir()):
        if file.suffix == ".py" and file.stem.isidentifier() and file.stem != "__init__":
            import_module(f"{__name__}.{folder}.{file.stem}")
