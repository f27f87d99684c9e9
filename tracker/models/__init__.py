"""The tables, with their constraints and querysets. A task's status is not stored, but computed."""

from tracker.models.activity import Activity
from tracker.models.awards import Award
from tracker.models.claims import Claim, Command
from tracker.models.drafts import Draft
from tracker.models.events import Event, Membership, Repository, SampleLoad, TrackingIssue
from tracker.models.issues import TaskIssue, TrackingLabel
from tracker.models.jobs import Heartbeat, Job, Pause
from tracker.models.notices import Notice, Reminder
from tracker.models.people import Alias, ApiToken, Block, Invitation, Person
from tracker.models.posts import Delivery, Post, Write
from tracker.models.pulls import Intake, Link, PullRequest, Suggestion, WeighedClaims
from tracker.models.reviews import Assignment, Dismissal, Remark
from tracker.models.rulings import Ruling, SetAsideLink, Share
from tracker.models.runs import Finding, Picture, Preview, Run
from tracker.models.status import Status
from tracker.models.tasks import Task

__all__ = [
    "Activity",
    "Alias",
    "ApiToken",
    "Assignment",
    "Award",
    "Block",
    "Claim",
    "Command",
    "Delivery",
    "Dismissal",
    "Draft",
    "Event",
    "Finding",
    "Heartbeat",
    "Intake",
    "Invitation",
    "Job",
    "Link",
    "Membership",
    "Notice",
    "Pause",
    "Person",
    "Picture",
    "Post",
    "Preview",
    "PullRequest",
    "Remark",
    "Reminder",
    "Repository",
    "Ruling",
    "Run",
    "SampleLoad",
    "SetAsideLink",
    "Share",
    "Status",
    "Suggestion",
    "Task",
    "TaskIssue",
    "TrackingIssue",
    "TrackingLabel",
    "WeighedClaims",
    "Write",
]
