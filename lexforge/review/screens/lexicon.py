"""Looking lexemes up, and changing or retiring them."""

import streamlit as st

from lexforge.curation import browsing, repairs
from lexforge.curation.activity import log_row
from lexforge.curation.adding import describe
from lexforge.curation.corrections import drafts_like
from lexforge.curation.edits import Edit, admission, preview_rows, save_edit
from lexforge.errors import LexforgeError
from lexforge.lexicon import Lexeme
from lexforge.lexicon.details import describe_facts
from lexforge.lexicon.edits import RowChanges
from lexforge.review import actions, session, widgets
from lexforge.review.editor import edit_lexeme, show_preview
from lexforge.review.markup import show
from lexforge.review.morphs import show_lexeme_morphs
from lexforge.store.decisions import Decision, Manner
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
    like = st.text_input("Make it inflect like", key=actions.key(f"like-{lexeme.id}"), width=300)
    try:
        drafts = drafts_like(project, [lexeme.lemma], like) if like.strip() else []
    except LexforgeError as error:
        show("notice", actions.message_of(error), is_error=True)
        drafts = []
    edit_lexeme([*(repairs.Start(draft, lexeme) for draft in drafts), *starts])


def confirm(label: str, edit: Edit) -> None:
    def save(reviewer: str) -> str:
        saved = save_edit(session.project(), reviewer, edit)
        return f"{'Saved' if edit.new else 'Retired'} {saved.detail}."

    actions.button(label, save, type="primary")
    show_preview(edit)


def retire(lexeme: Lexeme) -> None:
    everywhere = st.checkbox("Also from the dictionary's other varieties", key=actions.key("all"))
    confirm("Retire this lexeme", Edit(lexeme, None, all_varieties=everywhere))


def show_history(decisions: list[Decision]) -> None:
    """Each decision, with a line for each cell that it changed."""
    rows = [
        log_row(each) | cell
        for each in decisions
        for cell in preview_rows({"": RowChanges(each.choice.removed, each.choice.added)}) or [{}]
    ]
    columns = ["time", "reviewer", "action", "change", "form", "tag", "detail", "batch"]
    if rows:
        st.dataframe([{name: row.get(name, "") for name in columns} for row in rows])
    else:
        st.info("No reviewer has decided anything about this lexeme.")


def show_lexeme(lexeme: Lexeme, was_active: bool) -> None:
    history = browsing.history_of(session.project(), lexeme)
    origin = origin_of(lexeme, history.provenance)
    facts = [widgets.summary_of(lexeme), origin, describe_facts(history.details.lexeme)]
    show("heading", lexeme.lemma, " · ".join(filter(None, facts)))
    edits = ["Admit"] if lexeme.exclusion else ["Morphs", "Change", "Retire"]
    parts = ["Forms", "History", *(edits if was_active else [])]
    part = st.segmented_control(
        "Show", parts, default="Forms", required=True, label_visibility="collapsed"
    )
    if part == "Change":
        change(lexeme)
    elif part == "Retire":
        retire(lexeme)
    elif part == "Admit":
        confirm("Admit it to this variety", admission(lexeme))
    elif part == "Morphs":
        show_lexeme_morphs(lexeme)
    elif part == "Forms":
        show("tables", widgets.grids_of(lexeme))
    else:
        show_history(history.decisions)


def matches(text: str) -> dict[Lexeme, bool]:
    """What the search finds, and whether each is active. The chosen lexeme stays among them."""
    project = session.project()
    found = browsing.search(project, text, LISTED)
    if chosen := st.session_state.get("chosen_lexeme", {}).get(text):
        st.session_state["chosen_lexeme"] = {text: (now := browsing.as_it_is_now(project, chosen))}
        found = found if now in found else [now, *found]
    active = browsing.active_ids(project, found)
    return {each: each.id in active for each in found}


def choose(text: str, found: dict[Lexeme, bool]) -> Lexeme | None:
    named = {
        f"{describe(each)} #{each.id}" + ", not in use" * (not active or bool(each.exclusion)): each
        for each, active in found.items()
    }
    kept = st.session_state.get("chosen_lexeme", {}).get(text)
    name = st.selectbox(
        "Lexeme",
        named,
        list(found).index(kept) if kept in found else 0,
        key=actions.key(f"lexeme-{hash(tuple(named))}"),
        label_visibility="collapsed",
        placeholder="",
        width=420,
    )
    st.session_state["chosen_lexeme"] = {text: named.get(name)}
    return named.get(name)


with st.container(horizontal=True, vertical_alignment="center", wrap=False):
    text = st.text_input(
        "Search", placeholder="A form, lemma or paradigm", label_visibility="collapsed", width=280
    ).strip()
    # A save is about the lexeme as this view showed it, whatever colleagues have done since.
    found = actions.seen(("search", text), lambda: matches(text)) if text else {}
    chosen = choose(text, found)
    if found:
        st.caption(
            f"{len(found)}{' or more' if len(found) >= LISTED else ''} found", width="content"
        )
    actions.undo_button(Manner.EDIT)
actions.show_notice()
if chosen:
    show_lexeme(chosen, found[chosen])
elif text:
    st.info("Nothing has that form, lemma or paradigm.")
else:
    st.info(f"Search the {len(session.project().lexicon().lexemes):,} lexemes of the lexicon.")
