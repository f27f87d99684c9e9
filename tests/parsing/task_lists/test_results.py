from tracker.parsing.task_lists.results import ListedTask, digest_of


def test_a_digest_that_an_earlier_version_stored_still_matches():
    stored = "5512a1e5fc1b5805e331ea3a3ce5db0366ae76d3b8480cecd8ee73dc4d3ed414"
    assert digest_of([ListedTask("1", "pour")]) == stored
