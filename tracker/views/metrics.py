"""Prometheus metrics. Reading them needs an administrator's token."""

from collections.abc import Iterator

from django.db.models import Count, Min
from django.http import Http404, HttpRequest, HttpResponse
from django.utils import timezone
from prometheus_client import CONTENT_TYPE_LATEST, REGISTRY, CollectorRegistry, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from tracker.actions.accounts import owner_of
from tracker.jobs.kinds import JobKind
from tracker.models import Claim, Delivery, Job, Post


def metrics(request: HttpRequest) -> HttpResponse:
    owner = owner_of(request.headers.get("Authorization", "").removeprefix("Bearer "))
    if not (owner and owner.is_administrator):
        raise Http404
    registry = CollectorRegistry()
    registry.register(_DatabaseCollector())
    return HttpResponse(generate_latest(REGISTRY) + generate_latest(registry), CONTENT_TYPE_LATEST)


class _DatabaseCollector(Collector):
    """Reads its figures from the database, so they cover every worker."""

    def collect(self) -> Iterator[GaugeMetricFamily]:
        for name, meaning, jobs in [
            ("docathon_jobs_due", "Jobs that wait for a worker.", Job.objects.due()),
            ("docathon_jobs_failing", "Jobs whose last try failed.", Job.objects.exclude(problem="")),
        ]:
            counts = dict(jobs.values_list("kind").annotate(Count("pk")))
            family = GaugeMetricFamily(name, meaning, labels=["kind"])
            for kind in JobKind:
                family.add_metric([kind], counts.get(kind, 0))
            yield family
        now = timezone.now()
        oldest = Job.objects.due().aggregate(at=Min("not_before"))["at"] or now
        last = Delivery.objects.order_by("at").last()
        delay = (now - oldest).total_seconds()
        yield GaugeMetricFamily("docathon_oldest_due_job_seconds", "How far behind the workers are.", delay)
        failing_writes = Post.objects.exclude(problem="").count()
        yield GaugeMetricFamily("docathon_writes_failing", "Writes to GitHub that failed.", failing_writes)
        delivered_at = last.at.timestamp() if last else 0
        yield GaugeMetricFamily(
            "docathon_last_webhook_timestamp_seconds", "When one last came.", delivered_at
        )
        yield GaugeMetricFamily(
            "docathon_claims", "Claims that have not ended.", Claim.objects.live().count()
        )
