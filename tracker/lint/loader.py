"""Reading one page, within limits, and running the rules that need no other."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import redirect_stdout
from itertools import repeat
from typing import NamedTuple

from tracker.language import gettext as _
from tracker.lint.files.cache import Cache
from tracker.lint.files.trees import MAX_BYTES
from tracker.lint.findings import Fault, Severity
from tracker.lint.formats import MARKDOWN, RST, format_of
from tracker.lint.formats.page import Outline, Page
from tracker.lint.limits import OutOfTime, time_limit
from tracker.lint.rules.page import chinese, whitespace
from tracker.lint.rules.page.ignore_comments import read_ignores
from tracker.lint.sites.profiles import Profile

SECONDS = 3
SECONDS_PER_MEGABYTE = 3
_RULE = "page-unreadable"
_TOO_LARGE = Fault(
    _RULE,
    Severity.ERROR,
    "This page is over 3 MB and was not checked. Split it.",
    "本页超过 3 MB，未做检查。请拆分。",
)
_NOT_TEXT = Fault(
    _RULE,
    Severity.ERROR,
    "This page is not UTF-8 text and was not checked. Save it as UTF-8.",
    "本页不是 UTF-8 文本，未做检查。请以 UTF-8 编码保存。",
)
_ONLY_RETURNS = Fault(
    _RULE,
    Severity.ERROR,
    "This page ends its lines with CR alone, so git sees one line. It was not checked. Save it with LF.",
    "本页只用 CR 换行，git 会把它当作一行，未做检查。请改用 LF 保存。",
)
_TOO_DEEP = Fault(
    _RULE,
    Severity.ERROR,
    "This page is nested too deeply to parse, and was not checked. Flatten its lists and quotes.",
    "本页嵌套过深，无法解析，未做检查。请减少列表和引用的层级。",
)
_TOO_SLOW = Fault(
    _RULE,
    Severity.ERROR,
    "This page takes too long to parse, and was not checked. Split it, or look for much unclosed markup.",
    "解析本页耗时过长，未做检查。请拆分页面，或查看是否有大量未闭合的标记。",
)
_CRASHED = Fault(
    _RULE,
    Severity.ERROR,
    "The parser failed on this page, so it was not checked: {reason}",
    "解析器在本页出错，未做检查：{reason}",
)


def read_page(path: str, content: bytes, profile: Profile) -> Outline:
    if len(content) > MAX_BYTES:
        return _unreadable(path, _TOO_LARGE)
    if b"\0" in content:
        return _unreadable(path, _NOT_TEXT)
    if b"\r" in content and b"\n" not in content:
        return _unreadable(path, _ONLY_RETURNS)
    if format_of(path) is RST and (content.startswith(b"{%") or b"\n{%" in content):
        return _unreadable(path, None)  # a Jinja template, such as autosummary's
    try:
        text = content.decode("utf-8-sig")
        # docutils can print when it is interrupted, which would break the report.
        with redirect_stdout(None), time_limit(SECONDS + SECONDS_PER_MEGABYTE * len(content) / 1e6):
            page = (_markdown if format_of(path) is MARKDOWN else _rst)(
                path, text.replace("\r\n", "\n"), profile
            )
            page.outline.findings += [
                *whitespace.file_end(page),
                *chinese.house_style(page),
            ]
            read_ignores(page)
    except UnicodeDecodeError:
        return _unreadable(path, _NOT_TEXT)
    except RecursionError:
        return _unreadable(path, _TOO_DEEP)
    except (OutOfTime, MemoryError):
        return _unreadable(path, _TOO_SLOW)
    except Exception as error:  # Whatever one page does to a parser, the others are still checked.
        return _unreadable(path, _CRASHED, reason=repr(error))
    if "\r\n" in text:
        page.outline.findings.append(whitespace.CRLF.at(text.count("\n", 0, text.index("\r\n")) + 1))
    return page.outline


# Each parser takes as long to import as a few pages take to check, so only the one in use is loaded.
def _rst(path: str, text: str, profile: Profile) -> Page:
    from tracker.lint.formats.rst.reader import RstPage
    from tracker.lint.rules.rst import (
        blocks,
        directive_syntax,
        docutils_reports,
        inline_markup,
        page_template,
        parameters,
        signature_syntax,
    )

    page = RstPage(path, text, profile)
    for rule in (
        docutils_reports.parser_reports,
        inline_markup.inline_markup,
        inline_markup.titles,
        blocks.paragraphs,
        blocks.continuations,
        blocks.wide_indents,
        blocks.lone_underlines,
        directive_syntax.lost_directives,
        directive_syntax.csv_rows,
        signature_syntax.signature_syntax,
        parameters.parameters,
        page_template.copy_lines,
        page_template.sections,
        whitespace.rst_spaces,
    ):
        page.outline.findings += rule(page)
    return page


def _markdown(path: str, text: str, profile: Profile) -> Page:
    from tracker.lint.formats.markdown import MarkdownPage
    from tracker.lint.rules.markdown.fences import unclosed_fences

    page = MarkdownPage(path, text, profile)
    page.outline.findings += [*unclosed_fences(page), *whitespace.markdown_spaces(page)]
    return page


def _unreadable(path: str, fault: Fault | None, **facts: str) -> Outline:
    outline = Outline(path)
    outline.findings, outline.is_readable = [fault.at(1, None, **facts)] if fault else [], False
    return outline


# Starting a process costs about as much as parsing this much text.
_BYTES_PER_JOB = 150_000
_PAGES_WITHOUT_PROGRESS = 100


class Loader(NamedTuple):
    cache: Cache
    jobs: int = 1

    def outlines(self, pages: Mapping[str, bytes], profile: Profile) -> dict[str, Outline]:
        conventions = self.cache.key(b"", profile)
        keys = {path: self.cache.key(content, path, conventions) for path, content in pages.items()}
        unread = {path: pages[path] for path, key in keys.items() if self.cache.get(key) is None}
        for outline in _with_progress(self._read(unread, profile), len(unread)) if unread else ():
            # A page that ran out of time here may not on a faster machine.
            self.cache.set(keys[outline.path], outline, keep=outline.is_readable)
        return {path: self.cache.get(key) for path, key in keys.items()}

    def _read(self, pages: Mapping[str, bytes], profile: Profile) -> Iterator[Outline]:

        jobs = min(self.jobs, len(pages), sum(map(len, pages.values())) // _BYTES_PER_JOB)
        work = (read_page, pages, pages.values(), repeat(profile))
        if jobs < 2:
            yield from map(*work)
            return
        from concurrent.futures import ProcessPoolExecutor

        with ProcessPoolExecutor(jobs) as pool:
            yield from pool.map(*work, chunksize=max(1, min(16, len(pages) // (4 * jobs))))


def _with_progress(outlines: Iterable[Outline], count: int) -> Iterable[Outline]:
    if count <= _PAGES_WITHOUT_PROGRESS or not sys.stderr.isatty():
        return outlines
    from tqdm import tqdm

    return tqdm(outlines, desc=_("Checking"), total=count, unit=_("page"), leave=False)
