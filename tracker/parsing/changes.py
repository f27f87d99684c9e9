"""How much a pull request says that it does: a typo, a correction or a whole task."""

import re
from enum import IntEnum

_OPENING_SENTENCES = 2
_WORD = re.compile(r"[^\W\d_]+")
SENTENCE_END = re.compile(r"(?<=[.!?;])\s+|。|,? but ")
_TEMPLATE_LINE = re.compile(r"[-*] \[|#{1,6} ")

_TYPO = (
    r"\b(?:typos?|typograph|misspel|mistransl|spelling|gramm[ae]|gram[aá]tic|punctuation|erratas?|ortogr[aá]f"
    r"|orthograph|coquille|frappe|tipeo|tipogr[aá]f|tippfehler|rechtschreib|digitação|refus[oi]\b"
    r"|battitura|literówk|yazım|tilde\b|acentos?\b|chính tả|salah ketik|опечат|одрук|орфограф)"
    r"|错别字|錯別字|错字|錯字|笔误|拼写|标点|句号|逗号|誤字|脱字|誤訳|タイポ|타이포|오타|오역|맞춤법"
)
_TYPO_WORD = re.compile(_TYPO, re.IGNORECASE)
_SMALL = re.compile(
    rf"{_TYPO}|\b(?:(?:broken|dead|stale|outdated|wrong|bad|fix\w*|updat\w+|correct\w*|repair\w*|mend\w*)"
    r" (?:\w+ ){0,2}(?:links?|urls?|anchors?)|links? (?:fix|broken)\w*|minor|(?<!add a )small"
    r"|tiny|nits?|tweak\w*"
    r"|wording|reword\w*|whitespace|formatter|prettier|lint(?:er|ing)|codespell|bump\w*|sync with \S+ @"
    r"|retoques?|peque[ñn][oa]s?|menor(?:es)?|enlaces?|petite?s?|piccol[aeio]|kleine?s?|мелк\w+|небольш\w+"
    r"|bugs?|bugfix|hotfix|crash\w*|segfault|regression in|leaks?|deadlock|overflows?|flaky|speed up"
    r"|deprecate)\b|死链|失效链接|崩溃|\bs/\w+/\w+"
    r"|^\W*(?:enh|perf|tst|tests?|ci|cln|typ|depr|regr)(?:\([^()]*\))?[:\]]|^(?-i:ENH|PERF|TST|CI)\b",
    re.IGNORECASE,
)
_FIX = re.compile(
    r"\b(?:(?:fix|mend|repair|corre[cçgjz]|corrig|arregl|ad?just|korr[ei]|popraw|düzelt"
    r"|исправ|виправ|правк|clarif|remov|delet|elimin|replac|renam|mention|clean|polish|proofread|refin)\w*"
    r"|drop|warn about|formatting|support|notes?|tips?|links?|sentences?|paragraphs?|headings?|captions?"
    r"|lines?|words?|comments?|titles?"
    r"|(?:missing|missed|leftover|untranslated)(?! (?:doc|page|transl|example|expl|long|error)))\b"
    r"|修复|修復|修正|更正|修改|删除|调整|润色|校对|수정",
    re.IGNORECASE,
)
# GitHub's editor proposes "Update tea.md", which is mostly a small edit. "Update the tea card" says more.
_UPDATE = re.compile(
    r"\b(?:updat\w+|improv\w+|edit\w*|chang\w+|review\w*|revis\w+|actualiz\w+|atualiz\w+|mejor\w+"
    r"|melhor\w+|amélior\w+|miglior\w+|aggiorn\w+|verbesser\w+|обнов\w+|улучш\w+)\b|更新|优化|改进|改善|개선",
    re.IGNORECASE,
)
_KIND_OF_WORK = re.compile(r"card|docstring|format\b|standard|template|layout|validation", re.IGNORECASE)
_TRANSLATION = (
    r"\b(?:tra[ns]{2}lat|tradu|übersetz|перев[ео]д|переклад|çevir|tłumacz|dịch|terjemah|vertal|překlad|fordít)"
    r"|翻译|翻譯|翻訳|번역|ترجم|תרגום|अनुवाद"
)
_WHOLE_WORK = re.compile(
    rf"{_TRANSLATION}|\b(?:rewr[io]t|rework|redo\b|standardi|document\b(?! (?:the |a )?new\b))", re.IGNORECASE
)
_STARTS_WITH_WHOLE_WORK = re.compile(rf"(?:this (?:pr|pull request) |i )?(?:{_WHOLE_WORK.pattern})", re.I)
_CATCHING_UP = re.compile(r"\b(?:(?:re-?)?sync|ca(?:tch|ught)\w* up|up to date|refresh)|同步", re.IGNORECASE)
_TRANSLATING_OR_CATCHING_UP = re.compile(rf"(?:{_TRANSLATION}|{_CATCHING_UP.pattern})\w*", re.IGNORECASE)
_SIDE_WORK = re.compile(r"\b(?:also|additionally|besides|along the way|while (?:at it|i was))\b|顺便", re.I)
_CLOSING_IN_TITLE = re.compile(r"\bfix(?:e[sd])?:? ?(?:issue )?#[0-9]+", re.IGNORECASE)
_DOES_A_TASK = re.compile(
    r"(?<![a-z])(?:standard|layout|template|format\b|convert|migrat|complet|finish|done\b|draft|docstring"
    r"|locali[sz]|new (?:look|style|structure)|card (?:up to date|with|into)\b"
    r"|(?:updat|new\b|refactor|revamp|overhaul|moderni|refresh|restructur|reformat|improv(?=.{0,40}card))"
    r"(?:(?! (?:in|on|of|from) )[^,;]){0,30}\b(?:card|docs?)\b"
    r"|(?:updat\w+|new|add\w*|writ\w+|creat\w+) (?:\w+[ -]){0,2}(?:card|docs?|documentation|page|explanation)"
    r" (?:for|of)\b|card update|^(?:long |error ){0,2}explanation (?:for|of)\b)"
    r"|(?:补充|新增|添加|增加|完善).{0,20}文档",
    re.IGNORECASE,
)
# With only these words beside a name, a title says that this is the page: "[PT] Add the tea page".
_FILLER = re.compile(
    r"\w{1,2}|\w+(?:ese|ish|ian|ean)|french|german|dutch|greek|arabic|hindi|bengali|thai|add(?:s|ed|ing)?|new"
    r"|creat\w+|writ\w+|the|and|for|docs?|documentation|page|card|model|file|mdx|rst|parts?|sections?|chap\w*"
    r"|api|reference|guide|version|issue|feat|docathon|wip|first|full|whole"
    r"|intro\w*|ready|next|more|rest|remaining|batch|course|pages|files|into|español|português|français|deutsch",
    re.IGNORECASE,
)
_NOT_ENGLISH = re.compile(
    r"[^\W\x00-\x7f]|(?<!\S)(?:una?|uma?|une|del|el|los|las|les|il|der|das|ein|eine)(?= [a-z])", re.IGNORECASE
)
_REPLACEMENT = re.compile(r"\w\W? ?(?:[-=]>|→) ?\W?\w")  # "teh -> the"
_FIX_AS_WELL = re.compile(r"(?:[,;]| and| &| \+) (?:also )?(?:fix|correct|minor|small)", re.IGNORECASE)
_CLAUSE_END = re.compile(r" and | & |[,;+]|并")
_REVERT = re.compile(r"(?:^|[\]】:])\s{0,5}(?:revert|roll ?back|undo\b|回滚)", re.IGNORECASE)
_CHECK_CODE = r"\b(?-i:[A-Z]{2}[01][0-9])\b"  # of a docstring check, such as PR01
_ABOUT_DOCSTRINGS = re.compile(rf"docstring|numpydoc|{_CHECK_CODE}", re.IGNORECASE)
_ABOUT_DOCS = re.compile(
    rf"{_TRANSLATION}|\b(?:docs?\b|docstring|document|numpydoc|rustdoc|example|explanation|card\b)|文档"
    r"|\b(?:links?|references?) (?:to|for)\b|\bexplain (?:the )?error"
    rf"|{_CHECK_CODE}",
    re.IGNORECASE,
)
_LANGUAGES = {
    "arabic": "ar", "bengali": "bn", "chinese": "zh", "dutch": "nl", "farsi": "fa", "french": "fr",
    "german": "de", "greek": "el", "hebrew": "he", "hindi": "hi", "indonesian": "id", "italian": "it",
    "japanese": "ja", "korean": "ko", "persian": "fa", "polish": "pl", "portuguese": "pt", "russian": "ru",
    "spanish": "es", "thai": "th", "turkish": "tr", "ukrainian": "uk", "vietnamese": "vi",
}  # fmt: skip
_LANGUAGE_TAG = re.compile(r"\[(?:i18n-)?([a-z]{2})(?:[-_][a-z]{2,4})?\]")


