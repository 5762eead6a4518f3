"""``test``: questions about change and about rank, each answered with a p-value."""

from typing import TYPE_CHECKING, Any

import click

from sportsrank.cli import questions
from sportsrank.cli.output import prints_table

if TYPE_CHECKING:
    from sportsrank.results.table import Table

_of_strength = questions.together(
    questions.period, questions.p_values, questions.rating, prints_table
)
_of_rank = questions.together(questions.period, questions.method, questions.rating, prints_table)


@click.group()
def test() -> None:
    """Ask whether the results prove a change, a difference or a rank.

    A p-value of 0.05 or less proves the claim. A larger one leaves it open. The period picks the
    times that are tested, and all matches inform them.

    \b
    Example:
      sportsrank test top-k SAS --top 3 --season 2015-16
    """


@test.command()
@_of_strength
def variation(**given: Any) -> "Table":
    """Which teams changed in strength? By default, over all seasons.

    \b
    Example:
      sportsrank test variation --season 2015-16
    """
    return questions.ranker_for(given).test_variation(**given)


@test.command()
@click.argument("team")
@click.argument("rival")
@_of_strength
def equality(**given: Any) -> "Table":
    """Did two teams ever differ in strength? By default, over all seasons.

    \b
    Example:
      sportsrank test equality MIN SAC
    """
    return questions.ranker_for(given).test_equality(**given)


@test.command("top-k")
@click.argument("team", required=False)
@click.option("--top", type=int, required=True, metavar="K", help="The lowest rank that counts.")
@_of_rank
def top_k(team: str | None, **given: Any) -> "Table":
    """Was a team in the top K throughout? By default, on the last day.

    Without TEAM, every team is tested, and `proven` holds for all of them at once.

    \b
    Example:
      sportsrank test top-k SAS --top 3 --season 2015-16
    """
    ranker = questions.ranker_for(given)
    return ranker.test_top_k_all(**given) if team is None else ranker.test_top_k(team, **given)


@test.command()
@click.argument("team")
@click.argument("rival")
@_of_rank
def above(**given: Any) -> "Table":
    """Was a team better than a rival throughout? By default, on the last day.

    \b
    Example:
      sportsrank test above GSW CLE --from 2015-11-01 --to 2016-04-01
    """
    return questions.ranker_for(given).test_above(**given)


@test.command()
@click.argument("team")
@click.option("--best", type=int, required=True, metavar="RANK", help="The smaller number.")
@click.option("--worst", type=int, required=True, metavar="RANK", help="The larger number.")
@_of_rank
def between(**given: Any) -> "Table":
    """Did a team stay between two ranks? By default, on the last day.

    \b
    Example:
      sportsrank test between BOS --best 3 --worst 20 --at 2016-01-18
    """
    return questions.ranker_for(given).test_between(**given)
