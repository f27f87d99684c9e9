from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import QuerySet

Row = Sequence[Any]


def stand_ins(count: int) -> tuple[int, ...]:
    """Numbers that no query holds of its own."""
    return tuple(range(-987_654_321, -987_654_321 + count))


class Prepared:
    """A ``values_list`` query compiled once, with stand-ins. Compiling takes longer than running it."""

    def __init__(
        self, query: Callable[..., QuerySet[Any, Any]], arguments: Sequence[object] = stand_ins(1)
    ) -> None:
        self._query, self._stand_ins = query, arguments

    def raw_rows(self, *arguments: Any) -> list[Row]:
        """As the database's driver gives them."""
        _compiler, sql, parameters = self._compiled
        given = dict(zip(self._stand_ins, arguments, strict=True))
        with connection.cursor() as cursor:
            cursor.execute(sql, [given.get(each, each) for each in parameters])
            return list(cursor.fetchall())

    def converted(self, rows: list[Row]) -> list[Row]:
        return list(self._compiled[0].results_iter([rows])) if rows else []

    @cached_property
    def _compiled(self) -> tuple[Any, str, Sequence[Any]]:
        compiler = self._query(*self._stand_ins).query.get_compiler(DEFAULT_DB_ALIAS)
        return compiler, *compiler.as_sql()
