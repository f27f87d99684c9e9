"""The JSON API: thin, and over the same actions as the pages."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from ninja import NinjaAPI, Schema, Status
from ninja.security import HttpBearer

from tracker.actions import Refused
from tracker.actions.claims import claim_tasks
from tracker.models import ApiToken, Event, Person


class TokenAuth(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Person | None:
        return Person.objects.select_related("user").filter(tokens__digest=ApiToken.digest_of(token)).first()


class TokenRequest(HttpRequest):
    auth: Person


class ClaimRequest(Schema):
    tasks: str


class Refusal(Schema):
    task: str
    code: str
    message: str


class ClaimResult(Schema):
    claimed: list[str]
    refused: list[Refusal]
    free: list[str]
    warnings: list[str]


api = NinjaAPI(title="Docathon", version="1", auth=TokenAuth(), docs_url=None)


@api.exception_handler(Refused)
def refused(request: HttpRequest, refusal: Refused) -> HttpResponse:
    status = 403 if refusal.code == "forbidden" else 409
    return api.create_response(request, {"code": refusal.code, "message": refusal.message}, status=status)


@api.post("/events/{slug}/claims", response={200: ClaimResult, 409: ClaimResult})
def claim(request: TokenRequest, slug: str, body: ClaimRequest) -> Status[ClaimResult]:
    event = get_object_or_404(Event.objects.visible_to(request.auth), slug=slug)
    outcome = claim_tasks(event=event, person=request.auth, typed=body.tasks)
    refusals = [Refusal(task=id_, code=why.code, message=why.message) for id_, why in outcome.refused.items()]
    result = ClaimResult(
        claimed=outcome.claimed, refused=refusals, free=outcome.free, warnings=outcome.warnings
    )
    return Status(200 if outcome.claimed else 409, result)
