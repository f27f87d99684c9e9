from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import requests

from tests.support.factories import table

RACERS = 16


def test_racing_claims_have_one_winner_and_never_pass_the_limit(any_site):
    (any_site.folder / "list.md").write_text(table(40))
    any_site.run("import", "list.md", "--event=tea", "--set=claim_limit=3")
    greedy, *rivals = any_site.run("token", "greedy", *(f"rival-{n}" for n in range(RACERS))).split()
    any_site.serve()
    start = Barrier(RACERS)

    def claim(token, task):
        start.wait()
        headers = {"Authorization": f"Bearer {token}"}
        return requests.post(
            f"{any_site.url}/api/v1/events/tea/claims", json={"tasks": str(task)}, headers=headers
        ).status_code

    with ThreadPoolExecutor(RACERS) as pool:
        for task in (1, 2, 3):
            assert sorted(pool.map(claim, rivals, [task] * RACERS)) == [200] + [409] * (RACERS - 1)
        assert sorted(pool.map(claim, [greedy] * RACERS, range(10, 10 + RACERS))) == [200] * 3 + [409] * (
            RACERS - 3
        )

    holders = [[claim["login"] for claim in task["claims"]] for task in any_site.export("tea")["tasks"]]
    assert list(map(len, holders[:3])) == [1, 1, 1]
    assert holders.count(["greedy"]) == 3
