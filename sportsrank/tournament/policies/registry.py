"""Each policy, by its name."""

from sportsrank.tournament.policies.base import Field, Policy
from sportsrank.tournament.policies.bayes import Bayes
from sportsrank.tournament.policies.formats import Knockout, RoundRobin, Swiss
from sportsrank.tournament.policies.laps import Laps
from sportsrank.tournament.policies.lucb import Lucb
from sportsrank.tournament.rules import Rules

_POLICIES: dict[str, type[Policy]] = {
    "lucb": Lucb,
    "kl-lucb": Lucb,
    "laps": Laps,
    "bayes": Bayes,
    "round-robin": RoundRobin,
    "swiss": Swiss,
    "knockout": Knockout,
}


def start_policy(rules: Rules, field: Field) -> Policy:
    return _POLICIES[rules.policy].start(rules, field)
