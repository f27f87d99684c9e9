"""Reads a reStructuredText page, and fills its outline from docutils' tree."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from docutils import nodes
from docutils.parsers.rst import directives

from tracker.lint.formats.page import MASK, Heading, Kind, Label, Page, ProseLine, Reference, Signature, Table
from tracker.lint.formats.rst.directives import PYTHON_OBJECTS, directive
from tracker.lint.formats.rst.inline import Prose, Span, interpreted, title_and_target
from tracker.lint.formats.rst.parameter_lists import parameter_lists
from tracker.lint.formats.rst.parser import parse
from tracker.lint.python.signatures import parse_signature
from tracker.lint.sites.profiles import Profile

# Docutils breaks lines at these, and git does not.
_OTHER_LINE_BREAKS = re.compile("[\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029]")
_ROLES = {"ref": Kind.LABEL, "std:ref": Kind.LABEL, "numref": Kind.LABEL, "doc": Kind.DOCUMENT}
_ROLES |= {"std:doc": Kind.DOCUMENT, "download": Kind.FILE}
_BORDER = re.compile(r"[-=]\+\s*$|= +=+\s*$")
_ADDRESS = re.compile(r"(?:https?|ftp)://[^\s，。；）]+")


class RstPage(Page):
    def __init__(self, path: str, text: str, profile: Profile) -> None:
        super().__init__(path, text, profile)
        markup = _OTHER_LINE_BREAKS.sub(" ", text)
        if profile.copy_keyword:
            # The build replaces these lines with blocks of code before Sphinx sees them.
            markup = re.sub(rf"(?im)^([ \t]*){re.escape(profile.copy_keyword)}\b.*", r"\1copied", markup)
        self.document, self.prose = parse(path, markup)
        self.blocks: dict[str, list[nodes.Element]] = defaultdict(list)
        self._collect(self.document)

        outline = self.outline
        outline.includes = any(self.directives("include"))
        outline.headings = [
            Heading(self._title_line(node), node[0].astext()) for node in self.blocks["section"]
        ]
        outline.labels = list(self._labels())
        outline.references = [*self._inline_references(), *self._directive_references()]
        outline.signatures = list(self._signatures())
        outline.parameter_lists = parameter_lists(self)
        outline.tables = list(self._tables())
        outline.drawn_lines = {line for table in self.blocks["table"] for line in self._drawn_lines(table)}
        self.comments = [self._comment_line(comment) for comment in self.blocks["comment"]]
        self.prose_lines = [
            words for prose in self.prose if not prose.text.isascii() for words in self._prose_lines(prose)
        ]

    def directives(self, *names: str) -> Iterator[nodes.Element]:
        return (node for node in self.blocks[directive.__name__] if node["kind"] in names)

    def line_of(self, prose: Prose, offset: int) -> int:
        """Return the line of this position. In tables and some other blocks, docutils is a little off."""
        row = prose.text.count("\n", 0, offset)
        first = prose.text.partition("\n")[0]
        nearby = (prose.line + shift for shift in (0, -1, 1, -2, 2))
        return next((line for line in nearby if first in self.line(line)), prose.line) + row

    def column_of(self, line: int, text: str) -> int | None:
        """Return where the text starts in the line, or None unless it is there exactly once."""
        return self.line(line).index(text) if self.line(line).count(text) == 1 else None

    @cached_property
    def signature_texts(self) -> list[tuple[int, str, str]]:
        """The line, kind and text of each signature. An incomplete one goes on in the next line."""
        found: list[tuple[int, str, str]] = []
        has_other_domain = any(node["argument"] != "py" for node in self.directives("default-domain"))
        for node in self.directives(*PYTHON_OBJECTS):
            if has_other_domain and "py:" not in self.line(node.line or 0):
                continue
            pending, start = "", node.line or 1
            rows = node["argument"].split("\n")
            if rows[0] not in self.line(start).expandtabs():
                start += 1  # The signature begins on the line after the directive's name.
            for number, row in enumerate(rows, start):
                pending += row.strip().removesuffix("\\")
                if row is rows[-1] or not (row.endswith("\\") or pending.count("(") > pending.count(")")):
                    found.append((start, node["kind"], pending))
                    pending, start = "", number + 1
        return found

    def _collect(self, parent: nodes.Element) -> None:
        for node in parent.children:
            if isinstance(node, nodes.Element) and not isinstance(node, nodes.system_message):
                self.blocks[node.tagname].append(node)
                if isinstance(node, nodes.substitution_definition) or not isinstance(node, nodes.TextElement):
                    self._collect(node)

    def _drawn_lines(self, table: nodes.Element) -> range:
        """Return the lines of a grid table or a simple table. It ends with a border before a blank line."""
        start = table.line or 0
        if not _BORDER.search(self.line(start)):
            return range(0)
        below = range(start + 1, len(self.lines) + 1)
        ends = (line for line in below if _BORDER.search(self.line(line)) and not self.line(line + 1).strip())
        return range(start, next(ends, len(self.lines)) + 1)

    def _comment_line(self, comment: nodes.Element) -> int:
        """Return the first line of a comment. Docutils gives the line where it stopped reading."""
        first = comment.astext().partition("\n")[0]
        above = range(min(comment.line or 0, len(self.lines)), 0, -1)
        return next((line for line in above if self.line(line).lstrip(" \t.").rstrip() == first), 0)

    def _title_line(self, section: nodes.Element) -> int:
        return max((section[0].line or 0) - 1, 1)

    def _labels(self) -> Iterator[Label]:
        for target in self.blocks["target"]:
            if not ("refuri" in target or "refname" in target or target.get("anonymous")):
                yield from (Label(target.line or 1, name) for name in target["names"] + target["dupnames"])

    def _inline_references(self) -> Iterator[Reference]:
        names, substitutions = self.document.nameids, self.document.substitution_names
        for prose in self.prose:
            for start, _, node in prose.spans:
                if isinstance(node, interpreted):
                    if node["role"] in _ROLES and not str(node[0]).startswith("!"):
                        title, target = title_and_target(str(node[0]))
                        yield Reference(self.line_of(prose, start), _ROLES[node["role"]], target, title)
                elif isinstance(node, nodes.substitution_reference):
                    if node["refname"].lower() not in substitutions:
                        yield Reference(self.line_of(prose, start), Kind.SUBSTITUTION, node["refname"])
                elif (
                    "refname" in node
                    and node["refname"] not in names
                    and node.tagname != "citation_reference"
                ):
                    yield Reference(self.line_of(prose, start), Kind.TARGET, node["refname"], node.rawsource)

    def _directive_references(self) -> Iterator[Reference]:
        for node in self.directives("image", "figure"):
            yield Reference(node.line or 1, Kind.IMAGE, directives.uri(node["argument"]))
        for node in self.directives("include", "literalinclude"):
            yield Reference(node.line or 1, Kind.FILE, node["argument"])
        for node in self.directives("toctree"):
            for line, entry in node["content"]:
                if entry.strip() and not ("glob" in node["options"] and re.search(r"[*?\[]", entry)):
                    yield Reference(line, Kind.DOCUMENT, title_and_target(entry.strip())[1])

    def _signatures(self) -> Iterator[Signature]:
        modules = [(node.line or 0, node["argument"]) for node in self.directives("module", "currentmodule")]
        for line, kind, text in self.signature_texts:
            try:
                name, parameters, has_brackets = parse_signature(text)
                signature = Signature(line, kind, name, parameters, has_brackets)
            except SyntaxError:
                words = re.findall(r"[\w.]+", re.split("[(（]", text)[0])
                signature = Signature(line, kind, "".join(words[-1:]), None)
            module = next((name for start, name in reversed(modules) if start < line), "None")
            if module != "None" and not signature.name.startswith(f"{module}."):
                signature = signature._replace(name=f"{module}.{signature.name}")
            yield signature

    def _tables(self) -> Iterator[Table]:
        if not self.profile.is_overview(self.outline.path):
            return
        first = {ref.line: ref for ref in reversed(self.outline.references) if ref.kind == Kind.LABEL}
        for node in self.directives("csv-table"):
            above = [heading.text for heading in self.outline.headings if heading.line < (node.line or 0)]
            rows = [first[line] for line, cells in node["rows"] if line in first and ":ref:" in cells[0]]
            yield Table("".join(above[-1:]), rows)

    def _prose_lines(self, prose: Prose) -> Iterator[ProseLine]:
        text = _ADDRESS.sub(lambda address: MASK * len(address[0]), masked(prose, keep_words=True))
        start = self.line_of(prose, 0)
        for line, (row, markup) in enumerate(
            zip(text.split("\n"), prose.text.split("\n"), strict=True), start
        ):
            # A title or a link's text is also a name, which other links may use.
            is_name = any(name in markup.lower() for name in self._names_in_use)
            yield ProseLine(line, row, None if is_name else self.column_of(line, markup))

    @cached_property
    def _names_in_use(self) -> list[str]:
        explicit = {name for target in self.blocks["target"] for name in target["names"]}
        return [name for name in self.document.refnames if name not in explicit and not name.isascii()]


def masked(prose: Prose, *, keep_words: bool = False) -> str:
    """Return the text with MASK in place of markup. With ``keep_words``, visible words in markup are kept."""
    parts, position = [], 0
    for span in prose.spans:
        markup = prose.text[span.start : span.end]
        start, end = _words_in(span, markup) if keep_words else (0, 0)
        parts += [
            prose.text[position : span.start],
            _mask(markup[:start]),
            markup[start:end],
            _mask(markup[end:]),
        ]
        position = span.end
    return "".join(parts) + prose.text[position:]


def _mask(markup: str) -> str:
    return "\n".join(MASK * len(row) for row in markup.split("\n")) if "\n" in markup else MASK * len(markup)


def _words_in(span: Span, markup: str) -> tuple[int, int]:
    """Return where the visible words start and end in a piece of markup."""
    if isinstance(span.node, nodes.strong | nodes.emphasis):
        width = 2 if isinstance(span.node, nodes.strong) else 1
        return width, len(markup) - width
    if span.node.get("role") in _ROLES or "refuri" in span.node:
        return markup.find("`") + 1, max(markup.rfind("<"), markup.find("`") + 1)
    return 0, 0
