"""What a comment asks for in plain words. What is not sure is never applied: it becomes a question."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from tracker.parsing.comment_text import comment_text
from tracker.parsing.comments import Intent, introduces_example
from tracker.parsing.names import is_bot
from tracker.parsing.prose import english, phrases
from tracker.parsing.prose.chapters import chapters_of
from tracker.parsing.prose.clauses import Object, Wish, wishes_in
from tracker.parsing.prose.groups import listed_names
from tracker.parsing.prose.sentences import Form, Name, Sentence, sentences_of
from tracker.parsing.task_names import NameIndex

MOST_CANDIDATES = 30
_MOST_BARE_NAMES = 5  # A longer list is more often a report than a claim.
_MOST_FOREIGN_WORDS = 10
_MOST_ALIKE = 8
_LONGEST_QUOTATION = 200
_UNKNOWN_ITEM = re.compile(
    r"(?:-i )?[\w-]+[./][\w./-]+(?: [a-z0-9, ]{4,30})?[ \\]*|(?:examples|docs?|src|content)/[\w/ -]{1,40}:"
)  # in a list, but no task
_KANA = re.compile(r"[\u3040-\u30ff]")


@dataclass(frozen=True)
class Setting:
    """Where a comment stands, and who wrote it."""

    names: NameIndex
    author: str = ""
    is_by_maintainer: bool = False
    own_task: str = ""  # the id of the task on whose issue it stands
    uses_numbers: bool = False  # whether people know the tasks by their numbers


@dataclass
class Reading:
    intents: dict[str, Intent] = field(default_factory=dict)  # what is sure, by task id
    candidates: dict[str, Intent] = field(default_factory=dict)  # what it may mean
    unclear: bool = False
    is_one_of: bool = False  # It means only one of the candidates.
    gives_up: bool = False  # It gives up a task, and does not say which.
    has_command: bool = False
    for_login: str = ""  # Only a maintainer may ask for someone else.
    may_be_for_others: bool = False  # From a maintainer, these names would be no claim of their own.
    words: str = ""  # the lines that ask

    @property
    def is_empty(self) -> bool:
        return not (self.intents or self.unclear or self.gives_up)


def read_prose(body: str, setting: Setting) -> Reading:
    sentences = sentences_of(comment_text(body).marked_lines, setting.names)
    wishes = list(_wishes(sentences, setting))
    reading = Reading()
    if not any(wish.names for _, wish in wishes) and not setting.own_task:
        bare = list(_bare_names(sentences, setting))
        if bare:
            wishes = bare
            has_people = any(set(sentence.people) - {setting.author} for sentence in sentences)
            reading.may_be_for_others = has_people or len(bare) > 2
    logins = set()
    lines = []
    for sentence, wish in wishes:
        if _add(reading, sentence, wish, setting):
            reading.has_command |= wish.is_command
            logins.add(wish.for_login)
            lines.append(sentence.line)
    if reading.intents and not reading.candidates and not reading.has_command:
        reading.unclear = False  # A vague sentence, such as "please assign me", only repeats the clear one.
    if Intent.RELEASE in reading.intents.values():
        reading.gives_up = False
    is_taken_back = not reading.has_command and any(phrases.TAKEN_BACK.search(s.text) for s in sentences[1:])
    if len(logins) > 1 or (is_taken_back and not reading.is_empty):
        reading = doubted(reading)
    if len(logins) == 1:
        reading.for_login = logins.pop()
    reading.candidates = {id_: to for id_, to in reading.candidates.items() if id_ not in reading.intents}
    reading.words = " ".join(dict.fromkeys(lines))[:_LONGEST_QUOTATION]
    return reading


def asks_to_release(words: str) -> bool:
    """Returns whether these words give something up, whether or not they name a task."""
    sentences = sentences_of([words], NameIndex(()))
    intents = {wish.intent for sentence in sentences for wish in wishes_in(sentence, is_by_maintainer=False)}
    return intents == {Intent.RELEASE}


def doubted(reading: Reading) -> Reading:
    """Returns the reading with all that was sure turned into a question."""
    candidates = dict(list((reading.candidates | reading.intents).items())[:MOST_CANDIDATES])
    return replace(reading, intents={}, candidates=candidates, unclear=True, gives_up=False)


def _wishes(sentences: Sequence[Sentence], setting: Setting) -> Iterator[tuple[Sentence, Wish]]:
    """Yields each wish, with the names that it gets from the sentences around it."""
    opener: Wish | None = None  # "I'll take these:"
    mentioned: list[Name] = []  # what "it" or "them" would mean
    people = list(dict.fromkeys(login for sentence in sentences for login in sentence.people))
    for index, sentence in enumerate(sentences):
        if _is_list_item(sentence):
            names = listed_names(sentence)
            is_crossed_off = phrases.AGAINST.search(" ".join(re.findall(r"\(.*?\)", sentence.text)))
            may_be_signature = opener and opener.names and names[0].form == Form.WORDS and len(names) == 1
            if opener and not is_crossed_off and not (may_be_signature and index + 1 == len(sentences)):
                yield sentence, replace(opener, object=Object.NAMES, names=names)
            is_same_list = index and _is_list_item(sentences[index - 1])
            mentioned = [*mentioned, *names] if is_same_list else names
            continue
        if sentence.text.startswith("|"):
            yield from _own_row(sentence, setting)
            continue
        if sentence.is_pasted:
            continue
        wishes = wishes_in(sentence, is_by_maintainer=setting.is_by_maintainer)
        if not wishes and introduces_example(sentence.text) and not _UNKNOWN_ITEM.fullmatch(sentence.text):
            return
        is_list_next = index + 1 < len(sentences) and _is_list_item(sentences[index + 1])
        if sentence.names and not any(wish.names for wish in wishes):
            mentioned = listed_names(sentence)
        for wish in wishes:
            if wish.for_login == "@":  # "you"
                if len(people) != 1:
                    continue
                wish = replace(wish, for_login=people[0])
            if wish.for_login and is_bot(wish.for_login):
                continue
            if wish.opens_list and is_list_next and not wish.names:
                continue
            if not wish.names and not setting.own_task:
                wish = _referring_to(mentioned, wish, sentences[max(0, index - 1) : index + 1])
            yield sentence, wish
        if wishes or not _UNKNOWN_ITEM.fullmatch(sentence.text):
            opener = wishes[-1] if wishes and wishes[-1].opens_list and wishes[-1].for_login != "@" else None
        if any(wish.names for wish in wishes) or not (sentence.names or _is_aside(sentence)):
            mentioned = []


def _is_aside(sentence: Sentence) -> bool:
    return not phrases.WORD.search(phrases.PLEASANTRIES.sub("", sentence.text))


def _is_list_item(sentence: Sentence) -> bool:
    """Returns whether the sentence has names, and no words of its own."""
    rest = phrases.PASTED_NOISE.sub("", sentence.text)
    if "§" not in rest or re.search(r"[?@|✅✔]|#\d", sentence.text):
        return False
    return not phrases.WORD.search(re.sub(r"\band\b|[和与]|(?:[\w.-]+/)+(?=§)", "", rest))


def _referring_to(mentioned: Sequence[Name], wish: Wish, context: Sequence[Sentence]) -> Wish:
    """Returns the wish with the names that its "it" stands for: "Is § free? I'll take it"."""
    names = [name for name in mentioned if name.form not in (Form.NUMBER, Form.DOUBTFUL)]
    if not names or wish.is_command or wish.object == Object.UNKNOWN or wish.is_weak:
        return wish
    text = " ".join(sentence.text for sentence in context)
    is_plural = re.search(r"\b(?:them|these|those|both)\b|这些|这[两几]", context[-1].text)
    is_other_matter = phrases.OTHER_MATTER.search(text) and not is_plural
    is_about_them = wish.object == Object.IT or bool(context[-1].names) or ("§" in text and "?" in text)
    is_sure = wish.is_sure and (len(names) == 1 or bool(is_plural)) and is_about_them and not is_other_matter
    return replace(wish, object=Object.NAMES, names=names, is_sure=is_sure)


def _own_row(sentence: Sentence, setting: Setting) -> Iterator[tuple[Sentence, Wish]]:
    """Yields a claim for a table's row in which the author stands beside a task."""
    if [login.lower() for login in sentence.people] != [setting.author.lower()]:
        return
    before_author = sentence.names[: sentence.text.partition("@")[0].count("§")]
    names = [name for name in before_author if name.form != Form.NUMBER]
    if names and not re.search(r"done|merged|review|已完成|校对|✅", sentence.text):
        yield sentence, Wish(Intent.CLAIM, Object.NAMES, names[-1:])


