"""A card beside a known lexeme: is its word a form of that one, or a second lexeme?"""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

import streamlit as st

from lexforge.curation import repairs
from lexforge.curation.adding import describe
from lexforge.curation.cards import Card, Option
from lexforge.curation.corrections import known_lemma, with_known_lemma
from lexforge.curation.edits import Edit, reinflection, save_edit
from lexforge.curation.verdicts import FORM_OF_A_KNOWN_WORD, Verdict
from lexforge.lexicon import Lexeme
from lexforge.review import actions, session, widgets
from lexforge.review.desk import Desk, Display, keep, key_button, row, saving, turn_button
from lexforge.review.grids import SLOT, attributes_of, label
from lexforge.review.markup import show
from lexforge.store.decisions import Action
from lexforge.tagsets import Tagset, tagset_of
from lexforge.tagsets.attributes import CATEGORY

_CELL = (CATEGORY, "Gender", "Definiteness", *SLOT)
FLAG = Verdict(Action.FLAG, FORM_OF_A_KNOWN_WORD)


def ask_for_lemma(card: Card) -> None:
    def look_up(_: str) -> None:
        project = session.project()
        found = with_known_lemma(project, replace(card, lexicon=project.lexicon()), lemma)
        best = found.candidates[0].lexeme if found.candidates else None
        keep(Desk(found, Display.NAMESAKES, found.hints.lemma or "", best))

    with st.container(key="entry", horizontal=True, vertical_alignment="bottom"):
        lemma = st.text_input(
            "It is a form of this lemma of the lexicon",
            known_lemma(card),
            key=actions.key("known"),
            autocomplete="off",
            width=400,
        )
        actions.saving_button("Show that lexeme", look_up, quick=True, type="primary")


def show_keys(desk: Desk) -> None:
    project, card, new = session.project(), desk.card, desk.lexeme
    namesakes = card.namesakes(desk.lemma)
    namesakes.sort(key=lambda each: each.candidate.lexeme.word_class != (new and new.word_class))
    with row():
        named = {
            f"{n}. {describe(each.candidate.lexeme)}": each for n, each in enumerate(namesakes, 1)
        }
        chosen = widgets.choice("Lexeme", named, actions.key("namesake")) if namesakes[1:] else None
        known = chosen or namesakes[0]
        old = known.candidate.lexeme
        show("cells_question", card.item.word, old.lemma)
        tags = _chosen_cells(card, known)

    def save(reviewer: str, edit: Edit) -> str:
        return f"Saved {save_edit(project, reviewer, edit, card.item).detail}."

    def add_form(reviewer: str) -> str:
        return save(reviewer, repairs.form_edit(project, old, {card.item.word: tags}))

    with row():
        actions.saving_button(
            "Add the form to the known lexeme", add_form, shortcut="K", size="small"
        )
        if new:
            if new.word_class == old.word_class:
                text = "Give it the first table instead"
                key_button(text, "I", lambda by: save(by, reinflection(project, old, new)))
            beside: list[Lexeme] = [each.candidate.lexeme for each in namesakes]
            key_button("Add a second lexeme", "Y", saving(card, Verdict.accept(new), beside))
        key_button("Flag, to edit its table", "P", saving(card, FLAG))
        turn_button("Cancel", "Esc", lambda: Desk(card.restarted()))


def _chosen_cells(card: Card, known: Option) -> list[str]:
    """At first, the lexeme's cells that answer to those in which a candidate has the word."""
    tagset, word = tagset_of(session.project()), card.item.word.lower()

    def cell_of(tag: str) -> tuple[str | None, ...]:
        return (
            tuple(map(attributes_of(tag, tagset).get, _CELL))
            if label(tag, tagset, SLOT)
            else (tag,)
        )

    proposed = [
        tag for each in card.options[:1] for form, tag in each.table if form.lower() == word
    ]
    own, cells = dict.fromkeys(tag for _, tag in known.table), set(map(cell_of, proposed))
    labels = _telling_labels(own, tagset)
    return st.multiselect(
        "Cells",
        own,
        [tag for tag in own if cell_of(tag) in cells],
        labels.__getitem__,
        actions.key(f"cells-{known.candidate.lexeme.id}"),
        label_visibility="collapsed",
        wrap=True,
        placeholder="type to search, e.g. genitive",
    )


def _telling_labels(tags: Collection[str], tagset: Tagset) -> dict[str, str]:
    """Each tag in words, without what all of them say; as it is, where two would read the same."""
    attributes = [attributes_of(tag, tagset) for tag in tags]
    labels = {
        tag: label(tag, tagset, [n for n in own if any(x.get(n) != own[n] for x in attributes)])
        for tag, own in zip(tags, attributes, strict=True)
    }
    uses = Counter(labels.values())
    return {tag: text if text and uses[text] == 1 else tag for tag, text in labels.items()}
