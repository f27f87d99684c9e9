from argparse import Namespace

from tracker.sync.doctor import Health, run_checks


def run(options: Namespace) -> int:
    checks = run_checks()
    for check in checks:
        print(f"[{check.health.label}] {check.name}: {check.text}")
    return int(any(check.health == Health.BAD for check in checks))
