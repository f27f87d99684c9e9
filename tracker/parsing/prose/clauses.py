"""Judges one sentence: what its verbs ask for, and which names they are about."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

from tracker.parsing.comments import Intent
from tracker.parsing.prose import english, other_languages, phrases
from tracker.parsing.prose.groups import Group, groups_of
from tracker.parsing.prose.sentences import Form, Name, Sentence

_LONGEST_GAP = 10  # words between a verb and its task
_MOST_VERBS = 30  # Nobody writes more in one sentence, and each one is costly to judge.
_END_OF_CLAUSE = re.compile(r"[,.!?。(]| - |\b(?:and|but|so|if|unless|since|because|as)\b")
_CHOICE = re.compile(r",? ?(?:or\b|或|还是)")
_PART_OF_A_CHAPTER = re.compile(r"\b(?:sections?|parts?|half|only|except|from|exercises?|quiz)\b|节")
# "my next one: §", "Guides > §", "the cluster example §"
_LEADS_TO_A_NAME = re.compile(r"(?:[:/>→»|(-]|\b(?:page|example|article|card|file|method|function)) ?$")
_PATH_OR_NOTE = re.compile(r"(?<![^ ])[^ /]*+/[^ ]*+|\([^()]*+\)|-i\b|\b[a-z]{2}\d\d\b")
_UNKNOWN_NAMES = re.compile(r" (?:[\w./-]++, ){0,5}[\w./-]++,? (?:and|&) ")  # "matcha, mate and §"
_HAS_ITS_OWN_VERB = re.compile(r"\b(?:is|was|takes|took|makes|needs|seems|requires|would)\b")
# What may follow a verb that has no object: "I can't continue any more, sorry".
_NO_OBJECT = re.compile(
    r"(?:\W|\b(?:on|to|for|up|over|please|now|too|then|here|any ?more|any longer|further|after all"
    r"|sorry|thanks|out|from here"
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
    words: str = ""  # what follows the verb, if that is no task


class _Verb(NamedTuple):
    start: int
    end: int
    intent: Intent
    is_weak: bool
    is_sure: bool
    has_subject: bool


def wishes_in(sentence: Sentence, *, is_by_maintainer: bool) -> list[Wish]:
    """Returns what the sentence asks for, in order."""
    groups = groups_of(sentence)
    if command := _command(sentence, groups):
        return [command]
    verbs = _verbs(sentence.text, is_by_maintainer)
    if assignment := _for_someone_else(sentence, verbs):
        return [assignment]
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


def _command(sentence: Sentence, groups: Sequence[Group]) -> Wish | None:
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


def _for_someone_else(sentence: Sentence, verbs: Sequence[_Verb]) -> Wish | None:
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
        # In "I'll take § and § goes to @", the names are not all for the same person.
        is_sure = is_sure and not any(verb.end + 1 == match.start() for verb in verbs)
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
    if len(matches) > _MOST_VERBS:
        return []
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
        is_sure = is_sure and "unknown" not in found
        is_weak = found.get("weak") is not None
        verbs.append(_Verb(match.start(), match.end(), intent, is_weak, is_sure, bool(has_subject)))
    return verbs


def _is_about_the_author(before: str) -> bool:
    """Returns whether a verb without a subject is the author's, after these words of its sentence."""
    if re.search(r"\bi\b|我", before):
        return True
    # "Ann: working on §", "Ann is back and will take §"
    subject = re.match(r"([a-z]+)(?:: ?$| (?:is|has|was|will)\b.* and $)", before)
    if subject and subject[1] not in english.COMMON_WORDS | {"edit", "status", "note", "ps"}:
        return False
    return not (phrases.OTHERS.search(before) or re.search(r"@ (?:is|has|was|will)\b", before))


