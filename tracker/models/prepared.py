from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import QuerySet

Row = Sequence[Any]


class Prepared:
    """A ``values_list`` query with one argument, compiled once. Compiling takes longer than running it."""

    def __init__(self, query: Callable[[Any], QuerySet[Any, Any]], stand_in: object = -987_654_321) -> None:
        self._query, self._stand_in = query, stand_in

    def raw_rows(self, argument: Any) -> list[Row]:
        """As the database's driver gives them."""
        _compiler, sql, parameters = self._compiled
        with connection.cursor() as cursor:
            cursor.execute(sql, [argument if each == self._stand_in else each for each in parameters])
            return list(cursor.fetchall())

    def converted(self, rows: list[Row]) -> list[Row]:
        return list(self._compiled[0].results_iter([rows]))

    @cached_property
    def _compiled(self) -> tuple[Any, str, Sequence[Any]]:
        compiler = self._query(self._stand_in).query.get_compiler(DEFAULT_DB_ALIAS)
        return compiler, *compiler.as_sql()
