"""Finds the names that a sentence lists together."""

import re
from dataclasses import replace
from typing import NamedTuple

from tracker.parsing.prose import english, phrases
from tracker.parsing.prose.sentences import Form, Name, Sentence

# In "I'll take § and § it with the rest", the second name may be a verb.
_OWN_OBJECT = re.compile(
    r" (?:it|them|its|their|the|an?|my|some|any|everything|this (?:with|to)|(?:with|to) (?:the|my|§))(?!\w)"
)


class Group(NamedTuple):
    """Names that are listed together."""

    start: int
    end: int
    names: list[Name]
    is_choice: bool = False  # "§ or §"


def listed_names(sentence: Sentence) -> list[Name]:
    """Returns the sentence's names, without a section that only leads to a page: "Hooks / Rules"."""
    return [name for group in groups_of(sentence) for name in group.names]


def groups_of(sentence: Sentence) -> list[Group]:
    text = sentence.text
    groups: list[Group] = []
    positions = [position for position, character in enumerate(text) if character == "§"]
    named = dict(zip(positions, sentence.names, strict=True))
    for position, name in named.items():
        if name.form in (Form.WORDS, Form.ORDINARY, Form.NUMBER, Form.DOUBTFUL):
            is_before_number = position + 2 in named and named[position + 2].form == Form.NUMBER
            name = _with_its_neighbours(text, position, name, is_before_number and text[position + 1] == " ")
        if not groups:
            groups.append(Group(position, position + 1, [name]))
            continue
        last = groups[-1]
        between = text[last.end : position]
        after = phrases.NOUN.sub("", text[position + 1 :], count=1)
        if between.strip() == "(" and after.startswith(")"):  # It only explains the name before it.
            groups[-1] = last._replace(end=text.index(")", position) + 1)
        elif phrases.BREADCRUMB.fullmatch(between):
            groups[-1] = last._replace(end=position + 1, names=[*last.names[:-1], name])
        # In "I'll take §, § is done", the second name starts another clause.
        elif phrases.BETWEEN_NAMES.fullmatch(between) and not _starts_a_clause(text, last, between, after):
            groups[-1] = last._replace(end=position + 1, names=[*last.names, name])
        elif phrases.BETWEEN_CHOICES.fullmatch(between) and not _starts_a_clause(text, last, between, after):
            groups[-1] = Group(last.start, position + 1, [*last.names, name], is_choice=True)
        else:
            groups.append(Group(position, position + 1, [name]))
    return [_as_choice(group) if group.is_choice else group for group in groups]


def _as_choice(group: Group) -> Group:
    return group._replace(names=[replace(name, is_one_of=True) for name in group.names])


def _starts_a_clause(text: str, before: Group, between: str, after: str) -> bool:
    has_own_subject = between.strip() == "," and after.startswith("i ")  # "..., § I leave to you"
    return bool(
        phrases.WORD.search(text, 0, before.start) and (has_own_subject or phrases.NOT_TAKEN.match(after))
    )


def _with_its_neighbours(text: str, position: int, name: Name, is_before_number: bool) -> Name:
    """Returns the name as doubtful, if a word next to it makes it something else: "legacy context"."""
    before = re.search(r"([^\W\d_]+) ?$", text[max(0, position - 20) : position])
    after = re.match(r" ?([^\W\d_]+)", text[position + 1 :])
    is_free = True
    if before and before[1].isascii():
        is_free = before[1] in english.COMMON_WORDS - {"some", "more", "any", "a", "an", "new"}
        is_free = is_free or bool(english.VERB_AT_END.search(before[1]))
    elif before and phrases.CHINESE.match(text[position - 1]) and not name.is_ascii:
        is_free = bool(phrases.BEFORE_A_NAME.match(text[position - 1]))
    if (
        re.match(r" [0-9]", text[position + 1 :])
        or is_before_number
        or (text.endswith((" and ", ", "), 0, position) and _OWN_OBJECT.match(text, position + 1))
    ):
        is_free = False
    elif after and after[1].isascii():
        allowed = english.AFTER_A_NUMBER if name.form == Form.NUMBER else english.COMMON_WORDS
        is_free = is_free and after[1] in allowed
    elif after and phrases.CHINESE.match(after[1]) and (name.form == Form.NUMBER or not name.is_ascii):
        is_free = is_free and bool(phrases.AFTER_A_NAME.match(after[1]))
    return name if is_free else replace(name, has_odd_neighbour=True)
