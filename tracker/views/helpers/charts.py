"""The burn-up chart, as SVG that stretches to any width. Its labels are HTML, so they do not stretch."""

from dataclasses import dataclass
from math import ceil

from tracker.queries.statistics import BurnUp, Point

SIZE = 1000  # the width and height of the view box
_GRID_STEPS = 4


@dataclass(frozen=True)
class Chart:
    lines: dict[str, str]  # the points of each series, by its status
    total_y: int
    scale: list[int]  # from the top down
    dates: list[Point]


def burn_up_chart(burn_up: BurnUp, total: int) -> Chart:
    points = burn_up.points
    if len(points) == 1:  # A line needs two points.
        points = [points[0], points[0]]
    top = _GRID_STEPS * _round_step(total / _GRID_STEPS)

    def y(count: int) -> int:
        return round(SIZE - SIZE * count / top)

    def line(series: str) -> str:
        last = len(points) - 1
        return " ".join(f"{SIZE * n // last},{y(getattr(point, series))}" for n, point in enumerate(points))

    middle = [points[len(points) // 2]] if len(points) % 2 else []
    return Chart(
        lines={"claimed": line("claimed"), "in_review": line("submitted"), "done": line("done")},
        total_y=y(total),
        scale=list(range(top, -1, -top // _GRID_STEPS)),
        dates=[points[0], *middle, points[-1]],
    )


def _round_step(least: float) -> int:
    """Returns a round number that is not less than ``least``, such as 7, 15 or 250."""
    digits = len(str(ceil(least)))
    unit: int = max(1, 10 ** (digits - 1) // 2)
    return max(1, ceil(least / unit) * unit)
