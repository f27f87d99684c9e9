import pytest

from tracker.parsing.issues import difficulty_in, files_in, is_announcement, track_in


@pytest.mark.parametrize(
    ("labels", "level"),
    [
        (["advanced"], "hard"),
        (["Easy"], "easy"),
        (["E-medium"], "medium"),
        (["difficulty: high"], "hard"),
        (["level/beginner"], "easy"),
        (["难度：困难"], "hard"),
        (["⭐⭐"], "medium"),
        (["good first issue"], "easy"),
        (["good first issue", "medium"], "medium"),
        (["high priority", "priority: medium", "size/M", "module: hardware", "easy-fix-later"], ""),
    ],
)
def test_difficulty(labels, level):
    assert difficulty_in(labels) == level


@pytest.mark.parametrize(
    ("labels", "track"),
    [
        (["sprint", "triaged", "tutorials", "module: kettles"], "kettles"),
        (["Sprint", "easy", "help wanted", "tutorials"], "tutorials"),
        (["area/blog"], "blog"),
        (["sprint", "good first issue", "documentation", "priority/high", "needs-triage"], ""),
    ],
)
def test_track(labels, track):
    assert track_in(labels, "sprint") == track


@pytest.mark.parametrize(
    ("title", "body", "labels"),
    [
        ("Announcing the spring event", "", []),
        ("Teapot Docathon H1 2027", "", []),
        ("[Docathon] How to take part", "", []),
        ("Docathon 2027: kick-off", "", []),
        ("The winter docs sprint begins on Monday morning", "Comment /assigntome on any issue.", []),
        ("[Meta] Pages to translate", "", []),
        ("Everything that is planned", "", ["type: epic"]),
    ],
)
def test_announcements(title, body, labels):
    assert is_announcement(title, body, ["sprint", *labels], "sprint")


@pytest.mark.parametrize(
    ("title", "labels"),
    [
        ("[Docathon] teapot.pour", []),
        ("[Docathon] Document teapot.meta", []),
        ("Docathon 2027: fix the kettle guide", []),
        ("Document the announcements API", []),
        ("Explain the rules for brewing", []),
        ("Update the page about last year's docathon", []),
        ("Announcing a release: write the guide", ["easy"]),
    ],
)
def test_tasks_that_sound_a_little_like_announcements(title, labels):
    assert not is_announcement(title, "Please improve it.", ["sprint", *labels], "sprint")


def test_files_are_those_of_its_own_repository():
    body = """<!-- Name a file, such as docs/example.md -->
Fix `brew.py` and [pour.rst](https://github.com/Teapot/docs/blob/main/guide/pour.rst#L3),
and ./guide/steep.md.
The published page is https://teapot.example/guide/pour.html. Read CONTRIBUTING.md, and
[other/notes.md](https://github.com/other/docs/blob/main/other/notes.md).
```
File "lib/kettle.py", line 3
```"""
    assert files_in("Fix three pages", body, "teapot/docs") == ("guide/pour.rst", "guide/steep.md", "brew.py")
    assert files_in("Translate library/os.po", body, "teapot/docs") == ("library/os.po",)
