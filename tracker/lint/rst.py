"""reStructuredText parsed by docutils, with stand-ins for what Sphinx adds."""

import re
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Directive, Parser, directives
from docutils.readers.standalone import Reader

_PROSE_DIRECTIVES = (
    "only seealso versionadded versionchanged versionremoved deprecated glossary hlist todo centered"
)
_OBJECT_KINDS = "function class method staticmethod classmethod attribute property data exception decorator"
# Sphinx gives these other options, or lets them read files, which no page may do here.
_OPAQUE_DIRECTIVES = "code code-block sourcecode math include raw highlight role default-role"
_OPTION = re.compile(r":[\w-]+:(?:\s|$)")
# Paddle's build replaces this line before Sphinx sees it.
_COPY_FROM = re.compile(r"^([ \t]*)COPY-FROM:.*", re.IGNORECASE | re.MULTILINE)
# Docutils breaks lines at these, and git does not.
_OTHER_LINE_BREAKS = re.compile("[\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029]")


class signature(nodes.Invisible, nodes.Element):
    """The opening line of a Python object's description."""


class _Opaque(Directive):
    has_content = True

    def run(self) -> list[nodes.Node]:
        return []


class _Prose(Directive):
    """Parses its body, and takes any argument or option on trust."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        start = 0
        has_head = self.content_offset < self.lineno or bool(self.content and _OPTION.match(self.content[0]))
        while has_head and start < len(self.content) and self.content[start].strip():
            start += 1
        body = nodes.container()
        self.state.nested_parse(self.content[start:], self.content_offset + start, body)
        return [body]


class _PythonObject(_Prose):
    def run(self) -> list[nodes.Node]:
        node = signature(
            text=self.content[0] if self.content else "", kind=self.name.lower().removeprefix("py:")
        )
        node.line = self.lineno
        return [node, *super().run()]


@dataclass(frozen=True)
class Page:
    path: str
    text: str

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def document(self) -> nodes.document:
        document = utils.new_document(self.path, _settings())
        source = _COPY_FROM.sub(r"\1COPY-FROM", _OTHER_LINE_BREAKS.sub(" ", self.text))
        Parser().parse(source, document)
        document.transformer.populate_from_components([Reader()])
        document.transformer.apply_transforms()
        return document


@cache
def _settings() -> Any:
    for name in _OPAQUE_DIRECTIVES.split():
        directives.register_directive(name, _Opaque)
    for name in _PROSE_DIRECTIVES.split():
        directives.register_directive(name, _Prose)
    for kind in _OBJECT_KINDS.split():
        directives.register_directive(kind, _PythonObject)
        directives.register_directive(f"py:{kind}", _PythonObject)
    # The defaults alone: no docutils.conf is read.
    settings = frontend.get_default_settings(Parser, Reader)
    settings.file_insertion_enabled = settings.raw_enabled = False
    settings.halt_level = settings.report_level = 5
    settings.warning_stream = False
    return settings
