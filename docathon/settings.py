"""Every setting comes from the environment, and none is needed on one machine."""

import os
import re
import secrets
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock

from tracker.language import LOCALE_DIR

BASE_DIR = Path(__file__).resolve().parent.parent
DATA_DIR = Path(os.environ.get("DOCATHON_DATA_DIR") or platformdirs.user_data_dir("docathon")).resolve()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)


def _stored_secret_key() -> str:
    file = DATA_DIR / "secret-key"
    with FileLock(DATA_DIR / "secret-key.lock"):
        file.touch(mode=0o600)
        if not file.read_text():
            file.write_text(secrets.token_urlsafe(50))
    return file.read_text()


SECRET_KEY = os.environ.get("DOCATHON_SECRET_KEY") or _stored_secret_key()

# The public address

SITE_URL = os.environ.get("DOCATHON_URL", "").rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if SITE_URL:
    _site = urlsplit(SITE_URL)
    if _site.scheme not in ("http", "https") or not _site.hostname or _site.path:
        raise ImproperlyConfigured("DOCATHON_URL must look like https://docathon.example.org")
    ALLOWED_HOSTS.append(_site.hostname)
    CSRF_TRUSTED_ORIGINS = [SITE_URL]
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _site.scheme == "https"
    if _site.scheme == "https":
        if len(SECRET_KEY) < 16:
            raise ImproperlyConfigured("DOCATHON_SECRET_KEY is too short: use 50 random characters")
        SECURE_SSL_REDIRECT = SECURE_HSTS_INCLUDE_SUBDOMAINS = True
        SECURE_HSTS_SECONDS = 30 * 24 * 3600
        SILENCED_SYSTEM_CHECKS = ["security.W021"]  # Browsers preload only a header that lasts a year.
        SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    ACCOUNT_DEFAULT_HTTP_PROTOCOL = _site.scheme

PROXIES = os.environ.get("DOCATHON_PROXIES", "")
if not re.fullmatch("[0-9]?", PROXIES):
    raise ImproperlyConfigured("DOCATHON_PROXIES must be a number from 0 to 9")

# GitHub

GITHUB_TOKEN = os.environ.get("DOCATHON_GITHUB_TOKEN", "").strip()
GITHUB_APP_ID = os.environ.get("DOCATHON_GITHUB_APP_ID", "").strip()
# The key itself, on one line or several, or the name of its file.
GITHUB_APP_KEY = os.environ.get("DOCATHON_GITHUB_APP_KEY", "").replace("\\n", "\n").strip()
if GITHUB_APP_KEY and "-----" not in GITHUB_APP_KEY:
    if not os.path.isfile(GITHUB_APP_KEY):  # noqa: PTH113
        raise ImproperlyConfigured("DOCATHON_GITHUB_APP_KEY is neither a PEM key nor the name of a file")
    GITHUB_APP_KEY = Path(GITHUB_APP_KEY).read_text()
WEBHOOK_SECRET = os.environ.get("DOCATHON_WEBHOOK_SECRET", "")
GITHUB_API_URL = (os.environ.get("DOCATHON_GITHUB_API_URL") or "https://api.github.com").rstrip("/")
GITHUB_URL = GITHUB_API_URL.removesuffix("/api/v3").replace("://api.", "://")
GITHUB_CLIENT_ID = os.environ.get("DOCATHON_GITHUB_CLIENT_ID", "")

# Email

SENDS_EMAIL = bool(os.environ.get("DOCATHON_EMAIL_URL"))
if SENDS_EMAIL:
    vars().update(environ.Env.email_url_config(os.environ["DOCATHON_EMAIL_URL"]))
DEFAULT_FROM_EMAIL = (
    os.environ.get("DOCATHON_EMAIL_FROM") or f"docathon@{ALLOWED_HOSTS[-1] if SITE_URL else 'localhost'}"
)
EMAIL_TIMEOUT = 15

# Database

