import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tracker.actions.importing.lists import import_list
from tracker.actions.importing.sources import from_file
from tracker.parsing.spreadsheets.text_files import decoded


def source(titles, encoding):
    text = "id,title\r\n" + "".join(f"{number},{title}\r\n" for number, title in enumerate(titles, 1))
    return from_file("tasks.csv", io.BytesIO(text.encode(encoding)))


@pytest.mark.parametrize(
    ("encoding", "titles"),
    [
        ("gbk", ["tea.brew 的 example", "tea.pour 与 tea.sip"]),
        ("big5", ["更新泡茶的說明文件", "檢查範例程式"]),
        ("cp932", ["お茶の入れ方を説明する", "サンプルを更新する"]),
        ("euc_kr", ["차 끓이는 방법 번역", "예제를 수정하기"]),
        ("cp1252", ["Describe the kettle’s “eco” mode", "Thé à la menthe"]),
        ("cp1252", ["Müller"]),
        ("cp1251", ["Описание чайника", "Исправить примеры"]),
    ],
)
def test_a_file_is_read_in_the_encoding_that_excel_saved_it_in(encoding, titles):
    assert [task.title for task in source(titles, encoding).task_list.tasks] == titles


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@given(st.text(st.characters(exclude_categories=["Cc", "Cs"])))
def test_unicode_is_never_misread(encoding, title):
    text = f"id,title\n1,{title}\n"
    assert decoded(text.encode(encoding))[0] == text


@pytest.mark.parametrize(
    "text",
    [
        "1,pour\n" * 100_000 + "2,倒茶",
        '<meta charset="gbk"> 倒茶',
        "1,a+AGE-b ~{0!~}",
        "1,pour\n" * 30 + "\x1a",
    ],
    ids=["late", "declared", "escapes", "controls"],
)
def test_utf_8_is_not_taken_for_what_it_resembles(text):
    assert decoded(f"id,title\n{text}".encode())[0] == f"id,title\n{text}"


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("encoding", "named"), [("gbk", ["GB18030"]), ("utf-16", ["UTF-16"]), ("utf-8", []), ("utf-8-sig", [])]
)
def test_the_preview_names_an_unusual_encoding(encoding, named):
    notes = import_list(actor=None, slug="tea", source=source(["补充泡茶的说明"], encoding)).notes
    assert [note.split()[5].rstrip(".") for note in notes if "was read as" in note] == named
