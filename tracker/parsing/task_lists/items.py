"""One item of a list: its box, its title, and after the title who took it."""

import re
from dataclasses import dataclass, field

from lxml.html import HtmlElement

from tracker.parsing import markdown
from tracker.parsing.names import LOGIN
from tracker.parsing.task_lists.row_paths import files_in_lines
from tracker.parsing.task_lists.status_cells import StatusGroup, has_prose, read_status_groups
from tracker.parsing.text import MAX_TEXT, single_spaced

_CHECKBOX = re.compile(r"\[([ xX])\] ")
_MENTION = r"@[A-Za-z0-9][\w-]*"
_MENTION_OR_LINK = rf"(?:{_MENTION}|(?:[\w.-]+/[\w.-]+)?#[0-9]+|https?://\S+)"
_TAKEN_BY = r"(?i:(?:(?:claimed|taken|done|translated|fixed) )?by|assigned to|assignee:?|认领人?[:：]?|PR:?)"
_TAIL_START = re.compile(
    rf"[ (（](?:{_TAKEN_BY} ?)?(?:{_MENTION_OR_LINK}|WIP\b|[✅🚧🙋])| [(（] ?[)）]|(?<=[：\u4e00-\u9fff])@"
)
_LEAD_WORDS = re.compile(rf"^[ (（]{_TAKEN_BY} ?(?=[@#]|http)")
# People in brackets, or people before a note in brackets or after a dash.
_PEOPLE_AND_NOTE = re.compile(
    rf" ?[(（]{_MENTION}(?:[ ,]++(?:{_MENTION}|#[0-9]+))*+ ?(?:[)）,]|[-–—] )"
    rf"| {_MENTION}(?:[ ,]++{_MENTION_OR_LINK})*+(?: ?[(（]| [-–—] )"
)
_PATH_OR_DOTTED_NAME = re.compile(r"\S+[./]\S+")
# Someone to ask, or something to look at. Neither is a claim or a pull request for the task.
# A title may end in one of these words, as "Sharing Data with Context" and "guide/refs" do.
_POINTER = re.compile(
    r"(?:(?<=[ (（,;])(?:(?i:mentors?|reviewers?|reviewed by|review by|cc|ping|thanks|blocked (?:by|on))"
    r"|ask|see|context|refs?|like|from)|(?:(?<=[(（])|(?<=[-,;.] ))(?:Ask|See|Context|Refs?|Like|From)"
    r"|导师|评审人?|参考|参见|校对)"
    rf"[ :：]*{_MENTION_OR_LINK}(?:(?:, ?| and ){_MENTION})*"
)
_PROFILE = re.compile(rf"https?://github\.com/({LOGIN})/?")
_PULL = re.compile(r"/pull/[0-9]")
# While an item is read, placeholders hide the signs that start no mention or link, as in `@property`.
_SIGNS = "@#:"
_PLACEHOLDERS = "\ue001\ue002\ue003"
_HIDE_SIGNS = str.maketrans(_SIGNS, _PLACEHOLDERS)
_SHOW_SIGNS = str.maketrans(_PLACEHOLDERS, _SIGNS)
_BLOCKS = ("ul", "ol", "pre")


@dataclass(eq=False)
class Item:
    title: str
    tail: str = ""  # the people, statuses and pull requests after the title
    ticked: bool | None = None  # None if the item has no check box
    url: str = ""
    is_struck: bool = False
    has_struck_name: bool = False
    ends_in_colon: bool = False
    line: int | None = None  # counted from 0; None for an item in HTML
    number: str = ""  # of an item in a numbered list
    files: list[str] = field(default_factory=list)  # from the lines under it
    children: list["Item"] = field(default_factory=list)

    @property
    def groups(self) -> list[StatusGroup]:
        return read_status_groups(self.tail)

    @property
    def logins(self) -> list[str]:
        return [login for group in self.groups for login in group.logins]

    def descendants(self) -> list["Item"]:
        return [item for child in self.children for item in (child, *child.descendants())]


def items_of(block: HtmlElement) -> list[Item]:
    """Return the items of a list, each with its nested items. A code block after it belongs to the last."""
    items = [read_item(element) for element in _nearest(block, "li")]
    following = block.getnext()
    if items and following is not None and following.tag == "pre":
        last = [items[-1], *items[-1].descendants()][-1]
        last.files += files_in_lines(following.text_content())
    return items


