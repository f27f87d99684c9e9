from django.http import HttpRequest, HttpResponse

from tracker.exports.files import FORMAT_BY_SUFFIX, FORMATS, exported
from tracker.views.common import visible_event


def export(request: HttpRequest, slug: str, what: str, suffix: str) -> HttpResponse:
    event = visible_event(request, slug)
    format_ = FORMAT_BY_SUFFIX[suffix]
    headers = {"Content-Disposition": f'attachment; filename="{event.slug}-{what}.{suffix}"'}
    return HttpResponse(
        exported(event, format_, results=what == "results"), FORMATS[format_][1], headers=headers
    )
