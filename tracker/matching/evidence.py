"""Weighs the evidence that a pull request is for a task, as a maintainer would.

Two pieces that agree make a link, unless something speaks against it. One piece makes a suggestion.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from tracker.matching.clues import (
    Name,
    files_of,
    named_by_chapter,
    named_in_pieces,
    named_loosely,
    names_in,
    without_names,
)
from tracker.matching.files import is_code, is_page
from tracker.matching.task_index import TaskIndex
from tracker.models.pulls import Evidence
from tracker.parsing.changes import (
    Change,
    announces_a_task,
    catches_up,
    change_in,
    fixes_a_whole_page,
    has_only_fillers,
    is_about_docs,
    is_about_docstrings,
    is_translating,
    languages_in,
    seems_english,
    translates_whole_pages,
    without_side_fixes,
)
from tracker.parsing.descriptions import Role

# A pull request is a sweep if it changes more tasks, or more other pages, than it gives a reason for.
MOST_UNEXPLAINED_TASKS = 3
MOST_OTHER_PAGES = 8
MOST_SUGGESTED = 30


class Verdict(NamedTuple):
    evidence: tuple[Evidence, ...]
    is_certain: bool


@dataclass(frozen=True)
class Facts:
    """What is known of one pull request, for one event. Tasks are given by their ids."""

    title: str
    body: str = ""
    paths: Sequence[str] | None = None  # None until they are read
    subject: str = ""  # what the event is called
    refers_to_event: bool = False  # by its tracking issue
    referred: Collection[str] = ()  # by the task's own issue
    closed: Collection[str] = ()  # by a keyword
    closes_other_issue: bool = False
    is_part_of_event: bool = False  # It says "Part of" or "Towards".
    is_part_of_other_issue: bool = False
    numbered: Collection[str] = ()  # in a title that is not in the event's form
    has_prefix: bool = False  # as in "[Tea Docs 24]"
    claimed: Collection[str] = ()
    claimed_late: Collection[str] = ()  # after the merge


def weigh(index: TaskIndex, facts: Facts) -> dict[str, Verdict]:
    """Returns a verdict for each task that the pull request is for, or may be for."""
    verdicts = _Case(index, facts).verdicts()
    if sum(not verdict.is_certain for verdict in verdicts.values()) > MOST_SUGGESTED:
        return {id_: verdict for id_, verdict in verdicts.items() if verdict.is_certain}
    return verdicts


class _Case:
    def __init__(self, index: TaskIndex, facts: Facts) -> None:
        self.index = index
        self.facts = facts
        self.files = files_of(index, facts.paths or ())
        self.is_docs = self.files.has_pages or not facts.paths or is_about_docs(facts.title)
        self._read_names(without_side_fixes(facts.title))
        self.pointed_at = {*self.named, *facts.numbered, *facts.referred, *facts.closed}
        self.unexplained = self.files.own - self.pointed_at - {*facts.claimed}
        allowed = 2 * len(self.files.own & self.pointed_at)
        has_many_tasks = len(self.unexplained) > max(MOST_UNEXPLAINED_TASKS, allowed)
        has_many_pages = len(self.files.other_pages) > MOST_OTHER_PAGES + allowed
        self.is_sweep = (has_many_tasks or has_many_pages) and not self._is_a_batch_of_translations()
        self.has_name_in_title = any(name.is_in_title for name in self.named.values())

    def verdicts(self) -> dict[str, Verdict]:
        verdicts = {}
        for id_ in self.pointed_at | self.files.own | {*self.facts.claimed}:
            if id_ not in self.index.tasks:  # It is withdrawn.
                if id_ in self.facts.closed:
                    verdicts[id_] = Verdict((Evidence.KEYWORD,), True)
                continue
            evidence = self._evidence_for(id_)
            if {*evidence} <= {Evidence.NAME, Evidence.FILES} and self._is_for_another_language:
                continue
            change = self._change_to(id_)
            if self._is_certain(id_, set(evidence), change):
                verdicts[id_] = Verdict(evidence, True)
            elif self._is_worth_asking(id_, set(evidence), change):
                verdicts[id_] = Verdict(evidence, False)
        return verdicts

    def _read_names(self, title: str) -> None:
        """Sets which tasks the text names as its work, and which it leaves for later."""
        names = names_in(self.index, title, self.facts.body)
        current = [name for name in names if name.role in (Role.LISTED, Role.PROSE)]
        # The first name in a title is its subject, even beside a word such as "next".
        current += [name for name in names[:1] if name.is_in_title and name.role == Role.LATER]
        by_files = named_by_chapter(self.index, title, self.files.own)
        by_files = by_files or named_in_pieces(self.index, title, self.files.own, current)
        if not any(name.is_in_title for name in names):
            by_files = by_files or named_loosely(self.index, title, self.files.own)
        has_clear_title = bool(by_files) or any(name.is_in_title and name.is_whole for name in current)
        has_clear_name = any(name.is_whole and (name.is_in_title or not name.is_ordinary) for name in current)
        self.named: dict[str, Name] = {}
        for name in current:
            if id_ := self._task_called(name, has_clear_title, has_clear_name):
                self.named.setdefault(id_, name)
        for id_ in by_files:
            self.named[id_] = Name((id_,), Role.PROSE, is_in_title=True, is_whole=True)
        self.listed = {
            id_ for name in current if name.role == Role.LISTED and not name.is_in_title for id_ in name.ids
        }
        self.for_later = set()
        for name in names:
            for id_ in name.ids if name.is_whole else ():
                is_listed_for_later = name.role == Role.LISTED_FOR_LATER and id_ not in self.listed
                if is_listed_for_later or (name.role == Role.LATER and id_ not in self.named):
                    self.for_later.add(id_)

    def _task_called(self, name: Name, has_clear_title: bool, has_clear_name: bool) -> str | None:
        """Returns the one task that the name means. An unclear name needs files or a claim to confirm it."""
        stands_out = name.is_in_title or name.role == Role.LISTED
        may_be_an_aside = has_clear_title or name.is_ordinary or name.is_remark
        if name.is_whole and len(name.ids) == 1 and (stands_out or not may_be_an_aside):
            return name.ids[0]
        if not (name.is_whole or name.is_in_title):
            return None
        confirmed = (
            [id_ for id_ in name.ids if id_ in self.files.own] if stands_out or not has_clear_title else []
        )
        if not confirmed and (stands_out if name.is_whole else not has_clear_name):
            confirmed = [id_ for id_ in name.ids if id_ in self.facts.claimed]
            if not confirmed and name.is_object and self.facts.refers_to_event:
                members = [id_ for id_ in name.ids if not self.index.has_members(id_)]
                confirmed = [id_ for id_ in members if self._is_in_changed_module(id_)]
        return confirmed[0] if len(confirmed) == 1 else None

    def _evidence_for(self, id_: str) -> tuple[Evidence, ...]:
        facts = self.facts
        name = self.named.get(id_)
        is_in_title = id_ in facts.numbered or (name and name.is_in_title)
        is_named_plainly = is_in_title and self._change_to(id_) == Change.WORK
        found = {
            Evidence.TITLE: id_ in facts.numbered,
            Evidence.KEYWORD: id_ in facts.closed,
            Evidence.REFERENCE: facts.refers_to_event or (id_ in facts.referred and id_ not in facts.closed),
            Evidence.NAME: name,
            Evidence.FILES: id_ in self.files.own or (id_ in self.pointed_at and self._may_change(id_)),
            Evidence.CLAIM: id_ in facts.claimed or (id_ in facts.claimed_late and is_named_plainly),
        }
        return tuple(evidence for evidence, is_found in found.items() if is_found)

    def _may_change(self, id_: str) -> bool:
        """Returns whether a changed file may be the task's. That only confirms what the text says."""
        if id_ in self.files.shared:
            return self.is_docs
        if any(self.index.may_be_page_of(id_, path, self.facts.title) for path in self.files.other_pages):
            return True
        return self._is_in_changed_module(id_) and is_about_docs(self.facts.title)

    def _is_in_changed_module(self, id_: str) -> bool:
        return any(self.index.may_be_module_of(id_, path) for path in self.facts.paths or ())

    def _change_to(self, id_: str) -> Change:
        facts = self.facts
        titles = [self.index.tasks[other].title for other in (id_, *self.named)]
        return change_in(facts.title, facts.body, " ".join([facts.subject, *titles]))

    def _is_certain(self, id_: str, evidence: set[Evidence], change: Change) -> bool:
        facts = self.facts
        if Evidence.KEYWORD in evidence:
            return True
        if Evidence.TITLE in evidence:
            return (facts.has_prefix or len(evidence) > 1) and not self._has_other_files(id_, evidence)
        if len(evidence) < 2 or change == Change.SMALL or id_ in self.for_later:
            return False
        if id_ not in facts.referred and (facts.closed or facts.numbered):
            return False  # It says which tasks it is for.
        if facts.paths is None:
            return False
        has_many_pages = len(self.files.own) > MOST_UNEXPLAINED_TASKS
        if change != Change.WORK and has_many_pages and not self.has_name_in_title:
            return False  # It is a sweep, even if its description lists the pages.
        if id_ not in facts.referred and (
            self._is_tooling(id_, evidence) or self._is_a_correction(id_, evidence, change)
        ):
            return False
        if id_ in self.named or id_ in facts.referred:
            return self._is_certain_by_words(id_, evidence, change)
        return not self.is_sweep and self._is_certain_without_a_name(id_, evidence, change)

    def _is_tooling(self, id_: str, evidence: set[Evidence]) -> bool:
        """Returns whether it only changes what helps to run the event, and not the task."""
        if Evidence.FILES in evidence or not self.files.is_only_tooling:
            return False
        name = self.named.get(id_)
        stands_out = id_ in self.listed or (name and name.is_in_title)
        # Taking an object off a script's list of exceptions may be all that is left to do.
        may_be_the_work = self.index.is_code(id_) or Evidence.CLAIM in evidence
        return not (stands_out and may_be_the_work and is_about_docs(self.facts.title))

    def _is_a_correction(self, id_: str, evidence: set[Evidence], change: Change) -> bool:
        """Returns whether someone with no claim seems only to correct the task's file."""
        facts = self.facts
        if id_ not in self.files.own or Evidence.CLAIM in evidence:
            return False
        if is_code(self.index.tasks[id_].title) or not self.files.has_pages:
            may_be_the_work = is_about_docs(facts.title) or facts.is_part_of_event
            return change == Change.FIX and not (
                may_be_the_work or fixes_a_whole_page(self._other_words, facts.subject)
            )
        if change == Change.FIX:
            return not fixes_a_whole_page(self._other_words, facts.subject)
        if is_about_docs(facts.title):
            return False
        name = self.named.get(id_)
        if name and name.is_in_title and name.is_place:
            return True
        # In other languages, we know too few of the words for a small edit.
        return not (seems_english(self._other_words) or facts.is_part_of_event or self._announces_a_task())

    def _is_a_batch_of_translations(self) -> bool:
        facts = self.facts
        if not (facts.refers_to_event and self.files.has_translations):
            return False
        return translates_whole_pages(self._other_words, " ".join([facts.subject, *(facts.paths or ())]))

    @cached_property
    def _is_for_another_language(self) -> bool:
        """Whether the event's title names a language, and all pages are translations into others."""
        wanted = languages_in(self.facts.subject)
        return bool(wanted and self.files.languages) and self.files.languages.isdisjoint({*wanted, "", "en"})

    @cached_property
    def _other_words(self) -> str:
        return without_names(self.index, self.facts.title)

    def _announces_a_task(self) -> bool:
        if self.files.has_translations and catches_up(self._other_words):
            return True
        return announces_a_task(self._other_words, self.facts.body, self.facts.subject)

    def _is_certain_without_a_name(self, id_: str, evidence: set[Evidence], change: Change) -> bool:
        facts = self.facts
        if Evidence.FILES in evidence:
            if change != Change.WORK and len(self.files.own) > 1 and self.unexplained:
                return False  # one correction on several pages
            if Evidence.CLAIM in evidence:
                return len(self.unexplained) <= 1 or (change == Change.WORK and facts.refers_to_event)
            if len(self.files.own) > 1 and not self._announces_a_task():
                return False
            # A pull request for one task often mends a link on the page of another.
            has_own_claim = not self.files.own.isdisjoint(facts.claimed)
            return not (self.pointed_at or has_own_claim or self.files.has_several_languages)
        is_only_claim = len(facts.claimed) == 1 and not self.pointed_at
        misses_files = facts.paths and self.index.tasks[id_].files and id_ not in self.files.shared
        return is_only_claim and self.is_docs and not (self.files.own or misses_files)

    def _is_certain_by_words(self, id_: str, evidence: set[Evidence], change: Change) -> bool:
        """Decides on a task that the text names, or whose own issue it mentions."""
        name = self.named.get(id_)
        if self._has_other_files(id_, evidence) or self._is_a_change_to_code(id_, evidence, change):
            return False
        if Evidence.FILES not in evidence:
            if self.is_sweep:
                return False
            if Evidence.REFERENCE in evidence and Evidence.CLAIM not in evidence:
                is_only_prose = name and not (
                    name.is_in_title or id_ in self.listed or self.index.is_code(id_)
                )
                return not (self.files.other_pages and (self._is_short(id_) or is_only_prose))
            return self.is_docs or Evidence.REFERENCE in evidence
        if evidence & {Evidence.REFERENCE, Evidence.CLAIM}:
            return not self.is_sweep or {Evidence.REFERENCE, Evidence.NAME} <= evidence
        # Only the name and the files agree. That is also true of most small edits to the page.
        assert name
        facts = self.facts
        if self.is_sweep or self.files.has_several_languages or facts.is_part_of_other_issue:
            return False
        if facts.closes_other_issue and not is_translating(facts.title):
            return False  # It answers a bug report. But translators often open an issue for their page.
        if not self.files.has_pages and id_ not in self.files.own:
            return name.is_in_title and is_about_docstrings(facts.title)
        # A new page is often registered in one module.
        has_much_code = len(self.files.other_code) > (1 if is_about_docs(facts.title) else 0)
        return change == Change.WORK and not (name.is_place or has_much_code) and self._announces_a_task()

    def _is_a_change_to_code(self, id_: str, evidence: set[Evidence], change: Change) -> bool:
        """Returns whether it seems to mend or extend the thing that the task should document."""
        facts = self.facts
        if not self.files.other_code or is_about_docs(facts.title) or id_ in facts.referred:
            return False
        if Evidence.REFERENCE not in evidence:
            return change != Change.WORK
        if id_ in self.files.own or id_ in self.listed:
            return False
        if change != Change.WORK or self._is_short(id_):
            return True
        if Evidence.CLAIM in evidence or facts.is_part_of_event:
            return False
        return not has_only_fillers(self._other_words, facts.subject)

    def _is_short(self, id_: str) -> bool:
        """Returns whether the task's name is one word, which the name of another page may have too."""
        return self.index.tasks[id_].title.isalnum()

    def _has_other_files(self, id_: str, evidence: set[Evidence]) -> bool:
        """Returns whether the files say that the work is on something else."""
        if Evidence.FILES in evidence or not self.facts.paths:
            return False
        if any(self.index.has_longer_name(id_, path, self.facts.title) for path in self.files.other_pages):
            return True
        misses_listed_page = self.files.other_pages and any(map(is_page, self.index.tasks[id_].paths))
        return bool(self.files.own or misses_listed_page)

    def _is_worth_asking(self, id_: str, evidence: set[Evidence], change: Change) -> bool:
        if evidence & {Evidence.KEYWORD, Evidence.TITLE}:
            return True
        if self.facts.paths is None or id_ in self.for_later:
            return False
        if id_ in self.facts.referred:
            return True
        if self.is_sweep and id_ not in self.named:
            return Evidence.FILES in evidence and len(evidence) > 1 and change != Change.SMALL
        if id_ in self.files.own:
            return True
        if change == Change.SMALL:
            return False
        if name := self.named.get(id_):
            return len(evidence) > 1 or (name.is_in_title and self.is_docs)
        is_about_no_task = not (self.pointed_at or self._has_other_files(id_, evidence))
        shows_docs = self.files.has_pages or is_about_docs(self.facts.title)
        return is_about_no_task and (shows_docs or Evidence.REFERENCE in evidence)
