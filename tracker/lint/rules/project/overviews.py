"""A package's overview lists each of its pages once, in the table where readers will look."""

import posixpath
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from tracker.lint.files.trees import ancestors
from tracker.lint.findings import Finding, Severity
from tracker.lint.formats.page import Kind, Outline, Reference, Table
from tracker.lint.project import Project
from tracker.lint.python.signatures import last_name
from tracker.lint.rules import project_rule, register_fault
from tracker.lint.rules.project.mismatches import object_referred_to

_UNLISTED_PAGE = register_fault(
    "overview-missing/unlisted-page",
    Severity.WARNING,
    "{overview} does not list this page. Add a row with :ref:`{name} <{label}>` to the table that fits.",
    "{overview} 没有列出本页。请在合适的表格中加一行 :ref:`{name} <{label}>`。",
)
_NOT_IN_CONTENTS = register_fault(
    "overview-missing/not-in-contents",
    Severity.WARNING,
    "This list of contents lacks a section of the page. Add :ref:`{heading} <{label}>`.",
    "这个目录缺少本页的一节。请加上 :ref:`{heading} <{label}>`。",
)
_REPEATED_ROW = register_fault(
    "overview-placement/repeated-row",
    Severity.WARNING,
    "{name} is also listed under “{heading}”. Keep one row.",
    "{name} 在“{heading}”下也有一行。请只保留一行。",
)
_WRONG_TABLE = register_fault(
    "overview-placement/wrong-table",
    Severity.WARNING,
    "{name} is in the wrong table. Move its row to “{heading}”.",
    "{name} 放错了表格。请把这一行移到“{heading}”下。",
)
_UNLIKE_OTHER_ROWS = register_fault(
    "overview-placement/unlike-other-rows",
    Severity.WARNING,
    "{name} is unlike every other row of this table. Move it to the table of its own kind.",
    "{name} 与这个表格的其他各行不属于一类。请移到同类的表格中。",
)
_OUTSIDE_PACKAGE = register_fault(
    "overview-placement/outside-package",
    Severity.WARNING,
    "{name} is not in {package}. List it in the overview of its own package.",
    "{name} 不属于 {package}。请列在它所在包的总览页中。",
)
_UNSORTED_ROW = register_fault(
    "overview-placement/unsorted-row",
    Severity.WARNING,
    "This table is in alphabetical order, and {name} breaks it. Move its row.",
    "这个表格按字母顺序排列，{name} 打乱了顺序。请移动这一行。",
)
_ENOUGH_ROWS = 3  # to tell a habit from chance


class _Row(NamedTuple):
    line: int
    name: str
    table: int


@project_rule()
def unlisted_page(page: Outline, project: Project) -> Iterator[Finding]:
    profile = project.profile
    if not (profile.overview and page.labels and (name := profile.object_of(page.path))):
        return
    overviews = [posixpath.join(folder, profile.overview) for folder in ancestors(page.path)]
    overviews = [path for path in overviews if path in project.inputs]
    labels = {label.name for label in page.labels} | {(profile.label_of(page.path) or "").lower()}
    mentions = [f"{label}{end}" for label in labels for end in ">`"]
    # The top overview is no home for the pages of a package that has none.
    is_homeless = (
        len(overviews) == 1 and name.count(".") > 1 and profile.package_of(overviews[0]) == profile.package
    )
    if (
        overviews
        and not is_homeless
        and not any(project.mentioning(*mentions, among=[path]) for path in overviews)
    ):
        label = profile.label_of(page.path) if project.follows_label_rule else None
        yield _UNLISTED_PAGE.at(
            page.labels[0].line, overview=overviews[0], name=name, label=label or page.labels[0].name
        )


