"""A parameter list against the signature above it."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from tracker.lint.findings import Finding, Severity
from tracker.lint.formats import RST
from tracker.lint.formats.page import Page, Parameter, ParameterItem, ParameterList, Signature
from tracker.lint.formats.rst.parameter_lists import HEADING, Parts, split_item
from tracker.lint.python.signatures import STRING, builtin_types, literal, same_value
from tracker.lint.rules import page_rule, register_fault
from tracker.lint.rules.spelling import closest
from tracker.lint.sites.profiles import Profile

_NOT_IN_SIGNATURE = register_fault(
    "param-list/not-in-signature",
    Severity.ERROR,
    "The list describes {names}, which this signature lacks. Add to the signature, or remove from the list.",
    "参数列表介绍了 {names}，但签名中没有。请补进签名，或从列表中删去。",
)
_DIFFERENT_NAME = register_fault(
    "param-list/different-name",
    Severity.ERROR,
    "The list has {listed} where the signature has {signed}. Use the library's name in both.",
    "参数列表写的是 {listed}，签名写的是 {signed}。请按源码统一。",
)
_NOT_DESCRIBED = register_fault(
    "param-list/not-described",
    Severity.WARNING,
    "The list does not describe {names} of the signature. Add an entry here.",
    "参数列表没有介绍签名中的 {names}。请在此处补上。",
)
_OUT_OF_ORDER = register_fault(
    "param-list/out-of-order",
    Severity.WARNING,
    "{name} is listed out of order, or twice. Follow the order of the signature.",
    "{name} 的顺序不对，或重复出现。请按签名的顺序排列。",
)
_NOT_MARKED_OPTIONAL = register_fault(
    "param-optional/not-marked-optional",
    Severity.WARNING,
    "{name} has a default, so end its type with “{optional}”.",
    "{name} 有默认值，请在类型之后加上“{optional}”。",
)
_WRONGLY_OPTIONAL = register_fault(
    "param-optional/wrongly-optional",
    Severity.WARNING,
    "{name} is marked optional, but the signature gives it no default. Correct one of them.",
    "{name} 标为可选，但签名中没有默认值。请改正其中一处。",
)
_DIFFERENT_DEFAULT = register_fault(
    "param-default/different-default",
    Severity.WARNING,
    "The default of {name} is {listed} here, but {signed} in the signature. Correct one of them.",
    "{name} 的默认值在这里是 {listed}，在签名中是 {signed}。请改正其中一处。",
)
_IMPOSSIBLE_TYPE = register_fault(
    "param-type/impossible-type",
    Severity.WARNING,
    "{name} is documented as {type}, but its default {default} is of type {actual}. Correct the type.",
    "{name} 的类型写的是 {type}，但默认值 {default} 是 {actual}。请改正类型。",
)
_ITEM_FORMAT = register_fault(
    "param-format/item-format",
    Severity.STYLE,
    "Write this entry as “{form}description”.",
    "请把这一条写成“{form}说明”。",
)
_VALUE = rf"{STRING}|[\[(][^\[\]()]*[\])]|-? ?\d[\d.]*(?:e-?\d+|/\d+)?|[A-Za-z_]\w*"


@page_rule(RST)
def parameters(page: Page) -> Iterator[Finding]:
    for found in page.outline.parameter_lists:
        signed = {p.name: p for p in (found.signature and found.signature.parameters) or ()}
        if found.signature and found.signature.parameters is not None:
            yield from _names(found, found.signature, found.signature.parameters)
        for item in found.items:
            parts = split_item(page.line(item.line))
            parameter = signed.get(item.names[0]) if len(item.names) == 1 else None
            if (
                parameter
                and parameter.default is None
                and found.signature
                and found.signature.kind == HEADING
            ):
                parameter = None  # A heading often leaves the defaults out.
            if parts and page.profile.optional:
                yield from _form(item, parts, parameter, page.profile)
            if parameter and (default := literal(parameter.default)) and default[0] is not None:
                yield from _default(item, parameter, default[0], page.profile)
                yield from _type(item, parameter, default[0])


def _names(found: ParameterList, signature: Signature, parameters: Sequence[Parameter]) -> Iterator[Finding]:
    if not found.items or not all(item.names for item in found.items):
        return  # It is not a list of parameters as we read them, so nothing can be said.
    listed = [(name, item.line) for item in found.items for name in item.names]
    lines = dict(listed)
    signed = [parameter.name.lstrip("*") for parameter in parameters]
    missing = [p.name for p in parameters if p.name not in (*lines, "self", "cls") and p.name[0] != "*"]
    # Star parameters may be spelt out as what they take.
    takes_any = any(parameter.name[0] == "*" for parameter in parameters)
    extra = []
    for position, (name, line) in enumerate(listed):
        if name in signed:
            continue
        in_its_place = [
            other for other in signed[position : position + 1] if other in missing and not takes_any
        ]
        if other := next(iter(closest(name, missing) or in_its_place), None):
            missing.remove(other)
            yield _DIFFERENT_NAME.at(line, listed=name, signed=other)
        elif not takes_any:
            extra.append(name)
    if extra:
        yield _NOT_IN_SIGNATURE.at(signature.line, names=", ".join(extra))
    gaps: dict[int, list[str]] = {}
    for name in missing:
        earlier = [lines[other] for other in signed[: signed.index(name)] if other in lines]
        gaps.setdefault(max(earlier, default=found.items[0].line), []).append(name)
    for line, names in gaps.items():
        yield _NOT_DESCRIBED.at(line, names=", ".join(names))
    known = [(signed.index(name), name, line) for name, line in listed if name in signed]
    for (before, *_), (after, name, line) in pairwise(known):
        if after <= before:
            yield _OUT_OF_ORDER.at(line, name=name)
            break


def _form(
    item: ParameterItem, parts: Parts, parameter: Parameter | None, profile: Profile
) -> Iterator[Finding]:
    marker = profile.optional.lstrip(",，、 ")
    stray = rf"[\s,，、|]*(?:{re.escape(marker)}的?|\b[Oo]ptional\b(?!\[))[\s,，、|]*"
    kind, marks = re.subn(stray, ", ", item.type or "")
    kind = kind.strip(", ")
    name = parts.head["names"]
    is_starred = parts.head["open"] == "**" and not parts.head["close"]
    if item.type is None or not kind or is_starred or len(item.names) > 1 or "*" in name:
        if (
            parameter
            and parameter.default is not None
            and marker not in parts.brackets + parts.description[:9]
        ):
            yield _NOT_MARKED_OPTIONAL.at(item.line, name=name, optional=profile.optional)
        if parts.head["open"] != "**":
            yield _ITEM_FORMAT.at(item.line, form=f"- **{name}** (type) - ")
        return

    def form(is_optional: object) -> str:
        return f"**{name}** ({kind}{profile.optional if is_optional else ''}) - "

    def rewritten(is_optional: object) -> str:
        return f"{parts.bullet}{form(is_optional)}{parts.description}".rstrip()

    if parameter and parameter.default is not None and not marks:
        yield _NOT_MARKED_OPTIONAL.at(item.line, rewritten(True), name=name, optional=profile.optional)
    elif parameter and parameter.default is None and marks:
        yield _WRONGLY_OPTIONAL.at(item.line, name=name)
    written = (parts.head[0] + parts.brackets + parts.separator).replace("–", "-")
    if re.sub(r"\s+", " ", written.replace(f"， {marker}", f"，{marker}")).strip() != " ".join(
        form(marks).split()
    ):
        yield _ITEM_FORMAT.at(item.line, rewritten(marks), form=f"- {form(marks)}")


def _default(
    item: ParameterItem, parameter: Parameter, signed: object, profile: Profile
) -> Iterator[Finding]:
    phrases = "|".join(map(re.escape, profile.default_phrases))
    stated = re.findall(
        rf"(?:{phrases})[为是:： ]*(?:is |to )?(?::\w+:)?({_VALUE})"
        r"(?=\s*(?:$|[。，；;)）]|,(?!\d)|\.(?:\s|$)))",
        item.description.translate(str.maketrans("“”‘’", "\"\"''", "`\\")),
    )
    if not phrases or len(stated) != 1:
        return
    fraction = re.fullmatch(r"(\d{1,9})/([1-9]\d{0,9})", stated[0])
    listed = (int(fraction[1]) / int(fraction[2]),) if fraction else literal(stated[0])
    if not listed and isinstance(signed, str) and stated[0].lower() != signed.lower():
        listed = (stated[0],)
    if listed and not same_value(listed[0], signed) and str(listed[0]) != str(signed):
        yield _DIFFERENT_DEFAULT.at(
            item.line, name=parameter.name, listed=stated[0], signed=parameter.default
        )


def _type(item: ParameterItem, parameter: Parameter, default: object) -> Iterator[Finding]:
    allowed, actual = builtin_types(item.type or ""), type(default).__name__
    if allowed and actual not in allowed:
        kind = re.split(r"[,，] ?(?:[^\x00-\x7f]|optional)", item.type or "")[0]
        yield _IMPOSSIBLE_TYPE.at(
            item.line, name=parameter.name, type=kind, default=parameter.default, actual=actual
        )