def _bare_names(sentences: Sequence[Sentence], setting: Setting) -> Iterator[tuple[Sentence, Wish]]:
    """Yields a claim for each name, if the comment has only names and nothing that speaks against them."""
    named = [sentence for sentence in sentences if sentence.names]
    names = [name for sentence in named for name in listed_names(sentence)]
    if not names or setting.is_by_maintainer or any(name.form == Form.NUMBER for name in names):
        return
    text = " ".join(sentence.text for sentence in sentences)
    before = text.partition("§")[0]
    is_greeting = re.search(r"\b(?:hi|hello|hey) $", before) and names[0].form != Form.DISTINCT
    if phrases.THANKS.search(before) or is_greeting or re.search(r"[?؟¿|]", text):
        return
    rest = phrases.PLEASANTRIES.sub(" ", text)
    if phrases.AGAINST.search(rest):
        return
    words = phrases.WORD.findall(re.sub(r"-i\b|\b[a-z]{2}\d\d\b|(?:[\w.-]+/)+(?=§)", "", rest))
    if words and not (_is_in_another_language(rest, words) or _is_list_item(sentences[0])):
        return
    # Words that are not understood may be praise or a bug report, so they make it a question.
    is_sure = len(names) <= _MOST_BARE_NAMES and not words
    for sentence in named:
        for name in listed_names(sentence):
            if not (words and name.form == Form.DOUBTFUL):
                yield (
                    sentence,
                    Wish(Intent.CLAIM, Object.NAMES, [replace(name, has_odd_neighbour=False)], is_sure),
                )