@project_rule()
def contents(page: Outline, project: Project) -> Iterator[Finding]:
    if not project.profile.is_overview(page.path):
        return
    sections = {label.name: label.line for label in page.labels[1:]}
    first = min(sections.values(), default=0)
    listed = {r.target.lower(): r.line for r in page.references if r.kind == Kind.LABEL and r.line < first}
    if len(listed.keys() & sections.keys()) * 2 < len(sections):
        return
    line = min(listed.values(), default=1)
    for label, start in sections.items():
        heading = next((heading.text for heading in page.headings if heading.line > start), None)
        line = listed.get(label, line)
        if heading and label not in listed and all(ref.target.lower() != label for ref in page.references):
            yield _NOT_IN_CONTENTS.at(line, heading=heading, label=label)


@project_rule()
def placement(page: Outline, project: Project) -> Iterator[Finding]:
    if not page.tables:
        return
    rows = [
        _Row(row.line, name, index)
        for index, table in enumerate(page.tables)
        for row in table.rows
        if (name := _name(row, page, project))
    ]
    package = project.profile.package_of(page.path)
    counts = Counter(row.name for row in rows)
    for row in rows:
        neighbours = [other.name for other in rows if other.table == row.table and other is not row]
        if counts[row.name] > 1:
            twice = next(other for other in rows if other.name == row.name and other is not row)
            yield _REPEATED_ROW.at(row.line, name=row.name, heading=page.tables[twice.table].heading)
        elif (
            package
            and row.name.startswith(f"{project.profile.package}.")
            and not row.name.startswith(package)
        ):
            yield _OUTSIDE_PACKAGE.at(row.line, name=row.name, package=package)
        elif (home := _inplace_table(row, rows, project)) not in (None, row.table):
            yield _WRONG_TABLE.at(row.line, name=row.name, heading=page.tables[home or 0].heading)
        elif len(neighbours) >= _ENOUGH_ROWS and _is_odd_one(row.name, neighbours, project):
            yield _UNLIKE_OTHER_ROWS.at(row.line, name=row.name)
    for table in page.tables:
        yield from _order(table, page, project)


def _name(row: Reference, page: Outline, project: Project) -> str | None:
    """None for a row that stands for a part of its page, such as a method."""
    if row.text.startswith(f"{project.profile.package}."):
        return row.text
    name = object_referred_to(row, page, project)
    return name if name and last_name(row.text or name) == last_name(name) else None


def _inplace_table(row: _Row, rows: list[_Row], project: Project) -> int | None:
    """The in-place table to which the page moves the other functions from the table of this one's twin."""
    if not (twin := project.profile.twin_of(row.name)):
        return None
    table_of = {other.name: other.table for other in rows}
    twins = {other: project.profile.twin_of(other.name) for other in rows if other is not row}
    ordinary = {other.table for other, its_twin in twins.items() if not its_twin}
    peers = Counter(
        other.table
        for other, its_twin in twins.items()
        if its_twin in table_of and table_of[its_twin or ""] == table_of.get(twin)
    )
    for table, count in peers.most_common():
        if table not in ordinary:
            return table if row.table in ordinary or count > peers[row.table] else None
    return None


def _is_odd_one(name: str, neighbours: list[str], project: Project) -> bool:
    module = neighbours[0].rpartition(".")[0]
    among_inplace = all(map(project.profile.twin_of, neighbours)) and not project.profile.twin_of(name)
    return among_inplace or (
        name.rpartition(".")[0] != module and all(other.rpartition(".")[0] == module for other in neighbours)
    )


def _order(table: Table, page: Outline, project: Project) -> Iterator[Finding]:
    """Most tables are not sorted, so only a change that unsorts one is told."""
    if not (project.previous and page.path in project.previous.inputs):
        return
    before = (old for old in project.previous.outline(page.path).tables if old.heading == table.heading)
    old = [row.text.lower() for row in next(before, Table("", [])).rows]
    if len(old) < _ENOUGH_ROWS or old != sorted(old):
        return
    for row in table.rows:
        names = [other.text.lower() for other in table.rows if other is row or other.text.lower() in old]
        if row.text.lower() not in old and names != sorted(names):
            yield _UNSORTED_ROW.at(row.line, name=row.text)
