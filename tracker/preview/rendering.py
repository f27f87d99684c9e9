"""Renders a page as HTML, much as Sphinx would."""

import re
from functools import cache
from typing import Any, ClassVar

from docutils import core, nodes
from docutils.parsers.rst import Directive, Parser, directives
from docutils.parsers.rst.directives.admonitions import Note
from docutils.parsers.rst.states import Inliner
from markdown_it import MarkdownIt

from tracker.lint.formats import MARKDOWN, RST, format_of
from tracker.lint.formats.markdown import without_front_matter
from tracker.lint.formats.rst.directives import CODE, PYTHON_OBJECTS, WITH_PROSE, AnyOption
from tracker.lint.formats.rst.inline import title_and_target

_SETTINGS = {
    "_disable_config": True,
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "halt_level": 5,
    "warning_stream": False,
    "doctitle_xform": False,
    "docinfo_xform": False,
    "syntax_highlight": "none",
    "math_output": "MathML",
    "stylesheet_path": [],
    "line_length_limit": 100_000,
}
_DOCUTILS_ROLES = {"", "math", "sub", "sup", "subscript", "superscript", "emphasis", "strong"}
_COPY_LINE = re.compile(r"^([ \t]*)(COPY-FROM:.*)", re.MULTILINE)


def render(path: str, text: str) -> str:
    """Return the page as HTML. It is not safe to show until it is sanitised."""
    renderers = {RST: _render_rst, MARKDOWN: _render_markdown}
    return renderers[format_of(path)](text)


def _render_markdown(text: str) -> str:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    return str(parser.render(without_front_matter(text)))


def _render_rst(text: str) -> str:
    _register()
    markup = _COPY_LINE.sub(r"\n\1.. code-block::\n\n\1   \2\n", text)
    document = core.publish_doctree(
        markup, parser=Parser(inliner=_SphinxInliner()), settings_overrides=_SETTINGS
    )
    # The findings explain errors, so the preview shows broken markup as it was typed.
    for message in list(document.findall(nodes.system_message)):
        is_shown_anyway = "underline too short" in message.astext()
        message.parent.replace(message, [] if is_shown_anyway else [*message.findall(nodes.literal_block)])
    for problem in list(document.findall(nodes.problematic)):
        problem.parent.replace(problem, nodes.inline("", problem.astext(), classes=["problematic"]))
    page = core.publish_from_doctree(
        document, writer="html5", settings_overrides=_SETTINGS | {"report_level": 5}
    )
    return str(page.decode().partition("<body")[2].partition(">")[2])


class _SphinxInliner(Inliner):
    def init_customizations(self, settings: Any) -> None:
        plain = Inliner()  # It reads its patterns from its own class alone.
        plain.init_customizations(settings)
        self.patterns = plain.patterns
        self.implicit_dispatch = plain.implicit_dispatch

    def interpreted(self, rawsource: str, text: str, role: str, lineno: int) -> tuple[list[Any], list[Any]]:
        if role.lower() in _DOCUTILS_ROLES:
            return super().interpreted(rawsource, text, role, lineno)
        if role in ("ref", "doc"):
            title, target = title_and_target(text)
            return [nodes.inline(rawsource, title or target, classes=["reference"])], []
        return [nodes.literal(rawsource, text)], []


class _Lenient(Directive):
    has_content = True
    optional_arguments = 1
    final_argument_whitespace = True
    option_spec: ClassVar[Any] = AnyOption()


class _Code(_Lenient):
    def run(self) -> list[nodes.Node]:
        return [nodes.literal_block("", "\n".join(self.content))]


class _Math(_Lenient):
    def run(self) -> list[nodes.Node]:
        blocks = "\n".join([*self.arguments, "", *self.content]).split("\n\n")
        return [nodes.math_block(block, block) for block in blocks if block.strip()]


class _AsTyped(_Lenient):
    def run(self) -> list[nodes.Node]:
        return [nodes.literal_block("", self.block_text.rstrip())]


class _Described(_Lenient):
    """A signature, or the name and argument of another directive, above its parsed content."""

    def run(self) -> list[nodes.Node]:
        kind, argument = self.name.removeprefix("py:"), "".join(self.arguments)
        heading = argument if kind in ("function", "method") else f"{kind} {argument}"
        body = nodes.container(classes=["described"])
        self.state.nested_parse(self.content, self.content_offset, body)
        return [nodes.literal_block("", heading, classes=["signature"]), body]


@cache
def _register() -> None:
    described = [*PYTHON_OBJECTS, *(f"py:{kind}" for kind in PYTHON_OBJECTS), *WITH_PROSE]
    for names, stand_in in (
        (CODE, _Code),
        (["math"], _Math),
        (["include", "raw", "role", "default-role"], _AsTyped),
        (described, _Described),
        (["seealso", "todo"], Note),
    ):
        for name in names:
            directives.register_directive(name, stand_in)
