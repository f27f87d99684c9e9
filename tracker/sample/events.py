"""The tasks, claim comments and pull requests of the two sample events.

Task names, the order of claims and the pull requests follow two public events, PaddlePaddle/docs#7090
(stopped midway) and PaddlePaddle/docs#6300. The people are pseudonyms, the repository is made up,
and so are the days on which most pull requests ended. Days count from each event's opening.
"""

from dataclasses import dataclass

from django.utils.translation import gettext_noop


@dataclass(frozen=True)
class SamplePull:
    number: int
    tasks: str
    author: int
    opened: int
    merged: int | None = None
    closed: int | None = None
    mistake: str = ""  # in its pages; see pages.py
    review: str = ""  # the made-up verdict of a maintainer, two days after it opened


@dataclass(frozen=True)
class SampleEvent:
    slug: str
    title: str
    prefix: str
    days_ago: int
    tasks: list[str]
    claim_comments: list[tuple[int, int, str]]  # day, author, comment
    pulls: list[SamplePull]


_INPLACE_NAMES = """
    addmm baddbmm bitwise_and bitwise_invert bitwise_not bitwise_or bitwise_xor cast cauchy cumprod cumsum
    digamma divide equal floor_divide frac gcd geometric greater_equal greater_than i0 lcm ldexp less
    less_equal less_than lgamma log log10 log2 logical_and logical_not logical_or logit multiply nan_to_num
    neg normal polygamma pow renorm t transpose tril triu trunc where
"""
_COPY_FROM_PAGES = """
    device/cuda/Event text/Conll05st device/cuda/Stream text/Imikolov text/Imdb distributed/InMemoryDataset
    text/Movielens text/UCIHousing text/WMT14 text/WMT16 distributed/fleet/Fleet optimizer/Adadelta
    optimizer/AdamW optimizer/Adam optimizer/Adamax optimizer/Lamb optimizer/Optimizer optimizer/RMSProp
    distributed/fleet/DistributedStrategy
"""

INPLACE = SampleEvent(
    slug="sample-inplace",
    title=gettext_noop("Chinese pages for the in-place APIs"),
    prefix="Add Inplace CN Doc",
    days_ago=19,
    tasks=[f"paddle.{name}_" for name in _INPLACE_NAMES.split()],
    claim_comments=[
        (5, 1, "【报名】: 1、13-17"),
        (6, 2, "【报名】：38"),
        (6, 3, "【报名】: 2、23-27"),
        (6, 4, "【报名】: 3-4"),
        (7, 5, "【报名】: 5、6"),
        (7, 6, "【报名】: 28-30"),
        (8, 7, "【报名】：8"),
        (9, 8, "【报名】: 11"),
        (9, 8, "【报名】: 10"),
        (10, 2, "【报名】: 37"),
        (11, 9, "【报名】: 37"),
        (11, 10, "【报名】: 32"),
        (11, 11, "【报名】: 40"),
        (11, 12, "【报名】: 37"),
    ],
    pulls=[
        SamplePull(7097, "1", 1, opened=5, merged=7),
        SamplePull(7103, "3、4", 4, opened=6, mistake="backticks"),
        SamplePull(7108, "13-17", 1, opened=7, merged=11),
        SamplePull(7110, "2", 3, opened=7, closed=7),
        SamplePull(7111, "2、23-27", 3, opened=7, closed=17),
        SamplePull(7113, "37-38", 2, opened=7, merged=12),
        SamplePull(7114, "10、11", 8, opened=9, merged=12),
        SamplePull(7119, "36", 9, opened=12, merged=15),
        SamplePull(7120, "43", 14, opened=12, merged=15),
        SamplePull(7121, "44、45、46、47", 15, opened=12, closed=18),
        SamplePull(7126, "18", 13, opened=12, merged=16),
        SamplePull(7128, "32", 10, opened=13, mistake="underline", review="changes_requested"),
        SamplePull(7129, "35", 12, opened=13, merged=14),
        SamplePull(7131, "19-22", 16, opened=14, review="approved"),
        SamplePull(7136, "34、39", 12, opened=14, closed=15),
        SamplePull(7137, "5、6", 5, opened=15, mistake="signature"),
        SamplePull(7139, "34、39", 12, opened=15),
        SamplePull(7141, "18", 17, opened=15),
        SamplePull(7146, "36、39", 18, opened=16),
        SamplePull(7149, "2、23-27", 3, opened=17, merged=18),
        SamplePull(7151, "44、45、46、47", 15, opened=18, merged=18),
    ],
)

COPY_FROM = SampleEvent(
    slug="sample-copy-from",
    title=gettext_noop("Repair the COPY-FROM lines"),
    prefix="Fix COPY-FROM",
    days_ago=120,
    tasks=[f"docs/api/paddle/{page}_cn.rst" for page in _COPY_FROM_PAGES.split()],
    claim_comments=[
        (1, 31, "认领13，15"),
        (1, 31, "【报名】: 13、15"),
        (1, 32, "【报名】: 1、2、3"),
        (1, 33, "【报名】: 6-10"),
        (2, 31, "【报名】: 11-15"),
        (2, 34, "【报名】: 4、5"),
    ],
    pulls=[
        SamplePull(6304, "2", 35, opened=0, closed=2),
        SamplePull(6308, "1、2、3", 32, opened=2, closed=13),
        SamplePull(6309, "4、5", 34, opened=2, merged=13),
        SamplePull(6311, "6-10", 33, opened=5, merged=13),
        SamplePull(6326, "1、2、3", 32, opened=13, closed=31),
        SamplePull(6349, "11-15", 31, opened=26, merged=27),
        SamplePull(6379, "16-19", 32, opened=31, merged=34),
        SamplePull(6381, "1、2、3", 32, opened=31, merged=33),
    ],
)
