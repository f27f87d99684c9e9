"""Conventions of references that keep one page for each object. ``docs/lint.md`` explains each key."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple


class Profile(NamedTuple):
    package: str = ""
    root: str = ""
    page: str = ""
    label: str = ""
    overview: str = ""
    case_suffix: str = ""
    inplace_suffix: str = ""
    editions: Sequence[str] = ()
    generated_editions: Sequence[str] = ()
    parameter_headings: Sequence[str] = ()
    optional: str = ""
    default_phrases: Sequence[str] = ()
    copy_keyword: str = ""
    example_headings: Sequence[str] = ()
    return_headings: Sequence[str] = ()
    unwanted_headings: Sequence[str] = ()
    enable: Sequence[str] = ()

    def object_of(self, path: str) -> str | None:
        """The dotted name that the page at this path must document."""
        match = self._match(path)
        return match and f"{self.package}.{match['name'].removesuffix(self.case_suffix).replace('/', '.')}"

    def label_of(self, path: str) -> str | None:
        match = self._match(path)
        return self.label.replace("{name}", match["name"].replace("/", "_")) if match and self.label else None

    def root_of(self, path: str) -> str | None:
        """Trees move their docs, so the page pattern holds under any folder."""
        match = self._match(path)
        return match and (match["root"] or "")

    def page_of(self, dotted_name: str, root: str | None = None) -> str | None:
        match = re.fullmatch(rf"{re.escape(self.package)}\.([\w.]+)", dotted_name, re.ASCII)
        page = match and self.page.replace("{name}", match[1].replace(".", "/"))
        return page and posixpath.join(self.root if root is None else root, page)

    def package_of(self, overview: str) -> str:
        sibling = posixpath.join(posixpath.dirname(overview), "any" + self.page.partition("{name}")[2])
        return (self.object_of(sibling) or "").rpartition(".")[0]

    def is_overview(self, path: str) -> bool:
        return path.rpartition("/")[2] == self.overview

    def edition_of(self, path: str) -> str:
        """Empty for a page that every language's build includes."""
        stem = path.rpartition(".")[0]
        return next((edition for edition in self.editions if stem.endswith(edition)), "")

    def twin_of(self, name: str) -> str | None:
        """The ordinary version of an in-place function."""
        suffix = self.inplace_suffix
        in_place = suffix and name.endswith(suffix) and not name.endswith("__")
        return name.removesuffix(suffix) if in_place else None

    def twin_page(self, path: str) -> str | None:
        twin = self.twin_of(self.object_of(path) or "")
        return twin and self.page_of(twin, self.root_of(path))

    def _match(self, path: str) -> re.Match[str] | None:
        return _page_match(self.page, path) if self.page and not self.is_overview(path) else None


@lru_cache(maxsize=50_000)
def _page_match(page: str, path: str) -> re.Match[str] | None:
    before, _, after = page.partition("{name}")
    match = _page_pattern(before, after).fullmatch(path) if before in path else None
    return match if match and match["name"].rpartition("/")[2] != "index" else None


@cache
def _page_pattern(before: str, after: str) -> re.Pattern[str]:
    return re.compile(rf"(?:(?P<root>.*?)/)??{re.escape(before)}(?P<name>[\w/.]+){re.escape(after)}")


NO_PROFILE = Profile()
PROFILES = {
    "paddle": Profile(
        package="paddle",
        root="docs",
        page="api/paddle/{name}_cn.rst",
        label="cn_api_paddle_{name}",
        overview="Overview_cn.rst",
        case_suffix="__upper",
        inplace_suffix="_",
        editions=["_cn", "_en"],
        generated_editions=["_en"],
        parameter_headings=["参数", "关键字参数"],
        optional="，可选",
        default_phrases=["默认值", "缺省值", "默认", "缺省"],
        copy_keyword="COPY-FROM",
        example_headings=["代码示例", "示例代码"],
        return_headings=["返回"],
        unwanted_headings=["异常", "抛出异常", "Raises"],
        enable=["cjk-spacing", "punctuation"],
    )
}


def suggested_profile(paths: Iterable[str]) -> Profile:
    fitting = (profile for path in paths for profile in PROFILES.values() if profile.object_of(path))
    return next(fitting, NO_PROFILE)
