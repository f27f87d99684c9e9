"""Which tasks a pull request is about, on what evidence, and whether that is certain."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import NamedTuple

from tracker.matching.claims import ClaimFacts, claim_facts, claimed_for
from tracker.matching.clues import has_a_name
from tracker.matching.evidence import Facts, Verdict, weigh
from tracker.matching.files import TaskFiles, required_files
from tracker.matching.task_index import TaskIndex, task_indexes
from tracker.models import Claim, Event, PullRequest, Task, TrackingIssue
from tracker.models.pulls import Evidence
from tracker.parsing.changes import is_revert, is_translating
from tracker.parsing.ids import sort_key
from tracker.parsing.references import issues_in, parent_issues
from tracker.parsing.text import plain
from tracker.parsing.titles import (
    named_tasks,
    nearly_named_tasks,
    prefixes_in,
    tasks_without_label,
    tasks_without_prefix,
)

# An issue that closes this soon after a merge was closed by it.
_CLOSED_TOGETHER = timedelta(minutes=5)


class Match(NamedTuple):
    """Three primary keys: this pull request is for this task of this event."""

    event: int
    task: int
    pull: int


@dataclass
class Matches:
    certain: dict[Match, tuple[Evidence, ...]] = field(default_factory=dict)
    # The task is 0 if a pull request mentions the tracking issue, and nothing says which task it is for.
    suggested: dict[Match, tuple[Evidence, ...]] = field(default_factory=dict)
    needing_files: set[int] = field(default_factory=set)  # pull requests whose files can change the answer
    needing_title: set[int] = field(default_factory=set)  # It may have had a telling title at its merge.


def match_pulls(events: Sequence[Event], pulls: Sequence[PullRequest]) -> Matches:
    """Returns the tasks of these pull requests, unless they were opened before the event's start.

    A numbered title is certain, and then nothing else is weighed. The queries are the same for any number of
    events and pull requests.
    """
    matcher = _Matcher(events, pulls)
    for pull in pulls:
        matcher.add(pull)
    return matcher.matches


def prefix_of(event: Event) -> str:
    """Returns the prefix that numbers a title. An event that asks for none still takes its slug."""
    return event.prefix or event.slug


def keys_in_title(pull: PullRequest, prefix: str) -> set[str]:
    """Returns the sort keys of the tasks that its title names.

    After a merge, a task counts only if every title since the merge names it.
    """
    keys_of_titles = []
    for title in pull.titles:
        keys_of_titles.append({sort_key(id_) for id_ in named_tasks(title, prefix)})
    return set.intersection(*keys_of_titles)


def unknown_ids(title: str, prefix: str, known_keys: Collection[str]) -> list[str]:
    """Returns the ids in the title that no task has."""
    return [id_ for id_ in named_tasks(title, prefix) if sort_key(id_) not in known_keys]


def unnamed_tasks(
    title: str,
    paths: Sequence[str],
    linked: Sequence[Task],
    prefix: str,
    files: TaskFiles,
    tasks_by_key: Mapping[str, Task],
) -> list[Task]:
    """Returns the tasks that a pull request seems to be for, but is not linked to.

    Its files are better evidence than a title with a misspelt prefix, so they come first.
    """
    own_files = TaskFiles(linked)
    by_files = files.with_changed_page(path for path in paths if not own_files.of(path))
    if by_files:
        return by_files
    if linked:
        return []
    keys = {sort_key(id_) for id_ in nearly_named_tasks(title, prefix)}
    return [tasks_by_key[key] for key in sorted(keys) if key in tasks_by_key]


class _Matcher:
    def __init__(self, events: Sequence[Event], pulls: Sequence[PullRequest]) -> None:
        self.matches = Matches()
        self._events = events
        self._indexes = task_indexes(events)
        issues = TrackingIssue.objects.filter(event__in=events)
        self._tracking_issues = {
            event_pk: f"{name.lower()}#{number}"
            for event_pk, name, number in issues.values_list("event", "repository__name", "number")
        }
        self._claims: dict[tuple[int, int | None], list[ClaimFacts]] = defaultdict(list)
        claims = Claim.objects.filter(task__event__in=events, person__in={pull.author_id for pull in pulls})
        for claim in claim_facts(claims):
            self._claims[claim.event, claim.person].append(claim)

    def add(self, pull: PullRequest) -> None:
        events = [event for event in self._events if pull.created_at >= event.since and not pull.is_hidden]
        for event in events:
            if any(named_tasks(title, prefix_of(event)) for title in pull.titles):
                self._add_by_title(event, pull)
            else:
                self._add_by_evidence(event, pull)

    def _add_by_title(self, event: Event, pull: PullRequest) -> None:
        index = self._indexes[event.pk]
        for key in keys_in_title(pull, prefix_of(event)) & index.ids_by_key.keys():
            id_ = index.ids_by_key[key]
            self.matches.certain[Match(event.pk, index.pks[id_], pull.pk)] = (Evidence.TITLE,)
            is_merged = pull.state == PullRequest.State.MERGED
            if is_merged and id_ in index.tasks and len(required_files(index.tasks[id_])) > 1:
                self.matches.needing_files.add(pull.pk)

    def _add_by_evidence(self, event: Event, pull: PullRequest) -> None:
        index = self._indexes[event.pk]
        title = pull.titles[0]  # After a merge, it is the title that it was merged with.
        if pull.is_title_unsure and title != pull.title:
            if _has_evidence(index, self._facts(event, pull, pull.title, pull.body)):
                self.matches.needing_title.add(pull.pk)
            if not title:
                return
        facts = self._facts(event, pull, title, pull.body)
        if not _has_evidence(index, facts) and pull.changed_paths is None:
            return
        if is_revert(facts.title) or pull.reverts or (pull.is_reopened_after_landing and not pull.closed_at):
            return
        self.matches.needing_files.add(pull.pk)
        verdicts = weigh(index, facts)
        certain = self._without_doubt(event, pull, facts, verdicts)
        for id_, verdict in verdicts.items():
            found = self.matches.certain if id_ in certain else self.matches.suggested
            found[Match(event.pk, index.pks[id_], pull.pk)] = verdict.evidence
        if facts.refers_to_event and not verdicts and facts.paths is not None:
            self.matches.suggested[Match(event.pk, 0, pull.pk)] = (Evidence.REFERENCE,)

    def _without_doubt(
        self, event: Event, pull: PullRequest, facts: Facts, verdicts: Mapping[str, Verdict]
    ) -> set[str]:
        """Returns the ids whose verdict is certain, and does not rest on words that cannot be trusted."""
        if pull.created_at < event.reads_names_since:
            return set()
        index = self._indexes[event.pk]
        certain = {id_ for id_, verdict in verdicts.items() if verdict.is_certain}
        has_a_prefix = re.search(r"[\[【]", facts.title) and prefixes_in(facts.title)
        if has_a_prefix and not (facts.has_prefix or tasks_without_prefix(facts.title)):
            # It is numbered for another event, unless the files show that our prefix was only misspelt.
            with_files = {id_ for id_ in certain if Evidence.FILES in verdicts[id_].evidence}
            certain &= {*facts.closed, *with_files.intersection(facts.numbered)}
        if pull.is_body_unsure and certain:
            without_body = weigh(index, self._facts(event, pull, facts.title, ""))
            trusted = {id_ for id_, verdict in without_body.items() if verdict.is_certain}
            trusted |= {*facts.closed} & {*facts.claimed}
            certain &= trusted | _closed_by_the_merge(pull, [index.pks[id_] for id_ in facts.closed])
        return certain

    def _facts(self, event: Event, pull: PullRequest, title: str, body: str | None) -> Facts:
        index = self._indexes[event.pk]
        title = plain(title)
        body = plain(body or "")
        issues = issues_in(f"{title}\0\n{body}", pull.repository.name)
        parents = parent_issues(f"{title}\0\n{body}", pull.repository.name) if issues.mentioned else set()
        tracking_issue = self._tracking_issues.get(event.pk)
        closed = {index.ids_by_issue[ref] for ref in issues.closed if ref in index.ids_by_issue}
        with_prefix = tasks_without_label(title, prefix_of(event))
        numbers = with_prefix or tasks_without_prefix(title) or nearly_named_tasks(title, prefix_of(event))
        claimed, claimed_late = claimed_for(pull, self._claims.get((event.pk, pull.author_id), []))
        return Facts(
            title,
            body,
            pull.changed_paths,
            subject=f"{event.title} {event.prefix}",
            refers_to_event=tracking_issue in issues.mentioned,
            referred={index.ids_by_issue[ref] for ref in issues.mentioned if ref in index.ids_by_issue},
            closed=closed,
            closes_other_issue=bool(issues.closed - {tracking_issue}),
            is_part_of_event=tracking_issue in parents,
            is_part_of_other_issue=bool(tracking_issue and parents - {tracking_issue}),
            numbered={index.ids_by_key[key] for key in map(sort_key, numbers) if key in index.ids_by_key},
            has_prefix=bool(with_prefix),
            claimed=claimed & index.tasks.keys(),
            claimed_late=claimed_late,
        )


def _has_evidence(index: TaskIndex, facts: Facts) -> bool:
    """Returns whether anything but its files connects the pull request to the event."""
    if facts.refers_to_event or facts.referred or facts.numbered or facts.claimed:
        return True
    return is_translating(facts.title) or has_a_name(index, facts.title, facts.body)


def _closed_by_the_merge(pull: PullRequest, task_pks: list[int]) -> set[str]:
    """Returns the ids of the tasks whose issues closed with it. So it had their keywords at that time."""
    if not pull.closed_at:
        return set()
    period = (pull.closed_at - _CLOSED_TOGETHER, pull.closed_at + _CLOSED_TOGETHER)
    tasks = Task.objects.filter(pk__in=task_pks, issue_closed_at__range=period)
    return set(tasks.values_list("number", flat=True))
