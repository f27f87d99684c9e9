"""Judges one sentence: what its verbs ask for, and which names they are about."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

from tracker.parsing.comments import Intent
from tracker.parsing.prose import english, phrases
from tracker.parsing.prose.sentences import Form, Name, Sentence

_LONGEST_GAP = 10  # words between a verb and its task
_WORD = re.compile(r"[^\W\d_]+")
_CJK = re.compile(r"[\u3400-\u9fff]")
_END_OF_CLAUSE = re.compile(r"[,.!?。(]| - |\b(?:and|but|so|if|unless|since|because|as)\b")
# What may follow a verb that has no object: "I can't continue any more, sorry".
_NO_OBJECT = re.compile(
    r"(?:\W|\b(?:on|to|for|up|over|please|now|too|then|here|any ?more|any longer|further|after all"
    r"|sorry|thanks|out"
    r"|a (?:try|go|shot)|today|tomorrow|soon|asap|(?:this|next) week(?:end)?|right away|myself|as well)\b"
    r"|[了吧哈啦吗嘛么]|一下|试试)*+"
)


class Object(Enum):
    """What a wish is about."""

    NAMES = auto()
    IT = auto()  # "this", "them"
    NOTHING = auto()  # "I have to give up."
    UNKNOWN = auto()  # something that is no task of this event


@dataclass(frozen=True)
class Wish:
    intent: Intent
    object: Object
    names: Sequence[Name] = ()
    is_sure: bool = True
    is_weak: bool = False  # Its verb has many other uses.
    is_command: bool = False
    opens_list: bool = False  # The names may follow on the next lines.
    for_login: str = ""


class _Verb(NamedTuple):
    start: int
    end: int
    intent: Intent
    is_weak: bool
    is_sure: bool


class _Group(NamedTuple):
    """Names that are listed together."""

    start: int
    end: int
    names: list[Name]


def wishes_in(sentence: Sentence, *, is_by_maintainer: bool) -> list[Wish]:
    """Returns what the sentence asks for, in order."""
    groups = _groups(sentence)
    if only_wish := _command(sentence, groups) or _for_someone_else(sentence):
        return [only_wish]
    verbs = _verbs(sentence.text, is_by_maintainer)
    wishes = []
    for match, around in _around_names(sentence):
        wishes.append(around)
        # In "I'll give § back", "I'll give" takes nothing.
        verbs = [verb for verb in verbs if verb.end <= match.start() or verb.start >= match.end()]
    for verb, next_verb in zip(verbs, [*verbs[1:], None], strict=False):
        end = next_verb.start if next_verb else len(sentence.text)
        group = next((group for group in groups if verb.end <= group.start < end), None)
        wish = _about_names(sentence.text, verb, group, end) if group else None
        if wish := wish or _without_names(sentence.text, verb, end):
            wishes.append(wish)
    named = [name for wish in wishes for name in wish.names]
    takes_another = any(wish.intent == Intent.CLAIM and wish.names and wish.is_sure for wish in wishes)
    for group in groups:
        if group.names[0] in named:
            continue
        if takes_another and phrases.REPLACED.search(sentence.text, 0, group.start):
            wishes.append(Wish(Intent.RELEASE, Object.NAMES, group.names))
        elif wish := _after_names(sentence.text, group):
            wishes.append(wish)
    # In "I'd like §, please assign it to me", the second half adds nothing.
    with_names = {wish.intent for wish in wishes if wish.names}
    wishes = [wish for wish in wishes if wish.names or wish.intent not in with_names]
    return wishes or list(_in_another_language(sentence, groups))


def listed_names(sentence: Sentence) -> list[Name]:
    """Returns the sentence's names, without a section that only leads to a page: "Hooks / Rules"."""
    return [name for group in _groups(sentence) for name in group.names]


