"""One lexeme at a time, by keyboard."""

from collections.abc import Callable

import streamlit as st

from lexforge.curation import cards, undoing
from lexforge.curation.activity import Overview
from lexforge.curation.cards import CARD_KINDS, SHOWN, Card, Pool
from lexforge.curation.corrections import with_feature
from lexforge.curation.verdicts import NO_PARADIGM_FITS, OTHER_WORD_CLASS, Verdict, candidates_of
from lexforge.lexicon.tables import table_of
from lexforge.review import actions, namesakes, session, widgets
from lexforge.review.desk import Desk, Display, keep, key_button, row, saving, turn_button
from lexforge.review.grids import SLOT, attributes_of, label
from lexforge.review.markup import show
from lexforge.review.panels import panels_for
from lexforge.store.decisions import Action, Manner
from lexforge.tagsets import tagset_of
from lexforge.tagsets.attributes import CATEGORY, NAME_TYPE

OTHER_VERDICTS = {
    "Skip": ("S", Verdict(Action.SKIP)),
    "Typo": ("T", Verdict(Action.REJECT, "typo")),
    "Foreign": ("F", Verdict(Action.REJECT, "foreign")),
    "Junk": ("J", Verdict(Action.REJECT, "junk")),
    "Boilerplate": ("X", Verdict(Action.REJECT, "boilerplate")),
    "No paradigm fits": ("P", Verdict(Action.FLAG, NO_PARADIGM_FITS)),
    "Other word class": ("W", Verdict(Action.FLAG, OTHER_WORD_CLASS)),
}
NAME_KEYS = {"man": "4", "woman": "5", "surname": "6", "place": "7", "organisation": "8"}
GENDER_KEYS = {"masculine": "G", "feminine": "H", "neuter": "D"}
ANIMACY_KEYS = {"animate": "A", "inanimate": "I"}
ASPECT_KEYS = {"perfective": "9", "imperfective": "0"}
POOLS = {"all cards": list(CARD_KINDS)} | {pool.value: pool.kinds for pool in Pool}


def chosen_pool() -> str:
    return str(st.session_state.get("pool", next(iter(POOLS))))


def current_desk() -> Desk | None:
    """The store says which item it is; the session remembers how it was narrowed."""
    card = cards.next_card(session.project(), session.reviewer(), POOLS[chosen_pool()])
    kept: Desk | None = st.session_state.get("desk_shows")
    if (
        card
        and kept
        and (kept.card.item.word, kept.card.is_second) == (card.item.word, card.is_second)
    ):
        return kept
    if kept:
        actions.end_view()
    keep(desk := Desk(card) if card else None)
    return desk


def show_card(desk: Desk, overview: Overview) -> None:
    card, options = desk.card, desk.options()
    is_whole = desk.display is Display.WHOLE_TABLES
    panels = panels_for(options, tagset_of(session.project()), whole=is_whole)
    remarks = {"second opinion": card.is_second, "perhaps no paradigm fits": card.is_doubtful}
    asides = [f"{overview.count_waiting(POOLS[chosen_pool()]):,} waiting"]
    if overview.sampled:
        asides.insert(0, f"a sample of {overview.sampled:,} first")
    if len(card.candidates) > SHOWN and not desk.lemma:
        asides.insert(0, f"{card.start + 1}–{card.start + len(panels)} of {len(card.candidates)}")
    show(
        "card",
        card.item,
        panels,
        overview.rounds[-1].tokens if overview.rounds else 0,
        remark=", ".join([*filter(remarks.get, remarks), *card.narrowed_by]),
        aside=" · ".join(asides),
        all_examples=desk.display is Display.EXAMPLES,
    )


def show_verdict_keys(card: Card) -> None:
    for number, (column, option) in enumerate(zip(st.columns(SHOWN), card.options, strict=False)):
        with column:
            key_button(
                "Accept",
                str(number + 1),
                saving(card, Verdict.accept(option.candidate.lexeme)),
                name=f"accept-{number + 1}",
                type="secondary" if number else "primary",
                width="stretch",
            )
    with row():
        for text, (shortcut, verdict) in OTHER_VERDICTS.items():
            key_button(text, shortcut, saving(card, verdict), quick=verdict.action is Action.SKIP)
        if card.is_second:  # an opinion repairs nothing
            key_button("Form of a known word", "K", saving(card, namesakes.FLAG))
        else:
            turn_button("Form of a known word", "K", lambda: Desk(card, Display.KNOWN_LEMMA))
        st.space("stretch")
        show_pool_key()


