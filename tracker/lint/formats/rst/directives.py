"""Stand-ins for Sphinx's directives, and for those of docutils that can read files or change the parser."""

import csv
from collections.abc import Callable
from functools import cache
from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst import Directive, directives
from docutils.parsers.rst.languages import en

PYTHON_OBJECTS = (
    "function class method staticmethod classmethod exception decorator decoratormethod attribute "
    "property data type"
).split()
ADMONITIONS = ("attention caution danger error hint important note tip warning seealso todo").split()
CODE = ["code", "code-block", "sourcecode"]


class directive(nodes.Inline, nodes.Element):
    """Has the ``kind``, ``argument``, ``options`` and ``content`` of a directive, and its parsed body."""


class AnyOption(dict[str, Callable[[str], str]]):
    """An ``option_spec`` that accepts every option."""

    def __bool__(self) -> bool:
        return True

    def __missing__(self, name: str) -> Callable[[str], str]:
        return directives.unchanged


class _StandIn(Directive):
    has_content = True
    option_spec: ClassVar[dict[str, Callable[[str], Any]]] = AnyOption()
    optional_arguments = 1
    final_argument_whitespace = True
    needs_content = False
    parses_content = False

    def run(self) -> list[nodes.Node]:
        if self.needs_content:
            self.assert_has_content()
        node = directive(
            kind=self.name.lower().removeprefix("py:"),
            argument="".join(self.arguments),
            options=self.options,
            content=list(enumerate(self.content, self.content_offset + 1)),
        )
        node.line = self.lineno
        if "name" in self.options:
            self.add_name(node)
        if self.parses_content and self.content:
            # As in Sphinx, headings in here have levels of their own.
            memo = self.state.memo
            outer, memo.title_styles = memo.title_styles, []
            self.state.nested_parse(self.content, self.content_offset, node, match_titles=True)
            memo.title_styles = outer
        return [node]


class _Image(_StandIn):
    """Docutils' own directive imports a web client, which takes as long as checking five pages."""

    required_arguments, optional_arguments = 1, 0
    parses_content = True
    option_spec = {
        **dict.fromkeys(
            "alt name class target loading figclass figname figwidth".split(), directives.unchanged
        ),
        "align": lambda value: directives.choice(value, "top middle bottom left center right".split()),
        "height": directives.length_or_unitless,
        "width": directives.length_or_percentage_or_unitless,
        "scale": directives.percentage,
    }


class _CsvTable(_StandIn):
    """Its node has ``rows`` of (line, cells), or a ``broken_line``. Docutils' own gives no line numbers."""

    def run(self) -> list[nodes.Node]:
        self.needs_content = not {"file", "url"} & self.options.keys()
        [table] = super().run()
        assert isinstance(table, directive)
        reader = self._reader(self.content.data)
        table["rows"], line = [], self.content_offset + 1
        try:
            table["header"] = next(self._reader(self.options.get("header", "").splitlines()), [])
            for cells in reader:
                if cells:
                    table["rows"].append((line, cells))
                for cell in cells:
                    self.state.inline_text(cell.strip(), line + cell[: -len(cell.lstrip())].count("\n"))
                    line += cell.count("\n")
                line = self.content_offset + reader.line_num + 1
        except csv.Error:
            table["broken_line"] = line if "header" in table else self.lineno
        return [table]

    def _reader(self, lines: list[str]) -> Any:
        escape = self.options.get("escape")
        return csv.reader(
            (f"{line}\n" for line in lines),
            delimiter=directives.single_char_or_whitespace_or_unicode(self.options.get("delim") or ","),
            quotechar=self.options.get("quote") or '"',
            escapechar=escape or None,
            doublequote=not escape,
            skipinitialspace="keepspace" not in self.options,
            strict=True,
        )


def _stand_in(**traits: object) -> type[Directive]:
    return type("StandIn", (_StandIn,), traits)


WITH_PROSE = (
    "only ifconfig versionadded versionchanged versionremoved deprecated version-added version-changed "
    "version-removed version-deprecated describe object option cmdoption envvar confval module "
    "py:module rst-class cssclass rubric centered automodule autoclass autofunction automethod "
    "autoexception autodata autoattribute autoproperty autodecorator rst:directive rst:directive:option "
    "rst:role c:function c:macro c:member c:struct c:type c:var cpp:class cpp:function js:class "
    "js:function js:method"
).split()
_OPAQUE = (
    "math include literalinclude raw highlight role default-role default-domain currentmodule "
    "py:currentmodule index meta program productionlist tabularcolumns sectionauthor codeauthor "
    "moduleauthor autosummary doctest testcode testoutput testsetup testcleanup graphviz graph digraph "
    "inheritance-diagram todolist date glossary"
).split()
_STAND_INS: dict[str, type[Directive]] = {
    **dict.fromkeys(_OPAQUE, _StandIn),
    **dict.fromkeys(WITH_PROSE, _stand_in(parses_content=True)),
    **dict.fromkeys(
        [*PYTHON_OBJECTS, *(f"py:{kind}" for kind in PYTHON_OBJECTS)],
        _stand_in(parses_content=True, required_arguments=1, optional_arguments=0),
    ),
    **dict.fromkeys(
        [*ADMONITIONS, "hlist", "acks"],
        _stand_in(parses_content=True, needs_content=True, optional_arguments=0),
    ),
    **dict.fromkeys(CODE, _stand_in(needs_content=True, final_argument_whitespace=False)),
    "admonition": _stand_in(parses_content=True, needs_content=True),
    "toctree": _stand_in(optional_arguments=0),
    "image": type("Image", (_Image,), {"has_content": False}),
    "figure": _Image,
    "csv-table": _CsvTable,
}
KNOWN = frozenset({*_STAND_INS, *en.directives})


@cache
def register_stand_ins() -> None:
    for name, stand_in in _STAND_INS.items():
        directives.register_directive(name, stand_in)
