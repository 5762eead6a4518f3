"""What every stored class shares: the metadata and the column types."""

from datetime import date, time
from typing import Any, TypeVar, cast

from sqlalchemy import Dialect, Double, ForeignKey, Integer, MetaData, SmallInteger, Table, Text
from sqlalchemy.orm import DeclarativeBase, MappedColumn, Session, mapped_column, object_session
from sqlalchemy.types import TypeDecorator

from sportsrank.errors import SportsrankError
from sportsrank.names import find_name
from sportsrank.results.codes import Code
from sportsrank.results.days import to_date, to_day, to_seconds, to_time

AnyCode = TypeVar("AnyCode", bound=Code)

# An id that a user noted down, or that a load's journal holds, never comes to mean another row.
IDS_NEVER_REUSED: Any = {"sqlite_autoincrement": True}


class Day(TypeDecorator[date]):
    """A date, stored as days since 1970 so that a whole column is read without parsing."""

    impl = Integer
    cache_ok = True

    def process_bind_param(self, value: date | None, dialect: Dialect) -> int | None:
        return None if value is None else to_day(value)

    def process_result_value(self, value: int | None, dialect: Dialect) -> date | None:
        return None if value is None else to_date(value)


class TimeOfDay(TypeDecorator[time]):
    """A time, stored as seconds after midnight."""

    impl = Integer
    cache_ok = True

    def process_bind_param(self, value: time | None, dialect: Dialect) -> int | None:
        return None if value is None else to_seconds(value)

    def process_result_value(self, value: int | None, dialect: Dialect) -> time | None:
        return None if value is None else to_time(value)


class CodeColumn(TypeDecorator[Code]):
    """A member of a small vocabulary, stored as its number."""

    impl = SmallInteger
    cache_ok = True

    def __init__(self, codes: type[Code]) -> None:
        super().__init__()
        self.codes = codes

    def process_bind_param(self, value: Code | None, dialect: Dialect) -> int | None:
        return None if value is None else int(value)

    def process_result_value(self, value: int | None, dialect: Dialect) -> Code | None:
        return None if value is None else self.codes(value)


class Base(DeclarativeBase):
    """Constraints have predictable names, so that a later revision can alter them."""

    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ck": "ck_%(table_name)s_%(constraint_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map = {str: Text, float: Double, date: Day, time: TimeOfDay}  # noqa: RUF012

    @classmethod
    def table(cls) -> Table:
        return cast("Table", cls.__table__)

    @property
    def session(self) -> Session:
        session = object_session(self)
        if session is None:
            kind = type(self).__name__.lower()
            raise SportsrankError(
                f"This {kind} is in no open store. Use it inside its `with Store(...)` block."
            )
        return session


USED_THROUGH = "used_through"
"""In a key's ``info``: its row is in use for as long as the row that it refers to is."""


def part_of(table: str, **options: Any) -> MappedColumn[Any]:
    """The key of the row that this one belongs to, and is deleted with."""
    return mapped_column(ForeignKey(f"{table}.id", ondelete="CASCADE"), **options)


def to_code(codes: type[AnyCode], value: AnyCode | str, kind: str) -> AnyCode:
    """A code, from itself or its word."""
    if not isinstance(value, str):
        return codes(value)
    return list(codes)[find_name(value, [code.word for code in codes], kind)]
