"""The catalogue of refusals: every reason for which Docathon says no, with its code and its sentence.

To add one, define it here and write ``raise refusals.ITS_NAME(placeholder=value)``. Pages, the API, commands
and the bot's replies all use the same sentence. Programs rely on the codes, so a code never changes.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext_lazy

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class Refused(Exception):
    """A code for programs, and a sentence that tells a person what to do."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message


@dataclass(frozen=True)
class Refusal:
    code: str
    sentence: "StrOrPromise"

    def __post_init__(self) -> None:
        BY_CODE.setdefault(self.code, self)

    def __call__(self, **values: object) -> Refused:
        """Returns the exception to raise, with the values put into the sentence."""
        return Refused(self.code, self.sentence % values if values else str(self.sentence))


BY_CODE: dict[str, Refusal] = {}  # the first refusal in this file with each code


def sentence_for(code: str, **values: object) -> str:
    """Returns the sentence for a stored code. A claim comment keeps only the codes of its refusals."""
    try:
        return BY_CODE[code](**values).message
    except KeyError:  # The sentence needs a value that the caller does not have.
        return str(_("This task cannot be claimed now."))


# Claiming or releasing one task

TASK_UNKNOWN = Refusal("task_unknown", _("This event has no such task."))
TASK_TAKEN = Refusal("task_taken", _("Already taken by %(names)s."))
TASK_DONE = Refusal("task_done", _("Already done."))
TASK_WITHDRAWN = Refusal("task_withdrawn", _("Withdrawn by the organizers."))
EVENT_NOT_BEGUN = Refusal("event_not_begun", _("The event has not started."))
EVENT_OVER = Refusal("event_over", _("The event is over."))
CLAIM_LIMIT = Refusal(
    "claim_limit",
    ngettext_lazy(
        "You can claim %(limit)d task at a time. Open a pull request for your task, or release it.",
        "You can claim up to %(limit)d tasks at a time. "
        "Open a pull request for one of your tasks, or release one.",
        "limit",
    ),
)
NOT_HELD = Refusal("not_held", _("You have no claim on this task."))
HELD_BY_PULL = Refusal(
    "held_by_pull", _("Your pull request still holds this task. Close it, or change its title.")
)

# Permissions

NOT_ADMINISTRATOR = Refusal("forbidden", _("Only a site administrator can do this."))
NOT_ORGANIZER = Refusal("forbidden", _("Only this event's organizers can do this."))
NOT_REVIEWER = Refusal("forbidden", _("Only this event's reviewers can do this."))
NOT_INVITED_TO_EVENT = Refusal("forbidden", _("Only invited people can take part in this event."))
BLOCKED = Refusal("blocked", _("%(name)s is blocked from this event."))
SAMPLE = Refusal("sample", _("The sample never contacts GitHub. Import an event of your own."))
EVENT_CLOSED = Refusal("closed", _("This event is closed and its results are frozen. Reopen it first."))
TOO_MANY_CHANGES = Refusal(
    "rate_limited", _("You made too many changes in a short time. Wait a minute, then try again.")
)

# Typed values

