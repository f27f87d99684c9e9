"""Python signatures that do not parse."""

import re
from collections.abc import Iterator

from tracker.lint.findings import Finding, Severity
from tracker.lint.formats import RST
from tracker.lint.formats.rst.reader import RstPage
from tracker.lint.python.signatures import STRING, parse_signature
from tracker.lint.rules import page_rule, register_fault

_INVALID_SIGNATURE = register_fault(
    "signature-syntax/invalid-signature",
    Severity.ERROR,
    "This is not a Python signature. Write name(parameters), without def or class, with balanced brackets "
    "and ASCII quotes and commas.",
    "这不是合法的 Python 签名。请写成 名称(参数)，不要带 def 或 class，括号要配对，引号和逗号要用半角。",
)
_REPEATED_PARAMETER = register_fault(
    "signature-syntax/repeated-parameter",
    Severity.ERROR,
    "This signature has the parameter “{name}” twice. Remove or rename one.",
    "签名中的参数 {name} 出现了两次。请删去或改掉其中一个。",
)
_TO_ASCII = str.maketrans(dict(zip("“”‘’（）＝：", "\"\"''()=:", strict=True)) | {"，": ", "})
_CALLABLE = ("function", "class", "method", "staticmethod", "classmethod", "exception", "decorator")


@page_rule(RST)
def signature_syntax(page: RstPage) -> Iterator[Finding]:
    for (line, kind, text), signature in zip(page.signature_texts, page.outline.signatures, strict=True):
        if signature.parameters is None and kind in _CALLABLE:
            line_text = page.line(line).rstrip()
            fix = None
            if line_text.endswith(text) and (repaired := _repaired(text)):
                fix = line_text.removesuffix(text) + repaired
            yield _INVALID_SIGNATURE.at(line, fix)
        names = [parameter.name for parameter in signature.parameters or ()]
        if len(set(names)) < len(names):
            yield _REPEATED_PARAMETER.at(line, name=max(names, key=names.count))


def _repaired(text: str) -> str | None:
    """Return the signature with common mistakes corrected, or None if it still does not parse."""
    plain = re.sub(r"^(?:def|class) +|[:。]$", "", text)
    ascii_only = re.sub(rf"({STRING})|， ?|.", lambda found: found[1] or found[0].translate(_TO_ASCII), plain)
    ascii_only = ascii_only.replace(",  ", ", ").removesuffix(":")
    for attempt in (plain, ascii_only, re.sub(r"\)\)$", ")", ascii_only), ascii_only.replace("((", "(", 1)):
        try:
            parse_signature(attempt)
        except SyntaxError:
            continue
        return attempt
    return None
