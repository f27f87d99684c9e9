import logging
import os
import re
from urllib.parse import urlsplit

_SECRET_SETTING = re.compile(r"DOCATHON_.*(?:TOKEN|SECRET|KEY)|PGPASSWORD")
_TOKENS = r"(?<=/accounts/link/)\S+|(?<=/notices/email/)\S+|\b(?:docathon|gh[psou]|github_pat)_[\w-]{20,}"


class WithoutSecrets(logging.Formatter):
    """A log formatter that hides secrets, which a traceback or a library's message may contain."""

    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        values = [value for name, value in os.environ.items() if _SECRET_SETTING.fullmatch(name)]
        urls = ("DATABASE_URL", "REDIS_URL", "DOCATHON_EMAIL_URL")
        values += [urlsplit(os.environ.get(name, "")).password or "" for name in urls]
        patterns = [re.escape(value) for value in values if len(value) > 5]
        self._secrets = re.compile("|".join([_TOKENS, *patterns]))

    def format(self, record: logging.LogRecord) -> str:
        return self._secrets.sub("[secret]", super().format(record))
