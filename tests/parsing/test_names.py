from tracker.parsing.names import is_bot


def test_machine_accounts_are_known_by_name():
    assert all(map(is_bot, ["k8s-ci-robot", "pytorchmergebot", "bors", "rustbot", "paddle-bot", "x[bot]"]))
    assert not any(map(is_bot, ["talbot", "borscht", "robot-lover", "abbott"]))
