"""The pages that the sample's open pull requests add, in a throwaway git repository."""

from collections.abc import Iterable, Mapping

from tracker.git import Git
from tracker.lint.python.signatures import last_name
from tracker.lint.sites.profiles import PROFILES

_PAGE = """\
.. _cn_api_paddle_{name}:

{heading}
{underline}

.. py:function:: paddle.{signature}(x, name=None)

{plain} 的原位版本：结果直接写回 {argument}，不再另外分配内存。

参数的含义见 :ref:`cn_api_paddle_{plain}`。
"""


_ORDINARY_PAGE = ".. _{label}:\n\n{name}\n{underline}\n\n.. py:function:: {dotted_name}(x, name=None)\n"


def ordinary_pages(dotted_names: Iterable[str]) -> dict[str, str]:
    """Returns the pages that the in-place pages refer to, by path: ``cast`` for ``cast_``, and so on."""
    profile = PROFILES["paddle"]
    pages = {}
    for name in dotted_names:
        twin = profile.twin_of(name)
        if not twin:
            continue
        if path := profile.page_of(twin):
            pages[path] = _ORDINARY_PAGE.format(
                label=profile.label_of(path), name=last_name(twin), underline="-" * 30, dotted_name=twin
            )
    return pages


def page(dotted_name: str, mistake: str) -> str:
    """Returns the page of an in-place function, with the named mistake in it."""
    name = dotted_name.removeprefix("paddle.")
    plain = name.removesuffix("_")
    return _PAGE.format(
        name=name,
        plain=plain,
        heading=f"{plain}\\_",
        underline="-" * (5 if mistake == "underline" else 30),
        signature=plain if mistake == "signature" else name,
        argument="``x" if mistake == "backticks" else "``x``",
    )


def commit(git: Git, branch: str, files: Mapping[str, str], parent: str = "") -> str:
    """Commits the files to the branch, and returns the commit's hash."""

    def data(text: str) -> str:
        return f"data {len(text.encode())}\n{text}\n"

    stream = f"commit refs/heads/{branch}\ncommitter Sample <sample@example.org> 0 +0000\n{data(branch)}"
    if parent:
        stream += f"from {parent}\n"
    for path, text in files.items():
        stream += f"M 644 inline {path}\n{data(text)}"
    git.run("fast-import", "--quiet", stdin=stream)
    return git.run("rev-parse", branch).decode().strip()