def item_from_markdown(text: str) -> Item:
    """Return the item for one line of Markdown, which is given without its bullet."""
    return read_item(next(markdown.parse(f"+ {text}").iter("li")))


def read_item(element: HtmlElement) -> Item:
    """Return what a list item or a heading says."""
    text = markdown.text_of(element, without=_BLOCKS, replacement=_inline_text)
    first_line, _, other_lines = text.strip().partition("\n")
    files = files_in_lines(other_lines)
    line = single_spaced(first_line if files else text)[:MAX_TEXT]
    ticked = None
    if box := _CHECKBOX.match(line):
        ticked = box[1] != " "
        line = line[box.end() :]
    own = [inner for inner in element.iter("a", *markdown.STRUCK) if _is_own(inner, element)]
    links = [link for link in own if link.tag == "a" and _is_about_the_task(link)]
    struck = [markdown.line_of(inner) for inner in own if inner.tag != "a"]

    line = _POINTER.sub(lambda match: match[0].translate(_HIDE_SIGNS), line)
    end = _end_of_title(line, markdown.line_of(links[0]) if links else "")
    written = line[:end].translate(_SHOW_SIGNS)
    title = written.rstrip(" .,:;。，：；–—→-").removesuffix(" ()")
    for block in _nearest(element, "pre", "li"):
        if block.tag == "pre":
            files += files_in_lines(block.text_content())
    return Item(
        title=title,
        tail=line[end:],
        ticked=ticked,
        url=links[0].get("href", "") if links else "",
        is_struck=any(title in words for words in struck),
        has_struck_name=any(words.startswith("@") for words in struck),
        ends_in_colon=written.rstrip().endswith((":", "：")),
        line=markdown.line_number(element),
        number=element.get(markdown.NUMBER, ""),
        files=files,
        children=[read_item(inner) for inner in _nearest(element, "li")],
    )


def _nearest(element: HtmlElement, *tags: str) -> list[HtmlElement]:
    """Return the elements with these tags, except those within another of them."""
    found = []
    for child in element:
        found += [child] if child.tag in tags else _nearest(child, *tags)
    return found


def _is_own(inner: HtmlElement, element: HtmlElement) -> bool:
    """Return whether the inner element is in the item's own text, and not in a nested item."""
    return next(inner.iterancestors("li"), element) is element


def _end_of_title(line: str, link_text: str) -> int:
    """Return the position where the title ends and the people and pull requests begin."""
    for match in _TAIL_START.finditer(line):
        position = match.start()
        title = line[:position].rstrip(" :—–-")
        tail = _LEAD_WORDS.sub(lambda words: words[0][0], line[position:])
        # After a path, a dotted name or a link, anything may follow. In a sentence, a mention is no claim.
        is_one_name = title == link_text or _PATH_OR_DOTTED_NAME.fullmatch(title)
        if title and (is_one_name or _PEOPLE_AND_NOTE.match(tail) or not has_prose(tail)):
            return position
    return len(line)


def _is_about_the_task(link: HtmlElement) -> bool:
    """Return whether the link leads to a page, and not to a person or a pull request."""
    url = markdown.link_of(link)
    return bool(url) and not _PULL.search(url) and not _person_linked(link)


def _person_linked(link: HtmlElement) -> str:
    """Return the login in a link such as ``[ann](https://github.com/ann)``, or an empty string."""
    profile = _PROFILE.fullmatch(link.get("href", ""))
    if profile and link.text_content().strip().removeprefix("@").lower() == profile[1].lower():
        return profile[1]
    return ""


def _inline_text(element: HtmlElement) -> str | None:
    """Return the text to read in place of an element within an item. None keeps the element's own text."""
    text = element.text_content()
    if element.tag in markdown.STRUCK and text.startswith(("@", "#", "(@")):
        return ""
    if element.tag == "code":
        return text.translate(_HIDE_SIGNS)
    if element.tag == "strong" and text.isidentifier() and _follows_a_dot(element):
        return f"__{text}__"  # Markdown reads the end of "Kettle.__init__" as bold.
    if element.tag == "a" and _PULL.search(element.get("href", "")):
        return f" {element.get('href')} "
    if element.tag == "a" and (login := _person_linked(element)):
        return f"@{login}"
    return None


def _follows_a_dot(element: HtmlElement) -> bool:
    previous, parent = element.getprevious(), element.getparent()
    before = previous.tail if previous is not None else parent.text if parent is not None else ""
    return bool(re.search(r"\w\.\Z", before or ""))
