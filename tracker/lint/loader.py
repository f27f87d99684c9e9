"""Turns pages into outlines: parses each page and runs the page rules, unless the cache has the result."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import redirect_stdout
from itertools import repeat
from typing import NamedTuple

from tracker.language import gettext as _
from tracker.lint.files.cache import Cache
from tracker.lint.files.trees import MAX_BYTES
from tracker.lint.findings import Finding
from tracker.lint.formats import RST, format_of
from tracker.lint.formats.page import Outline
from tracker.lint.limits import OutOfTime, time_limit
from tracker.lint.rules import page_rules
from tracker.lint.rules.page import unreadable
from tracker.lint.sites.profiles import Profile

SECONDS = 3
SECONDS_PER_MEGABYTE = 3
# Starting a process costs about as much as parsing this much text.
_BYTES_PER_JOB = 150_000
_PAGES_WITHOUT_PROGRESS = 100


class Loader(NamedTuple):
    cache: Cache
    jobs: int = 1

    def outlines(self, pages: Mapping[str, bytes], profile: Profile) -> dict[str, Outline]:
        """Return the outline of each page, by its path."""
        profile_key = self.cache.key(b"", profile)
        keys = {path: self.cache.key(content, path, profile_key) for path, content in pages.items()}
        unread = {path: pages[path] for path, key in keys.items() if self.cache.get(key) is None}
        for outline in _with_progress(self._read(unread, profile), len(unread)):
            # A page that ran out of time now may not do so next time.
            self.cache.set(keys[outline.path], outline, keep=outline.is_readable)
        return {path: self.cache.get(key) for path, key in keys.items()}

    def _read(self, pages: Mapping[str, bytes], profile: Profile) -> Iterator[Outline]:
        """Yield the outlines, using as many processes as are worth starting."""
        total_bytes = sum(len(content) for content in pages.values())
        jobs = min(self.jobs, len(pages), total_bytes // _BYTES_PER_JOB)
        if jobs < 2:
            for path, content in pages.items():
                yield read_page(path, content, profile)
            return
        from concurrent.futures import ProcessPoolExecutor

        chunk_size = max(1, min(16, len(pages) // (4 * jobs)))
        with ProcessPoolExecutor(jobs) as pool:
            yield from pool.map(read_page, pages, pages.values(), repeat(profile), chunksize=chunk_size)


def _with_progress(outlines: Iterable[Outline], count: int) -> Iterable[Outline]:
    if count <= _PAGES_WITHOUT_PROGRESS or not sys.stderr.isatty():
        return outlines
    from tqdm import tqdm

    return tqdm(outlines, desc=_("Checking"), total=count, unit=_("page"), leave=False)


def read_page(path: str, content: bytes, profile: Profile) -> Outline:
    """Return the page's outline, with the findings of the page rules or the reason why it cannot be read."""
    if len(content) > MAX_BYTES:
        return _unreadable(path, [unreadable.TOO_LARGE.at(1)])
    if b"\0" in content:
        return _unreadable(path, [unreadable.NOT_UTF8.at(1)])
    if b"\r" in content and b"\n" not in content:
        return _unreadable(path, [unreadable.CR_LINE_ENDS.at(1)])
    if format_of(path) is RST and (content.startswith(b"{%") or b"\n{%" in content):
        return _unreadable(path, [])  # a Jinja template, such as autosummary's
    try:
        return _parse_and_check(path, content, profile)
    except UnicodeDecodeError:
        finding = unreadable.NOT_UTF8.at(1)
    except RecursionError:
        finding = unreadable.TOO_DEEP.at(1)
    except (OutOfTime, MemoryError):
        finding = unreadable.TOO_SLOW.at(1)
    except Exception as error:  # If one page breaks a parser, the other pages must still be checked.
        finding = unreadable.PARSER_FAILED.at(1, reason=repr(error))
    return _unreadable(path, [finding])


def _parse_and_check(path: str, content: bytes, profile: Profile) -> Outline:
    text = content.decode("utf-8-sig")
    page_format = format_of(path)
    rules = page_rules(page_format)
    # docutils can print when it is interrupted, which would break the report.
    with redirect_stdout(None), time_limit(SECONDS + SECONDS_PER_MEGABYTE * len(content) / 1e6):
        page = page_format.read(path, text.replace("\r\n", "\n"), profile)
        if "\r\n" in text:
            page.first_crlf_line = text.count("\n", 0, text.index("\r\n")) + 1
        for rule in rules:
            page.outline.findings += rule(page)
    return page.outline


def _unreadable(path: str, findings: list[Finding]) -> Outline:
    outline = Outline(path)
    outline.findings = findings
    outline.is_readable = False
    return outline
