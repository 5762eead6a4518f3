"""What every stored thing with a name does when it is named."""

from typing import TYPE_CHECKING, ClassVar

from sqlalchemy.orm import Mapped, validates

from sportsrank.domain.text import clean_name
from sportsrank.names import name_key


class Named:
    """For a class with the columns ``name`` and ``key``."""

    noun: ClassVar[str]
    """What an error calls it."""
    if TYPE_CHECKING:
        key: Mapped[str]

    @validates("name")
    def _keep_key_in_step(self, _: str, name: str) -> str:
        name = clean_name(name, self.noun)
        self.key = name_key(name)
        return name
