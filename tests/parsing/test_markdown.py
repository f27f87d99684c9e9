from tracker.parsing import markdown


def test_short_rows_under_a_wide_header_are_not_filled_up():
    wide = "|a" * 250 + "|\n" + "|-" * 250 + "|\n" + "x\n" * 200 + "\n"
    assert len(list(markdown.parse(wide * 3).iter())) < len(wide * 3)
    assert len(list(markdown.parse("| a | b |\n|-|-|\nx\ny").iter("td"))) == 4
