"""Reading many pages: from the cache, or else on as many cores as pay off."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from itertools import repeat
from typing import NamedTuple

from tracker.language import gettext as _
from tracker.lint.cache import Cache
from tracker.lint.outline import Outline
from tracker.lint.profiles import Profile

# Starting a process costs about as much as parsing this much text.
_BYTES_PER_JOB = 150_000
_PAGES_WITHOUT_PROGRESS = 100


class Reader(NamedTuple):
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
        from tracker.lint.reading import read_page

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
