"""Tournaments, with their entrants and matches."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "tournaments",
        *_required(sa.Integer, "id", "top", "courts", "last_serial", "last_number", "last_round"),
        *_required(sa.Text, "name", "key", "policy"),
        *_required(sa.Double, "epsilon", "delta"),
        *_required(sa.BigInteger, "seed"),
        *_required(sa.Boolean, "ended"),
        *_optional(sa.Integer, "league_id", "budget", "rounds", "min_matches"),
        *_optional(sa.Text, "lapse"),
        sa.PrimaryKeyConstraint("id", name="pk_tournaments"),
        sa.UniqueConstraint("key", name="uq_tournaments_key"),
        _key("tournaments", "league_id", "leagues", "SET NULL"),
    )
    op.create_table(
        "entrants",
        *_required(sa.Integer, "tournament_id", "position"),
        *_required(sa.Text, "name"),
        *_required(sa.Boolean, "withdrawn"),
        *_optional(sa.Double, "rating", "rating_se"),
        sa.PrimaryKeyConstraint("tournament_id", "position", name="pk_entrants"),
        _key("entrants", "tournament_id", "tournaments", "CASCADE"),
    )
    op.create_table(
        "tournament_matches",
        *_required(sa.Integer, "tournament_id", "serial", "home", "away", "step", "basis"),
        *_required(sa.Double, "checksum"),
        *_optional(sa.Integer, "number", "round", "recorded", "match_id"),
        *_optional(sa.Double, "outcome"),
        sa.PrimaryKeyConstraint("tournament_id", "serial", name="pk_tournament_matches"),
        sa.UniqueConstraint(
            "tournament_id", "number", name="uq_tournament_matches_tournament_id_number"
        ),
        sa.CheckConstraint("home <> away", name="ck_tournament_matches_two_entrants"),
        sa.CheckConstraint("outcome IN (0, 0.5, 1)", name="ck_tournament_matches_outcome"),
        _key("tournament_matches", "tournament_id", "tournaments", "CASCADE"),
        _key("tournament_matches", "match_id", "matches", "SET NULL"),
    )
    op.create_index("ix_tournament_matches_match_id", "tournament_matches", ["match_id"])


def _required(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _optional(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind) for name in names]


def _key(table: str, column: str, owner: str, on_delete: str) -> sa.ForeignKeyConstraint:
    name = f"fk_{table}_{column}"
    return sa.ForeignKeyConstraint([column], [f"{owner}.id"], name=name, ondelete=on_delete)