def _is_in_another_language(text: str, words: Sequence[str]) -> bool:
    """Returns whether these few words are neither English nor Chinese, and deny nothing."""
    is_chinese = phrases.CHINESE.search(text) and not _KANA.search(text)
    if is_chinese or text.isascii() or len(words) > _MOST_FOREIGN_WORDS or text.rstrip(" §,").endswith(":"):
        return False
    is_foreign = any(not word.isascii() for word in words) and english.COMMON_WORDS.isdisjoint(words)
    return is_foreign and not phrases.OTHER_NEGATION.search(text)


def _add(reading: Reading, sentence: Sentence, wish: Wish, setting: Setting) -> bool:
    """Adds the wish to the reading. Returns False if it asks for nothing."""
    if not wish.names:
        return _add_nameless(reading, sentence, wish, setting)
    has_asked = False
    for name in wish.names:
        is_doubtful = name.form == Form.DOUBTFUL or (name.has_odd_neighbour and not wish.is_command)
        if is_doubtful and (wish.is_weak or (name.has_odd_neighbour and name.form != Form.WORDS)):
            continue
        has_asked = True
        if wish.is_command and name.form == Form.DOUBTFUL and len(name.ids) == 1:
            is_doubtful = name.has_odd_neighbour
        is_elsewhere = setting.own_task and name.ids != (setting.own_task,) and not wish.is_command
        is_count = name.form == Form.NUMBER and not wish.is_command and not _has_bare_ids(setting)
        if wish.is_sure and not (is_doubtful or name.is_one_of or is_elsewhere or is_count):
            reading.intents |= dict.fromkeys(name.ids, wish.intent)
        else:
            alike = _with_word(name.typed, setting) if name.form == Form.DOUBTFUL else []
            ids = list(dict.fromkeys([*name.ids, *alike]))
            _ask(reading, ids, wish.intent, is_one_of=name.is_one_of or len(ids) > len(name.ids))
    return has_asked


