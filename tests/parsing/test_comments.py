import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tracker.parsing.comments import Request, read_comment


@pytest.mark.parametrize(
    ("body", "claims", "releases"),
    [
        ("【报名】: 1、13-15", "1 13 14 15", ""),
        ("[报名]: 7", "7", ""),
        ("**【报名】**7", "7", ""),
        ("@host 【报名】：7", "7", ""),
        ("【报名】：\r\n7、8", "7 8", ""),
        ("【报名】：1~2、5~6", "1 2 5 6", ""),
        ("【报名】：~~3~~、4", "4", ""),
        ("你好，我要报名 7", "7", ""),
        ("Hello!\n\n/Claim #7", "7", ""),
        ("\\claim `guide/tea.md`, guide/cup.md", "guide/tea.md guide/cup.md", ""),
        ("@host /claim 7 to 9", "7 8 9", ""),
        ("/claim 3, guide/tea.md", "3 guide/tea.md", ""),
        ("/claim guide/tea.md、3-4", "guide/tea.md 3 4", ""),
        ("【报名】：3, paddle.abs", "3", ""),
        ("/release 7", "", "7"),
        ("/unclaim 7", "", "7"),
        ("【取消报名】：3 【报名】：4", "4", "3"),
        ("> /claim 1\n\n/claim 2", "2", ""),
    ],
)
def test_commands(body, claims, releases):
    expected = dict.fromkeys(claims.split(), "claim") | dict.fromkeys(releases.split(), "release")
    assert read_comment(body) == Request(expected)


@pytest.mark.parametrize(
    "body",
    [
        "> /claim 7",
        "<blockquote>/claim 7</blockquote>",
        "~~/claim 7~~",
        "~【报名】：7~",
        "<del>/claim 7</del>",
        "~~~\n/claim 7\n~~~",
        "<!--\n/claim 7\n-->",
        "Write `/claim 7` to take it.",
        "To sign up, reply like this:\n\n`/claim 7`",
        "报名格式如下：\n【报名】: 7",
        "/claimed 7",
        "认领 7 的同学请尽快提交",
        "放弃 7 是不可能的",
        "报名 7 还来得及吗",
        "认领7的同学请看这里",
        "好的\n\n---- 原始邮件 ----\n【报名】：7",
        "",
    ],
)
def test_talk_asks_for_nothing(body):
    assert read_comment(body) == Request()


@pytest.mark.parametrize(
    "body",
    [
        "/claim",
        "【取消报名】",
        "/claim 9-2",
        "【报名】: 7 帮 @bob",
        "/claim 7 @bob\n/claim 8 @cat",
        "【报名】：4-6，除了5",
        "/claim 1-9999",
        "7, 8",
        "【报名】：3月再说",
    ],
)
def test_an_unclear_command_changes_nothing(body):
    assert read_comment(body) == Request(unclear=True)


def test_the_bound_on_ids_holds_for_a_whole_comment():
    assert read_comment("/claim 1-400\n/claim 401-800") == Request(unclear=True)


@given(st.text())
def test_a_quoted_comment_never_claims(text):
    quoted = "".join(f"> {line}\n" for line in f"/claim 1\n{text}".replace("<", "").splitlines())
    assert read_comment(quoted) == Request()


@pytest.mark.parametrize("name", ["paddle.nn.Linear", "paddle.nn.functional.conv2d", "docs/a.markdown"])
def test_a_dotted_name_is_read_whole(name):
    assert read_comment(f"/claim {name}.").intents == {name: "claim"}


def test_a_long_comment_is_read_around_its_quotes_and_code():
    quote, log = "> A long line of the issue.\n" * 1000, "```\n" + "A long line of a log.\n" * 1000 + "```\n"
    assert read_comment(f"{quote}\n{log}\n/claim 3").intents == {"3": "claim"}
    prose = "A long line of prose.\n" * 1000
    assert read_comment(f"/claim 3\n{prose}") == Request({"3": "claim"})
    assert read_comment(f"{prose}\n/claim 3") == Request(unclear=True)


def test_a_run_of_accents_is_normalized_in_pieces(monkeypatch):
    lengths, normalize = [], unicodedata.normalize
    monkeypatch.setattr(
        unicodedata, "normalize", lambda form, text: lengths.append(len(text)) or normalize(form, text)
    )
    assert read_comment("/claim 1\n" + "\u0f73" * 65000).intents == {"1": "claim"}
    assert max(lengths) <= 100
