"""What the Review screen shows of a card, and the keys that change it."""

from collections.abc import Callable, Collection
from dataclasses import replace
from enum import Enum, auto
from typing import Any, NamedTuple

import streamlit as st

from lexforge.curation import verdicts
from lexforge.curation.cards import Card, Option
from lexforge.curation.verdicts import Verdict
from lexforge.lexicon import Lexeme
from lexforge.review import actions, session
from lexforge.store.decisions import Action, Stage


class Display(Enum):
    CARD = auto()
    WHOLE_TABLES = auto()
    EXAMPLES = auto()
    CORRECTING = auto()
    KNOWN_LEMMA = auto()
    NAMESAKES = auto()


class Desk(NamedTuple):
    card: Card
    display: Display = Display.CARD
    lemma: str = ""  # of the known lexemes that are shown
    lexeme: Lexeme | None = None  # the candidate that is compared with them

    @property
    def asks(self) -> bool:
        """Whether keys are typed into a form."""
        return self.display in (Display.CORRECTING, Display.KNOWN_LEMMA)

    def options(self) -> list[Option]:
        if not self.lemma:
            return self.card.options
        new = [each for each in self.card.options if each.candidate.lexeme == self.lexeme]
        return [*new[:1], *self.card.namesakes(self.lemma)]


def keep(desk: Desk | None) -> None:
    st.session_state["desk_shows"] = desk


def key_button(text: str, shortcut: str, action: actions.Handler, **looks: Any) -> None:
    actions.button(text, action, shortcut=shortcut, size="small", **looks)


def turn_button(text: str, shortcut: str, desk: Callable[[], Desk], **looks: Any) -> None:
    """A key that changes what is shown, and decides nothing."""
    key_button(text, shortcut, lambda _: keep(desk()), **{"quick": True} | looks)


def saving(card: Card, verdict: Verdict, beside: Collection[Lexeme] = ()) -> actions.Handler:
    def decide(reviewer: str) -> str:
        project = session.project()
        try:
            decision = verdicts.decide(
                project, reviewer, card.item, verdict, beside=beside, is_second=card.is_second
            )
        except verdicts.UnseenNamesakeError:
            assert verdict.lexeme
            now = replace(card, lexicon=project.lexicon())
            keep(Desk(now, Display.NAMESAKES, verdict.lexeme.lemma, verdict.lexeme))
            return f"Not saved yet: the lexicon has {verdict.lexeme.lemma} already."
        keep(None)
        if decision.stage is Stage.SECOND and not card.is_second and verdict.action != Action.SKIP:
            return f"Someone had decided on {card.item.word} meanwhile. Yours is a second opinion."
        return ""

    return decide


def row() -> Any:
    return st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
