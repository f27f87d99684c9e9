"""Times requests through the WSGI application, with no client or network in the figure. ``run`` starts it."""

import itertools
import json
import statistics
import sys
import time
import tracemalloc

from docathon.wsgi import application  # which sets Django up

# isort: split

from django.contrib import admin
from django.db import connection
from django.db.models import Prefetch
from django.http import HttpResponse
from django.template import engines
from django.test import Client, RequestFactory
from django.urls import path
from django.utils import timezone

from docathon import urls
from tracker import rate_limits
from tracker.actions.accounts import first_administrator, issue_token
from tracker.actions.base import mark_changed
from tracker.actions.claims import claim_tasks
from tracker.actions.github.pulls import store_pulls
from tracker.github.snapshots import Account, PullSnapshot
from tracker.models import Claim, Event, Link, Status, Task
from tracker.queries.cache import forget_all
from tracker.views.helpers.page_cache import forget_pages

ROW = engines["django"].from_string(
    """<tr><td>{{ task.number }}</td>
    <td><a href="{% url 'task' 'tea' task.number %}">{{ task.title }}</a></td><td>{{ task.status }}</td>
    <td>{% for claim in task.claims.all %}{{ claim.person.login }}{% endfor %}
    {% for link in task.links.all %}{{ link.pull.author.login }} #{{ link.pull.number }}{% endfor %}
    </td></tr>"""
)
TABLE = engines["django"].from_string("<table>{% for task in tasks %}{% include row %}{% endfor %}</table>")


def with_people(tasks):
    claims, links = Claim.objects.select_related("person"), Link.objects.select_related("pull__author")
    return tasks.with_status().prefetch_related(Prefetch("claims", claims), Prefetch("links", links))


def idiomatic(request, rows):
    return HttpResponse(TABLE.render({"tasks": with_people(Task.objects.all())[:rows], "row": ROW}, request))


@admin.register(Task)
class TaskAdmin(admin.ModelAdmin):
    list_display, list_max_show_all = ["number", "title", "state", "people"], 100_000

    def get_queryset(self, request):
        return with_people(super().get_queryset(request))

    def state(self, task):
        return Status(task.status).label

    def people(self, task):
        return ", ".join(claim.person.login for claim in task.claims.all())


urlpatterns = [*urls.urlpatterns, path("admin/", admin.site.urls), path("idiomatic/<int:rows>/", idiomatic)]


def answer(request):
    head = []
    body = application(request.environ, lambda status, headers: head.extend([status, dict(headers)]))
    b"".join(body)
    body.close()
    assert head[0][:3] == ("304" if "If-None-Match" in request.headers else "200"), (request.path, head[0])
    return head[1]


def measure(make_request, repeat):
    """Milliseconds, queries, and megabytes that one request allocates at its peak."""
    times, queries = [], []
    for _ in range(repeat + 1):
        request, started = make_request(), time.perf_counter()
        answer(request)
        times.append(time.perf_counter() - started)
    request = make_request()
    tracemalloc.start()
    with connection.execute_wrapper(lambda execute, *arguments: queries.append(1) or execute(*arguments)):
        answer(request)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return 1000 * statistics.median(times[1:]), len(queries), peak / 1e6