UNREADABLE_IDS = Refusal(
    "unreadable",
    _(
        "Enter only task numbers, like 8, 28-30. A range must go from low to high. "
        "You can enter up to %(most)d tasks at once."
    ),
)
UNKNOWN_TASKS = Refusal("task_unknown", _("Enter only task numbers of this event, like 8, 28-30."))
UNKNOWN_NAME = Refusal(
    "unknown_name", _("No task is called “%(name)s”. Type its name as it is on the board.")
)
AMBIGUOUS_NAME = Refusal(
    "ambiguous_name",
    _("Several tasks fit “%(name)s”. Type the whole name, the file's path, or an issue as OWNER/NAME#11."),
)
TOO_MANY_NAMES = Refusal("too_many_names", _("You can enter up to %(most)d names at once."))
BAD_REPOSITORY = Refusal("bad_repository", _("“%(name)s” is not a repository. Write it as OWNER/NAME."))
NO_REASON = Refusal("no_reason", _("Give a reason of at most %(most)d characters."))
BAD_LOGIN = Refusal("bad_login", _("“%(name)s” is not a GitHub login."))
UNKNOWN_LOCAL_ACCOUNT = Refusal("unknown_person", _("There is no local account called %(name)s."))
UNKNOWN_SETTING = Refusal("bad_setting", _("There is no setting “%(name)s”. The settings are: %(names)s."))
SETTING_WITHOUT_VALUE = Refusal("bad_setting", _("Write the setting as %(name)s=VALUE."))
BAD_SETTING = Refusal("bad_setting", _("%(name)s: %(error)s"))
INVALID = Refusal("invalid", "%(errors)s")

# Events and their teams

ISSUE_REPOSITORY_STAYS = Refusal("issue_repository", _("The tracking issue's repository cannot be removed."))
ISSUE_TAKEN = Refusal(
    "issue_taken", _("Another event already publishes to %(issue)s. Turn off publishing in that event first.")
)
OWN_TEAM_ROLE = Refusal("own_role", _("Ask another organizer to change your own role."))
HAS_ROLE = Refusal(
    "has_role", _("%(name)s is an administrator, organizer or reviewer. Remove that role first.")
)

# Tasks

BAD_TASK_ID = Refusal("bad_id", _("A task's id must look like 8 or A-1."))
TASK_ID_EXISTS = Refusal("repeated_id", _("Task %(id)s already exists."))
FLAGGED_ALREADY = Refusal(
    "flagged", _("You have already flagged this task. The organizers have been notified.")
)
NOTHING_CHOSEN = Refusal("nothing_chosen", _("Select the tasks to change."))
BAD_BULK_VALUE = Refusal("bad_value", _("“%(value)s” is not a valid value for this field."))

# Reviews

FINDING_GONE = Refusal(
    "no_finding", _("That finding no longer exists. The author may have pushed a new commit.")
)
CHOOSE_REVIEWER = Refusal("no_reviewer", _("Choose one of the event's reviewers."))
OWN_PULL = Refusal("own_pull", _("An author cannot review their own pull request."))

# Rulings

UNKNOWN_RULING = Refusal("unknown_ruling", _("The correction is unknown or incomplete."))
PULL_NOT_READ = Refusal(
    "unknown_pull",
    _(
        "Pull request %(name)s was not found among the synced pull requests of this event's "
        "repositories. Check its number."
    ),
)
BAD_PULL = Refusal("unknown_pull", _("Write the pull request “%(name)s” as OWNER/NAME#123."))
BAD_PERCENTAGE = Refusal(
    "bad_shares", _("A name can be followed by only one percentage, which must be a whole number.")
)
PERSON_NAMED_TWICE = Refusal("bad_shares", _("List each person only once."))
BAD_SHARES = Refusal("bad_shares", _("Each share must be at least 1%. The total must not be more than 100%."))
RESTORE_FIRST = Refusal("task_settled", _("Task %(id)s is withdrawn. Restore it under Tasks first."))
TASK_SETTLED = Refusal("task_settled", _("Task %(id)s is done or withdrawn."))
INVITE_FIRST = Refusal("not_invited", _("Invite %(name)s to this event first."))
NOTHING_TO_RELEASE = Refusal(
    "not_held",
    _("%(name)s has not claimed task %(id)s. If a pull request holds the task, unlink the pull request."),
)
NOT_LINKED = Refusal("not_linked", _("#%(number)d is not linked to task %(id)s."))
PERSON_ONLY_IF_DONE = Refusal(
    "not_done",
    _("Fill in “Done by” only when you set the status to Done. To give the task to someone, use Assign."),
)
SAY_WHO_DID_IT = Refusal(
    "whose", _("Several people are working on task %(id)s. Enter the person who finished it.")
)
NO_CREDIT_YET = Refusal("not_done", _("Task %(id)s is not done, so it has no credit yet."))
UNDONE_ALREADY = Refusal("undone", _("That correction has already been undone."))
CLAIMED_SINCE = Refusal(
    "task_taken", _("%(name)s claimed task %(id)s after this correction. Release that claim first.")
)

