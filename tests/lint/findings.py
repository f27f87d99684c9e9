"""Shorter forms of findings, to compare with what a test expects."""


def without_paths(findings):
    return [found[1:] for found in findings]


def faults(findings):
    """Like ``without_paths``, but also without page-template, which the tests' short pages all break."""
    return without_paths(found for found in findings if found.rule != "page-template")
