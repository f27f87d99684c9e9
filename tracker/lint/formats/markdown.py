"""Markdown and MyST, read by markdown-it."""

import re
from collections.abc import Iterator
from functools import cache
from html import unescape

from markdown_it import MarkdownIt
from markdown_it.token import Token

from tracker.lint.formats.page import MASK, Heading, Kind, Label, Page, ProseLine, Reference, anchor_key
from tracker.lint.sites.profiles import Profile

_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
_LABEL = re.compile(r"^\((\S+)\)=$", re.MULTILINE)
_ANCHOR = re.compile(r"""<\w[^<>]*\s(?:id|name)\s*=\s*["']?([^"'<>]+)|\{[^{}#\n]*#([\w.:-]+)[^{}\n]*\}""")
_HTML_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_HTML_IMAGE = re.compile(r"""<img\s(?:[^<>]*\s)?src\s*=\s*["']([^"']+)""", re.IGNORECASE)
_ROLE = re.compile(r"\{(ref|doc)\}$")
_DIRECTIVE = re.compile(r"\{(toctree|image|figure|include|literalinclude)\}\s*(.*)")
_HTML_HEADING = re.compile(r"<h[1-6][^<>]*>(.*?)</h", re.DOTALL | re.IGNORECASE)
# MyST's and MkDocs' boxes hold Markdown, though CommonMark takes it for code.
_BOX = re.compile(
    r"\{(?:note|tip|hint|warning|important|caution|danger|attention|admonition|seealso)\}|!!! |\?\?\?|=== "
)
_NOT_WORDS = re.compile(
    r"(`+).*?\1|\$\$.*?\$\$|\$[^$]+\$|\]\(.*?\)|\[[^\[\]]*\](?!\(|\[[^\]])|<[^<>]*>|\w+://\S+|\{[^{}]*\}|&#?\w+;"
    r"|^(?:\(\S+\)=|:::|\$\$)[^\n]*",
    re.DOTALL | re.MULTILINE,
)
_DEEPEST = 100


