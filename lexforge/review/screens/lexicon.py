"""Looking lexemes up, and changing or retiring them."""

import streamlit as st

from lexforge.curation import browsing, repairs
from lexforge.curation.activity import log_row
from lexforge.curation.adding import describe
from lexforge.curation.corrections import drafts_like
from lexforge.errors import LexforgeError
from lexforge.lexicon import Lexeme
from lexforge.lexicon.details import describe_facts
from lexforge.review import actions, session, widgets
from lexforge.review.editor import edit_lexeme
from lexforge.review.markup import show
from lexforge.review.morphs import show_lexeme_morphs
from lexforge.store.decisions import Manner
from lexforge.store.lexemes import Provenance, State

LISTED = 200


def origin_of(lexeme: Lexeme, provenance: Provenance) -> str:
    parts = [
        provenance.origin.value,
        f"on {provenance.added_at:%Y-%m-%d}" if provenance.added_at else "",
        f"from {provenance.source}" if provenance.source and not provenance.added_at else "",
        f"· {provenance.state.value.upper()}" if provenance.state is not State.ACTIVE else "",
        f"· LEFT OUT of this variety ({lexeme.exclusion})" if lexeme.exclusion else "",
    ]
    return " ".join(filter(None, parts))


def change(lexeme: Lexeme) -> None:
    project = session.project()
    starts = repairs.starts_for(lexeme, project)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        like = st.text_input(
            "Make it inflect like", key=actions.key(f"like-{lexeme.id}"), width=300
        )
        st.space("stretch")
        actions.button(
            "Retire this lexeme",
            lambda by: f"Retired {repairs.retire(project, by, lexeme).detail}.",
        )
    try:
        drafts = drafts_like(project, [lexeme.lemma], like) if like.strip() else []
    except LexforgeError as error:
        show("notice", str(error), is_error=True)
        drafts = []
    edit_lexeme([*(repairs.Start(draft, lexeme) for draft in drafts), *starts])


def show_lexeme(lexeme: Lexeme) -> None:
    history = browsing.history_of(session.project(), lexeme)
    origin = origin_of(lexeme, history.provenance)
    facts = [widgets.summary_of(lexeme), origin, describe_facts(history.details.lexeme)]
    show("heading", lexeme.lemma, " · ".join(filter(None, facts)))
    is_in_use = history.provenance.state is State.ACTIVE and not lexeme.exclusion
    parts = ["Forms", "History", *(["Morphs", "Change"] if is_in_use else [])]
    part = st.segmented_control(
        "Show", parts, default="Forms", required=True, label_visibility="collapsed"
    )
    if part == "Change":
        change(lexeme)
    elif part == "Morphs":
        show_lexeme_morphs(lexeme)
    elif part == "Forms":
        show("tables", widgets.grids_of(lexeme))
    elif history.decisions:
        columns = ["time", "reviewer", "action", "manner", "word", "detail", "batch"]
        st.dataframe([log_row(each) for each in history.decisions], column_order=columns)
    else:
        st.info("No reviewer has decided anything about this lexeme.")


with st.container(horizontal=True, vertical_alignment="center", wrap=False):
    text = st.text_input(
        "Search", placeholder="A form, lemma or paradigm", label_visibility="collapsed", width=280
    )
    found = browsing.search(session.project(), text, LISTED) if text.strip() else []
    in_use = {each.id for each in session.project().lexicon().lexemes} if found else set()
    chosen = st.selectbox(
        "Lexeme",
        found,
        format_func=lambda each: (
            f"{describe(each)} #{each.id}" + ", not in use" * (each.id not in in_use)
        ),
        label_visibility="collapsed",
        placeholder="",
        width=420,
    )
    if found:
        st.caption(
            f"{len(found)}{' or more' if len(found) == LISTED else ''} found", width="content"
        )
    actions.undo_button(Manner.EDIT)
actions.show_notice()
if chosen:
    show_lexeme(chosen)
elif text.strip():
    st.info("Nothing has that form, lemma or paradigm. `lexforge explain WORD` says why.")
else:
    st.info(f"Search the {len(session.project().lexicon().lexemes):,} lexemes of the lexicon.")
