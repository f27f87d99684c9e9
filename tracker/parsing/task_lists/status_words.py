"""The words and marks that give a status, and when they can be believed."""

import re
from collections.abc import Sequence

STATUS_ORDER = ("open", "claimed", "proposal_open", "proposal_accepted", "in_review", "partly_done", "done")
UNCLEAR = "unclear"  # a status word among words that may change its meaning, as in "almost done"
TICKS = "✅✔✓☑√"
MARKS = f"{TICKS}🚧🟢🙋🔵"


def _alone(words: str) -> str:
    """Return a pattern for words that are a status only when alone: not in "feel free" or "open a PR"."""
    return rf"(?<![a-z] )\b(?:{words})\b(?! [a-z])"


# Tried in order, so that "部分完成" and "not done" are not read as done.
# "open" means that nobody has the task. An "unfinished" task may be claimed or not.
STATUS_WORDS = {
    "open": r"[未待](?:认领|领取)|可认领|空闲|🔵"
    r"|\b(?:not (?:yet )?|un)(?:claimed|assigned|taken)\b|" + _alone("open|free|available"),
    "unfinished": r"[未待](?:完成|开始|提交)|未合[入并]"
    r"|\bnot (?:yet )?(?:started|ready|submitted|done|merged|completed?|finished)\b|"
    + _alone("to[ -]?do|not yet"),
    "partly_done": r"部分完成|\bpart(?:ly|ially)[ _]done\b",
    "proposal_accepted": r"完成设计文档|RFC ?(?:已?合入|通过)|\bproposal[ _]accepted\b",
    "proposal_open": r"提交 ?RFC|提交设计文档|\bproposal[ _]open\b",
    "done": rf"(?:已经?)?完成|已合[入并]|\b(?:done|merged|completed?|finished)\b|[{TICKS}]",
    "in_review": r"提交 ?PR|PR ?提交|已提交|审核中|评审中|待合入"
    r"|\b(?:(?:in|under)[ _-]review|submitted)\b|[🚧🟢]",
    "claimed": r"报名|已认领|已领取|进行中|\b(?:claimed|WIP|in[ _-]progress)\b|🙋|"
    + _alone("assigned|taken|doing"),
    "withdrawn": r"已删除|已取消|已撤回|作废|\b(?:withdrawn|cancell?ed)\b",
}

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
DATE = re.compile(
    r"(?<![0-9])(?:[0-9]{4}([-/.])[0-9]{1,2}\1[0-9]{1,2}|[0-9]{1,2}([-/.])[0-9]{1,2}\2(?:20)?[0-9]{2}"
    r"|(?:[0-9]{4}年)?[0-9]{1,2}月[0-9]{1,2}[日号]?"
    rf"|(?:[0-9]{{1,2}} {_MONTH}|\b{_MONTH} [0-9]{{1,2}})(?:,? [0-9]{{4}})?)(?![0-9])",
    re.IGNORECASE,
)
_HUNDRED_PERCENT = r"(?<![0-9.])100 ?%"
# The only text that is allowed next to the word "done". Each person has been replaced by "@".
_HARMLESS = re.compile(
    r"\b(?:(?:by|with) *@|(?:and|in|on|via|all|already|fully|prs?|status|task|thanks|thank you)\b)"
    rf"|{_HUNDRED_PERCENT}|pr|认领人|状态|任务|全部|均|了|由|感谢|谢谢|[\s@,.;:!()/|&+*。、–—🎉👍-]",
    re.IGNORECASE,
)
_DOUBT = re.compile(
    r"\b(?:not|no(?!\.)|never|cannot|almost|nearly|mostly|half|partly|partial(?:ly)?|only|except|but|draft|rfc"
    r"|will|would|should|must|may|might|maybe|perhaps|probably|be|soon|tomorrow|next|eta|due|expected|planned"
    r"|if|once|when|until|unless|after|before|pending|a?waiting|needs?|still|yet|reverted|reopened)\b|n['’]t\b"
    r"|\b(?:rejected|refused|declined|wrong|invalid|failed|broken|duplicate|to start)\b|驳回|拒绝|错误|失败"
    r"|\bby\b(?! *@)|[前未没不待将快差半仅只但除若需还吗]|[预估]计|计划|预期|基本|几乎|部分"
    r"|初[步稿]|可能|大概|争取|准备|马上|如果|是否|正在|明天|下周|设计文档|[?%❌✗✘⏳]|[0-9] ?/ ?[0-9]",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(r"[,.;!()@。、]")
_QUESTION = re.compile(r"[ 了]*[?吗么没]")
_NEARBY = 40  # characters
# When several statuses are given, the lowest number wins. In "🟢 available", the word is right.
_PRECEDENCE = {"open": 0, "unfinished": 2, UNCLEAR: 3, "done": 4, "": 5}
_DEFAULT_PRECEDENCE = 1
_YES = re.compile(rf"true|yes|y|x|\[x\]|1(?:\.0)?|是的?|[{TICKS}]", re.IGNORECASE)
_NO = re.compile(r"false|no|n|\[ ?\]|0(?:\.0)?|否|不是|没有?|[×✗✘❌☐⬜]", re.IGNORECASE)


def is_surely_done(before: str, after: str, *, has_tick: bool) -> bool:
    """Return whether a tick or the word "done" can be believed, given the text before and after it.

    A tick counts unless another word casts doubt on it. "Done" counts only if all other words are harmless.
    """
    if has_tick:
        other_words = DATE.sub("", f"{before} {after}")
        other_words = re.sub(_HUNDRED_PERCENT, "", other_words)
        return not _DOUBT.search(other_words)
    # A date after the word is harmless. A date before it could be a deadline.
    if _HARMLESS.sub("", before):
        return False
    return not _HARMLESS.sub("", DATE.sub("", after))


def is_meant(line: str, start: int, end: int) -> bool:
    """Return whether the status word at this place is a statement, and not a denial, plan or question."""
    text_before = line[max(0, start - _NEARBY) : start]
    clause = _CLAUSE_END.split(text_before)[-1]
    return not _DOUBT.search(clause) and not _QUESTION.match(line, end, end + _NEARBY)


def combined_status(statuses: Sequence[str]) -> str:
    """Return the one status that stands for several. It is "done" only if no other status is given."""
    return min(statuses, key=lambda status: _PRECEDENCE.get(status, _DEFAULT_PRECEDENCE), default="")


def yes_or_no(cell: str) -> bool | None:
    """Return True for a yes, False for a no, and None for any other text."""
    cell = cell.strip()
    if _YES.fullmatch(cell):
        return True
    if _NO.fullmatch(cell):
        return False
    return None
