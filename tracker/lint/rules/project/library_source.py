"""Compares pages with the source of their library. What only running the code could tell is not a fault."""

from collections.abc import Iterator, Sequence

from tracker.lint.findings import Finding, Severity
from tracker.lint.formats.page import Example, Outline, Parameter, Signature
from tracker.lint.project import Project
from tracker.lint.python.library import Definition, Library, Unresolved
from tracker.lint.python.signatures import builtin_types, last_name, literal, same_value
from tracker.lint.rules import project_rule, register_fault
from tracker.lint.rules.spelling import closest, misspelt

_NOT_COMPARED = register_fault(
    "source-unknown/not-compared",
    Severity.STYLE,
    "{name} was not compared with the source. It may be compiled, imported, or made at run time.",
    "{name} 未与源码核对。它可能是编译生成的、从别处导入的，或在运行时创建的。",
)
_NO_COPY_TARGET = register_fault(
    "copy-from-target/no-copy-target",
    Severity.WARNING,
    "{name} was not found in the source. Check the name. It may be right if the library will add it soon.",
    "源码中找不到 {name}。请核对名称。如果它即将合入源码，则可能无误。",
)
_NO_EXAMPLE = register_fault(
    "copy-from-target/no-example",
    Severity.WARNING,
    "The docstring of {name} has no example to copy. Add one there, or write it here.",
    "{name} 的文档字符串中没有可复制的示例。请在那里添加，或直接写在本页。",
)
_NO_SUCH_EXAMPLE = register_fault(
    "copy-from-target/no-such-example",
    Severity.ERROR,
    "The docstring of {name} has no example named {example}. Named examples: {known}.",
    "{name} 的文档字符串中没有名为 {example} 的示例。现有的名称：{known}。",
)
_INTERNAL_PATH = register_fault(
    "copy-from-target/internal-path",
    Severity.STYLE,
    "{name} is another name for {public}. Use the name that this page documents.",
    "{name} 是 {public} 的另一个名称。请使用本页所介绍的名称。",
)
_NO_OBJECT = register_fault("api-drift/no-object", Severity.WARNING, *_NO_COPY_TARGET.message)
_MISSING_PARAMETERS = register_fault(
    "api-drift/missing-parameters",
    Severity.WARNING,
    "In the source, it also takes {names}. Update the signature and the parameter list.",
    "源码中还有参数 {names}。请补进签名和参数列表。",
)
_EXTRA_PARAMETERS = register_fault(
    "api-drift/extra-parameters",
    Severity.WARNING,
    "In the source, it does not take {names}. Its parameters are ({expected}).",
    "源码中没有参数 {names}。它的参数是 ({expected})。",
)
_DIFFERENT_ORDER = register_fault(
    "api-drift/different-order",
    Severity.WARNING,
    "Where this signature has {found}, the source has {expected}. Follow its order.",
    "签名中 {found} 的位置，在源码中是 {expected}。请按源码的顺序排列。",
)
_DIFFERENT_DEFAULT = register_fault(
    "api-drift/different-default",
    Severity.WARNING,
    "In the source, {name} has the default {expected}. Update the signature.",
    "源码中 {name} 的默认值是 {expected}。请更新签名。",
)
_DIFFERENT_ANNOTATION = register_fault(
    "param-type/different-annotation",
    Severity.WARNING,
    "In the source, {name} is annotated as {expected}. Correct the type.",
    "源码中 {name} 标注的类型是 {expected}。请改正类型。",
)
_WRONG_KIND = register_fault(
    "object-type/wrong-kind",
    Severity.ERROR,
    "{name} is a {kind} in the source. Write “.. py:{kind}::”.",
    "{name} 在源码中是 {kind}。请写成“.. py:{kind}::”。",
)


@project_rule()
def copied_examples(page: Outline, project: Project) -> Iterator[Finding]:
    library = project.library
    if not library:
        return
    for example in page.examples:
        line, name = example.line, example.target
        definition = library.find(name)
        if definition is Unresolved.ABSENT:
            yield _NO_COPY_TARGET.at(line, name=name)
        elif not isinstance(definition, Definition) or definition.examples is None:
            yield _NOT_COMPARED.at(line, name=name)
        elif example.name and example.name not in definition.examples:
            yield _no_such_example(example, definition.examples, project.lines(page.path)[line - 1])
        elif not definition.examples:
            yield _NO_EXAMPLE.at(line, name=name)
        elif public := _public_path(example, definition, page, project, library):
            fix = project.lines(page.path)[line - 1].replace(name, public)
            yield _INTERNAL_PATH.at(line, fix, name=name, public=public)


