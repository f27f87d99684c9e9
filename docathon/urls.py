from allauth.account import views as account
from allauth.socialaccount import views as social
from django.conf import settings
from django.urls import URLPattern, URLResolver, include, path, re_path
from django.views.i18n import set_language

from tracker.api import api
from tracker.views import board, claims, event_settings, home, imports, people, pull, queue, site, task

pull_patterns = [
    path("", pull.pull, name="pull"),
    path("pictures/<slug:blob>", pull.picture, name="picture"),
    path("reviewer/", pull.assign, name="assign"),
    path("dismiss/", pull.dismiss, name="dismiss"),
    path("link/", pull.link, name="link"),
]

event_patterns: list[URLPattern | URLResolver] = [
    path("", board.board, name="board"),
    path("pulse/", board.pulse, name="pulse"),
    path("tasks/<number>/", task.task, name="task"),
    path("tasks/<number>/release/", claims.release, name="release"),
    path("claim/", claims.claim, name="claim"),
    path("queue/", queue.queue, name="queue"),
    re_path(r"^pulls/(?P<repository>[\w.-]+/[\w.-]+)/(?P<number>[0-9]{1,9})/", include(pull_patterns)),
    path("import/", imports.import_tasks, name="import"),
    path("settings/", event_settings.edit, name="settings"),
    path("settings/repositories/", event_settings.change_repositories, name="repositories"),
    path("delete/", event_settings.delete, name="delete-event"),
    path("settings/team/", event_settings.change_team, name="team"),
]

# Of allauth's pages, those that work without email.
account_patterns: list[URLPattern | URLResolver] = [
    path("login/", account.login, name="account_login"),
    path("logout/", account.logout, name="account_logout"),
    path("inactive/", account.account_inactive, name="account_inactive"),
    path("link/<int:user_id>/<token>/", site.sign_in_link, name="sign-in-link"),
]
if settings.GITHUB_CLIENT_ID:
    account_patterns += [
        path("", include("allauth.socialaccount.providers.github.urls")),
        path("cancelled/", social.login_cancelled, name="socialaccount_login_cancelled"),
        path("error/", social.login_error, name="socialaccount_login_error"),
    ]
else:
    account_patterns.append(path("signup/", account.signup, name="account_signup"))

urlpatterns = [
    path("", home.home, name="home"),
    path("events/new/", imports.import_tasks, name="new-event"),
    path("events/<slug:slug>/", include(event_patterns)),
    path("queue/", queue.my_queue, name="my-queue"),
    path("people/", people.people, name="people"),
    path("people/<int:pk>/", people.change_person, name="person"),
    path("sample/delete/", site.delete_sample, name="delete-sample"),
    path("accounts/", include(account_patterns)),
    path("language/", set_language, name="set_language"),
    path("api/v1/", api.urls),
    path("healthz", site.health, name="health"),
]
