"""Why a page could not be checked. The loader and the engine report these."""

from tracker.lint.findings import Severity
from tracker.lint.rules import register_fault

TOO_LARGE = register_fault(
    "page-unreadable/too-large",
    Severity.ERROR,
    "This page is over 3 MB and was not checked. Split it.",
    "本页超过 3 MB，未做检查。请拆分。",
)
NOT_UTF8 = register_fault(
    "page-unreadable/not-utf8",
    Severity.ERROR,
    "This page is not UTF-8 text and was not checked. Save it as UTF-8.",
    "本页不是 UTF-8 文本，未做检查。请以 UTF-8 编码保存。",
)
CR_LINE_ENDS = register_fault(
    "page-unreadable/cr-line-ends",
    Severity.ERROR,
    "This page was not checked, because its lines end with CR only. Save it with LF line ends.",
    "本页只用 CR 换行，因此未做检查。请改用 LF 换行保存。",
)
TOO_DEEP = register_fault(
    "page-unreadable/too-deep",
    Severity.ERROR,
    "This page is nested too deeply to parse, and was not checked. Flatten its lists and quotes.",
    "本页嵌套过深，无法解析，未做检查。请减少列表和引用的层级。",
)
TOO_SLOW = register_fault(
    "page-unreadable/too-slow",
    Severity.ERROR,
    "This page takes too long to parse, and was not checked. Split it, or close any unclosed markup.",
    "解析本页耗时过长，未做检查。请拆分页面，或闭合未闭合的标记。",
)
PARSER_FAILED = register_fault(
    "page-unreadable/parser-failed",
    Severity.ERROR,
    "The parser failed on this page, so it was not checked: {reason}",
    "解析器在本页出错，未做检查：{reason}",
)
TOO_MANY_REFERENCES = register_fault(
    "page-unreadable/too-many-references",
    Severity.ERROR,
    "This page has too many labels and references to check in time. Split it.",
    "本页的标签和引用过多，无法及时检查完。请拆分。",
)
