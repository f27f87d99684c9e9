import pytest
from hypothesis import given
from hypothesis import strategies as st

from tracker.parsing.ids import MAX_IDS, UnreadableIds, leading_ids, read_ids, single_id, sort_key


@pytest.mark.parametrize(
    ("typed", "ids"),
    [
        ("8、28-30", "8 28 29 30"),
        ("２，４～６", "2 4 5 6"),
        ("7 9 11", "7 9 11"),
        ("No.2 and No.5~No.6", "2 5 6"),
        ("#007; #7", "7"),
        ("第3题、第5题", "3 5"),
        ("4到6", "4 5 6"),
        ("b-2, B-[4-5]、K-[1,3]", "B-2 B-4 B-5 K-1 K-3"),
        ("A-1~A-3", "A-1 A-2 A-3"),
        ("A1-3", "A-1 A-2 A-3"),
        ("2（kettle）、9（cup）、10", "2 9 10"),
    ],
)
def test_ids_as_people_type_them(typed, ids):
    assert read_ids(typed) == tuple(ids.split())


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "all",
        "9-2",
        "5-",
        "1-2-3",
        "A-1~B-3",
        "3.5",
        "4 cups",
        "1-99999999",
        "1-" + "9" * 5000,
        "1-400,501-900",
    ],
)
def test_anything_else_is_unreadable(typed):
    with pytest.raises(UnreadableIds):
        read_ids(typed)


@pytest.mark.parametrize(
    "text",
    [
        "6 3 pages",
        "6, 2 days at most",
        "6，3月前交",
        "6 - 2D pooling",
        "6 fp16",
        "6 V2",
        "6, 3.0 only",
        "6 分布式",
    ],
)
def test_numbers_in_the_prose_after_an_id_are_no_ids(text):
    assert leading_ids(text).ids == ("6",)


def test_ids_sort_naturally():
    ids = ["2", "10", "A-2", "A-10", "AB-1", "B1"]
    assert sorted(set(ids), key=sort_key) == ids
    assert sort_key("B1") == sort_key("B-1")


def test_a_single_id_keeps_its_spelling():
    assert [single_id(text) for text in ("No. 04", "a-1", "B2", "3.", "1.2")] == ["4", "A-1", "B2", "3", None]


@given(
    st.lists(st.tuples(st.integers(1, 999), st.integers(0, 20)), min_size=1, max_size=9),
    st.sampled_from("、,， /"),
)
def test_any_list_of_ranges_reads_back(ranges, separator):
    typed = separator.join(f"{low}-{low + extra}" if extra else str(low) for low, extra in ranges)
    assert set(read_ids(typed)) == {str(n) for low, extra in ranges for n in range(low, low + extra + 1)}


def test_the_bound_holds_for_one_range_and_for_many():
    assert len(read_ids(f"1-{MAX_IDS}")) == MAX_IDS
    for typed in (f"1-{MAX_IDS + 1}", f"1-{MAX_IDS}, 900", f"A-[1-{MAX_IDS}], B-1", "1" + " " * 5000):
        with pytest.raises(UnreadableIds):
            read_ids(typed)