def _groups(sentence: Sentence) -> list[_Group]:
    text = sentence.text
    groups: list[_Group] = []
    positions = [position for position, character in enumerate(text) if character == "§"]
    named = dict(zip(positions, sentence.names, strict=True))
    for position, name in named.items():
        if name.form in (Form.WORDS, Form.ORDINARY, Form.NUMBER, Form.DOUBTFUL):
            is_before_number = position + 2 in named and named[position + 2].form == Form.NUMBER
            name = _with_its_neighbours(text, position, name, is_before_number and text[position + 1] == " ")
        if not groups:
            groups.append(_Group(position, position + 1, [name]))
            continue
        last = groups[-1]
        between = text[last.end : position]
        after = phrases.NOUN.sub("", text[position + 1 :], count=1)
        if between.strip() == "(" and after.startswith(")"):  # It only explains the name before it.
            groups[-1] = last._replace(end=text.index(")", position) + 1)
        elif phrases.BREADCRUMB.fullmatch(between):
            groups[-1] = _Group(last.start, position + 1, [*last.names[:-1], name])
        # In "I'll take §, § is done", the second name starts another clause.
        elif phrases.BETWEEN_NAMES.fullmatch(between) and not _starts_a_clause(text, last, after):
            groups[-1] = _Group(last.start, position + 1, [*last.names, name])
        else:
            groups.append(_Group(position, position + 1, [name]))
    return groups


def _starts_a_clause(text: str, before: _Group, after: str) -> bool:
    return bool(_WORD.search(text, 0, before.start) and phrases.NOT_TAKEN.match(after))


def _with_its_neighbours(text: str, position: int, name: Name, is_before_number: bool) -> Name:
    """Returns the name as doubtful, if a word next to it makes it something else: "legacy context"."""
    before = re.search(r"([^\W\d_]+) ?$", text[max(0, position - 20) : position])
    after = re.match(r" ?([^\W\d_]+)", text[position + 1 :])
    is_free = True
    if before and before[1].isascii():
        is_free = before[1] in english.COMMON_WORDS - {"some", "more", "any", "a", "an", "new"}
        is_free = is_free or bool(english.VERB_AT_END.search(before[1]))
    elif before and _CJK.match(text[position - 1]) and not name.is_ascii:
        is_free = bool(phrases.BEFORE_A_NAME.match(text[position - 1]))
    if re.match(r" [0-9]", text[position + 1 :]) or is_before_number:
        is_free = False
    elif after and after[1].isascii():
        allowed = english.AFTER_A_NUMBER if name.form == Form.NUMBER else english.COMMON_WORDS
        is_free = is_free and after[1] in allowed
    elif after and _CJK.match(after[1]) and (name.form == Form.NUMBER or not name.is_ascii):
        is_free = is_free and bool(phrases.AFTER_A_NAME.match(after[1]))
    return name if is_free else replace(name, has_odd_neighbour=True)


def _command(sentence: Sentence, groups: Sequence[_Group]) -> Wish | None:
    command = phrases.COMMAND.match(sentence.text)
    if not command:
        return None
    is_release = command["cancel"] or command["verb"] in ("unclaim", "unassign", "release")
    intent = Intent.RELEASE if is_release else Intent.CLAIM
    argument = sentence.text[command.end() :]
    names = groups[0].names if groups else []
    rest = (
        argument[: groups[0].start - command.end()] + sentence.text[groups[0].end :] if groups else argument
    )
    is_for_someone = re.fullmatch(r"[ ,:]*(?:(?:for|to|from) )?@[ .!]*(?:to|from)? *", rest)
    may_be_for_someone = not is_for_someone and re.search(r"(?<!with )(?<!cc )@", rest)
    is_sure = not (may_be_for_someone or re.search(r"\b(?:except|or|but not)\b|除了", rest))
    is_about_it = _NO_OBJECT.fullmatch(phrases.IT.sub("", re.sub(r"\bme\b|(?:with|cc) @", "", rest)))
    return Wish(
        intent,
        Object.NAMES if names else Object.NOTHING if is_for_someone or is_about_it else Object.UNKNOWN,
        names,
        is_sure,
        is_command=True,
        opens_list=True,
        for_login=sentence.people[-1] if is_for_someone else "",
    )


def _for_someone_else(sentence: Sentence) -> Wish | None:
    text = sentence.text
    if phrases.QUESTION.search(text) or phrases.HEDGE.search(text):
        return None
    for intent, pattern in phrases.FOR_OTHERS:
        matches = list(pattern.finditer(text))
        if not matches or re.search(
            r"\b(?:not|never|if|once|already|was|were)\b|[不没]", text[: matches[0].end()]
        ):
            continue
        match = matches[0]
        people = sentence.people
        if "@" in match[0]:
            people = people[text.count("@", 0, match.start()) :][: match[0].count("@")]
        names = _names_within(sentence, match)
        is_sure = len(matches) == 1 and len(people) <= 1 and not re.search(r"\bif\b", text)
        object_ = Object.NAMES if names else Object.IT
        return Wish(intent, object_, names, is_sure, for_login=people[0] if people else "@")
    return None


