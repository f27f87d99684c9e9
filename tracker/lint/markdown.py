"""Markdown and MyST, read by markdown-it."""

import re
from collections.abc import Iterator
from functools import cache
from html import unescape

from markdown_it import MarkdownIt
from markdown_it.token import Token

from tracker.lint.outline import MASK, Heading, Kind, Label, Page, Reference, Words
from tracker.lint.profiles import Profile

_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
_LABEL = re.compile(r"^\((\S+)\)=$", re.MULTILINE)
_ANCHOR = re.compile(r"""<\w[^<>]*\s(?:id|name)\s*=\s*["']?([^"'<>]+)|\{[^{}#\n]*#([\w.:-]+)[^{}\n]*\}""")
_HTML_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_HTML_IMAGE = re.compile(r"""<img\s(?:[^<>]*\s)?src\s*=\s*["']([^"']+)""", re.IGNORECASE)
_ROLE = re.compile(r"\{(ref|doc)\}$")
_DIRECTIVE = re.compile(r"\{(toctree|image|figure)\}\s*(.*)")
_NOT_WORDS = re.compile(r"(`+).*?\1|\$[^$]+\$|\]\(.*?\)|\]\[.*?\]|<[^<>]*>|\w+://\S+|\{[^{}]*\}")


class MarkdownPage(Page):
    def __init__(self, path: str, text: str, profile: Profile) -> None:
        super().__init__(path, text, profile)
        source = _FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), text.replace("\r", " "))
        self._definitions: dict[str, dict[str, dict[str, list[int]]]] = {}
        self.tokens = _parser().parse(source, self._definitions)
        for previous, token in zip([None, *self.tokens], self.tokens, strict=False):
            if token.map:
                self._read(
                    token, token.map[0] + 1, is_heading=bool(previous and previous.type == "heading_open")
                )

    def _read(self, token: Token, line: int, *, is_heading: bool) -> None:
        outline = self.outline
        if token.type == "fence":
            outline.references += self._directive_references(token, line)
            outline.anchors += re.findall(r"^:?(?:name|label): *(\S+)", token.content, re.MULTILINE)
        if token.type not in ("inline", "html_block"):
            return
        html = _HTML_COMMENT.sub("", token.content)
        outline.anchors += [anchor.strip() or attribute for anchor, attribute in _ANCHOR.findall(html)]
        outline.labels += [
            Label(self._find(found[0], line), found[1].lower()) for found in _LABEL.finditer(html)
        ]
        outline.references += self._references(token, line)
        if is_heading:
            shown = (child.content for child in token.children or () if child.type in ("text", "code_inline"))
            outline.headings.append(Heading(line, re.sub(r"\{[^{}]*\}\s*$", "", "".join(shown))))
        if token.type == "inline" and not token.content.isascii():
            self.words += self._words(token, line, is_editable=not is_heading)

    def _references(self, block: Token, start: int) -> Iterator[Reference]:
        line, previous = start, ""
        for token in block.children or [block]:
            if token.type in ("link_open", "image"):
                target = str(token.attrs.get("href", token.attrs.get("src")))
                kind = Kind.IMAGE if token.type == "image" else Kind.LINK
                yield Reference(self._definition_line(target) or self._find(target, line), kind, target)
            elif token.type.startswith("html"):
                for target in _HTML_IMAGE.findall(_HTML_COMMENT.sub("", token.content)):
                    yield Reference(self._find(target, line), Kind.IMAGE, unescape(target).strip())
            elif token.type == "code_inline" and (role := _ROLE.search(previous)):
                kind = Kind.LABEL if role[1] == "ref" else Kind.DOCUMENT
                yield Reference(self._find(token.content, line), kind, _target(token.content))
            line += token.type.endswith("break")
            previous = token.content

    def _directive_references(self, fence: Token, line: int) -> Iterator[Reference]:
        if not (found := _DIRECTIVE.match(fence.info.strip())):
            return
        if found[1] != "toctree":
            yield Reference(line, Kind.IMAGE, found[2])
            return
        content = _FRONT_MATTER.sub(lambda options: "\n" * options[0].count("\n"), fence.content)
        for number, entry in enumerate(content.split("\n"), line + 1):
            if entry.strip() and not re.search(r"^\s*:|[*?\[]", entry):
                yield Reference(number, Kind.DOCUMENT, _target(entry.strip()))

    def _definition_line(self, target: str) -> int | None:
        """A link like [text][name] is mended where the name is defined."""
        definitions = self._definitions.get("references", {}).values()
        return next((found["map"][0] + 1 for found in definitions if str(found["href"]) == target), None)

    def _find(self, text: str, start: int) -> int:
        """Markdown-it numbers only blocks, so look through the rest of this one."""
        line = start
        while self.line(line).strip() and text not in self.line(line):
            line += 1
        return line if text in self.line(line) else start

    def _words(self, token: Token, start: int, *, is_editable: bool) -> Iterator[Words]:
        for line, row in enumerate(token.content.split("\n"), start):
            found_once = is_editable and self.line(line).count(row) == 1
            text = _NOT_WORDS.sub(lambda found: MASK * len(found[0]), row)
            yield Words(line, text, self.line(line).index(row) if found_once else None)


def _target(text: str) -> str:
    return text.rpartition("<")[2].removesuffix(">")


class _Parser(MarkdownIt):
    def normalizeLink(self, url: str) -> str:
        return url


@cache
def _parser() -> MarkdownIt:
    return _Parser("commonmark").enable("table")
