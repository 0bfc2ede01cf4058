"""One lexeme at a time, by keyboard."""

from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto

import streamlit as st

from lexforge.curation import cards, undoing, verdicts
from lexforge.curation.activity import Overview
from lexforge.curation.cards import CARD_KINDS, SHOWN, Card
from lexforge.curation.verdicts import NO_PARADIGM_FITS, OTHER_WORD_CLASS, Verdict
from lexforge.review import actions, session, widgets
from lexforge.review.grids import SLOT, label
from lexforge.review.markup import run_script, show
from lexforge.review.panels import panels_for
from lexforge.store.decisions import Action, Manner, Stage
from lexforge.tagsets import tagset_of

OTHER_VERDICTS = {
    "Skip": ("S", Verdict(Action.SKIP)),
    "Typo": ("T", Verdict(Action.REJECT, "typo")),
    "Foreign": ("F", Verdict(Action.REJECT, "foreign")),
    "No paradigm fits": ("P", Verdict(Action.FLAG, NO_PARADIGM_FITS)),
    "Other word class": ("W", Verdict(Action.FLAG, OTHER_WORD_CLASS)),
}


class Display(Enum):
    CARD = auto()
    WHOLE_TABLES = auto()
    CORRECTING = auto()


def current_card() -> tuple[Card | None, Display]:
    """The store says which item it is; the session remembers how it was narrowed."""
    card = cards.next_card(session.project(), session.reviewer())
    kept, mode = st.session_state.get("card", (None, Display.CARD.name))
    if card and kept and (kept.item.word, kept.is_second) == (card.item.word, card.is_second):
        return kept, Display[mode]
    if kept:
        actions.end_view()
    keep(card)
    return card, Display.CARD


def keep(card: Card | None, mode: Display = Display.CARD) -> None:
    st.session_state["card"] = card, mode.name


def turning_to(card: Callable[[], Card], mode: Display = Display.CARD) -> actions.Action:
    return lambda _: keep(card(), mode)


def deciding(card: Card, verdict: Verdict) -> actions.Action:
    def decide(reviewer: str) -> str:
        now = session.project().lexicon()
        if verdict.lexeme and card.lacks_a_namesake(verdict.lexeme.lemma, now):
            keep(replace(card, lexicon=now))
            return f"Not saved: someone has just added {verdict.lexeme.lemma}. Look again."
        decision = verdicts.decide(session.project(), reviewer, card.item, verdict)
        keep(None)
        if decision.stage is Stage.SECOND and not card.is_second and verdict.action != Action.SKIP:
            return f"Someone had decided on {card.item.word} meanwhile. Yours is a second opinion."
        return ""

    return decide


def show_card(card: Card, mode: Display, overview: Overview) -> None:
    panels = panels_for(
        card.options, tagset_of(session.project()), whole=mode is Display.WHOLE_TABLES
    )
    remarks = {"second opinion": card.is_second, "perhaps no paradigm fits": card.is_doubtful}
    aside = f"{overview.count_waiting(CARD_KINDS):,} waiting"
    if len(card.candidates) > SHOWN:
        shown = f"{card.start + 1}–{card.start + len(panels)} of {len(card.candidates)}"
        aside = f"candidates {shown} · {aside}"
    remark = ", ".join(filter(remarks.get, remarks))
    show("card", card.item, panels, overview.rounds[-1].tokens, remark, aside)


def show_keys(card: Card, mode: Display) -> None:
    for number, (column, option) in enumerate(zip(st.columns(SHOWN), card.options, strict=False)):
        with column:
            actions.button(
                "Accept",
                deciding(card, Verdict.accept(option.candidate.lexeme)),
                name=f"accept-{number + 1}",
                shortcut=str(number + 1),
                type="secondary" if number else "primary",
                width="stretch",
            )
    with st.container(horizontal=True, vertical_alignment="center"):
        for text, (shortcut, verdict) in OTHER_VERDICTS.items():
            actions.button(text, deciding(card, verdict), shortcut=shortcut)
        st.space("stretch")
        actions.button(
            "Lemma, or like…", turning_to(lambda: card, Display.CORRECTING), shortcut="L"
        )
        if card.is_corrected:
            actions.button("Back", turning_to(card.restarted), shortcut="B")
        is_last = len(card.candidates) <= SHOWN
        actions.button("More", turning_to(card.turned), shortcut="M", disabled=is_last)
        other = Display.CARD if mode is Display.WHOLE_TABLES else Display.WHOLE_TABLES
        actions.button("All forms", turning_to(lambda: card, other), shortcut="V")
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        actions.undo_button(Manner.CARD, shortcut="U")
        if question := card.question:
            show("question", question.form, label(question.tag, tagset_of(session.project()), SLOT))
            actions.button("Yes", turning_to(lambda: card.answered(True)), shortcut="Y")
            actions.button("No", turning_to(lambda: card.answered(False)), shortcut="N")


def show_empty_queue() -> None:
    st.success(
        "No card is waiting for you. Look at Bulk and Flagged, or add more text and run "
        "`lexforge round`."
    )
    skips = cards.skipped_batches(session.project(), session.reviewer())

    def bring_back(reviewer: str) -> None:
        for batch in skips:
            undoing.undo(session.project(), reviewer, batch)

    with st.container(horizontal=True, vertical_alignment="center"):
        if skips:
            actions.button(
                f"Bring back the {len(skips):,} that I skipped", bring_back, name="skips"
            )
        actions.undo_button(Manner.CARD, shortcut="U")


def show_desk() -> None:
    overview = widgets.overview_after_a_round()
    card, mode = current_card()
    if card is None:
        show_empty_queue()
    else:
        show_card(card, mode, overview)
        if mode is Display.CORRECTING:
            widgets.correction_form(card, keep)
            actions.button("Cancel", turning_to(lambda: card), shortcut="Esc")
            run_script("focus_first_input")
        else:
            show_keys(card, mode)
    actions.show_notice()


@st.fragment
def desk() -> None:
    """A key press runs only this, and not the page around it."""
    with actions.showing_failure():
        show_desk()
    actions.view_is_drawn()


with st.container(key="desk"):
    desk()
