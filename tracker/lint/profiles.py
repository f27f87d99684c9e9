"""Conventions of references that keep one page for each object."""

import re
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Profile:
    package: str
    page: re.Pattern[str]  # its group "name" is the object's path within the package
    new_page: str

    def object_of(self, path: str) -> str | None:
        """The dotted name that the page at this path must document."""
        match = self.page.fullmatch(path)
        return f"{self.package}.{match['name'].replace('/', '.')}" if match else None

    def page_of(self, dotted_name: str) -> str | None:
        match = re.fullmatch(rf"{re.escape(self.package)}\.([\w.]+)", dotted_name, re.ASCII)
        return self.new_page.format(name=match[1].replace(".", "/")) if match else None


PROFILES = {
    "paddle": Profile(
        package="paddle",
        # "__upper" tells a class's file from a function's where only case differs.
        page=re.compile(
            r"(?:docs|doc/paddle)/api/paddle/(?!(?:.*/)?(?:Overview|index)_cn)(?P<name>[\w/]+?)(?:__upper)?_cn\.rst"
        ),
        new_page="docs/api/paddle/{name}_cn.rst",
    )
}


def suggested_profile(paths: Iterable[str]) -> Profile | None:
    return next((profile for path in paths for profile in PROFILES.values() if profile.object_of(path)), None)