def _about_names(text: str, verb: _Verb, group: Group, end: int) -> Wish | None:
    """Returns None if these names are not the object of the verb."""
    gap = text[verb.end : group.start]
    after = phrases.NOUN.sub("", text[group.end : end], count=1)
    clause = re.split(r"[,(]|\b(?:and|but)\b", after)[0]
    if not _may_lead_to_the_object(text[: verb.end], gap):
        return None
    if verb.intent == Intent.CLAIM:
        is_not_meant = bool(phrases.NOT_TAKEN.match(after))
    else:
        is_not_taken = phrases.NOT_TAKEN.match(after) and not after.startswith("to ")
        is_not_meant = bool(is_not_taken or phrases.NOT_FOR_GOOD.search(clause))
    if is_not_meant:
        return Wish(verb.intent, Object.UNKNOWN, is_weak=True)
    names = group.names
    first = names[0]
    is_direct = not verb.is_weak and set(phrases.WORD.findall(gap)) <= {"both", "also", "on", "up"}
    has_noun = after != text[group.end : end].lstrip()
    if first.form == Form.NUMBER and not is_direct:
        return None
    if first.form == Form.ORDINARY and not (is_direct or has_noun):
        names = [replace(first, form=Form.DOUBTFUL), *names[1:]]
    if _CHOICE.match(after):
        names = [replace(name, is_one_of=True) for name in names]
    is_doubted = (
        phrases.HEDGE.search(gap + clause)
        or phrases.HEDGE.fullmatch(after.strip(" ,.!()"))
        or phrases.TROUBLE.search(after)
        or phrases.ADVICE.search(text)
        or phrases.PART_OF.search(gap)
        or re.match(r",? ?except\b", after)
        or _CHOICE.match(after)
        or (first.form == Form.CHAPTER and _PART_OF_A_CHAPTER.search(gap + after))
        or (_may_have_another_object(gap) and not _LEADS_TO_A_NAME.search(gap))
        or _may_have_another_meaning(text, verb, after)
    )
    is_sure = verb.is_sure and not is_doubted
    opens_list = not after.rstrip().endswith((".", "!", "?", "。"))
    return Wish(verb.intent, Object.NAMES, names, is_sure, verb.is_weak, opens_list=opens_list)


def _may_lead_to_the_object(up_to_verb: str, gap: str) -> bool:
    """Returns whether a name after these words can be the verb's object at all."""
    words = phrases.WORD.findall(gap)
    if len(words) > _LONGEST_GAP or len(phrases.CHINESE.findall(gap)) > _LONGEST_GAP:
        return False
    if phrases.NOT_THE_OBJECT.search(gap):
        return False
    if _UNKNOWN_NAMES.fullmatch(gap) and english.COMMON_WORDS.intersection(words) <= {"and"}:
        return True
    if re.search(r"\b(?:and|then)\b", gap):
        return False
    is_only_filler = english.FILLER.issuperset(words) and "a" not in words
    if re.search(r"\b(?:have|get|give|want|like|love|request)$", up_to_verb) and not is_only_filler:
        return False
    return "," not in gap or bool(re.search(r"\b(?:one|these|two|following)\W*$|^\W*$", gap))


def _may_have_another_object(gap: str) -> bool:
    """Returns whether a word before the name may be the real object: "I'm doing research on §"."""
    words = phrases.WORD.findall(phrases.CHINESE_WORK_WORDS.sub(" ", _PATH_OR_NOTE.sub(" ", gap)))
    return bool(re.search(r"\ban? \w+ on\b", gap)) or not english.WORK_WORDS.issuperset(words)


def _may_have_another_meaning(text: str, verb: _Verb, after: str) -> bool:
    """Returns whether the words after the name may change the verb: "I want § to be faster"."""
    if re.search(r"\b(?:like|love|want)$", text[: verb.end]) and re.match(r"to (?!start|begin|work)", after):
        return True
    if re.search(r"\bwith $", text[: verb.end + 1]) and re.match(r"(?:on|for) §", after):
        return True
    clause = _END_OF_CLAUSE.split(after)[0]
    # "Starting § from scratch takes ages", "Working on §: @"
    is_statement = _HAS_ITS_OWN_VERB.search(re.split(r"\b(?:which|that|it|i)\b", clause)[0])
    if not verb.has_subject and (is_statement or re.match(r": ?@", after)):
        return True
    is_plain = english.CLOSING_WORDS.issuperset(re.findall(r"[a-z]+", _PATH_OR_NOTE.sub(" ", clause)))
    return verb.is_weak and (not is_plain or bool(phrases.TRYING_OUT.search(after)))