def _names_within(sentence: Sentence, match: re.Match[str]) -> Sequence[Name]:
    return sentence.names[sentence.text.count("§", 0, match.start()) :][: match[0].count("§")]


def _around_names(sentence: Sentence) -> Iterator[tuple[re.Match[str], Wish]]:
    """Yields the wishes of words such as "assign § to me"."""
    text = sentence.text
    for intent, pattern in phrases.AROUND:
        for match in pattern.finditer(text):
            if not re.search(r"\b(?:not|never|why|how|did)\b|[不别]", _clause_before(text, match.start())):
                names = _names_within(sentence, match)
                object_ = Object.NAMES if names else Object.IT
                yield match, Wish(intent, object_, names, not phrases.HEDGE.search(text))


def _clause_before(text: str, position: int) -> str:
    return re.split(r"[,(]|\b(?:and|but|so|then)\b", text[:position])[-1]


def _verbs(text: str, is_by_maintainer: bool) -> list[_Verb]:
    """Returns the verbs by which the author takes or gives up something. Of two that overlap, the longer."""
    matches = [(intent, match) for intent, pattern in phrases.VERBS for match in pattern.finditer(text)]
    verbs: list[_Verb] = []
    end = 0
    for intent, match in sorted(matches, key=lambda found: (found[1].start(), -found[1].end())):
        if match.start() < end:
            continue
        end = match.end()
        found = match.groupdict()
        lead = _clause_before(text, match.start())
        has_subject = re.search(r"\b(?:i|we|me|my)\b|我|本人", match[0])
        if phrases.NOT_MEANT.search(lead) or (found.get("subject") == "we" and is_by_maintainer):
            continue
        if re.search(r"\bif $", lead) and not re.search(r"wonder|ask|check|know", lead):
            continue
        # "@ann will take it" is about Ann, but "@ann working on it" speaks to her.
        is_about_mention = re.search(r"(?<!hi )(?<!hey )(?<!hello )@ w(?:ill|ould)\b", text[: match.end()])
        if not has_subject and (is_about_mention or not _is_about_the_author(text[: match.start()])):
            continue
        is_question = phrases.QUESTION.search(text, match.end())
        is_statement = phrases.ASKS_FOR_CONSENT.search(text) or (
            intent == Intent.CLAIM and not lead.strip(" @")
        )
        if is_question and not (found.get("asking") or (has_subject and is_statement)):
            continue
        is_sure = not (
            phrases.HEDGE.search(text, 0, match.start()) or phrases.BUT_NO.search(text, match.end())
        )
        verbs.append(_Verb(match.start(), match.end(), intent, found.get("weak") is not None, is_sure))
    return verbs


def _is_about_the_author(before: str) -> bool:
    """Returns whether a verb without a subject is the author's, after these words of its sentence."""
    if re.search(r"\bi\b|我", before):
        return True
    return not (phrases.OTHERS.search(before) or re.search(r"@ (?:is|has|was|will)\b", before))


