"""Each rule is a generator of the findings on one page."""

from tracker.lint.rules.markup import parser_errors
from tracker.lint.rules.signatures import signature_name

RULES = (parser_errors, signature_name)
