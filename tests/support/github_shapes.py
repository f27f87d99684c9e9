"""Fills the fake's few facts up to the objects that GitHub's OpenAPI description requires."""

URL = "https://github.invalid/unused"
_TIME = "2025-01-01T00:00:00Z"


def _shape(urls="", nulls="", zeros="", falses="", **others):
    return {
        "id": 1,
        "node_id": "unused",
        "url": URL,
        "html_url": URL,
        **{f"{name}_url": URL for name in urls.split()},
        **dict.fromkeys(nulls.split()),
        **dict.fromkeys(zeros.split(), 0),
        **dict.fromkeys(falses.split(), False),
        **others,
    }


def _links(names):
    return {name: {"href": URL} for name in names.split()}


_DATED = {"created_at": _TIME, "updated_at": _TIME}
_USER = _shape(
    "avatar events followers following gists organizations received_events repos starred subscriptions",
    "gravatar_id",
    falses="site_admin",
    login="owner",
    type="User",
)
_REPOSITORY = _shape(
    "archive assignees blobs branches collaborators comments commits compare contents contributors "
    "deployments downloads events forks git_commits git_refs git_tags hooks issue_comment issue_events "
    "issues keys labels languages merges milestones notifications pulls releases stargazers statuses "
    "subscribers subscription tags teams trees clone git mirror ssh svn",
    "description homepage language license",
    "forks forks_count open_issues open_issues_count size stargazers_count watchers watchers_count "
    "network_count subscribers_count",
    "fork private archived disabled has_issues has_projects has_wiki has_pages has_discussions has_downloads",
    name="name",
    full_name="owner/name",
    owner=_USER,
    default_branch="main",
    pushed_at=_TIME,
    **_DATED,
)
_BRANCH = {"label": "owner:main", "ref": "main", "user": _USER, "repo": _REPOSITORY}
_LISTED_PULL = _shape(
    "comments commits diff issue patch review_comment review_comments statuses",
    "assignee merge_commit_sha milestone auto_merge",
    falses="locked",
    labels=[],
    author_association="NONE",
    _links=_links("comments commits statuses html issue review_comments review_comment self"),
)
_SHAPES = {
    "user": _USER
    | _shape(
        "",
        "bio blog company email hireable location name",
        "followers following public_gists public_repos",
        **_DATED,
    ),
    "repository": _REPOSITORY,
    "issue": _shape(
        "comments events labels repository",
        "assignee closed_at milestone user",
        "comments",
        "locked",
        labels=[],
        state="open",
        **_DATED,
    ),
    "comment": _shape("issue"),
    "listed pull": _LISTED_PULL,
    "pull": _LISTED_PULL
    | _shape(
        "",
        "mergeable merged_by",
        "additions changed_files commits deletions",
        "merged maintainer_can_modify",
        mergeable_state="unknown",
    ),
    "review": _shape("pull_request", body="", _links=_links("html pull_request")),
    "line comment": _shape(
        "pull_request",
        "pull_request_review_id",
        diff_hunk="",
        path="README.md",
        body="",
        commit_id="0",
        _links=_links("self html pull_request"),
        **_DATED,
    ),
    "reaction": _shape(**_DATED),
    "label": _shape("", "description", falses="default", color="ffffff"),
    "event": _shape("", "commit_id commit_url performed_via_github_app lock_reason", actor=_USER),
    "status": _shape("", "avatar_url description target_url creator", **_DATED),
    "app": _shape(
        "external", "description", name="Tea bot", owner=_USER, permissions={}, events=[], **_DATED
    ),
    "installation": _shape(
        "access_tokens repositories",
        "single_file_name account suspended_by suspended_at",
        "app_id target_id",
        app_slug="tea-bot",
        target_type="User",
        repository_selection="all",
        events=[],
        **_DATED,
    ),
}


def shaped(kind, facts):
    if facts is None or kind is None:
        return facts
    if isinstance(facts, list):
        return [shaped(kind, each) for each in facts]
    whole = _SHAPES[kind] | facts
    if whole.get("user"):
        whole["user"] = _USER | whole["user"]
    for end in {"base", "head"} & whole.keys():
        whole[end] = _BRANCH | whole[end]
    return whole