def feature_keys(card: Card) -> dict[str, str]:
    """Those that the card's nouns and verbs have an attribute for."""
    tagset = tagset_of(session.project())
    lemma_cells = [
        attributes_of(tag, tagset)
        for lexeme in (each.lexeme for each in (*candidates_of(card.item), *card.candidates))
        for form, tag in table_of(lexeme, card.lexicon)
        if form == lexeme.lemma
    ]
    nouns = {name for each in lemma_cells if each.get(CATEGORY) == "noun" for name in each}
    offered = [
        (NAME_KEYS, NAME_TYPE in nouns or card.item.word[0].isupper()),
        (GENDER_KEYS, "Gender" in nouns),
        (ANIMACY_KEYS, "Animate" in nouns and NAME_TYPE not in nouns),
        (ASPECT_KEYS, any("Aspect" in each for each in lemma_cells)),
    ]
    return {name: key for keys, is_offered in offered if is_offered for name, key in keys.items()}


def show_feature_key(card: Card, feature: str, shortcut: str) -> None:
    looks = "primary" if feature in card.hints.features else "secondary"
    turn_button(
        feature, shortcut, lambda: Desk(with_feature(session.project(), card, feature)), type=looks
    )


def show_narrowing_keys(desk: Desk) -> None:
    card = desk.card

    def toggled(display: Display) -> Callable[[], Desk]:
        return lambda: Desk(card, Display.CARD if desk.display is display else display)

    with row():
        turn_button("Lemma, or like…", "L", toggled(Display.CORRECTING))
        for feature, shortcut in feature_keys(card).items():
            show_feature_key(card, feature, shortcut)
        st.space("stretch")
        if card.is_corrected:
            turn_button("Back", "B", lambda: Desk(card.restarted()))
        turn_button("More", "M", lambda: Desk(card.turned()), disabled=not card.candidates[SHOWN:])
        turn_button("All forms", "V", toggled(Display.WHOLE_TABLES))
        turn_button("Examples", "E", toggled(Display.EXAMPLES))
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall"):
        actions.undo_button(Manner.CARD, shortcut="U", size="small")
        if question := card.question:
            show("question", question.form, label(question.tag, tagset_of(session.project()), SLOT))
            turn_button("Yes", "Y", lambda: Desk(card.answered(True)), quick=False)
            turn_button("No", "N", lambda: Desk(card.answered(False)), quick=False)


def show_pool_key() -> None:
    def choose_next(_: str) -> None:
        names = list(POOLS)
        st.session_state["pool"] = names[(names.index(chosen_pool()) + 1) % len(names)]

    key_button(f"Reviewing {chosen_pool()}", "Q", choose_next, name="pool", quick=True)


def show_keys(desk: Desk) -> None:
    if desk.asks:
        if desk.display is Display.CORRECTING:
            widgets.correction_form(desk.card, lambda card: keep(Desk(card)))
        else:
            namesakes.ask_for_lemma(desk.card)
        turn_button("Cancel", "Esc", lambda: Desk(desk.card))
    elif desk.display is Display.NAMESAKES:
        namesakes.show_keys(desk)
    else:
        show_verdict_keys(desk.card)
        show_narrowing_keys(desk)


def show_empty_queue() -> None:
    st.success("No card is waiting for you here. Bulk and Flagged may have more.")
    skips = cards.skipped_batches(session.project(), session.reviewer())

    def bring_back(reviewer: str) -> None:
        for batch in skips:
            undoing.undo(session.project(), reviewer, batch)

    with row():
        show_pool_key()
        widgets.round_button()
        if skips:
            text = f"Bring back the {len(skips):,} that I skipped"
            actions.button(text, bring_back, name="skips")
        actions.undo_button(Manner.CARD, shortcut="U")


@st.fragment
def show_desk() -> None:
    """A key press runs only this, and not the page around it."""
    desk = None
    with actions.showing_failure():
        overview = widgets.overview_after_a_round()
        if desk := current_desk():
            show_card(desk, overview)
            with st.container(key="keys"):
                show_keys(desk)
        else:
            show_empty_queue()
        actions.show_notice()
    st.session_state["runs"] = run = st.session_state.get("runs", 0) + 1
    show("drawn", actions.view(), run, bool(desk and desk.asks), actions.TOO_SOON)
    actions.view_is_drawn()


with st.container(key="desk"):
    show_desk()