class Change(IntEnum):
    """How much a pull request says that it does."""

    SMALL = 0  # a typo, a link or a bug
    FIX = 1  # It may be a task, but on a page it is mostly a correction.
    UPDATE = 2  # It may be either.
    WORK = 3


def is_revert(title: str) -> bool:
    return bool(_REVERT.search(title))


def is_about_docs(title: str) -> bool:
    return bool(_ABOUT_DOCS.search(title))


def is_about_docstrings(title: str) -> bool:
    return bool(_ABOUT_DOCSTRINGS.search(title))


def without_side_fixes(title: str) -> str:
    """Return "Translate tea" for "Translate tea, fix typos in milk"."""
    start = _FIX_AS_WELL.split(title)[0]
    return start if _WHOLE_WORK.search(start) else title


def seems_english(title: str) -> bool:
    return not _NOT_ENGLISH.search(title)


def is_small_side_work(before: str, after: str) -> bool:
    """Return whether the words around a name are like "Also mends a typo in"."""
    return bool(_SIDE_WORK.search(before) and _SMALL.search(before + after))


def is_translating(title: str) -> bool:
    return bool(re.search(_TRANSLATION, title, re.IGNORECASE))


def languages_in(title: str) -> set[str]:
    """Return the codes of the languages in a title such as "Translate to French" or "[fr] Catch up"."""
    title = title.casefold()
    codes = set(_LANGUAGE_TAG.findall(title)).intersection(_LANGUAGES.values())
    if is_translating(title):
        codes |= {_LANGUAGES[word] for word in _WORD.findall(title) if word in _LANGUAGES}
    return codes | {"cn"} if "zh" in codes else codes


