"""In what is expected, "-1" releases task 1, "?1" asks about it, and "?" asks which task is meant."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tracker.parsing.prose.reading import Setting, read_prose
from tracker.parsing.task_names import NamedTask, NameIndex

TITLES = (
    "oolong|sencha|Warming the Teapot|Water|tea.Cup.fill|tea.Pot.fill|tea.Pot.add|plot_steep_time.py|Earl"
)
TEAS = NameIndex(NamedTask(str(id_), title) for id_, title in enumerate(TITLES.split("|"), 1))
COURSE = NameIndex(
    NamedTask(f"{chapter}{part}", f"{part}.mdx", (f"en/chapter{chapter}/{part}.mdx",))
    for chapter in (1, 2)
    for part in (1, 2, 3)
)


def read(body, names=TEAS, **setting):
    reading = read_prose(body, Setting(names, "ann", **setting))
    found = [("-" if intent == "release" else "") + id_ for id_, intent in reading.intents.items()]
    found += [f"?{id_}" for id_ in reading.candidates] or ["?"] * reading.unclear
    found += ["-"] * reading.gives_up + [f"@{reading.for_login}"] * bool(reading.for_login)
    return " ".join(found)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("Working on `oolong`", "1"),
        ("Hi @host! May I have warming the teapot?", "3"),
        ("I'm new here and would love to start by updating the Sencha page.", "2"),
        ("I'll take oolong, sencha and steep_time", "1 2 8"),
        ("Could you assign oolong to me?", "1"),
        ("Sencha for me, please", "2"),
        ("Is oolong free? If so, I'll take it.", "1"),
        ('I will do these:\n```\n-i "tea.Cup.fill PR01" \\\n-i "tea.Pot.fill RT03,SA01" \\\n```', "5 6"),
        ("Taking:\n- oolong\n- tea.Mug.wash\n- sencha\n\nThese are done:\n- Water", "1 2"),
        ("On to the next: I'll do [this page](https://example.org/guide/oolong.html)", "1"),
        ("I'd like to take Water / Warming the Teapot", "3"),
        ("Page | Who\n-|-\nsencha | @ann\noolong | @bob", "2"),
        ("I'll take plot_stepe_time", "8"),
        ("I'll take `add`", "7"),
        ("I'll take task 4", "4"),
        ("sencha", "2"),
        ("Θα πάρω το sencha", "2"),
        ("Me encargo de Warming the Teapot", "3"),
        ("我想认领 oolong 和 sencha", "1 2"),
        ("sencha 我来吧", "2"),
        ("/assign Warming the Teapot", "3"),
        ("/unclaim oolong\n/take sencha", "-1 2"),
        ("I have to give up oolong, but I can take sencha", "-1 2"),
        ("I'll take sencha instead of oolong", "2 -1"),
        ("oolong 我做不了了", "-1"),
        ("I won't be able to finish oolong, please reassign it", "-1"),
        ("I'll give oolong back", "-1"),
        ("Water is taken. I'd like sencha, please assign it to me.", "2"),
        ("Sorry, I can't continue.", "-"),
        ("I'll take sencha, oolong is already done", "2"),
        ("I'll take sencha and use oolong as a template", "2"),
        ("I'll take sencha\n\nBest,\nEarl", "2"),
    ],
)
def test_claims_and_releases(body, expected):
    assert read(body) == expected


@pytest.mark.parametrize(
    "body",
    [
        "Is anyone working on oolong?",
        "How can I work on oolong without a kettle?",
        "Thanks for sencha!",
        "Thanks, Earl",
        "@earl",
        "@bob is working on oolong",
        "@bob will take oolong",
        "oolong (@bob)",
        "Did you put me down for oolong?",
        "My friend would like to take oolong",
        "> I'll take oolong\n\nGood luck",
        "~~I'll take oolong~~",
        "I'm still working on oolong",
        "PR for oolong is up: #12",
        "I'll update the oolong PR tomorrow",
        "I'll take a look at oolong",
        "Can I have a link to oolong?",
        "I can't get oolong to build",
        "I would have taken oolong",
        "I don't want to give up oolong",
        "I can't continue until the build works",
        "Please drop oolong from the list",
        "Still free:\n- oolong\n- sencha",
        "I'll add some water to the example",
        "I'll take 2 more",
        "To sign up, reply like this:\n\nI'll take oolong",
        "It prints:\n```\nI'll take oolong\n```",
        "oolong 有人做吗？",
        "认领 oolong 的同学请尽快提交",
        "@bob 可以认领 oolong",
        "oolong не работает",
    ],
)
def test_talk_asks_for_nothing(body):
    assert read(body) == ""


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("I'll take fill", "?5 ?6"),
        ("I will take sencha and oolong it up", "2 ?1"),
        ("Maybe I'll take oolong", "?1"),
        ("I'd take oolong, but I have no time", "?1"),
        ("I'll take oolong. Never mind, I misread.", "?1"),
        ("I'd pick oolong if I were you", "?1"),
        ("I'll take the teapot", "?3"),
        ("I'll take iced oolong", "?1"),
        ("I'll take `matcha`", "?"),
        ("Please assign me", "?"),
        ("/assign", "?"),
        ("I'll take 3 and 5", "?3 ?5"),
    ],
)
def test_what_is_unsure_becomes_a_question(body, expected):
    assert read(body) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("I was hoping to deal with oolong", "1"),
        ("I'll take care of oolong", "1"),
        ("Busy with oolong", "1"),
        ("On it: oolong, sencha", "1 2"),
        ("Taking:\n- examples/green_teas:\n  - [ ] sencha", "2"),
        ("I'd enjoy translating sencha", "2"),
        ("I've just picked sencha", "2"),
        ("i want translate sencha", "2"),
        ("Could you write me down for oolong?", "1"),
        ("Please consider sencha mine", "2"),
        ("Two more for me:\n- oolong\n- sencha", "1 2"),
        ("My first pick would be sencha", "2"),
        ("Sencha is the one I want", "2"),
        ("Oolong is merged, so on to sencha", "2"),
        ("on `tea.Cup.fill`", "5"),
        ("Is oolong free? Then I'll have it.", "1"),
        ("I'm switching from oolong to sencha", "2 -1"),
        ("Somebody else can take oolong, I have no time", "-1"),
        ("Me gustaría apoyar con la traducción de sencha", "2"),
        ("سأترجم sencha", "2"),
        ("Vou traduzir o sencha", "2"),
        ("sencha お願いします", "2"),
    ],
)
def test_everyday_ways_to_ask(body, expected):
    assert read(body) == expected


@pytest.mark.parametrize(
    "body",
    [
        "I'm doing a survey on oolong",
        "I'll fix the spelling in oolong",
        "I'll drop the second picture from oolong",
        "我来解释 oolong",
        "Vou fazer o resumo de oolong",
        "I'm doing a tally of the hard ones:\n- oolong",
    ],
)
def test_a_verb_with_another_object_is_only_a_question(body):
    assert read(body) == "?1"


@pytest.mark.parametrize(
    "body",
    [
        "I'd like oolong to have more pictures",
        "Let me try oolong on the old theme and see",
        "I'd begin with oolong, it is short",
        "Translating oolong by hand takes a week",
        "Working on oolong: @bob",
        "I'll take oolong - no wait",
        "I'll zap oolong",
        "I'll take matcha and oolong",
    ],
)
def test_what_may_mean_something_else_is_only_a_question(body):
    assert read(body) == "?1"


@pytest.mark.parametrize(
    "body",
    [
        "Bob: working on oolong",
        "Bob is back and will take oolong",
        "Bob anda traduciendo oolong",
        "@bob さんが oolong を担当します",
        "I work on oolong at my office",
        "I'll take oolong out of the table",
        "No need to put me down for oolong",
        "Thanks for assigning me oolong",
        "I'll read oolong",
        "Quiero hacer una pregunta sobre oolong",
        "我来汇报 oolong 的进度",
    ],
)
def test_other_people_and_other_matters_ask_for_nothing(body):
    assert read(body) == ""


def test_words_that_are_not_understood_do_not_claim():
    assert read("oolong υπέροχο") == "?1"
    assert read("oolong отлично") == "?1"


def test_the_last_name_of_a_list_may_not_belong_to_it():
    assert read("I'll take sencha, oolong I leave to you") == "2"
    assert read("I'll take sencha, Oolong.") == "2 ?1"
    assert read("I'll take sencha and oolong goes to @bob", is_by_maintainer=True) == "?2 ?1 @bob"


def test_a_word_is_no_slip_for_the_end_of_a_name():
    names = NameIndex([NamedTask("1", "teapot-small"), NamedTask("2", "sencha")])
    assert read("Shall I take sencha?", names) == "2"


def test_a_sentence_with_too_many_verbs_is_not_read():
    assert read("我来" * 40 + "做 oolong") == ""


def test_bare_numbers_are_ids_where_people_use_numbers():
    assert read("I'll take 3 and 5", uses_numbers=True) == "3 5"
    assert read("I can do 3 pages in 2 days", uses_numbers=True) == ""


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("I'll take Ch 2", "21 22 23"),
        ("I'll translate the first chapter", "11 12 13"),
        ("I'll take chapter 2, parts 1 and 3", "21 23"),
        ("I'll take sections 1-2 of **Chapter 1**", "11 12"),
        ("I'll take chapter 2.1 and 2.3", "21 23"),
        ("I'll take [3.mdx](https://example.org/en/chapter1/3.mdx)", "13"),
        ("我来翻译第二章第3节", "23"),
        ("I can do 1.2 and 1.3", "12 13"),
        ("I can do 1.2 hours a day", ""),
        ("I'm doing chapter 1 exercises", "?11 ?12 ?13"),
        ("I'll take half of chapter 1", "?11 ?12 ?13"),
        ("I'll take 2.mdx", "?12 ?22"),
    ],
)
def test_chapters(body, expected):
    assert read(body, COURSE) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("@bob oolong is yours", "1 @bob"),
        ("Thanks @cyd! Assigned oolong to @bob.", "1 @bob"),
        ("Unassigning @bob from oolong", "-1 @bob"),
        ("/assign @bob oolong", "1 @bob"),
        ("oolong 分配给 @bob", "1 @bob"),
        ("@bob oolong is yours. @cyd sencha is yours.", "?1 ?2"),
        ("I'll take oolong", "1"),
        ("- oolong\n- sencha", ""),
        ("We can do oolong next", ""),
        ("@bob oolong is already assigned to @cyd", ""),
    ],
)
def test_a_maintainer(body, expected):
    assert read(body, is_by_maintainer=True) == expected


@pytest.mark.parametrize(
    ("bodies", "expected"),
    [
        ("/assigntome|/assign|/take|/claim|take|Can I take this one?|please assign me|I'm on it|我来做", "2"),
        ("/unassign|/unclaim|I have to give this up|I can't work on this any more, sorry", "-2"),
        ("/assign @bob|@bob it's yours", "2 @bob"),
        ("I'll try that|I'll take a look|Is anyone on this?|I can reproduce this|Write /take to get it", ""),
        ("Mine!|Let me have a go|Me lo asigno|Quiero empezar a traducir este archivo", "2"),
        ("I would love this!|I'll try this and report back|Quiero hacer un comentario", ""),
        ("I'll take oolong", "?1"),
    ],
)
def test_on_the_issue_of_a_task(bodies, expected):
    for body in bodies.split("|"):
        assert read(body, own_task="2") == expected, body


@given(
    st.lists(
        st.sampled_from([*"§@<>()`|\n\0,.:/3 ", "oolong", "I'll take ", "https://a.b/", "[", "](", "@bob"])
    )
)
def test_any_text_can_be_read(pieces):
    read("".join(pieces), uses_numbers=True)
