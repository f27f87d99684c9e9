"""Reads Sphinx's conf.py, to learn which files are pages and what the build may generate."""

import ast
import posixpath
import warnings
from collections.abc import Collection
from typing import NamedTuple

from tracker.lint.files.trees import Tree, ancestors
from tracker.lint.formats import PAGE_SUFFIXES

CONF = "conf.py"
_SITE_SUFFIXES = (".txt", ".rest")
# Every other extension may write pages, draw images or define labels.
_PLAIN_EXTENSIONS = {"myst_parser", "recommonmark", "sphinx_copybutton", "sphinx_rtd_theme"} | {
    f"sphinx.ext.{name}"
    for name in (
        "coverage doctest duration extlinks githubpages graphviz ifconfig imgconverter imgmath linkcode "
        "mathjax napoleon todo viewcode"
    ).split()
}
_LABEL_EXTENSIONS = {f"sphinx.ext.{name}" for name in ("autodoc", "autosectionlabel", "intersphinx")}


class Site(NamedTuple):
    root: str | None = None  # unknown, where a tree has no conf.py
    suffixes: tuple[str, ...] = ()
    excluded: tuple[str, ...] = ()
    adds_labels: bool = False
    adds_files: bool = False
    adds_text: bool = False  # a prolog or an epilog
    inventories: bool = False
    labels_sections: bool = False
    has_other_domain: bool = False  # ".. function::" is not Python


def input_paths(tree: Tree) -> list[str]:
    """Return every file that lint may read. It looks only at paths, so a mirror can fetch the files first."""
    confs = [path for path in tree.files if is_conf(path)]
    roots = set(map(posixpath.dirname, confs))
    return confs + [
        path
        for path in tree.files
        if path.endswith((*PAGE_SUFFIXES, ".inc"))
        or (path.endswith(_SITE_SUFFIXES) and not roots.isdisjoint(ancestors(path)))
    ]


def is_conf(path: str) -> bool:
    return path == CONF or path.endswith(f"/{CONF}")


def read_site(root: str, conf: bytes) -> Site:
    """Return the site that this conf.py describes. The file is parsed and never run."""
    try:
        with warnings.catch_warnings(action="ignore"):
            settings = _settings(ast.parse(conf))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        settings = {"setup": []}  # As with a setup function, the build could do anything.
    extensions = set(settings.get("extensions", ()))
    adds_files = "setup" in settings or bool(extensions - _PLAIN_EXTENSIONS - _LABEL_EXTENSIONS)
    inventories = "intersphinx_mapping" in settings or "sphinx.ext.intersphinx" in extensions
    return Site(
        root,
        suffixes=tuple(suffix for suffix in settings.get("source_suffix", ()) if suffix in _SITE_SUFFIXES),
        excluded=tuple(settings.get("exclude_patterns", ())),
        adds_labels=adds_files or inventories or not extensions.isdisjoint(_LABEL_EXTENSIONS),
        adds_files=adds_files,
        adds_text=adds_files or "rst_prolog" in settings or "rst_epilog" in settings,
        inventories=inventories,
        labels_sections="sphinx.ext.autosectionlabel" in extensions,
        has_other_domain=settings.get("primary_domain", ["py"]) != ["py"],
    )


def _settings(module: ast.Module) -> dict[str, list[str]]:
    """Return, for each variable, every string that is assigned or appended to it."""
    settings: dict[str, list[str]] = {}
    for node in ast.walk(module):
        match node:
            case (
                ast.Assign(targets=[ast.Name(name)], value=value)
                | ast.AugAssign(target=ast.Name(name), value=value)
                | ast.AnnAssign(target=ast.Name(name), value=ast.expr() as value)
                | ast.Call(func=ast.Attribute(ast.Name(name)), args=[*_, value])
            ):
                settings.setdefault(name, []).extend(_strings(value))
            # Code that runs in the build, or settings that come from elsewhere, could do anything.
            case ast.FunctionDef(name="setup") | ast.ImportFrom(names=[ast.alias("*")]):
                settings["setup"] = []
    return settings


def _strings(value: ast.expr) -> Collection[str]:
    constants = (node.value for node in ast.walk(value) if isinstance(node, ast.Constant))
    return [constant for constant in constants if isinstance(constant, str)]