def _ask(reading: Reading, ids: Sequence[str], intent: Intent, *, is_one_of: bool) -> None:
    reading.unclear = True
    reading.is_one_of |= is_one_of
    room = MOST_CANDIDATES - len(reading.candidates)
    reading.candidates |= dict.fromkeys(ids[:room], intent)


def _with_word(word: str, setting: Setting) -> list[str]:
    """Returns the few tasks that have this word anywhere in their titles."""
    word = word.lower()
    if setting.uses_numbers or not 0 < setting.names.titles_with[word] <= _MOST_ALIKE:
        return []
    return [task.id for task in setting.names.tasks.values() if word in task.title.lower().split()]


def _takes_something_by_name(sentence: Sentence, wish: Wish) -> bool:
    """Returns whether the verb's object is written like a name: "Error Boundaries", "brew_tea"."""
    words = re.sub(r"^(?:(?:on|up|over|the) )+", "", wish.words).split()[:2]
    typed = re.search(rf"\b{'[ _]'.join(map(re.escape, words))}", sentence.line, re.IGNORECASE)
    if not (words and typed) or english.COMMON_WORDS.issuperset(words) or words[0].endswith("'s"):
        return False
    is_identifier = re.search(r"[a-z](?:[A-Z]|_[a-z])", typed[0].split()[0])
    taking = r"\b(?:take|claim|(?:may|can|could) i have) (?:the )?"
    if re.search(taking + re.escape(words[0]), sentence.text):
        return (
            bool(is_identifier)
            or typed[0].istitle()
            or (typed[0][0].isupper() and words[0] not in english.COMMON_WORDS)
        )
    # After other verbs, one word is often a system or a language: "I'm working on Windows".
    return not wish.is_weak and bool(is_identifier or (len(words) > 1 and typed[0].istitle()))


def _has_bare_ids(setting: Setting) -> bool:
    """Returns whether bare numbers are ids. Elsewhere, "I'll take 2" counts tasks or names a chapter."""
    return setting.uses_numbers and not chapters_of(setting.names)


def _add_nameless(reading: Reading, sentence: Sentence, wish: Wish, setting: Setting) -> bool:
    if wish.object == Object.UNKNOWN:
        return _add_unknown(reading, sentence, wish, setting)
    if wish.is_weak:
        return False
    if setting.own_task and wish.is_sure:
        reading.intents[setting.own_task] = wish.intent
    elif setting.own_task:
        reading.unclear = True
        reading.candidates[setting.own_task] = wish.intent
    elif wish.is_command:
        is_own_release = wish.intent == Intent.RELEASE and wish.is_sure and not wish.for_login
        reading.gives_up |= is_own_release and not setting.uses_numbers
        reading.unclear = True
    elif wish.for_login or not wish.is_sure:
        return False
    elif wish.intent == Intent.RELEASE:
        reading.gives_up = True
    elif setting.is_by_maintainer or not re.search(r"assign|take|work on|claim|认领|分配", sentence.text):
        return False
    else:
        reading.unclear = True
    return True


def _add_unknown(reading: Reading, sentence: Sentence, wish: Wish, setting: Setting) -> bool:
    """Asks about a command or a plain claim whose object is no task of this event."""
    is_claim = wish.intent == Intent.CLAIM and wish.is_sure and not setting.own_task
    described = re.match(r"(?:on )?the (\w+) one\b", wish.words) if is_claim and not wish.is_weak else None
    alike = (
        _with_word(described[1], setting) if described and described[1] not in english.COMMON_WORDS else []
    )
    may_be_name = not (setting.uses_numbers or setting.is_by_maintainer)
    names_something = (
        (sentence.has_marks and not wish.is_weak)
        or alike
        or (may_be_name and _takes_something_by_name(sentence, wish))
    )
    if not (wish.is_command or (is_claim and names_something)):
        return False
    _ask(reading, alike, wish.intent, is_one_of=len(alike) > 1)
    return True