DATABASES: dict[str, dict[str, Any]] = {
    "default": environ.Env.db_url_config(os.environ["DATABASE_URL"])
    if os.environ.get("DATABASE_URL")
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "docathon.sqlite3"}
}
_database = DATABASES["default"]
if not re.search("sqlite|postgres", _database.get("ENGINE", "")):
    raise ImproperlyConfigured("DATABASE_URL must look like postgresql://USER:PASSWORD@HOST/NAME")
_database |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
if "sqlite" in _database.get("ENGINE", ""):
    # A transaction takes the write lock as it begins, which makes racing claims take turns.
    _options = {"transaction_mode": "IMMEDIATE", "timeout": 30, "init_command": "PRAGMA journal_mode=WAL"}
else:
    # Both are for the status query. Compiling it costs far more than running it, and with the page cost of
    # a spinning disk, the planner reads all links once for each task.
    _options = {"options": "-c jit=off -c random_page_cost=1.1", "connect_timeout": 5}
_database["OPTIONS"] = _options | _database.get("OPTIONS", {})
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = os.environ.get("REDIS_URL", "")
THREADS_PER_REPOSITORY = 2  # of each worker, unless ``serve --threads`` says otherwise

# Django

INSTALLED_APPS = [
    "tracker",  # first, so that its templates win over allauth's
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "ninja",  # for the files of its OpenAPI page
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.github",
]
MIDDLEWARE = [
    "tracker.middleware.timing",
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "tracker.api.errors_as_json",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "tracker.middleware.RepeatedFormsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "tracker.middleware.ConfirmationMiddleware",
]
ROOT_URLCONF = "docathon.urls"
WSGI_APPLICATION = "docathon.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.i18n", "tracker.templatetags.docathon"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.messages.context_processors.messages",
                "tracker.views.helpers.common.site",
            ],
        },
    }
]
CACHES = {  # only counts for rate limits
    "default": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 50_000},
    }
}
STATIC_URL = "/static/"
STATICFILES_DIRS = [folder for folder in [BASE_DIR / "static"] if folder.is_dir()]
WHITENOISE_USE_FINDERS = True
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {"default-src": ["'self'"], "form-action": ["'self'", GITHUB_URL]}
    | {name: ["'none'"] for name in ("base-uri", "frame-ancestors", "object-src")}
}
# A task list of the largest size, with room to spare.
DATA_UPLOAD_MAX_MEMORY_SIZE = 26_000_000

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("zh-hans", "简体中文")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LOCALE_PATHS = [LOCALE_DIR]
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"()": "docathon.logs.WithoutSecrets"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django.security.DisallowedHost": {"level": "CRITICAL"},
        "django.request": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}

# Sign-in

AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_REDIRECT_URL = "home"
PASSWORD_RESET_TIMEOUT = 24 * 3600  # how long the administrator's link lasts
ACCOUNT_ADAPTER = "tracker.sign_in.AccountAdapter"
ACCOUNT_EMAIL_VERIFICATION = "none"
# A whole classroom may sign in from one address, so the tight limit is on the account.
ACCOUNT_RATE_LIMITS = {"login": "1500/m/ip", "signup": "600/m/ip", "login_failed": "600/m/ip,5/5m/key"}
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_SIGNUP_FIELDS = ["username*", "password1*", "password2*"]
ACCOUNT_USERNAME_BLACKLIST = ["admin"]
SOCIALACCOUNT_ADAPTER = "tracker.sign_in.GitHubAdapter"
SOCIALACCOUNT_ONLY = bool(GITHUB_CLIENT_ID)
SOCIALACCOUNT_PROVIDERS: dict[str, dict[str, object]] = {"github": {}}
if GITHUB_CLIENT_ID:
    _app = {"client_id": GITHUB_CLIENT_ID, "secret": os.environ.get("DOCATHON_GITHUB_CLIENT_SECRET", "")}
    SOCIALACCOUNT_PROVIDERS["github"]["APPS"] = [_app]
if GITHUB_URL != "https://github.com":
    SOCIALACCOUNT_PROVIDERS["github"]["GITHUB_URL"] = GITHUB_URL
