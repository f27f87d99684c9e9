"""From a webhook to what a visitor sees: ``.venv/bin/python -m benchmarks.webhooks [--postgresql]``."""

import random
import statistics
import time

import requests

from benchmarks.run import PAGE, fill, running_site
from tests.support.fake_github import SECRET, signed

ROUNDS = 10


def main():
    with running_site(DOCATHON_WEBHOOK_SECRET=SECRET) as (site, github):
        docs = github.repo("teapot/docs")
        site.run("import", fill(docs, 350, 4000), "--event=tea", "--prefix=Tea", "--set=publish=true")
        site.run("sync")
        site.serve()

        def seconds(name, payload, path, text):
            time.sleep(3 + random.random())  # so that a delivery falls anywhere between two sweeps
            body, headers = signed(payload(), name)
            started = time.perf_counter()
            requests.post(f"{site.url}/webhooks/github/", body, headers=headers).raise_for_status()
            while text not in requests.get(f"{site.url}/events/tea/{path}").text:
                time.sleep(0.05)
            return time.perf_counter() - started

        def claim(number):
            def payload():
                return docs.payload(
                    issue=docs.issues[1], comment=docs.comment(1, f"late-{number}", f"/claim {300 + number}")
                )

            return seconds("issue_comment", payload, "", f"late-{number}")

        def findings(number):
            pages = {f"docs/api/paddle/brew{number}_{n}__cn.rst": PAGE for n in range(5)}

            def payload():
                return docs.payload(
                    pull_request=docs.pull(f"[Tea No.{320 + number}]", "ann", pages, 5000 + number)
                )

            return seconds("pull_request", payload, f"pulls/teapot/docs/{5000 + number}/", "signature-name")

        for name, measure in {
            "A claim comment on the board": claim,
            "Findings for five pages": findings,
        }.items():
            times = list(map(measure, range(ROUNDS)))
            print(f"{name}: median {statistics.median(times):.2f} s, longest {max(times):.2f} s")


if __name__ == "__main__":
    main()
