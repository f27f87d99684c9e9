"""``docathon doctor``: prints the checks of the site's setup."""

from argparse import Namespace

from tracker.sync.doctor import Health, run_checks


def run(options: Namespace) -> int:
    checks = run_checks()
    for check in checks:
        print(f"[{check.health.label}] {check.name}: {check.text}")
    return 1 if any(check.health == Health.BAD for check in checks) else 0