def _no_such_example(example: Example, in_docstring: Sequence[str], line_text: str) -> Finding:
    known = [name for name in in_docstring if name]
    meant = misspelt(example.name, known)
    if not meant and (in_other_case := closest(example.name, known, least=1)):
        meant = in_other_case[0]
    fix = line_text.rstrip().removesuffix(example.name) + meant if meant else None
    return _NO_SUCH_EXAMPLE.at(
        example.line, fix, name=example.target, example=example.name, known=", ".join(known) or "0"
    )


def _public_path(
    example: Example, definition: Definition, page: Outline, project: Project, library: Library
) -> str | None:
    """Return the name under which this page documents the example's object, if the line uses another."""
    own = project.profile.object_of(page.path)
    if not own or f"{example.target}.".startswith(f"{own}."):
        return None
    for path in (own, f"{own}.{last_name(example.target)}"):
        if library.find(path) is definition:
            return path
    return None


@project_rule()
def signatures(page: Outline, project: Project) -> Iterator[Finding]:
    library = project.library
    if not library:
        return
    for signature in page.signatures:
        if not library.has_package_of(signature.name):
            continue
        definition = library.find(signature.name)
        if definition is Unresolved.ABSENT and signature.kind in ("function", "class"):
            yield _NO_OBJECT.at(signature.line, name=signature.name)
            continue
        if not isinstance(definition, Definition):
            yield _NOT_COMPARED.at(signature.line, name=signature.name)
            continue
        if {definition.kind, signature.kind} == {"function", "class"}:
            line = project.lines(page.path)[signature.line - 1]
            fix = line.replace(f"{signature.kind}::", f"{definition.kind}::")
            yield _WRONG_KIND.at(signature.line, fix, name=signature.name, kind=definition.kind)
        function = library.member(definition, "__init__") if definition.kind == "class" else definition
        if isinstance(function, Definition) and function.parameters is not None:
            yield from _compare_parameters(signature, function.parameters)
            yield from _compare_types(signature, function.parameters, page)


def _compare_parameters(signature: Signature, actual: Sequence[Parameter]) -> Iterator[Finding]:
    if signature.parameters is None or not signature.has_brackets:
        return
    on_page, in_source = _public_defaults(signature.parameters), _public_defaults(actual)
    first_difference = next(
        (pair for pair in zip(on_page, in_source, strict=False) if pair[0] != pair[1]), None
    )
    # One side may list more parameters, where the other has *args or **kwargs.
    has_stars = any(parameter.name.startswith("*") for parameter in (*signature.parameters, *actual))
    if not first_difference and (has_stars or len(on_page) == len(in_source)):
        for name, default in on_page.items():
            if _defaults_differ(default, in_source.get(name)):
                yield _DIFFERENT_DEFAULT.at(signature.line, name=name, expected=in_source[name])
    elif extra := [name for name in on_page if name not in in_source]:
        yield _EXTRA_PARAMETERS.at(signature.line, names=", ".join(extra), expected=", ".join(in_source))
    elif missing := [name for name in in_source if name not in on_page]:
        yield _MISSING_PARAMETERS.at(signature.line, names=", ".join(missing))
    elif first_difference:
        found, expected = first_difference
        yield _DIFFERENT_ORDER.at(signature.line, found=found, expected=expected)


def _public_defaults(parameters: Sequence[Parameter]) -> dict[str, str | None]:
    """Return the default of each parameter by its name, without self, private and starred parameters."""
    return {
        parameter.name: parameter.default
        for parameter in parameters
        if not parameter.name.startswith(("*", "_")) and parameter.name != "self"
    }


def _defaults_differ(on_page: str | None, in_source: str | None) -> bool:
    """Return True only if they certainly differ. Defaults that are not literals cannot be compared."""
    actual = literal(in_source)
    if actual is None:
        return False
    if on_page is None:
        return True
    documented = literal(on_page)
    return documented is not None and not same_value(documented.value, actual.value)


def _compare_types(signature: Signature, actual: Sequence[Parameter], page: Outline) -> Iterator[Finding]:
    annotations = {parameter.name: parameter.annotation or "" for parameter in actual}
    for parameter_list in page.parameter_lists:
        if parameter_list.signature != signature:
            continue
        for item in parameter_list.items:
            annotation = annotations.get("".join(item.names), "")
            documented = builtin_types(item.type or "")
            annotated = {"Tensor"} if annotation == "Tensor" else builtin_types(annotation)
            if documented and annotated and documented.isdisjoint(annotated):
                yield _DIFFERENT_ANNOTATION.at(item.line, name=item.names[0], expected=annotation)
