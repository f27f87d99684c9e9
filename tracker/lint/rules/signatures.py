import re
from collections.abc import Iterator

from tracker.lint.findings import Finding, Message, Severity
from tracker.lint.profiles import Profile
from tracker.lint.rst import Page, signature

_OTHER_OBJECT = Message(
    "This page documents {expected}, but its signature names {found}. Write {expected}.",
    "本页介绍的是 {expected}，但签名写成了 {found}。请改为 {expected}。",
)
_OTHER_MODULE = Message(
    "This page's path stands for {expected}, but its signature names {found}. Check the module.",
    "本页的路径对应 {expected}，但签名写成了 {found}。请核对所在模块。",
)


def signature_name(page: Page, profile: Profile | None) -> Iterator[Finding]:
    """A page copied from its sibling often keeps the sibling's name.

    In ``tanh__cn.rst``, ``paddle.tanh(x)`` is wrong and ``paddle.tanh_(x)`` is right.
    """
    expected = profile and profile.object_of(page.path)
    first = next(page.document.findall(signature), None)
    name = first and re.search(r"([\w.]+)\s*(?:[(（]|$)", first["text"])
    if not (expected and first and name) or name[1] == expected:
        return
    # An object can be exported from several modules, so only its own name is sure to be wrong.
    if name[1].rpartition(".")[2] == expected.rpartition(".")[2]:
        severity, message = Severity.WARNING, _OTHER_MODULE
    else:
        severity, message = Severity.ERROR, _OTHER_OBJECT
    message = message.format(expected=expected, found=name[1])
    yield Finding(page.path, first.line or 1, "signature-name", severity, message)
