"""A profile holds the conventions of API docs with one page for each object. See ``docs/lint.md``."""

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
        """Return the dotted name of the object that this page must document, if it is an object's page."""
        match = self._match(path)
        if not match:
            return None
        name = match["name"].removesuffix(self.case_suffix).replace("/", ".")
        return f"{self.package}.{name}"

    def label_of(self, path: str) -> str | None:
        """Return the label that this page must start with, if any."""
        match = self._match(path)
        if not (match and self.label):
            return None
        return self.label.replace("{name}", match["name"].replace("/", "_"))

    def root_of(self, path: str) -> str | None:
        """Return the docs folder of an object's page. Docs get moved, so it can differ from ``root``."""
        match = self._match(path)
        if not match:
            return None
        return match["root"] or ""

    def page_of(self, dotted_name: str, root: str | None = None) -> str | None:
        """Return the path where this object's page belongs, or None if it is not in the package."""
        match = re.fullmatch(rf"{re.escape(self.package)}\.([\w.]+)", dotted_name, re.ASCII)
        if not (match and self.page):
            return None
        page = self.page.replace("{name}", match[1].replace(".", "/"))
        return posixpath.join(self.root if root is None else root, page)

    def package_of(self, overview: str) -> str:
        """Return the dotted name of the package that this overview page is about, or ""."""
        sibling = posixpath.join(posixpath.dirname(overview), "any" + self.page.partition("{name}")[2])
        return (self.object_of(sibling) or "").rpartition(".")[0]

    def is_overview(self, path: str) -> bool:
        return path.rpartition("/")[2] == self.overview

    def edition_of(self, path: str) -> str:
        """Return the page's edition, such as "_cn". Return "" for a page that is in every edition."""
        stem = path.rpartition(".")[0]
        return next((edition for edition in self.editions if stem.endswith(edition)), "")

    def twin_of(self, name: str) -> str | None:
        """Return the ordinary version of an in-place function, such as abs for abs_. Otherwise None."""
        if self.inplace_suffix and name.endswith(self.inplace_suffix) and not name.endswith("__"):
            return name.removesuffix(self.inplace_suffix)
        return None

    def twin_page(self, path: str) -> str | None:
        """Return the page of the ordinary version, if this is the page of an in-place function."""
        twin = self.twin_of(self.object_of(path) or "")
        return self.page_of(twin, self.root_of(path)) if twin else None

    def _match(self, path: str) -> re.Match[str] | None:
        return _page_match(self.page, self.overview, path) if self.page else None


@lru_cache(maxsize=50_000)
def _page_match(page: str, overview: str, path: str) -> re.Match[str] | None:
    """Return the match of a path against the pattern ``page``. An overview or an index never matches."""
    before, _, after = page.partition("{name}")
    if before not in path or path.rpartition("/")[2] == overview:
        return None
    match = _page_pattern(before, after).fullmatch(path)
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
    """Return the first built-in profile that has an object's page among these paths, or NO_PROFILE."""
    for path in paths:
        for profile in PROFILES.values():
            if profile.object_of(path):
                return profile
    return NO_PROFILE