def requests_to_time(pull):
    event, user, client = Event.objects.get(slug="tea"), first_administrator(), Client()
    client.force_login(user)
    defaults = {"HTTP_HOST": "localhost", "HTTP_ACCEPT_ENCODING": "gzip"}
    visitor = RequestFactory(**defaults)
    cookie = f"sessionid={client.cookies['sessionid'].value}; csrftoken={'c' * 32}"
    member = RequestFactory(**defaults, HTTP_COOKIE=cookie)
    script = RequestFactory(**defaults, HTTP_AUTHORIZATION=f"Bearer {issue_token(person=user.person)}")
    rate_limits.CHANGES_PER_MINUTE = 10**6
    in_sight = event.tasks.with_status().filter(status__lt=Status.DONE)[:20]
    free = itertools.cycle([task.number for task in in_sight])

    def get(factory, page):
        return lambda: factory.get(page if page.startswith("/") else f"/events/tea/{page}")

    def claim_afresh():
        user.person.claims.all().delete()
        return next(free)

    def claimed(page, factory=visitor):
        return lambda: (
            claim_tasks(event=event, person=user.person, typed=claim_afresh()) and get(factory, page)()
        )

    def retitled(page):
        def retitle():
            stored, now = event.repositories.get().pulls.get(number=pull), timezone.now()
            author = Account(stored.author.github_id, stored.author.login)
            facts = {"head_sha": stored.head_sha, "base_sha": stored.base_sha}
            title = f"[Tea No.{next(free)}]"
            store_pulls(
                stored.repository, [PullSnapshot(stored.number, title, author, "open", now, now, **facts)]
            )
            return get(visitor, page)()

        return retitle

    def reconfigured(page):
        return lambda: mark_changed(event) or get(visitor, page)()

    def poll():
        url = f"/events/tea/pulse/?version={Event.objects.get(slug='tea').version}"
        time.sleep(0.1)
        return visitor.get(url, HTTP_IF_NONE_MATCH=answer(visitor.get(url))["ETag"])

    yield "`/healthz`, which writes a row", get(visitor, "/healthz"), 200
    for name, page in {"Board": "", "Queue": "queue/", "Progress": "progress/"}.items():
        yield f"{name}, unchanged", get(visitor, page), 200
        yield f"{name}, unchanged, signed in", get(member, page), 200
        yield f"{name}, just after a claim", claimed(page), 25
        yield f"{name}, just after a pull request changed", retitled(page), 25
        yield f"{name}, just after a change of settings", reconfigured(page), 9
    yield "Baseline: an idiomatic page of every task", get(visitor, "/idiomatic/100000/"), 5
    yield "Baseline: the same, of the first 100", get(visitor, "/idiomatic/100/"), 9
    yield "Baseline: the admin's list of every task", get(member, "/admin/tracker/task/?all="), 3
    yield "Baseline: the admin's list of the first 100", get(member, "/admin/tracker/task/"), 9
    yield "A poll, nothing changed", poll, 9
    yield (
        "A board's poll, with its new parts",
        lambda: visitor.get("/events/tea/?version=0", HTTP_X_POLL_FOR="1"),
        25,
    )
    searches = (f"?q=writer-{number}" for number in itertools.count())
    yield "Board, unchanged, but no longer kept whole", lambda: forget_pages() or get(visitor, "")(), 9
    yield (
        "Board, the first that a process shows",
        lambda: forget_all() or forget_pages() or get(visitor, "")(),
        5,
    )
    yield "Board, searched", lambda: get(visitor, next(searches))(), 9
    for name, page in {
        "Home": "/",
        "Task": "tasks/1/",
        "Pull request of five pages": f"pulls/teapot/docs/{pull}/",
        "Results": "results/",
        "Activity": "activity/",
        "Needs attention": "attention/",
        "Tasks, for organizers": "tasks/",
        "Settings": "settings/",
    }.items():
        yield name, get(member, page), 9
        if name in ("Home", "Task", "Results", "Needs attention"):
            yield f"{name}, just after a claim", claimed(page, member), 9
    for name in ("tasks", "claims", "pulls", "queue", "activity", "progress"):
        yield f"API: {name}", get(script, f"/api/v1/events/tea/{name}"), 9
    for name in ("tasks", "pulls", "queue", "progress"):
        yield f"API: {name}, just after a pull request changed", retitled(f"/api/v1/events/tea/{name}"), 25
    claims = "/api/v1/events/tea/claims"
    yield "API: a claim", lambda: script.post(claims, {"tasks": claim_afresh()}, "application/json"), 9


def times_as_long(make_slow, make_fast, repeat):
    """The median ratio of two requests. They alternate, so that a slow spell of the machine hits both."""

    def seconds(make_request):
        request, started = make_request(), time.perf_counter()
        answer(request)
        return time.perf_counter() - started

    return [statistics.median(seconds(make_slow) / seconds(make_fast) for _ in range(repeat))]


def main():
    figures, requests = {}, {}
    for name, make_request, repeat in requests_to_time(sys.argv[1]):
        figures[name], requests[name] = measure(make_request, repeat), make_request
    baseline = requests["Baseline: an idiomatic page of every task"]
    for change in ("a claim", "a pull request changed", "a change of settings"):
        board = requests[f"Board, just after {change}"]
        figures[f"Ratio: the idiomatic page to the board after {change}"] = times_as_long(baseline, board, 15)
    floor = requests["`/healthz`, which writes a row"]
    for page in ("Board", "Queue", "Progress"):
        unchanged = requests[f"{page}, unchanged, signed in"]
        figures[f"Ratio: {page}, unchanged, signed in, to `/healthz`"] = times_as_long(unchanged, floor, 200)
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
