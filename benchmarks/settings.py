"""Settings that add the baselines of ``benchmarks.pages`` to the site."""

from docathon.settings import *  # noqa: F403
from docathon.settings import INSTALLED_APPS, TEMPLATES

INSTALLED_APPS = [*INSTALLED_APPS, "django.contrib.admin.apps.SimpleAdminConfig"]
TEMPLATES[0]["OPTIONS"]["context_processors"].append("django.contrib.auth.context_processors.auth")
ROOT_URLCONF = "__main__"
