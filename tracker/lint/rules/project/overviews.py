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
    "A section of the page is missing from this list of contents. Add :ref:`{heading} <{label}>`.",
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
    "{name} is unlike every other row of this table. Move it to a table of similar objects.",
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
_ENOUGH_ROWS = 3  # With fewer, a pattern in a table could be chance.


class _Row(NamedTuple):
    line: int
    name: str
    table: int  # its index among the page's tables


@project_rule()
def unlisted_page(page: Outline, project: Project) -> Iterator[Finding]:
    profile = project.profile
    if not (profile.overview and page.labels and (name := profile.object_of(page.path))):
        return
    overviews = [posixpath.join(folder, profile.overview) for folder in ancestors(page.path)]
    overviews = [path for path in overviews if path in project.inputs]
    if not overviews:
        return
    if len(overviews) == 1 and name.count(".") > 1 and profile.package_of(overviews[0]) == profile.package:
        return  # Its subpackage has no overview, and it does not belong in the top one.
    labels = {label.name for label in page.labels} | {(profile.label_of(page.path) or "").lower()}
    mentions = [f"{label}{end}" for label in labels for end in (">", "`")]
    if any(project.mentioning(*mentions, among=[path]) for path in overviews):
        return
    first = page.labels[0]
    label = profile.label_of(page.path) if project.follows_label_rule else None
    yield _UNLISTED_PAGE.at(first.line, overview=overviews[0], name=name, label=label or first.name)


@project_rule()
def contents(page: Outline, project: Project) -> Iterator[Finding]:
    """The list of contents at the top of an overview refers to every section."""
    if not project.profile.is_overview(page.path):
        return
    sections = {label.name: label.line for label in page.labels[1:]}
    first_section = min(sections.values(), default=0)
    listed = {
        reference.target.lower(): reference.line
        for reference in page.references
        if reference.kind == Kind.LABEL and reference.line < first_section
    }
    if len(listed.keys() & sections.keys()) * 2 < len(sections):
        return  # The page has no list of contents.
    targets = {reference.target.lower() for reference in page.references}
    line = min(listed.values(), default=1)
    for label, start in sections.items():
        heading = next((heading.text for heading in page.headings if heading.line > start), None)
        line = listed.get(label, line)  # A missing section is reported at the one before it.
        if heading and label not in targets:
            yield _NOT_IN_CONTENTS.at(line, heading=heading, label=label)


@project_rule()
def placement(page: Outline, project: Project) -> Iterator[Finding]:
    if not page.tables:
        return
    rows = [
        _Row(row.line, name, index)
        for index, table in enumerate(page.tables)
        for row in table.rows
        if (name := _object_of_row(row, page, project))
    ]
    package = project.profile.package_of(page.path)
    counts = Counter(row.name for row in rows)
    for row in rows:
        neighbours = [other.name for other in rows if other.table == row.table and other is not row]
        is_in_library = row.name.startswith(f"{project.profile.package}.")
        if counts[row.name] > 1:
            repeat = next(other for other in rows if other.name == row.name and other is not row)
            yield _REPEATED_ROW.at(row.line, name=row.name, heading=page.tables[repeat.table].heading)
        elif is_in_library and not row.name.startswith(package):
            yield _OUTSIDE_PACKAGE.at(row.line, name=row.name, package=package)
        elif (table := _inplace_table(row, rows, project)) is not None and table != row.table:
            yield _WRONG_TABLE.at(row.line, name=row.name, heading=page.tables[table].heading)
        elif len(neighbours) >= _ENOUGH_ROWS and _is_unlike(row.name, neighbours, project):
            yield _UNLIKE_OTHER_ROWS.at(row.line, name=row.name)


def _object_of_row(row: Reference, page: Outline, project: Project) -> str | None:
    """Return the dotted name of the row's object, or None if the row is for a part, such as a method."""
    if row.text.startswith(f"{project.profile.package}."):
        return row.text
    name = object_referred_to(row, page, project)
    return name if name and last_name(row.text or name) == last_name(name) else None


def _inplace_table(row: _Row, rows: list[_Row], project: Project) -> int | None:
    """Return the table in which this in-place function belongs, or None if we cannot tell.

    If abs and cos share a table, then abs_ belongs in the table of in-place functions that has cos_.
    """
    twin = project.profile.twin_of(row.name)
    if not twin:
        return None
    table_of = {other.name: other.table for other in rows}
    ordinary_tables = set()
    votes: Counter[int] = Counter()
    for other in rows:
        if other is row:
            continue
        other_twin = project.profile.twin_of(other.name)
        if not other_twin:
            ordinary_tables.add(other.table)
        elif other_twin in table_of and table_of[other_twin] == table_of.get(twin):
            votes[other.table] += 1
    for table, count in votes.most_common():
        if table not in ordinary_tables:
            return table if row.table in ordinary_tables or count > votes[row.table] else None
    return None


def _is_unlike(name: str, neighbours: list[str], project: Project) -> bool:
    """Return whether all the other rows are in-place functions, or are in one module, and this one is not."""
    profile = project.profile
    if all(profile.twin_of(other) for other in neighbours) and not profile.twin_of(name):
        return True
    modules = {other.rpartition(".")[0] for other in neighbours}
    return len(modules) == 1 and name.rpartition(".")[0] not in modules


@project_rule()
def row_order(page: Outline, project: Project) -> Iterator[Finding]:
    """Most tables are not sorted. So report only a new row that breaks the order of a sorted table."""
    if not (page.tables and project.previous and page.path in project.previous.inputs):
        return
    old_tables = project.previous.outline(page.path).tables
    for table in page.tables:
        old_rows = next((old.rows for old in old_tables if old.heading == table.heading), [])
        old_names = [row.text.lower() for row in old_rows]
        if len(old_names) >= _ENOUGH_ROWS and old_names == sorted(old_names):
            yield from _unsorted_rows(table, old_names)


def _unsorted_rows(table: Table, old_names: list[str]) -> Iterator[Finding]:
    for row in table.rows:
        if row.text.lower() in old_names:
            continue
        names = [
            other.text.lower() for other in table.rows if other is row or other.text.lower() in old_names
        ]
        if names != sorted(names):
            yield _UNSORTED_ROW.at(row.line, name=row.text)