class MarkdownPage(Page):
    def __init__(self, path: str, text: str, profile: Profile) -> None:
        super().__init__(path, text, profile)
        self._definitions: dict[str, dict[str, dict[str, list[int]]]] = {}
        self.tokens = self._parse(without_front_matter(text.replace("\r", " ")), 1)
        outline = self.outline
        outline.anchors.update(anchor_key(name) for _, name in (*outline.headings, *outline.labels))

    def _parse(self, text: str, start: int) -> list[Token]:
        """Return the tokens of a text that begins on line ``start``, and add what it has to the outline."""
        tokens = _parser().parse(text, self._definitions)
        above = ""
        for previous, token in zip([None, *tokens], tokens, strict=False):
            line = start + token.map[0] if token.map else start
            if token.level >= _DEEPEST - 1:
                raise RecursionError  # Markdown-it would silently drop the rest.
            if token.type == "fence":
                self._read_fence(token, line)
            elif token.type == "code_block" and _BOX.match(above):
                self._parse(token.content, line)
            elif token.type in ("inline", "html_block") and token.map:
                self._read_text(token, line, is_heading=bool(previous and previous.type == "heading_open"))
                above = token.content
        return tokens

    def _read_fence(self, token: Token, line: int) -> None:
        self.outline.references += self._directive_references(token, line)
        self.outline.anchors.update(
            map(anchor_key, re.findall(r"(?m)^:?(?:name|label): *(\S+)", token.content))
        )
        if _BOX.match(token.info):
            self._parse(token.content, line + 1)

    def _read_text(self, token: Token, line: int, *, is_heading: bool) -> None:
        outline, html = self.outline, _HTML_COMMENT.sub("", token.content)
        headings = (re.sub("<[^<>]*>", "", heading) for heading in _HTML_HEADING.findall(html))
        ids = (in_html or in_braces for in_html, in_braces in _ANCHOR.findall(html))
        outline.anchors.update(anchor_key(name) for name in (*ids, *headings))
        outline.labels += [
            Label(self._find(found[0], line), found[1].lower()) for found in _LABEL.finditer(html)
        ]
        outline.references += self._references(token, line)
        child_line = line
        for child in token.children or [token]:
            if child.type.endswith("break"):
                child_line += 1
            elif child.type.startswith("html") and child.content.lstrip().startswith("<!--"):
                self.comments.append(self._find(child.content.strip().partition("\n")[0], child_line))
        if is_heading:
            shown = (child.content for child in token.children or () if child.type in ("text", "code_inline"))
            outline.headings.append(Heading(line, re.sub(r"\{[^{}]*\}\s*$", "", "".join(shown))))
        if token.type == "inline" and not token.content.isascii():
            self.prose_lines += self._prose_lines(token, line, is_editable=not is_heading)

    def _references(self, block: Token, start: int) -> Iterator[Reference]:
        line, previous, in_math = start, "", False
        for token in block.children or [block]:
            if token.type == "text" and _has_unpaired_dollar(token) and not _has_unpaired_dollar(block):
                in_math = not in_math
            if token.type in ("link_open", "image") and not in_math:
                target = str(token.attrs.get("href", token.attrs.get("src")))
                kind = Kind.IMAGE if token.type == "image" else Kind.LINK
                yield Reference(self._definition_line(target) or self._find(target, line), kind, target)
            elif token.type.startswith("html"):
                for target in _HTML_IMAGE.findall(_HTML_COMMENT.sub("", token.content)):
                    yield Reference(self._find(target, line), Kind.IMAGE, unescape(target).strip())
            elif token.type == "code_inline" and (role := _ROLE.search(previous)):
                kind = Kind.LABEL if role[1] == "ref" else Kind.DOCUMENT
                yield Reference(self._find(token.content, line), kind, _target(token.content))
            if token.type.endswith("break"):
                line += 1
            previous = token.content

    def _directive_references(self, fence: Token, line: int) -> Iterator[Reference]:
        if not (found := _DIRECTIVE.match(fence.info.strip())):
            return
        if found[1] != "toctree":
            yield Reference(line, Kind.FILE if "include" in found[1] else Kind.IMAGE, found[2])
            return
        for number, entry in enumerate(without_front_matter(fence.content).split("\n"), line + 1):
            if entry.strip() and not re.search(r"^\s*:|[*?\[]", entry):
                yield Reference(number, Kind.DOCUMENT, _target(entry.strip()))

    def _definition_line(self, target: str) -> int | None:
        """Return the line that defines the name in a link like [text][name]. That is the line to fix."""
        definitions = self._definitions.get("references", {}).values()
        return next((found["map"][0] + 1 for found in definitions if str(found["href"]) == target), None)

    def _find(self, text: str, start: int) -> int:
        """Return the line of this block that has the text, or ``start``. Markdown-it numbers only blocks."""
        line = start
        while self.line(line).strip() and text not in self.line(line):
            line += 1
        return line if text in self.line(line) else start

    def _prose_lines(self, token: Token, start: int, *, is_editable: bool) -> Iterator[ProseLine]:
        masked = _NOT_WORDS.sub(lambda found: re.sub(".", MASK, found[0]), token.content)
        for line, (row, text) in enumerate(
            zip(token.content.split("\n"), masked.split("\n"), strict=True), start
        ):
            found_once = is_editable and self.line(line).count(row) == 1
            yield ProseLine(line, text, self.line(line).index(row) if found_once else None)


def _has_unpaired_dollar(token: Token) -> bool:
    return token.content.count("$") % 2 == 1


def without_front_matter(text: str) -> str:
    """Return the text with blank lines in place of its front matter, so that line numbers stay right."""
    return _FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), text)


def _target(text: str) -> str:
    return text.rpartition("<")[2].removesuffix(">")


class _Parser(MarkdownIt):
    def normalizeLink(self, url: str) -> str:
        return url


@cache
def _parser() -> MarkdownIt:
    return _Parser("commonmark", {"maxNesting": _DEEPEST}).enable("table")