def change_in(title: str, body: str, subject: str) -> Change:
    """Return how much the pull request says that it does.

    ``subject`` is what the task and its event are called. In "Fix all typos", a typo is the work itself.
    """
    subject = subject.casefold()

    def says(pattern: re.Pattern[str], text: str) -> bool:
        words = (match[0].casefold().split()[-1].removesuffix("s") for match in pattern.finditer(text))
        return any(not re.search(rf"(?<![a-z]){re.escape(word)}", subject) for word in words)

    title = _CLOSING_IN_TITLE.sub(" ", title)
    first_clause = _CLAUSE_END.split(title)[0]
    opening = _opening_of(body)
    if _WHOLE_WORK.search(first_clause):
        title = first_clause  # "Translate the guide and fix a typo"
    elif says(_TYPO_WORD, opening) and not _DOES_A_TASK.search(opening):
        return Change.SMALL
    if says(_SMALL, title):
        return Change.SMALL
    if says(_FIX, first_clause if _DOES_A_TASK.search(first_clause) else title):
        return Change.FIX
    if _REPLACEMENT.search(title) and not is_translating(title):
        return Change.FIX
    if not says(_UPDATE, title) or _KIND_OF_WORK.search(title):
        return Change.WORK
    # The title does not say how large the update is.
    if says(_SMALL, opening) and not _DOES_A_TASK.search(opening):
        return Change.SMALL
    if _STARTS_WITH_WHOLE_WORK.match(opening) and not says(_FIX, opening):
        return Change.WORK
    return Change.UPDATE


def announces_a_task(title: str, body: str, subject: str) -> bool:
    """Return whether the words say that a whole page is done. The names of tasks must be cut from the title.

    There are endless ways to describe a small edit, but only a few to say this.
    """
    if _WHOLE_WORK.search(title) or _DOES_A_TASK.search(title):
        return True
    return bool(_STARTS_WITH_WHOLE_WORK.match(_opening_of(body))) or has_only_fillers(title, subject)


def has_only_fillers(title: str, subject: str) -> bool:
    """Return whether the title has no word that says what is done, apart from the words of ``subject``."""
    words = {word for word in _WORD.findall(title.casefold()) if not _FILLER.fullmatch(word)}
    return {word.removesuffix("s") for word in words} <= {
        word.removesuffix("s") for word in _WORD.findall(subject.casefold())
    }


def fixes_a_whole_page(title: str, subject: str) -> bool:
    """Return whether the title is like "Fix the docs of", and not like "Fix the table in"."""
    return is_about_docstrings(title) or has_only_fillers(title, f"{subject} fix fixes fixed 修复 文档")


def translates_whole_pages(title: str, subject: str) -> bool:
    """Return whether the title is like "Translate the next batch", and not like "Translate the banners"."""
    rest, verbs = _TRANSLATING_OR_CATCHING_UP.subn(" ", title)
    return bool(verbs) and has_only_fillers(rest, subject)


def catches_up(title: str) -> bool:
    """Return whether the title says that a translation now matches its original."""
    return bool(_CATCHING_UP.search(title))


def _opening_of(body: str) -> str:
    """Return the first sentences, which say what the work is. Side work and a template's lines are cut."""
    lines = [line for line in map(str.strip, body.splitlines()) if line and not _TEMPLATE_LINE.match(line)]
    sentences = [sentence for line in lines[:_OPENING_SENTENCES] for sentence in SENTENCE_END.split(line)]
    return _SIDE_WORK.split(" ".join(sentences[:_OPENING_SENTENCES]))[0]
