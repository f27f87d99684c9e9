"""Comments that turn rules off."""

import re
import sys

from tracker.lint.config import RULES
from tracker.lint.findings import Fault, Finding, Severity
from tracker.lint.formats.page import Ignore, Page, indent_of

RULE = "ignore-comment"
_ADDED = Fault(
    RULE,
    Severity.WARNING,
    "This new comment hides an error of {rule}. Make sure that the page is right as it is.",
    "这条新增的注释屏蔽了一个 {rule} 错误。请确认页面本身没有问题。",
)
_NO_RULE = Fault(RULE, Severity.WARNING, "There is no rule “{rule}” to turn off.", "没有名为“{rule}”的规则。")
_COMMENT = re.compile(r"(?:\.\.|<!--) *docathon: *ignore(?P<page>-page)?\b(?P<rules>.*?)(?:-->|$)")


def read_ignores(page: Page) -> None:
    """A comment covers its own line if it shares one, and else the next block with all indented under it."""
    for line in page.comments:
        if found := _COMMENT.search(page.line(line)):
            shares_line = page.line(line)[: found.start()].strip()
            lines = range(line, line + 1) if shares_line else _next_block(page, line)
            rules = re.findall(r"\w[\w-]*", found["rules"])
            page.outline.ignores.append(Ignore(line, range(sys.maxsize) if found["page"] else lines, rules))
            page.outline.findings += (_NO_RULE.at(line, rule=rule) for rule in rules if rule not in RULES)


def _next_block(page: Page, comment: int) -> range:
    written = (line for line in range(comment + 1, len(page.lines) + 1) if page.line(line).strip())
    indent = indent_of(page.line(next(written, 0)))
    ends = (
        line for line in written if not page.line(line - 1).strip() and indent_of(page.line(line)) <= indent
    )
    return range(comment, next(ends, len(page.lines) + 1))


def without_ignored(findings: list[Finding], ignores: list[Ignore], *, tell: bool) -> list[Finding]:
    """A change may silence an error, but with ``tell`` not without a trace."""
    kept = []
    for finding in findings:
        covering = (
            i for i in ignores if finding.line in i.lines and (not i.rules or finding.rule in i.rules)
        )
        if finding.rule == RULE or not (ignore := next(covering, None)):
            kept.append(finding)
        elif tell and finding.severity == Severity.ERROR:
            kept.append(_ADDED.at(ignore.line, rule=finding.rule))
    return kept
