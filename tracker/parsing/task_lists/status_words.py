"""The words and marks that give a status, and when they can be believed."""

import re
from collections.abc import Sequence

PROGRESS = ("open", "claimed", "proposal_open", "proposal_accepted", "in_review", "partly_done", "done")
UNCLEAR = "unclear"  # a status word among words that may change its meaning, as in "almost done"
TICKS = "✅✔✓☑√"
MARKS = f"{TICKS}🚧🟢🙋🔵"


def _alone(words: str) -> str:
    """For words that mean something else in a sentence, as in "feel free" or "open a PR"."""
    return rf"(?<![a-z] )\b(?:{words})\b(?! [a-z])"


# Tried in order, so that "部分完成" and "not done" are not read as done.
# Nobody has an open task, but an unfinished one may be taken.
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
_IN_FULL = r"(?<![0-9.])100 ?%"
# All that may stand beside the word "done". A person has been replaced by "@".
_HARMLESS = re.compile(
    r"\b(?:(?:by|with) *@|(?:and|in|on|via|all|already|fully|prs?|status|task|thanks|thank you)\b)"
    rf"|{_IN_FULL}|pr|认领人|状态|任务|全部|均|了|由|感谢|谢谢|[\s@,.;:!()/|&+*。、–—🎉👍-]",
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
_PRECEDENCE = {"open": 0, "unfinished": 2, UNCLEAR: 3, "done": 4, "": 5}  # any other status has 1
_YES = re.compile(rf"true|yes|y|x|\[x\]|1(?:\.0)?|是的?|[{TICKS}]", re.IGNORECASE)
_NO = re.compile(r"false|no|n|\[ ?\]|0(?:\.0)?|否|不是|没有?|[×✗✘❌☐⬜]", re.IGNORECASE)


def is_surely_done(before: str, after: str, *, has_tick: bool) -> bool:
    """A tick counts unless other words cast doubt on it. The word "done" counts only if there are none.

    ``before`` and ``after`` are the rest of the line. A date before the word could be a deadline.
    """
    if has_tick:
        return not _DOUBT.search(re.sub(_IN_FULL, "", DATE.sub("", f"{before} {after}")))
    return not _HARMLESS.sub("", before) and not _HARMLESS.sub("", DATE.sub("", after))


def is_meant(line: str, start: int, end: int) -> bool:
    """Whether the status word at this place is neither denied, promised nor asked about."""
    clause = _CLAUSE_END.split(line[max(0, start - _NEARBY) : start])[-1]
    return not _DOUBT.search(clause) and not _QUESTION.match(line, end, end + _NEARBY)


def combined(statuses: Sequence[str]) -> str:
    """One status for several: done only if all say so. In "🟢 available", the word is right."""
    return min(statuses, key=lambda status: _PRECEDENCE.get(status, 1), default="")


def yes_or_no(cell: str) -> bool | None:
    """None for any other cell."""
    if _YES.fullmatch(cell.strip()):
        return True
    return False if _NO.fullmatch(cell.strip()) else None