def _without_names(text: str, verb: _Verb, end: int) -> Wish | None:
    rest = text[verb.end : end].strip()
    clause = _END_OF_CLAUSE.split(rest)[0]
    is_sure = verb.is_sure and not phrases.HEDGE.search(rest)
    if verb.intent == Intent.RELEASE and phrases.NOT_FOR_GOOD.search(rest):
        return None
    is_blocked = phrases.NOT_THE_OBJECT.search(phrases.IT.sub("", clause))
    opens_list = bool(phrases.LIST_FOLLOWS.search(rest)) and not is_blocked
    if opens_list and (_may_have_another_object(clause) or re.match(r"an? example", clause)):
        is_sure = False
    if _NO_OBJECT.fullmatch(clause):
        object_ = Object.NOTHING
    elif _NO_OBJECT.fullmatch(phrases.IT.sub("", clause)):
        object_ = Object.IT
    elif is_blocked:
        # It may still be a name, as "Error Boundaries" is. Only its spelling can tell.
        is_taking = text.endswith(("take", "claim"), 0, verb.end)
        return (
            Wish(verb.intent, Object.UNKNOWN, (), is_sure, is_weak=True, words=clause) if is_taking else None
        )
    else:
        object_ = Object.UNKNOWN
    is_weak = verb.is_weak and not _is_taken_in_spite_of_a_weak_verb(text[verb.start : verb.end], clause)
    # "I'd love this!" wants the work to be done, and "I'll try this and see" tests it.
    is_praise = re.search(r"\b(?:like|love|want)$", text[: verb.end]) and clause.strip() in ("this", "it")
    is_weak = bool(is_weak or is_praise or (verb.is_weak and phrases.TRYING_OUT.search(rest)))
    return Wish(verb.intent, object_, (), is_sure, is_weak, opens_list=opens_list, words=clause)


def _is_taken_in_spite_of_a_weak_verb(verb: str, clause: str) -> bool:
    """Returns whether these words can only be about a task: "fix this", "give it a go", "love to have it"."""
    if not _NO_OBJECT.fullmatch(phrases.IT.sub("", clause)):
        return False
    is_asking_for_it = re.search(r"(?:(?:can|could|may) i|to|will) have$", verb) and clause.startswith("it")
    return bool(is_asking_for_it or re.search(r"\bthis\b|\bit a\b", clause))


def _after_names(text: str, group: Group) -> Wish | None:
    """Returns the wish of words such as "§ is mine"."""
    after = phrases.NOUN.sub("", text[group.end :], count=1)
    lead = phrases.PLEASANTRIES.sub("", _clause_before(text, group.start))
    if phrases.WORD.search(re.sub(r"i think|请问|那", "", lead)):
        return None
    for intent, pattern in phrases.AFTER:
        is_question = phrases.QUESTION.search(after) and not re.search("可以|能|please|(?:may|can) i", after)
        if pattern.match(after) and not is_question:
            return Wish(intent, Object.NAMES, group.names, not phrases.HEDGE.search(text))
    return None


def _in_another_language(sentence: Sentence, groups: Sequence[Group]) -> Iterator[Wish]:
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
    if not near:
        is_about_it = other_languages.WORK_WORDS.issuperset(phrases.WORD.findall(clause))
        object_ = Object.NOTHING if is_about_it else Object.UNKNOWN
        yield Wish(Intent.CLAIM, object_, opens_list=text.endswith(":"))
        return
    nearest = next((group for group in near if group.start >= verb.end()), near[-1])
    names = [replace(name, has_odd_neighbour=False) for name in nearest.names]
    gap = text[verb.end() : nearest.start]
    is_sure = bool(_LEADS_TO_A_NAME.search(gap)) or other_languages.WORK_WORDS.issuperset(
        phrases.WORD.findall(gap)
    )
    yield Wish(Intent.CLAIM, Object.NAMES, names, is_sure, opens_list=True)
