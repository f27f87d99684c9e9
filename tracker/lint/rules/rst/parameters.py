"""Compares a parameter list with the signature above it."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from tracker.lint.findings import Finding, Severity
from tracker.lint.formats import RST
from tracker.lint.formats.page import Page, Parameter, ParameterItem, Signature
from tracker.lint.formats.rst.parameter_lists import HEADING, Parts, split_item
from tracker.lint.python.signatures import STRING, builtin_types, literal, same_value
from tracker.lint.rules import page_rule, register_fault
from tracker.lint.rules.spelling import closest
from tracker.lint.sites.profiles import Profile

_NOT_IN_SIGNATURE = register_fault(
    "param-list/not-in-signature",
    Severity.ERROR,
    "The list has {names}, but this signature does not. Correct the signature or the list.",
    "参数列表中有 {names}，但签名中没有。请改正签名或参数列表。",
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
    "The signature has {names}, but the list does not. Add a description here.",
    "签名中有 {names}，但参数列表中没有。请在此处补上说明。",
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
def parameter_names(page: Page) -> Iterator[Finding]:
    """A list has the same parameters as its signature, in the same order."""
    for parameter_list in page.outline.parameter_lists:
        signature, items = parameter_list.signature, parameter_list.items
        # If an item has no name, this may be some other kind of list.
        if signature and signature.parameters is not None and items and all(item.names for item in items):
            yield from _compare_names(items, signature.parameters, signature.line)


def _compare_names(
    items: list[ParameterItem], parameters: Sequence[Parameter], signature_line: int
) -> Iterator[Finding]:
    listed = [(name, item.line) for item in items for name in item.names]
    line_of = dict(listed)
    in_signature = [parameter.name.lstrip("*") for parameter in parameters]
    named = [parameter.name for parameter in parameters if not parameter.name.startswith("*")]
    missing = [name for name in named if name not in line_of and name not in ("self", "cls")]
    # With *args or **kwargs, the list may describe what they accept.
    takes_any = len(named) < len(parameters)
    extra = []
    for position, (name, line) in enumerate(listed):
        if name in in_signature:
            continue
        meant = closest(name, missing)
        if not meant and not takes_any and position < len(in_signature) and in_signature[position] in missing:
            meant = [in_signature[position]]
        if meant:
            missing.remove(meant[0])
            yield _DIFFERENT_NAME.at(line, listed=name, signed=meant[0])
        elif not takes_any:
            extra.append(name)
    if extra:
        yield _NOT_IN_SIGNATURE.at(signature_line, names=", ".join(extra))

    missing_after: dict[int, list[str]] = {}  # by the line of the item that they should follow
    for name in missing:
        earlier = in_signature[: in_signature.index(name)]
        line = max((line_of[other] for other in earlier if other in line_of), default=items[0].line)
        missing_after.setdefault(line, []).append(name)
    for line, names in missing_after.items():
        yield _NOT_DESCRIBED.at(line, names=", ".join(names))

    in_both = [(name, line) for name, line in listed if name in in_signature]
    for (name_above, _), (name, line) in pairwise(in_both):
        if in_signature.index(name) <= in_signature.index(name_above):
            yield _OUT_OF_ORDER.at(line, name=name)
            break


@page_rule(RST)
def parameter_items(page: Page) -> Iterator[Finding]:
    """Each item has the usual format, and agrees with the default in the signature."""
    for parameter_list in page.outline.parameter_lists:
        signature = parameter_list.signature
        parameters = _comparable_parameters(signature) if signature else {}
        for item in parameter_list.items:
            parts = split_item(page.line(item.line))
            parameter = parameters.get(item.names[0]) if len(item.names) == 1 else None
            if parts and page.profile.optional:
                yield from _check_format(item, parts, parameter, page.profile)
            if parameter and (default := literal(parameter.default)) and default.value is not None:
                yield from _check_default(item, parameter, default.value, page.profile)
                yield from _check_type(item, parameter, default.value)


def _comparable_parameters(signature: Signature) -> dict[str, Parameter]:
    """Return the parameters for which we know whether they have a default, by name."""
    by_name = {parameter.name: parameter for parameter in signature.parameters or ()}
    if signature.kind == HEADING:  # A heading often leaves the defaults out.
        return {name: parameter for name, parameter in by_name.items() if parameter.default is not None}
    return by_name


def _check_format(
    item: ParameterItem, parts: Parts, parameter: Parameter | None, profile: Profile
) -> Iterator[Finding]:
    marker = profile.optional.lstrip(",，、 ")
    any_marker = rf"[\s,，、|]*(?:{re.escape(marker)}的?|\b[Oo]ptional\b(?!\[))[\s,，、|]*"
    type_name, marker_count = re.subn(any_marker, ", ", item.type or "")
    type_name = type_name.strip(", ")
    is_marked = marker_count > 0
    has_default = parameter is not None and parameter.default is not None
    name = parts.head["names"]
    is_starred = "*" in name or (parts.head["open"] == "**" and not parts.head["close"])
    if not type_name or is_starred or len(item.names) > 1:
        # We cannot rewrite such an item, so these findings have no fix.
        if has_default and marker not in parts.brackets + parts.description[:9]:
            yield _NOT_MARKED_OPTIONAL.at(item.line, name=name, optional=profile.optional)
        if parts.head["open"] != "**":
            yield _ITEM_FORMAT.at(item.line, form=f"- **{name}** (type) - ")
        return

    def usual_start(is_optional: bool) -> str:
        return f"**{name}** ({type_name}{profile.optional if is_optional else ''}) - "

    def rewritten(is_optional: bool) -> str:
        return f"{parts.bullet}{usual_start(is_optional)}{parts.description}".rstrip()

    if has_default and not is_marked:
        yield _NOT_MARKED_OPTIONAL.at(item.line, rewritten(True), name=name, optional=profile.optional)
    elif parameter and not has_default and is_marked:
        yield _WRONGLY_OPTIONAL.at(item.line, name=name)
    written = parts.head[0] + parts.brackets + parts.separator
    written = written.replace("–", "-").replace(f"， {marker}", f"，{marker}")
    if written.split() != usual_start(is_marked).split():
        yield _ITEM_FORMAT.at(item.line, rewritten(is_marked), form=f"- {usual_start(is_marked)}")


def _check_default(
    item: ParameterItem, parameter: Parameter, default: object, profile: Profile
) -> Iterator[Finding]:
    stated = _stated_default(item.description, profile)
    if stated is None:
        return
    value: object
    if fraction := re.fullmatch(r"(\d{1,9})/([1-9]\d{0,9})", stated):
        value = int(fraction[1]) / int(fraction[2])
    elif constant := literal(stated):
        value = constant.value
    elif isinstance(default, str) and stated.lower() != default.lower():
        value = stated  # a string without its quotes
    else:
        return
    if not same_value(value, default) and str(value) != str(default):
        yield _DIFFERENT_DEFAULT.at(item.line, name=parameter.name, listed=stated, signed=parameter.default)


def _stated_default(description: str, profile: Profile) -> str | None:
    """Return the default that a description states, or None unless it states exactly one."""
    phrases = "|".join(map(re.escape, profile.default_phrases))
    if not phrases:
        return None
    stated: list[str] = re.findall(
        rf"(?:{phrases})[为是:： ]*(?:is |to )?(?::\w+:)?({_VALUE})"
        r"(?=\s*(?:$|[。，；;)）]|,(?!\d)|\.(?:\s|$)))",
        description.translate(str.maketrans("“”‘’", "\"\"''", "`\\")),
    )
    return stated[0] if len(stated) == 1 else None


def _check_type(item: ParameterItem, parameter: Parameter, default: object) -> Iterator[Finding]:
    allowed, actual = builtin_types(item.type or ""), type(default).__name__
    if allowed and actual not in allowed:
        type_name = re.split(r"[,，] ?(?:[^\x00-\x7f]|optional)", item.type or "")[0]
        yield _IMPOSSIBLE_TYPE.at(
            item.line, name=parameter.name, type=type_name, default=parameter.default, actual=actual
        )
