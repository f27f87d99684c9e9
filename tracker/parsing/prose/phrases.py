"""The patterns of all languages together."""

import re

from tracker.parsing.comments import Intent
from tracker.parsing.prose import chinese, english, other_languages

_NOUN = (
    r"(?: (?:model )?(?:cards?|pages?|docs?|docstrings?|files?|examples?|sections?|tasks?|models?"
    r"|methods?|estimators?)\b"
    r"| ?这[一两几]?[篇个章节题页](?:文档|任务)?)"
)
# One or more tasks, with the words that belong to them: "§ and the § card".
_TASKS = rf"§{_NOUN}?(?:(?: ?[,、&和] ?| and |, and )(?:the )?§{_NOUN}?){{0,20}}"
_IT = rf"(?:\b{english.IT}\b|{chinese.IT})"


def _either(*patterns: str) -> re.Pattern[str]:
    either = "|".join(f"(?:{pattern})" for pattern in patterns)
    return re.compile(either.replace("{task}", f"(?:{_TASKS}|{_IT})"))


COMMAND = re.compile(
    r"(?:@[ ,]*)*(?:[/\\](?P<verb>claim|assigntome|assign|take|unclaim|unassign|release)\b"
    r"|[.#]?take[.! ]*$|(?:[报報]名|[认認][领領]|领取|(?P<cancel>取消(?:报名|认领)?|放弃)) ?:)"
)
VERBS = [
    *((Intent.CLAIM, re.compile(pattern)) for pattern in (*english.CLAIMS, *chinese.CLAIMS)),
    *((Intent.RELEASE, re.compile(pattern)) for pattern in (*english.RELEASES, *chinese.RELEASES)),
    (Intent.CLAIM, re.compile(english.UNKNOWN_VERB)),  # It is last, so that a known verb wins.
]
AFTER = [
    (Intent.CLAIM, _either(english.CLAIMS_AFTER, chinese.CLAIMS_AFTER)),
    (Intent.RELEASE, _either(chinese.RELEASES_AFTER)),
]
AROUND = [
    (Intent.CLAIM, _either(english.CLAIMS_AROUND, chinese.CLAIMS_AROUND)),
    (Intent.RELEASE, _either(english.RELEASES_AROUND)),
]
FOR_OTHERS = [
    (Intent.RELEASE, _either(english.UNASSIGNS, english.UNASSIGNS_OWN_ISSUE, chinese.UNASSIGNS)),
    (Intent.CLAIM, _either(english.ASSIGNS, english.ASSIGNS_OWN_ISSUE, chinese.ASSIGNS)),
]
WORD = re.compile(r"[^\W\d_]+")
CHINESE = re.compile(r"[\u3400-\u9fff]")
NOUN = re.compile(rf"{_NOUN}* ?")
IT = re.compile(_IT)
REPLACED = _either(english.REPLACED, chinese.REPLACED)
NOT_THE_OBJECT = _either(english.NOT_THE_OBJECT, chinese.NOT_THE_OBJECT, "[§@?]")
PART_OF = _either(english.PART_OF, chinese.PART_OF)
NOT_TAKEN = _either(english.NOT_TAKEN, chinese.NOT_TAKEN)
HEDGE = _either(english.HEDGE, chinese.HEDGE)
NOT_MEANT = re.compile(rf"(?:{english.NOT_MEANT}|{chinese.NOT_MEANT})[ :]*$")
ADVICE = _either(english.ADVICE)
TRYING_OUT = _either(english.TRYING_OUT)
TROUBLE = _either(english.TROUBLE)
OTHER_MATTER = _either(english.OTHER_MATTER)
OTHERS = _either(english.OTHERS, "[他她你]")
BUT_NO = _either(english.BUT_NO, chinese.BUT_NO)
TAKEN_BACK = _either(english.TAKEN_BACK, chinese.TAKEN_BACK)
NOT_FOR_GOOD = _either(english.NOT_FOR_GOOD, chinese.NOT_FOR_GOOD)
LIST_FOLLOWS = _either(english.LIST_FOLLOWS, chinese.LIST_FOLLOWS, r":$|^\W*$")
PLEASANTRIES = _either(english.PLEASANTRIES, chinese.PLEASANTRIES, other_languages.PLEASANTRIES)
THANKS = _either(r"thank|thx|cheers|regards|谢|gracias|obrigad|merci|danke|grazie|спасибо")
AGAINST = _either(
    english.AGAINST, other_languages.AGAINST, r"#\d|\+1|[(>:-] ?@|[✅✔☑❌🎉👍]|已|完成|合并|没|不|错"
)
OTHER_CLAIMS = _either(other_languages.CLAIMS)
OTHER_NEGATION = _either(other_languages.NEGATION, other_languages.OTHER_MATTER)
CHINESE_WORK_WORDS = _either(chinese.WORK_WORDS)
BEFORE_A_NAME = _either(chinese.BEFORE_A_NAME)
AFTER_A_NAME = _either(chinese.AFTER_A_NAME)
# What may stand between the names of one list. "RT03" is the code of a check, which is pasted with a name.
BETWEEN_NAMES = re.compile(
    rf"{_NOUN}?(?:[ ,、&+\\]|-i\b|\b[a-z]{{2}}\d\d\b|\([^()§]*\)|[和与及]|以及|还有"
    r"|\b(?:and|plus|also|then|as well as|along with|the|y|e|et|und|и)\b)*+"
)
BETWEEN_CHOICES = re.compile(rf"{_NOUN}? ?,? ?(?:or|或者?|还是) ?(?:(?:maybe|perhaps|else) )?(?:the )?")
BREADCRUMB = re.compile(r" ?(?:/|[-=]?>|→|»|:|\||'s|的|中的|下的) ?")
PASTED_NOISE = re.compile(r"-i\b|\b[a-z]{2}\d\d\b|\([^()§]*\)|[\d.]*\d")
QUESTION = re.compile(r"[?؟¿]|[吗嘛么呢]\W*$")
ASKS_FOR_CONSENT = re.compile(
    r"(?:\b(?:ok|okay|alright|fine|possible|please|free|available|right)|(?:可以|行|好)[吗么嘛])\W*$|\bif\b"
)
