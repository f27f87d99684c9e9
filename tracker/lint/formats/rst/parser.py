"""Docutils' parser, without the work that checking does not need."""

from typing import Any

from docutils import nodes, utils
from docutils.parsers.rst import Parser, states

from tracker.lint.formats.rst.directives import register_stand_ins
from tracker.lint.formats.rst.inline import Prose, RecordingInliner
from tracker.lint.formats.rst.settings import settings


class _StatesOnDemand(dict[str, Any]):
    def __init__(self, machine: "_NestedMachine", classes: dict[str, Any]) -> None:
        self.machine, self.classes = machine, classes

    def __missing__(self, name: str) -> Any:
        state = self[name] = self.classes[name](self.machine)
        if hasattr(self.machine, "memo"):
            state.runtime_init()
        return state


class _NestedMachine(states.NestedStateMachine):
    """Docutils builds fifteen states for every list, which then uses one. So build them on demand.

    ``State.nested_sm`` is docutils' documented way to supply this class.
    """

    def add_states(self, state_classes: Any) -> None:
        self.states = _StatesOnDemand(self, {state.__name__: state for state in state_classes} | _STATES)


_NESTING: dict[str, Any] = {"nested_sm": _NestedMachine, "nested_sm_cache": []}
_STATES = {state.__name__: type(state.__name__, (state,), _NESTING) for state in states.state_classes}


def parse(path: str, text: str) -> tuple[nodes.document, list[Prose]]:
    """Return the document and its prose.

    Docutils' transforms are not run. They expand substitutions without a limit, and our rules resolve links.
    """
    register_stand_ins()
    document, inliner = utils.new_document(path, settings()), RecordingInliner()
    parser = Parser(inliner=inliner)
    parser.state_classes = tuple(_STATES[name] for name in ("Body", "Text", "Line"))
    parser.parse(text, document)
    return document, inliner.prose
