"""Comments that turn rules off."""

import re
import sys
from collections.abc import Iterator

from tracker.lint.findings import Finding, Severity
from tracker.lint.formats.page import Ignore, Page, indent_of
from tracker.lint.rules import is_rule_name, page_rule, register_fault

_HIDES_ERROR = register_fault(
    "ignore-comment/hides-error",
    Severity.WARNING,
    "This new comment hides an error of {rule}. Make sure that the page is right as it is.",
    "这条新增的注释屏蔽了一个 {rule} 错误。请确认页面本身没有问题。",
)
_UNKNOWN_RULE = register_fault(
    "ignore-comment/unknown-rule",
    Severity.WARNING,
    "There is no rule “{rule}” to turn off.",
    "没有名为“{rule}”的规则。",
)
_COMMENT = re.compile(r"(?:\.\.|<!--) *docathon: *ignore(?P<page>-page)?\b(?P<rules>.*?)(?:-->|$)")


@page_rule()
def ignore_comments(page: Page) -> Iterator[Finding]:
    """Report unknown names of rules. Also add each comment to the outline, for ``without_ignored``."""
    for line in page.comments:
        comment = _COMMENT.search(page.line(line))
        if not comment:
            continue
        text_before = page.line(line)[: comment.start()].strip()
        if comment["page"]:
            covered = range(sys.maxsize)
        elif text_before:
            covered = range(line, line + 1)
        else:
            covered = _next_block(page, line)
        rules = re.findall(r"\w[\w-]*", comment["rules"])
        page.outline.ignores.append(Ignore(line, covered, rules))
        for rule in rules:
            if not is_rule_name(rule):
                yield _UNKNOWN_RULE.at(line, rule=rule)


def _next_block(page: Page, comment_line: int) -> range:
    """Return the lines from a comment to the end of the next block, with all that is indented under it."""
    block_indent = None
    for line in range(comment_line + 1, len(page.lines) + 1):
        text = page.line(line)
        if not text.strip():
            continue
        if block_indent is None:
            block_indent = indent_of(text)
        elif not page.line(line - 1).strip() and indent_of(text) <= block_indent:
            return range(comment_line, line)
    return range(comment_line, len(page.lines) + 1)


def without_ignored(findings: list[Finding], ignores: list[Ignore], *, warn_if_hidden: bool) -> list[Finding]:
    """Return the findings that no comment turns off.

    With ``warn_if_hidden``, a hidden error becomes a warning on its comment, so that a reviewer sees it.
    """
    kept = []
    for finding in findings:
        ignore = _ignore_for(finding, ignores)
        if not ignore:
            kept.append(finding)
        elif warn_if_hidden and finding.severity == Severity.ERROR:
            kept.append(_HIDES_ERROR.at(ignore.line, rule=finding.rule))
    return kept


def _ignore_for(finding: Finding, ignores: list[Ignore]) -> Ignore | None:
    """Return the first comment that turns this finding off. None can turn off a finding about a comment."""
    for ignore in ignores:
        covers = finding.line in ignore.lines and (not ignore.rules or finding.rule in ignore.rules)
        if covers and finding.rule != _UNKNOWN_RULE.rule:
            return ignore
    return None
