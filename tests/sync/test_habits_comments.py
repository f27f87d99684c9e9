"""Sign-ups from communities that use no numbers. Their expected readings are model-labelled."""

import json

from tests.support.factories import exported

TARGET = 0.9


def test_sign_ups(corpus, docs, start, sync):
    right = []
    lines = (corpus / "habits" / "events.jsonl").read_text().splitlines()
    for issue, case in enumerate(map(json.loads, lines), 1):
        event = start(
            "--set=claims=open",
            "--set=claim_limit=0",
            body=case["list"],
            slug=case["name"],
            issue=issue,
            prefix="",
        )
        for number, comment in enumerate(case["comments"]):
            docs.comment(issue, f"stranger-{number}", comment["body"])
        sync()
        tasks = exported(event).values()
        for number, comment in enumerate(case["comments"]):
            claimed = {
                task["title"]
                for task in tasks
                if f"stranger-{number}" in (claim["login"] for claim in task["claims"])
            }
            assert claimed <= {*comment["claims"], *comment.get("may_claim", ())}, comment
            right.append(claimed >= set(comment["claims"]))
            if not right[-1]:
                print("missed:", comment["body"])
    print(f"sign-ups: {sum(right)} of {len(right)}")
    assert sum(right) / len(right) >= TARGET
