"""Cleans a preview, so that it cannot run code, load from another host, or look like a part of our site."""

import posixpath
from urllib.parse import unquote

import lxml.html
import nh3

from tracker.lint.files.trees import Commit, ancestors

MAX_PICTURES = 40
_PICTURES = "pictures/"  # beside the pull request's page
_RASTER = (".png", ".jpg", ".jpeg", ".gif", ".webp")
_MATH = (
    "math mrow mi mn mo ms mtext mspace msup msub msubsup mfrac msqrt mroot mover munder munderover "
    "mtable mtr mtd"
)
_TAGS = (
    "a abbr b blockquote br caption cite code dd del div dl dt em figcaption figure hr i img kbd li "
    f"ol p pre s span strong sub sup table tbody td th thead tr ul {_MATH}"
)
_CLASSES = "admonition admonition-title described fresh literal problematic reference signature unshown"
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_CELL = {"colspan", "rowspan"}


class Sanitiser:
    def __init__(self, tree: Commit) -> None:
        self._tree = tree
        self.pictures: set[str] = set()  # blobs
        self._cleaner = nh3.Cleaner(
            tags=set(_TAGS.split()),
            clean_content_tags={"script", "style", "svg", "template", "iframe", "object", "form"},
            attributes={
                "*": set(),
                "a": {"href"},
                "img": {"src", "alt"},
                "ol": {"start"},
                "td": _CELL,
                "th": _CELL,
            }
            | {"math": {"display"}, "mi": {"mathvariant"}, "mo": {"stretchy"}},
            allowed_classes={
                tag: {*_CLASSES.split(), *_HEADINGS} for tag in ("div", "p", "pre", "span", "li", "td")
            },
            attribute_filter=self._allowed,
            link_rel="nofollow noopener noreferrer",
        )

    def clean(self, html: str, page: str, old_html: str = "") -> str:
        """Return safe HTML. Blocks that are not in ``old_html`` get the class "fresh"."""
        body = lxml.html.fragment_fromstring(html, create_parent="div")
        for heading in body.iter(*_HEADINGS):
            heading.set("class", str(heading.tag))
            heading.tag = "p"
        if old_html:
            known = {
                block.text_content()
                for block in _blocks(lxml.html.fragment_fromstring(old_html, create_parent="div"))
            }
            for block in _blocks(body):
                if block.text_content() not in known:
                    block.classes.add("fresh")
        for aside in body.iter("aside"):
            aside.tag = "div"
        for image in body.iter("img"):
            address = image.get("src", "")
            if blob := self._picture(address, page):
                image.attrib.update({"src": _PICTURES + blob, "alt": image.get("alt") or address})
            else:
                image.attrib.clear()
                image.tag, image.text = "span", address[:200]
                image.set("class", "unshown")
        return self._cleaner.clean(lxml.html.tostring(body, encoding="unicode"))

    def _picture(self, address: str, page: str) -> str | None:
        """Return the blob of a raster image in the same commit, or None. An SVG could contain a script."""
        path = unquote(address.partition("?")[0])
        folders = ancestors(page) if path.startswith("/") else [posixpath.dirname(page)]
        places = (posixpath.normpath(posixpath.join(folder, path.lstrip("/"))) for folder in folders)
        blobs = [self._tree.blobs[place] for place in places if place in self._tree.blobs]
        if not blobs or not path.lower().endswith(_RASTER):
            return None
        blob = blobs[0]
        if blob not in self.pictures and len(self.pictures) >= MAX_PICTURES:
            return None
        self.pictures.add(blob)
        return blob

    def _allowed(self, tag: str, attribute: str, value: str) -> str | None:
        """Return the value to keep, or None. It checks again, as nh3 and lxml may read HTML differently."""
        if attribute == "src":
            is_known_picture = value.startswith(_PICTURES) and value.removeprefix(_PICTURES) in self.pictures
            return value if is_known_picture else None
        if attribute == "href":
            return value if value.startswith(("https://", "http://")) else None
        return value


def _blocks(body: lxml.html.HtmlElement) -> list[lxml.html.HtmlElement]:
    """Return the blocks of text that have no paragraph inside them."""
    return [block for block in body.iter("p", "pre", "li", "td", *_HEADINGS) if block.find(".//p") is None]
