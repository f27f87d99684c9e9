from allauth.account import views as sign_in
from allauth.socialaccount import views as social
from django.conf import settings
from django.urls import URLPattern, URLResolver, include, path, re_path

from tracker.api import api
from tracker.views import (
    account,
    activity,
    attention,
    board,
    claims,
    event_settings,
    home,
    imports,
    metrics,
    notices,
    people,
    progress,
    publishing,
    pull,
    queue,
    results,
    rulings,
    site,
    tasks,
    webhook,
)

pull_patterns = [
    path("", pull.pull, name="pull"),
    path("pictures/<slug:blob>", pull.picture, name="picture"),
    path("reviewer/", pull.assign, name="assign"),
    path("dismiss/", pull.dismiss, name="dismiss"),
]

event_patterns: list[URLPattern | URLResolver] = [
    path("", board.board, name="board"),
    path("pulse/", board.poll, name="poll"),
    path("tasks/", tasks.manage, name="tasks"),
    path("tasks/new/", tasks.edit, name="add-task"),
    path("tasks/<number>/edit/", tasks.edit, name="edit-task"),
    path("tasks/<number>/flag/", claims.flag, name="flag"),
    path("tasks/<number>/working/", claims.still_working, name="still-working"),
    path("tasks/<number>/", tasks.task, name="task"),
    path("tasks/<number>/release/", claims.release, name="release"),
    path("claim/", claims.claim, name="claim"),
    path("queue/", queue.queue, name="queue"),
    re_path(r"^pulls/(?P<repository>[\w.-]+/[\w.-]+)/(?P<number>[0-9]{1,9})/", include(pull_patterns)),
    path("progress/", progress.progress, name="progress"),
    path("badge.svg", progress.badge, name="badge"),
    path("results/", results.results, name="results"),
    path("close/", results.close, name="close"),
    re_path(r"^(?P<what>tasks|results)\.(?P<suffix>csv|xlsx|md|json)$", results.export, name="export"),
    path("activity/", activity.activity, name="activity"),
    path("attention/", attention.attention, name="attention"),
    path("report/", attention.report, name="report"),
    path("retry/", attention.retry, name="retry"),
    path("rulings/", rulings.rule, name="rule"),
    path("merge/", rulings.merge, name="merge"),
    path("publishing/", publishing.publishing, name="publishing"),
    path("import/", imports.import_tasks, name="import"),
    path("settings/", event_settings.edit, name="settings"),
    path("settings/repositories/", event_settings.change_repositories, name="repositories"),
    path("delete/", event_settings.delete, name="delete-event"),
    path("settings/team/", event_settings.change_team, name="team"),
    path("settings/blocked/", people.change_blocks, name="blocked"),
]

# Only the pages of allauth that work without email.
account_patterns: list[URLPattern | URLResolver] = [
    path("login/", sign_in.login, name="account_login"),
    path("logout/", sign_in.logout, name="account_logout"),
    path("inactive/", sign_in.account_inactive, name="account_inactive"),
    path("link/<int:user_id>/<token>/", site.sign_in_link, name="sign-in-link"),
]
if settings.GITHUB_CLIENT_ID:
    account_patterns += [
        path("", include("allauth.socialaccount.providers.github.urls")),
        path("cancelled/", social.login_cancelled, name="socialaccount_login_cancelled"),
        path("error/", social.login_error, name="socialaccount_login_error"),
    ]
else:
    account_patterns.append(path("signup/", sign_in.signup, name="account_signup"))

urlpatterns = [
    path("", home.home, name="home"),
    path("events/new/", imports.import_tasks, name="new-event"),
    path("events/<slug:slug>/", include(event_patterns)),
    path("queue/", queue.my_queue, name="my-queue"),
    path("drafts/<int:pk>/", imports.draft, name="draft"),
    path("contributors/<handle>/", people.contributor, name="contributor"),
    path("account/", account.account, name="account"),
    path("account/tokens/<int:pk>/revoke/", account.revoke, name="revoke-token"),
    path("account/delete/", account.delete, name="delete-account"),
    path("metrics", metrics.metrics, name="metrics"),
    path("notices/", notices.notices, name="notices"),
    path("notices/email/", notices.change_email, name="change-email"),
    path("notices/email/<token>/", notices.confirm_email, name="confirm-email"),
    path("people/", people.people, name="people"),
    path("people/<int:pk>/", people.change_person, name="person"),
    path("people/blocked/", people.change_blocks, name="site-blocked"),
    path("people/invitations/<int:pk>/revoke/", people.revoke, name="revoke-invitation"),
    path("sample/delete/", site.delete_sample, name="delete-sample"),
    path("accounts/", include(account_patterns)),
    path("language/<code>/", site.language, name="language"),
    path("api/v1/", api.urls),
    path("doctor/", site.doctor, name="doctor"),
    path("webhooks/github/", webhook.github, name="webhook"),
    path("healthz", site.health, name="health"),
]