# People and accounts

OWN_ADMINISTRATOR_ROLE = Refusal("own_role", _("Ask another administrator to change your own role."))
LAST_ADMINISTRATOR = Refusal(
    "own_role", _("You are the only administrator. Make someone else an administrator first.")
)
TOO_MANY_TOKENS = Refusal("tokens", _("There are %(count)d tokens already. Revoke one first."))
NO_INVITATION = Refusal("not_invited", _("Ask the site's administrator for an invitation."))
NAME_TAKEN = Refusal("name_taken", _("That name has just been taken. If it was you, sign in."))
NOT_BINDABLE = Refusal("not_bindable", _("Choose a local account and a GitHub login."))
ALREADY_BOUND = Refusal("already_bound", _("%(login)s is already bound to another account."))
NOT_MERGEABLE = Refusal(
    "not_mergeable", _("Choose two different people. The one that you keep must have a GitHub login.")
)
ADMINISTRATOR_NOT_MERGEABLE = Refusal(
    "not_mergeable", _("An administrator cannot be merged into another person.")
)
MERGE_NEEDS_ADMINISTRATOR = Refusal(
    "needs_administrator",
    _("%(name)s has an account or works in other events. Ask a site administrator to merge them."),
)
NOT_IN_EVENT = Refusal("unknown_person", _("Nobody called %(name)s has worked in this event."))

# Imports

