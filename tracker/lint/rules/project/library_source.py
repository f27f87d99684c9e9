"""Pages against the library that they describe. What cannot be read statically is unknown, never wrong."""

from collections.abc import Iterator, Sequence

from tracker.lint.findings import Finding, Severity
from tracker.lint.formats.page import Example, Outline, Parameter, Signature
from tracker.lint.project import Project
from tracker.lint.python.library import Definition, Library, Unresolved
from tracker.lint.python.signatures import builtin_types, literal, same_value
from tracker.lint.rules import project_rule, register_fault
from tracker.lint.rules.spelling import closest, misspelt

_NOT_COMPARED = register_fault(
    "source-unknown/not-compared",
    Severity.STYLE,
    "{name} is unknown to a static reading of the source, so it was not checked against it.",
    "静态读取源码无法确定 {name}，因此未与源码核对。",
)
_NO_COPY_TARGET = register_fault(
    "copy-from-target/no-copy-target",
    Severity.WARNING,
    "{name} was not found in the source. Check the name, unless the library is yet to add it.",
    "源码中找不到 {name}。请核对名称，除非它尚未合入源码。",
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
    "{name} is another path to {public}. Write the one that this page documents.",
    "{name} 是 {public} 的另一个路径。请写本页所介绍的那个。",
)
_NO_OBJECT = register_fault("api-drift/no-object", Severity.WARNING, *_NO_COPY_TARGET.message)
_MISSING_PARAMETERS = register_fault(
    "api-drift/missing-parameters",
    Severity.WARNING,
    "The source also takes {names}. Add that to the signature and the parameter list.",
    "源码中还有参数 {names}。请补进签名和参数列表。",
)
_EXTRA_PARAMETERS = register_fault(
    "api-drift/extra-parameters",
    Severity.WARNING,
    "The source takes no {names}. Its parameters are ({expected}).",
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
def examples(page: Outline, project: Project) -> Iterator[Finding]:
    if not (library := project.library):
        return
    for example in page.examples:
        line, name, wanted = example
        found = library.find(name)
        if found is Unresolved.ABSENT:
            yield _NO_COPY_TARGET.at(line, name=name)
        elif not isinstance(found, Definition) or found.examples is None:
            yield _NOT_COMPARED.at(line, name=name)
        elif wanted and wanted not in found.examples:
            known = [name for name in found.examples if name]
            near = misspelt(wanted, known) or next(iter(closest(wanted, known, least=1)), None)
            fix = near and project.lines(page.path)[line - 1].rstrip().removesuffix(wanted) + near
            yield _NO_SUCH_EXAMPLE.at(line, fix, name=name, example=wanted, known=", ".join(known) or "0")
        elif not found.examples:
            yield _NO_EXAMPLE.at(line, name=name)
        elif public := _public_path(example, found, page, project, library):
            yield _INTERNAL_PATH.at(
                line, project.lines(page.path)[line - 1].replace(name, public), name=name, public=public
            )


def _public_path(
    example: Example, found: Definition, page: Outline, project: Project, library: Library
) -> str | None:
    own = project.profile.object_of(page.path)
    if not own or f"{example.target}.".startswith(f"{own}."):
        return None
    paths = (own, f"{own}.{example.target.rpartition('.')[2]}")
    return next((path for path in paths if library.find(path) is found), None)


@project_rule()
def signatures(page: Outline, project: Project) -> Iterator[Finding]:
    if not (library := project.library):
        return
    for signature in page.signatures:
        if not library.has_package_of(signature.name):
            continue
        found = library.find(signature.name)
        if found is Unresolved.ABSENT and signature.kind in ("function", "class"):
            yield _NO_OBJECT.at(signature.line, name=signature.name)
        elif not isinstance(found, Definition):
            yield _NOT_COMPARED.at(signature.line, name=signature.name)
        elif {found.kind, signature.kind} == {"function", "class"}:
            fix = project.lines(page.path)[signature.line - 1].replace(
                f"{signature.kind}::", f"{found.kind}::"
            )
            yield _WRONG_KIND.at(signature.line, fix, name=signature.name, kind=found.kind)
        if isinstance(found, Definition):
            called = library.member(found, "__init__") if found.kind == "class" else found
            if isinstance(called, Definition) and called.parameters is not None:
                yield from _drift(signature, called.parameters)
                yield from _types(signature, called.parameters, page)


def _drift(signature: Signature, actual: Sequence[Parameter]) -> Iterator[Finding]:
    if signature.parameters is None or not signature.has_brackets:
        return
    written, defined = (
        {p.name: p.default for p in parameters if p.name[0] not in "*_" and p.name != "self"}
        for parameters in (signature.parameters, actual)
    )
    # Either side may spell out what the other leaves to *args or **kwargs.
    is_open = any(parameter.name[0] == "*" for parameter in (*signature.parameters, *actual))
    shorter = min(len(written), len(defined)) if is_open else None
    if list(written)[:shorter] != list(defined)[:shorter]:
        if gone := [name for name in written if name not in defined]:
            yield _EXTRA_PARAMETERS.at(signature.line, names=", ".join(gone), expected=", ".join(defined))
        elif added := [name for name in defined if name not in written]:
            yield _MISSING_PARAMETERS.at(signature.line, names=", ".join(added))
        else:
            found, expected = next(pair for pair in zip(written, defined, strict=True) if pair[0] != pair[1])
            yield _DIFFERENT_ORDER.at(signature.line, found=found, expected=expected)
        return
    for name, default in written.items():
        ours, theirs = literal(default), literal(defined.get(name))
        if theirs and (default is None or (ours and not same_value(ours[0], theirs[0]))):
            yield _DIFFERENT_DEFAULT.at(signature.line, name=name, expected=defined[name])


def _types(signature: Signature, actual: Sequence[Parameter], page: Outline) -> Iterator[Finding]:
    annotations = {parameter.name: parameter.annotation or "" for parameter in actual}
    items = (item for found in page.parameter_lists if found.signature == signature for item in found.items)
    for item in items:
        annotation = annotations.get("".join(item.names), "")
        documented = builtin_types(item.type or "")
        annotated = {"Tensor"} if annotation == "Tensor" else builtin_types(annotation)
        if documented and annotated and documented.isdisjoint(annotated):
            yield _DIFFERENT_ANNOTATION.at(item.line, name=item.names[0], expected=annotation)
