"""Competitions, what each file says of each match, and loads that can be undone."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_OLD_FACTS = (
    "season_id, date, stage, home_id, away_id, home_score, away_score, outcome, decided_by, "
    "neutral, status"
)
_TEXTS = ("competition", "group_name", "round", "ground")
_NEW_FACTS = ", ".join(("season_named", *_TEXTS))
# Nothing says whether a stored season was guessed, so each keeps its matches as a named one does.
_NEW_VALUES = "true, '', '', '', ''"
_IDS_NEVER_REUSED: Any = {"sqlite_autoincrement": True}


def upgrade() -> None:
    _extend_tables()
    _scope_memberships()
    _create_load_tables()
    _list_stored_matches()
    op.drop_table("originals")
    op.drop_table("superseded")


def _extend_tables() -> None:
    is_sqlite = op.get_bind().dialect.name == "sqlite"
    sequence = "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'matches'"
    last_match_id = op.get_bind().scalar(sa.text(sequence)) if is_sqlite else 0
    added: dict[str, list[sa.Column[Any]]] = {
        "matches": [
            sa.Column("season_named", sa.Boolean, nullable=False, server_default=sa.true()),
            *(sa.Column(name, sa.Text, nullable=False, server_default="") for name in _TEXTS),
            sa.Column("time", sa.Integer),
        ],
        "adjustments": [sa.Column("competition", sa.Text, nullable=False, server_default="")],
        "settings": [sa.Column("competition", sa.Text)],
    }
    for name in ("leagues", "seasons", "teams", "aliases", *added):
        with op.batch_alter_table(
            name, recreate="always" if is_sqlite else "never", table_kwargs=_IDS_NEVER_REUSED
        ) as table:
            for column in added.get(name, []):
                table.add_column(column)
            if name == "matches":
                table.drop_constraint("ck_matches_two_teams", type_="check")
                two_teams_or_a_bye = "(home_id = away_id) = (decided_by = 7)"
                table.create_check_constraint("ck_matches_two_teams", two_teams_or_a_bye)
    if is_sqlite:
        # Rebuilding the table forgot the ids of any last matches that had been removed.
        op.execute("DELETE FROM sqlite_sequence WHERE name = 'matches'")
        op.execute(f"INSERT INTO sqlite_sequence VALUES ('matches', {last_match_id})")


def _scope_memberships() -> None:
    members = op.get_bind().execute(sa.text("SELECT team_id, group_name FROM memberships"))
    rows = [dict(row) for row in members.mappings()]
    op.drop_table("memberships")
    table = _create(
        "memberships",
        _part_of("memberships", "team_id", "teams"),
        sa.Column("group_name", sa.Text, nullable=False),
        _part_of("memberships", "season_id", "seasons", nullable=True),
        sa.Column("competition", sa.Text),
        indexed=["team_id", "season_id"],
    )
    op.bulk_insert(table, rows)


def _create_load_tables() -> None:
    _create(
        "files",
        _part_of("files", "league_id", "leagues"),
        *_required(sa.Text, "name", "stated"),
        sa.Column("roles", sa.Text),
        *_optional(sa.Integer, "first", "last"),
        indexed=["league_id"],
    )
    _create(
        "file_rows",
        _part_of("file_rows", "file_id", "files"),
        _part_of("file_rows", "season_id", "seasons"),
        _part_of("file_rows", "home_id", "teams"),
        _part_of("file_rows", "away_id", "teams"),
        *_required(sa.Integer, "match_id"),
        *_required(sa.Text, *_TEXTS),
        *_required(sa.SmallInteger, "stage", "decided_by", "status"),
        *_required(sa.Boolean, "season_named", "neutral"),
        *_optional(sa.Integer, "date", "time"),
        *_optional(sa.Double, "home_score", "away_score"),
        *_optional(sa.SmallInteger, "outcome"),
        indexed=["file_id", "season_id", "home_id", "away_id", "match_id"],
    )
    _create(
        "layouts",
        _part_of("layouts", "league_id", "leagues"),
        *_required(sa.Text, "headers", "options"),
        sa.UniqueConstraint("league_id", "headers", name="uq_layouts_league_id_headers"),
        indexed=[],
    )
    _create(
        "loads",
        _part_of("loads", "league_id", "leagues"),
        *_required(sa.DateTime, "at"),
        *_required(sa.JSON, "files"),
        *_required(sa.LargeBinary, "journal"),
        indexed=["league_id"],
    )


def _list_stored_matches() -> None:
    """Which file brought a match was not kept, so each league gets one file for them all."""
    op.execute("INSERT INTO files (league_id, name, stated) SELECT id, '', '' FROM leagues")
    for table, match_id, where in (
        ("matches", "m.id", "NOT m.by_hand"),
        # A match that was removed by hand gets an id that no match has.
        ("originals", "coalesce(m.match_id, -m.id)", "true"),
    ):
        op.execute(
            f"INSERT INTO file_rows (file_id, match_id, {_OLD_FACTS}, {_NEW_FACTS}) "
            f"SELECT files.id, {match_id}, {_OLD_FACTS}, {_NEW_VALUES} FROM {table} AS m "
            "JOIN seasons ON seasons.id = m.season_id "
            f"JOIN files ON files.league_id = seasons.league_id WHERE {where} ORDER BY m.id"
        )


def _create(name: str, *parts: Any, indexed: list[str]) -> sa.Table:
    key = sa.PrimaryKeyConstraint("id", name=f"pk_{name}")
    table = op.create_table(name, *_required(sa.Integer, "id"), *parts, key, **_IDS_NEVER_REUSED)
    for column in indexed:
        op.create_index(f"ix_{name}_{column}", name, [column])
    return table


def _required(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _optional(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind) for name in names]


def _part_of(table: str, name: str, owner: str, nullable: bool = False) -> sa.Column[int]:
    key = sa.ForeignKey(f"{owner}.id", name=f"fk_{table}_{name}", ondelete="CASCADE")
    return sa.Column(name, sa.Integer, key, nullable=nullable)
