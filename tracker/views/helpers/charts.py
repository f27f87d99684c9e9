"""Charts as SVG that stretches to any width. Their labels are HTML, and so stay crisp and legible."""

from dataclasses import dataclass
from math import ceil

from tracker.queries.statistics import BurnUp, Point

SIZE = 1000  # of the view box, both ways
_GRID_STEPS = 4


@dataclass(frozen=True)
class Chart:
    lines: dict[str, str]  # the points of each series, by its status
    total_y: int
    scale: list[int]  # from the top down
    dates: list[Point]


def burn_up_chart(burn_up: BurnUp, total: int) -> Chart:
    points = burn_up.points * (2 if len(burn_up.points) == 1 else 1)
    top = _GRID_STEPS * _round_step(total / _GRID_STEPS)

    def y(count: int) -> int:
        return round(SIZE - SIZE * count / top)

    def line(series: str) -> str:
        last = len(points) - 1
        return " ".join(f"{SIZE * n // last},{y(getattr(point, series))}" for n, point in enumerate(points))

    middle = [points[len(points) // 2]] if len(points) % 2 else []
    return Chart(
        {"claimed": line("claimed"), "in_review": line("submitted"), "done": line("done")},
        y(total),
        list(range(top, -1, -top // _GRID_STEPS)),
        [points[0], *middle, points[-1]],
    )


def _round_step(least: float) -> int:
    unit: int = max(1, 10 ** (len(str(ceil(least))) - 1) // 2)
    return max(1, ceil(least / unit) * unit)
