"""The product's settings, cut off from the developer's own data and from the real GitHub."""

import atexit
import os
import shutil
import tempfile

for name in list(os.environ):
    if name in ("DATABASE_URL", "REDIS_URL") or (name.startswith("DOCATHON_") and "_TEST_" not in name):
        del os.environ[name]
os.environ |= {
    "DOCATHON_DATA_DIR": tempfile.mkdtemp(prefix="docathon-tests-"),
    "DOCATHON_GITHUB_API_URL": "http://127.0.0.1:9",
    "LC_ALL": "C.UTF-8",
}
atexit.register(shutil.rmtree, os.environ["DOCATHON_DATA_DIR"], ignore_errors=True)

from docathon.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
