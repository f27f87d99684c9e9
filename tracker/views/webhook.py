"""Receives GitHub's webhook deliveries."""

import hmac
import json
from urllib.parse import parse_qs

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from tracker.actions.github.webhooks import receive


@csrf_exempt
@require_POST
def github(request: HttpRequest) -> HttpResponse:
    """Checks the signature and accepts the payload. The answers are in English, for GitHub's delivery log."""
    secret = settings.WEBHOOK_SECRET.encode()
    signature = request.headers.get("X-Hub-Signature-256", "")
    expected = f"sha256={hmac.new(secret, request.body, 'sha256').hexdigest()}"
    if not (secret and hmac.compare_digest(expected.encode(), signature.encode(errors="replace"))):
        return _answer(403, "The signature does not match DOCATHON_WEBHOOK_SECRET.")
    is_form = request.content_type == "application/x-www-form-urlencoded"
    try:
        text = parse_qs(request.body.decode())["payload"][0] if is_form else request.body
        payload = json.loads(text)
        receive(request.headers.get("X-GitHub-Event", ""), payload)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return _answer(400, "This is not one of GitHub's payloads.")
    return _answer(202, "Noted.")


def _answer(status: int, text: str) -> HttpResponse:
    return HttpResponse(text, "text/plain", status)
