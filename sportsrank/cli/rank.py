"""``rank`` and ``history``."""

from typing import TYPE_CHECKING, Any

import click

from sportsrank.cli import questions
from sportsrank.cli.output import prints_table

if TYPE_CHECKING:
    from sportsrank.results.table import Table


@click.command()
@questions.rating
@click.option("--season", metavar="LABEL", help="Rank on the day of that season's last result.")
@click.option(
    "--season-only", is_flag=True, help="Use only that season's matches, with nothing carried over."
)
@click.option(
    "--scale",
    type=click.Choice(["log-odds", "elo"], case_sensitive=False),
    default="log-odds",
    show_default=True,
    help="The unit of rating and rating_se.",
)
@click.option(
    "--anchor",
    metavar="NAME[=RATING]",
    help="Give this team that rating, or 0. A number alone is the average: 1500 for Elo.",
)
@questions.band
@prints_table
def rank(**given: Any) -> "Table":
    """Who is best now, and how sure that is.

    A gap of d in rating is odds of e^d on neutral ground. The likely rank is right 95% of the time
    on average over teams. The band is wider, and holds for a team whatever the true strengths are.
    No team is provably better than another in its tier.

    \b
    Example:
      sportsrank rank --as-of 2016-01-18
      sportsrank rank --among GSW,SAS,OKC --joint
      sportsrank rank --competition "Premier League"
      sportsrank rank --scale elo --anchor GSW=1800
    """
    return questions.ranker_for(given).rank(**given)


@click.command()
@click.option("--team", metavar="NAME", multiple=True, help="Can be repeated.")
@questions.period
@click.option(
    "--hindsight/--no-hindsight",
    default=True,
    help="Let later results inform each row, or show the ranking as it was. Default: hindsight.",
)
@click.option("--bands", is_flag=True, help="Add rank bands that hold over the whole period.")
@questions.band
@questions.rating
@prints_table
def history(**given: Any) -> "Table":
    """Ranks and ratings week by week.

    \b
    Example:
      sportsrank history --team GSW --season 2015-16 --bands
      sportsrank history --at 2016-01-18 --at 0.5
    """
    return questions.ranker_for(given).history(**given)
