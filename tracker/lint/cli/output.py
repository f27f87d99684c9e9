"""A report as text, JSON, GitHub's workflow commands or SARIF."""

import json
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from tracker.language import LANGUAGE
from tracker.lint.engine import Report
from tracker.lint.findings import Finding, Severity


def as_text(report: Report) -> str:
    return "".join(
        f"{path if path.isprintable() else ascii(path)}:{finding.line}: {finding.severity}: "
        f"{_message(finding)} ({finding.rule})\n"
        for path, finding in _findings(report)
    )


def as_json(report: Report) -> str:
    findings = [
        {
            "path": path.encode(errors="backslashreplace").decode(),
            "line": finding.line,
            "rule": finding.rule,
            "severity": finding.severity,
            "message": _message(finding),
            "messages": finding.message._asdict(),
            "fix": finding.fix._asdict() if finding.fix else None,
            "also": finding.also,
            "fingerprint": finding.fingerprint(path),
            "places": finding.places(path),
        }
        for path, finding in _findings(report)
    ]
    return json.dumps({"findings": findings, "pages": len(report)}) + "\n"


def as_github(report: Report) -> str:
    in_text = {"%": "%25", "\r": "%0D", "\n": "%0A"}
    in_property = str.maketrans(in_text | {":": "%3A", ",": "%2C"})
    return "".join(
        f"::{_level(finding, 'notice')} file={path.translate(in_property)},line={finding.line},"
        f"title={finding.rule}::{_message(finding).translate(str.maketrans(in_text))}\n"
        for path, finding in _findings(report)
    )


def as_sarif(report: Report) -> str:
    rules = sorted({finding.rule for _, finding in _findings(report)})
    run = {
        "tool": {"driver": {"name": "docathon", "rules": [{"id": rule} for rule in rules]}},
        "results": [_sarif_result(path, finding) for path, finding in _findings(report)],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}) + "\n"


def _sarif_result(path: str, finding: Finding) -> dict[str, Any]:
    artifact = {"artifactLocation": {"uri": quote(path, errors="surrogateescape")}}
    result: dict[str, Any] = {
        "ruleId": finding.rule,
        "level": _level(finding, "note"),
        "message": {"text": _message(finding)},
        "locations": [{"physicalLocation": artifact | {"region": {"startLine": finding.line}}}],
    }
    if fix := finding.fix:
        replacement = {
            "deletedRegion": {"startLine": fix.line, "endLine": fix.end_line},
            "insertedContent": {"text": "\n".join(fix.lines)},
        }
        result["fixes"] = [{"artifactChanges": [artifact | {"replacements": [replacement]}]}]
    return result


def _findings(report: Report) -> Iterator[tuple[str, Finding]]:
    return ((path, finding) for path, findings in report.items() for finding in findings)


def _message(finding: Finding) -> str:
    return finding.message.zh_hans if LANGUAGE == "zh-hans" else finding.message.en


def _level(finding: Finding, for_style: str) -> str:
    return for_style if finding.severity == Severity.STYLE else finding.severity


OUTPUT_FORMATS = {"text": as_text, "json": as_json, "github": as_github, "sarif": as_sarif}
