"""The models by name. Each is imported only when it is used, which keeps start-up short."""

from importlib import import_module

from sportsrank.names import find_name
from sportsrank.ranking.models.base import Model

MODELS = {
    "krc": "krc.model:Krc",
    "krc-paper": "krc_paper:KrcPaper",
    "state-space": "state_space.model:StateSpace",
    "elo": "elo.model:Elo",
}


def model_class(name: str) -> type[Model]:
    names = list(MODELS)
    module, attribute = MODELS[names[find_name(name, names, "model")]].split(":")
    found: type[Model] = getattr(import_module(f"{__package__}.{module}"), attribute)
    return found
