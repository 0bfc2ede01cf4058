"""What the Review screen shows of a card, from one key press to the next."""

from enum import Enum, auto
from typing import NamedTuple

import streamlit as st

from lexforge.curation.cards import Card, Option
from lexforge.lexicon import Lexeme


class Display(Enum):
    CARD = auto()
    WHOLE_TABLES = auto()
    EXAMPLES = auto()
    CORRECTING = auto()
    NAMESAKES = auto()


class Desk(NamedTuple):
    card: Card
    display: Display = Display.CARD
    lexeme: Lexeme | None = None  # the candidate that is compared with its namesakes

    @property
    def asks(self) -> bool:
        """Whether keys are typed into a form."""
        return self.display is Display.CORRECTING

    def options(self) -> list[Option]:
        if self.lexeme is None:
            return self.card.options
        new = [each for each in self.card.options if each.candidate.lexeme == self.lexeme]
        return [*new[:1], *self.card.namesakes(self.lexeme)]


def keep(desk: Desk | None) -> None:
    st.session_state["desk_shows"] = desk
