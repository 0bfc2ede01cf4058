"""A lexeme's morphs and word family, as the screens show them."""

import streamlit as st

from lexforge.lexicon import Lexeme
from lexforge.review import actions, session
from lexforge.segmentation.corrections import correct, undo_correction
from lexforge.segmentation.linked import Linked, family, segmentation_of, segmented_forms
from lexforge.segmentation.notation import show_morphs
from lexforge.store.segmentations import MorphOrigin


def show_lexeme_morphs(lexeme: Lexeme) -> None:
    linked = actions.seen(("morphs", lexeme.id), lambda: segmentation_of(session.project(), lexeme))
    edit_morphs(lexeme, linked)
    if linked:
        if linked.origin is MorphOrigin.REVIEWED:
            undo_button(linked)
        show_family(linked)


def undo_button(correction: Linked | None) -> None:
    def undo(_: str) -> str:
        assert correction
        undo_correction(session.project(), correction)
        return f"Undone: {show_morphs(correction.segmentation.morphs)}."

    actions.button("Undo correction", undo, disabled=correction is None)


def edit_morphs(lexeme: Lexeme, linked: Linked | None) -> None:
    """A form that saves the segmentation as reviewed, whether it was changed or not."""
    fields = {"Morphs": lexeme.lemma, "Word formation": "", "Simplex": ""}
    if linked:
        morphs, formation, simplexes, _, confidence = linked.segmentation
        sureness = "" if confidence is None else f" · confidence {confidence:.0%}"
        st.text(f"{show_morphs(morphs, types=False)} · {linked.origin} · {linked.author}{sureness}")
        fields["Morphs"] = show_morphs(morphs)
        fields |= {"Word formation": show_morphs(formation), "Simplex": ", ".join(simplexes)}
    keys = {label: actions.key(f"{label}-{lexeme.id}") for label in fields}

    def save(reviewer: str) -> str:
        entered = {label: st.session_state[key] for label, key in keys.items()}
        saved = correct(
            session.project(),
            lexeme,
            entered["Morphs"],
            reviewer,
            formation=entered["Word formation"],
            simplexes=entered["Simplex"],
            seen=linked,
        )
        return f"Saved {show_morphs(saved.segmentation.morphs)}."

    with st.form(actions.key(f"morphs-{lexeme.id}"), border=False):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            for label, text in fields.items():
                st.text_input(label, text, key=keys[label])
            actions.submit_button("Save as reviewed", save, type="primary")
        st.caption("Write `pis-a-telj`, or `pis:ROOT/a:SUFF/telj:SUFF`. A zero morpheme is `0`.")


def show_family(linked: Linked) -> None:
    project = session.project()
    relatives, forms = st.columns(2)
    members = family(project, linked.bases)
    relatives.text(f"Family of {', '.join(dict.fromkeys(linked.bases))}: {len(members):,}")
    relatives.dataframe(
        [
            {
                "lemma": each.lexeme.lemma,
                "morphs": show_morphs(each.segmentation.morphs, types=False),
                "origin": each.origin.value,
            }
            for each in members
        ]
    )
    forms.text("Forms")
    forms.dataframe(
        [
            {"morphs": show_morphs(form.morphs, types=False), "tag": tag}
            for form, tag in segmented_forms(project, linked)
        ]
    )
