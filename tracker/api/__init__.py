"""The JSON API and its error responses. It uses the same actions and permissions as the pages."""

from collections.abc import Callable
from http import HTTPStatus

from csp.decorators import csp_update
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from ninja import NinjaAPI, Swagger
from ninja.errors import AuthenticationError, HttpError, ValidationError

from tracker.api import claims, events, pulls, rulings, tasks
from tracker.api.access import TokenAuth
from tracker.refusals import Refused

_STATUSES = {"forbidden": 403, "invalid": 422, "rate_limited": 429}

api = NinjaAPI(
    title="Docathon",
    version="1",
    description="Public events can be read without a token. Every error has a stable `code`.",
    urls_namespace="api",
    auth=TokenAuth(),
    docs=Swagger({"validatorUrl": None}),
    docs_decorator=csp_update({"img-src": ["'self'", "data:"]}),
)
for module in (events, tasks, claims, pulls, rulings):
    api.add_router("/events", module.router)


def _error(request: HttpRequest, status: int, code: str, message: str) -> HttpResponse:
    response = api.create_response(request, {"code": code, "message": message}, status=status)
    if status == 429:
        response["Retry-After"] = 60
    return response


@api.exception_handler(Refused)
def _refused(request: HttpRequest, refusal: Refused) -> HttpResponse:
    return _error(request, _STATUSES.get(refusal.code, 409), refusal.code, refusal.message)


@api.exception_handler(Http404)
def _not_found(request: HttpRequest, error: Http404) -> HttpResponse:
    return _error(
        request, 404, "not_found", _("This does not exist, or you do not have permission to see it.")
    )


@api.exception_handler(AuthenticationError)
def _unauthorized(request: HttpRequest, error: AuthenticationError) -> HttpResponse:
    return _error(request, 401, "unauthorized", _("Send a valid token in the Authorization header."))


@api.exception_handler(ValidationError)
def _invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
    problems = (f"{problem['loc'][-1]}: {problem['msg']}" for problem in error.errors)
    return _error(request, 422, "invalid", "; ".join(problems))


@api.exception_handler(HttpError)
def _unreadable(request: HttpRequest, error: HttpError) -> HttpResponse:
    return _error(
        request, error.status_code, "bad_request", _("The body must be JSON, within the size limit.")
    )


def errors_as_json(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """Middleware that turns Django's own error pages under /api/ into JSON errors."""

    def respond(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if (
            response.status_code >= 400
            and request.path.startswith("/api/")
            and "json" not in response["Content-Type"]
        ):
            status = HTTPStatus(response.status_code)
            response.content = _error(request, status, status.name.lower(), status.phrase).content
            response["Content-Type"] = "application/json"
            response["Content-Length"] = len(response.content)
        return response

    return respond