BAD_ISSUE = Refusal("bad_issue", _("Enter the URL of an issue or of a label, or OWNER/NAME#123."))
BAD_LABEL = Refusal("bad_label", _("Give exactly one label. Its name must have no comma."))
LABEL_WITHOUT_REPOSITORY = Refusal(
    "no_repository", _("Name the repositories in which to look for the label.")
)
NO_LABELLED_ISSUES = Refusal(
    "no_tasks", _("No task has the label “%(label)s” in %(names)s. Check the label's spelling.")
)
TOO_MANY_ISSUES = Refusal(
    "too_many_issues", _("More than %(most)d issues and pull requests have this label in %(name)s.")
)
OTHER_LABEL = Refusal(
    "other_label", _("This event already uses the label “%(label)s”. To import an issue, create a new event.")
)
MANY_WITHDRAWN = Refusal(
    "many_withdrawn",
    _(
        "The latest edit would withdraw %(count)d tasks, No.%(ids)s (%(titles)s). "
        "If that is right, choose “Import again” on the Tasks page, and then “Read the issue again”. "
        "Otherwise put the rows back."
    ),
)
ONE_SOURCE = Refusal("one_source", _("Give either a task list as SOURCE, or a label with --label."))
OTHER_HOST = Refusal("other_host", _("This site reads issues from %(url)s only."))
GITHUB_FAILED = Refusal("github", "%(explanation)s")
BAD_SLUG = Refusal(
    "bad_slug", _("“%(slug)s” is not a valid event name. Use up to 60 letters, digits and hyphens.")
)
OTHER_ISSUE = Refusal(
    "other_issue", _("This event already uses %(issue)s. To import a different issue, create a new event.")
)
REPOSITORY_NOT_WATCHED = Refusal("not_watched", _("Only a site administrator can add a repository."))
NO_TASKS = Refusal(
    "no_tasks",
    _("No tasks were found. List them as a checklist, or in a table under headers such as id and title."),
)
REPEATED_ID = Refusal(
    "repeated_id", _("Two tasks have the id %(id)s. Give one of them another id, or strike it out.")
)
ID_TAKEN = Refusal(
    "id_taken", _("No.%(id)s is “%(title)s”, which was added on the site. Give the row another id.")
)
IDS_MOVED = Refusal(
    "ids_moved",
    _(
        "“%(title)s” is No.%(old)s, but the list now calls it No.%(new)s. "
        "Claims and points would move to other tasks. "
        "Give each row its old id and new rows new ids, or remove the id column."
    ),
)
CANNOT_READ_LIST = Refusal(
    "no_file", _("Cannot read %(name)s: %(reason)s. Give a file, an issue's URL or OWNER/NAME#123.")
)
_LIMITS = _(
    "A task list can be %(size)d MB at most, with up to %(rows)d tasks. Split it into several events."
)
TOO_MANY_TASKS = Refusal("too_large", _LIMITS)
# The keys of these two tables are the faults that the reader of a task list reports.
BAD_ROWS = {
    "repeated": Refusal(
        "bad_row", _("Row %(row)s repeats the id %(value)s of row %(other)s. Give one of them another id.")
    ),
    "id": Refusal(
        "bad_row",
        _(
            "Row %(row)s has “%(value)s” as its id, but an id must look like 8 or A-1. "
            "Correct or remove the row."
        ),
    ),
    "changed_id": Refusal(
        "bad_row",
        _(
            "Row %(row)s has “%(value)s” as its id, which looks like a date or a decimal number. "
            "Format the column as text, and use ids like 8 or A-1."
        ),
    ),
    "formula": Refusal(
        "bad_row",
        _(
            "Row %(row)s has the formula “%(value)s”, but the file does not contain its result. "
            "Open and save the file in a spreadsheet program, or type the value."
        ),
    ),
    "error": Refusal(
        "bad_row", _("Row %(row)s has the error “%(value)s”. Correct the formula, or type the value.")
    ),
    "title": Refusal("bad_row", _("Row %(row)s has no title. Give it one, or remove the row.")),
    "stray": Refusal(
        "bad_row",
        _(
            "Row %(row)s has more cells than the header: “%(value)s”. "
            "If a cell contains the separator, put that cell in quotes."
        ),
    ),
    "quotes": Refusal(
        "bad_row", _("Row %(row)s has an unmatched quotation mark, or a cell that is too long.")
    ),
}
UNREADABLE_FILES = {
    "encoding": Refusal("encoding", _("%(name)s is not text in a known encoding. Save it as UTF-8.")),
    "workbook": Refusal(
        "workbook",
        _("%(name)s could not be read as a workbook. Save it as .xlsx or .csv, without a password."),
    ),
    "json": Refusal("json", _("%(name)s is not one of Docathon's JSON exports.")),
    "size": Refusal("size", _LIMITS),
}

# Commands

NO_REDIS = Refusal("no_redis", _("Separate processes need Redis to communicate. Set REDIS_URL."))
CANNOT_LISTEN = Refusal(
    "address", _("Cannot listen on %(host)s:%(port)d: %(reason)s. Choose another --port or --host.")
)
UNKNOWN_EVENT = Refusal("unknown_event", _("There is no event “%(slug)s”. The events are: %(slugs)s"))
NO_TOKENS = Refusal("no_tokens", _("%(name)s has no token."))
NO_DATA = Refusal("no_data", _("There is no data in %(name)s. Check DOCATHON_DATA_DIR and DATABASE_URL."))
CANNOT_WRITE = Refusal("no_file", _("Cannot write %(name)s: %(reason)s."))
CANNOT_READ = Refusal("no_file", _("Cannot read %(name)s: %(reason)s."))
NEWER_BACKUP = Refusal("newer", _("This backup is from a newer release. Upgrade Docathon first."))
DATABASE_NOT_EMPTY = Refusal(
    "not_empty", _("The database already contains data. To replace it, add --force.")
)
DAMAGED_BACKUP = Refusal("damaged", _("This is not a complete Docathon backup. Nothing was changed."))
