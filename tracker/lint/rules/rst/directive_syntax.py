"""Directives that are read as comments or as text, and CSV rows that do not fit their table."""

import re
from collections import Counter
from collections.abc import Iterator

from tracker.lint.findings import Finding, Severity
from tracker.lint.formats import RST
from tracker.lint.formats.rst.directives import ADMONITIONS, KNOWN
from tracker.lint.formats.rst.reader import RstPage
from tracker.lint.rules import page_rule, register_fault

_NOT_A_DIRECTIVE = register_fault(
    "directive-syntax/not-a-directive",
    Severity.ERROR,
    "This is not read as a directive. Write “.. {name}::”, with a space after the dots and after the colons.",
    "这一行不会被识别为指令。请写成“.. {name}::”，两个点和两个冒号之后都要有空格。",
)
_NOT_A_TARGET = register_fault(
    "directive-syntax/not-a-target",
    Severity.ERROR,
    "This is not read as a label or a link target. Write “.. _{name}:”.",
    "这一行不会被识别为标签或链接目标。请写成“.. _{name}:”。",
)
_WRONG_CELL_COUNT = register_fault(
    "directive-syntax/wrong-cell-count",
    Severity.ERROR,
    "The table has {expected} columns, but this row has {found}. Check its quotes and commas.",
    "表格有 {expected} 列，但这一行有 {found} 列。请检查引号和逗号。",
)
_INVALID_CSV = register_fault(
    "directive-syntax/invalid-csv",
    Severity.ERROR,
    "This row is not valid CSV, so the table is not shown. A closing quote must be directly followed by a "
    "comma or the end of the line.",
    "这一行不是合法的 CSV，整个表格都无法显示。结束引号之后必须紧跟逗号或换行。",
)
_LIKE_DIRECTIVE = re.compile(
    r"(?P<indent>\s*)(?P<dots>\.\.\.? *)(?P<name>(?:py:)?[\w-]+)(?P<colons> *[:：]{0,3}) *(?P<rest>.*)",
    re.ASCII,
)
_LIKE_TARGET = re.compile(r"(?P<indent>\s*)\.\.(?:_| +(?=\w+_\w+_\w+:$))(?P<name>[\w.-]+):(?P<rest> .*|)")
# These are names of directives, but a real comment can also start with them.
_ORDINARY_WORDS = {
    *ADMONITIONS,
    "index",
    "date",
    "class",
    "code",
    "type",
    "option",
    "data",
    "meta",
    "only",
    "role",
    "deprecated",
}


@page_rule(RST)
def lost_directives(page: RstPage) -> Iterator[Finding]:
    in_text = [page.line_of(prose, 0) for prose in page.prose if prose.text.startswith("..")]
    for line in in_text + page.comments:
        text = page.line(line).rstrip()
        if target := _LIKE_TARGET.fullmatch(text):
            fix = f"{target['indent']}.. _{target['name']}:{target['rest']}"
            yield _NOT_A_TARGET.at(line, fix, name=target["name"])
        elif (match := _LIKE_DIRECTIVE.fullmatch(text)) and match["name"].lower() in KNOWN:
            yield from _broken_directive(line, match)


def _broken_directive(line: int, match: re.Match[str]) -> Iterator[Finding]:
    name, colons, rest = match["name"], match["colons"].strip(), match["rest"]
    is_sentence = " " in rest.partition("(")[0].strip()
    if not colons and (is_sentence or not re.search("[-:]", name)):
        return
    is_word = name.lower() in _ORDINARY_WORDS or "version" in name
    may_be_comment = colons == ":" and match["dots"].endswith(" ") and (is_word or is_sentence)
    if may_be_comment and (name.lower() == "todo" or name != name.lower()):
        return
    if may_be_comment and rest:
        yield _NOT_A_DIRECTIVE.as_warning().at(line, name=name)
    else:
        yield _NOT_A_DIRECTIVE.at(line, f"{match['indent']}.. {name}:: {rest}".rstrip(), name=name)


@page_rule(RST)
def csv_rows(page: RstPage) -> Iterator[Finding]:
    for table in page.directives("csv-table"):
        if "broken_line" in table:
            yield _INVALID_CSV.at(table["broken_line"])
        widths = Counter(len(cells) for _, cells in table["rows"])
        # Only some versions of docutils use another delimiter for the header too.
        header = 0 if "delim" in table["options"] else len(table.get("header", ()))
        for line, cells in table["rows"]:
            expected = header or widths.most_common(1)[0][0]
            # A short row may be a caption, unless more text follows a reference in its last cell.
            doubtful = len(cells) < expected and not re.search(r">`\s*\S", cells[-1])
            if len(cells) != expected:
                yield _WRONG_CELL_COUNT.warning_if(doubtful).at(line, found=len(cells), expected=expected)