def _about_names(text: str, verb: _Verb, group: _Group, end: int) -> Wish | None:
    gap = text[verb.end : group.start]
    after = phrases.NOUN.sub("", text[group.end : end], count=1)
    words = _WORD.findall(gap)
    is_far = len(words) > _LONGEST_GAP or len(_CJK.findall(gap)) > _LONGEST_GAP
    if is_far or phrases.NOT_THE_OBJECT.search(gap) or re.search(r"\b(?:and|then)\b", gap):
        return None
    if re.search(r"\b(?:have|get|give|want|like|love)$", text[: verb.end]) and not _is_only_filler(words):
        return None
    if "," in gap and not re.search(r"\b(?:one|these|two|following)\W*$|^\W*$", gap):
        return None
    if phrases.NOT_TAKEN.match(after) and not (verb.intent == Intent.RELEASE and after.startswith("to ")):
        return Wish(verb.intent, Object.UNKNOWN, is_weak=True)
    clause = re.split(r"[,(]|\b(?:and|but)\b", after)[0]
    is_sure = verb.is_sure and not (
        phrases.HEDGE.search(gap + clause)
        or phrases.TROUBLE.search(after)
        or phrases.ADVICE.search(text)
        or phrases.HEDGE.fullmatch(after.strip(" ,.!()"))
        or phrases.PART_OF.search(gap)
        or re.match(r",? ?(?:or\b|except\b|或|还是)", after)
    )
    if verb.intent == Intent.RELEASE and phrases.NOT_FOR_GOOD.search(clause):
        return Wish(verb.intent, Object.UNKNOWN, is_weak=True)
    names = group.names
    first = names[0]
    if first.form == Form.NUMBER and (verb.is_weak or set(words) - {"both", "also", "on", "up"}):
        return None
    if first.form == Form.ORDINARY:
        has_noun = after != text[group.end : end].lstrip()
        if not has_noun and (verb.is_weak or not set(words) <= {"both", "also", "on", "up"}):
            names = [replace(first, form=Form.DOUBTFUL), *names[1:]]
    if first.form == Form.CHAPTER and re.search(
        r"\b(?:sections?|parts?|half|only|except|from)\b|节", gap + after
    ):
        is_sure = False
    if re.match(r",? ?(?:or\b|或|还是)", after):
        names = [replace(name, is_one_of=True) for name in names]
    opens_list = not after.rstrip().endswith((".", "!", "?", "。"))
    return Wish(verb.intent, Object.NAMES, names, is_sure, verb.is_weak, opens_list=opens_list)


def _is_only_filler(words: Sequence[str]) -> bool:
    return english.FILLER.issuperset(words) and "a" not in words


def _without_names(text: str, verb: _Verb, end: int) -> Wish | None:
    rest = text[verb.end : end].strip()
    clause = _END_OF_CLAUSE.split(rest)[0]
    is_sure = verb.is_sure and not phrases.HEDGE.search(rest)
    if verb.intent == Intent.RELEASE and phrases.NOT_FOR_GOOD.search(rest):
        return None
    is_blocked = phrases.NOT_THE_OBJECT.search(phrases.IT.sub("", clause))
    opens_list = bool(phrases.LIST_FOLLOWS.search(rest)) and not is_blocked
    if _NO_OBJECT.fullmatch(clause):
        object_ = Object.NOTHING
    elif _NO_OBJECT.fullmatch(phrases.IT.sub("", clause)):
        object_ = Object.IT
    elif is_blocked:
        return None
    else:
        object_ = Object.UNKNOWN
    is_weak = verb.is_weak and not (object_ == Object.IT and re.search(r"\bthis\b|\bit a\b", clause))
    return Wish(verb.intent, object_, (), is_sure, is_weak, opens_list=opens_list)


def _after_names(text: str, group: _Group) -> Wish | None:
    """Returns the wish of words such as "§ is mine"."""
    after = phrases.NOUN.sub("", text[group.end :], count=1)
    lead = phrases.PLEASANTRIES.sub("", _clause_before(text, group.start))
    if _WORD.search(re.sub(r"i think|请问|那", "", lead)):
        return None
    for intent, pattern in phrases.AFTER:
        is_question = phrases.QUESTION.search(after) and not re.search("可以|能|please", after)
        if pattern.match(after) and not is_question:
            return Wish(intent, Object.NAMES, group.names, not phrases.HEDGE.search(text))
    return None


def _in_another_language(sentence: Sentence, groups: Sequence[_Group]) -> Iterator[Wish]:
    text = sentence.text
    verb = phrases.OTHER_CLAIMS.search(text)
    if not verb:
        return
    start = text.rfind(",", 0, verb.start()) + 1
    clause = re.split(
        r",(?! ?§)|\b(?:si|se|pero|mas|mais|aber|ya que|porque|если|но)\b(?<!je )", text[verb.end() :]
    )[0]
    end = verb.end() + len(clause)
    if phrases.OTHER_NEGATION.search(text, start, end):
        return
    near = [group for group in groups if start <= group.start < end]
    if near:
        nearest = next((group for group in near if group.start >= verb.end()), near[-1])
        names = [replace(name, has_odd_neighbour=False) for name in nearest.names]
        is_far = len(_WORD.findall(text[verb.end() : nearest.start])) > 5
        yield Wish(Intent.CLAIM, Object.NAMES, names, not is_far, opens_list=True)
    else:
        is_about_it = len(_WORD.findall(clause)) <= 3
        yield Wish(
            Intent.CLAIM, Object.NOTHING if is_about_it else Object.UNKNOWN, opens_list=text.endswith(":")
        )
