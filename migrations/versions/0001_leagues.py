"""Leagues, with their seasons, teams, matches and settings."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    _create("leagues", _text("name"), _text("key"), _text("sport"), unique=[["key"]])
    _create(
        "seasons",
        _part_of("seasons", "league_id", "leagues"),
        _text("label"),
        unique=[["league_id", "label"]],
    )
    _create(
        "teams",
        _part_of("teams", "league_id", "leagues"),
        _text("name"),
        _text("key"),
        sa.Column("source_id", sa.Text),
        unique=[["league_id", "key"], ["league_id", "source_id"]],
    )
    _create(
        "aliases",
        _part_of("aliases", "team_id", "teams"),
        _text("name"),
        _text("key"),
        sa.Column("source_id", sa.Text),
        sa.Column("since", sa.Integer),
        sa.Column("until", sa.Integer),
        indexes=[["team_id"], ["key"]],
    )
    op.create_table(
        "memberships",
        _part_of("memberships", "team_id", "teams"),
        _text("group_name"),
        sa.PrimaryKeyConstraint("team_id", "group_name", name="pk_memberships"),
    )
    _create(
        "matches",
        *_facts("matches"),
        sa.Column("by_hand", sa.Boolean, nullable=False),
        sa.CheckConstraint("home_id <> away_id", name="ck_matches_two_teams"),
        sa.CheckConstraint(
            "(outcome IS NOT NULL) = (status BETWEEN 1 AND 2)", name="ck_matches_result"
        ),
        indexes=[["season_id", "date"], ["home_id"], ["away_id"]],
        sqlite_autoincrement=True,
    )
    _create(
        "originals",
        *_facts("originals"),
        _part_of("originals", "match_id", "matches", nullable=True),
        unique=[["match_id"]],
        indexes=[["season_id"], ["home_id"], ["away_id"]],
    )
    _create(
        "superseded",
        _part_of("superseded", "match_id", "matches"),
        _text("version"),
        indexes=[["match_id"]],
    )
    _create(
        "adjustments",
        _part_of("adjustments", "season_id", "seasons"),
        _part_of("adjustments", "team_id", "teams"),
        sa.Column("points", sa.Double, nullable=False),
        sa.Column("since", sa.Integer),
        _text("reason"),
        indexes=[["season_id"], ["team_id"]],
    )
    _create(
        "settings",
        _part_of("settings", "league_id", "leagues"),
        _part_of("settings", "season_id", "seasons", nullable=True),
        _text("key"),
        _text("value"),
        sa.Column("since", sa.Integer),
        indexes=[["league_id"], ["season_id"]],
    )


def _create(
    table: str,
    *parts: Any,
    unique: list[list[str]] | None = None,
    indexes: list[list[str]] | None = None,
    **options: Any,
) -> None:
    op.create_table(
        table,
        sa.Column("id", sa.Integer, nullable=False),
        *parts,
        sa.PrimaryKeyConstraint("id", name=f"pk_{table}"),
        *(sa.UniqueConstraint(*on, name="_".join(["uq", table, *on])) for on in unique or []),
        **options,
    )
    for on in indexes or []:
        op.create_index("_".join(["ix", table, *on]), table, on)


def _facts(table: str) -> list[sa.Column[Any]]:
    return [
        _part_of(table, "season_id", "seasons"),
        sa.Column("date", sa.Integer),
        sa.Column("stage", sa.SmallInteger, nullable=False),
        _part_of(table, "home_id", "teams"),
        _part_of(table, "away_id", "teams"),
        sa.Column("home_score", sa.Double),
        sa.Column("away_score", sa.Double),
        sa.Column("outcome", sa.SmallInteger),
        sa.Column("decided_by", sa.SmallInteger, nullable=False),
        sa.Column("neutral", sa.Boolean, nullable=False),
        sa.Column("status", sa.SmallInteger, nullable=False),
    ]


def _text(name: str) -> sa.Column[str]:
    return sa.Column(name, sa.Text, nullable=False)


def _part_of(table: str, name: str, owner: str, nullable: bool = False) -> sa.Column[int]:
    key = sa.ForeignKey(f"{owner}.id", name=f"fk_{table}_{name}", ondelete="CASCADE")
    return sa.Column(name, sa.Integer, key, nullable=nullable)
