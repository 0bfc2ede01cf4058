"""Many items at once."""

from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Any

import streamlit as st

from lexforge.curation import acceptance, bulk
from lexforge.curation.admissions import admit_items
from lexforge.curation.cards import Pool
from lexforge.curation.sampling import Assessment
from lexforge.curation.verdicts import NOT_NOISE, Batch, Verdict, candidates_of, decide_many
from lexforge.discovery import NOISE, Kind
from lexforge.errors import how_many
from lexforge.review import actions, session, widgets
from lexforge.store.decisions import Action, Manner
from lexforge.store.queue import Item

ROWS_IN_VIEW = 12
PRECISION = 0.9  # of the rows that come ticked
RANKED_LISTS = {pool.value.capitalize(): pool for pool in Pool}
OTHER_LISTS = {"Noise": sorted(NOISE), "Other varieties": [Kind.EXCLUDED]}

# Of the reviewer, the ticked items, and those to set aside.
Decider = Callable[[str, list[Item], list[Item]], Batch]


def listed(name: str, least_probability: float, limit: int, are_set_aside: bool) -> list[Item]:
    project = session.project()
    set_aside = bulk.set_aside(project)
    if name in RANKED_LISTS:
        found = bulk.likely_items(project, RANKED_LISTS[name].kinds, least_probability)
    else:
        found = bulk.each_waiting(project, OTHER_LISTS[name])
    wanted = (item for item in found if (item.word in set_aside) == are_set_aside)
    return list(islice(wanted, min(limit, len(set_aside)) if are_set_aside else limit))


def comes_ticked(item: Item, proved: Assessment | None) -> bool:
    if candidates := candidates_of(item):
        return bool(proved and candidates[0].exact_probability >= proved.threshold)
    return item.kind in NOISE


def row_of(item: Item) -> dict[str, Any]:
    example = item.examples[0] if item.examples else None
    context = f"…{example.left[-30:]}{example.word}{example.right[:40]}…" if example else ""
    if not (candidates := candidates_of(item)):
        about = {"Word": item.word, "Kind": item.kind, "Why": item.reason}
        return about | {"Tokens": item.tokens, "Example": context}
    lexeme = candidates[0].lexeme
    return {
        "Lemma": lexeme.lemma,
        "Grammar": widgets.summary_of(lexeme),
        "Like": ", ".join(candidates[0].resembles[:1]),
        "Sure": int(100 * candidates[0].exact_probability),
        "Tokens": item.tokens,
        "Forms seen": ", ".join(form for form, _ in item.forms),
        "Example": context,
    }


def own_ticks() -> dict[str, bool]:
    """What the reviewer has ticked or unticked, by word, so that it outlasts any list."""
    ticks: dict[str, bool] = st.session_state.setdefault("ticks", {})
    return ticks


def ticked_among(items: list[Item], defaults: list[bool]) -> list[Item]:
    """Draw the table. It keeps its rows and first ticks for as long as it is on the screen."""
    ticks, key = own_ticks(), actions.key(f"table-{hash(tuple(item.word for item in items))}")
    if key not in st.session_state:
        st.session_state["rows"] = [
            {"Tick": ticks.get(item.word, default)} | row_of(item)
            for item, default in zip(items, defaults, strict=True)
        ]
    edited = st.data_editor(
        rows := st.session_state["rows"],
        key=key,
        disabled=list(rows[0])[1:],
        column_config={
            "Tick": st.column_config.CheckboxColumn("", width=36),
            "Sure": st.column_config.NumberColumn(format="%.0f%%"),
            "Lemma": st.column_config.TextColumn(width=140),
            "Grammar": st.column_config.TextColumn(width=340),
            "Forms seen": st.column_config.TextColumn(width=170),
            "Why": st.column_config.TextColumn(width=380),
        },
        height=min(len(rows), ROWS_IN_VIEW) * 28 + 38,
        row_height=28,
    )
    for item, row, default in zip(items, edited, defaults, strict=True):
        if row["Tick"] != default or item.word in ticks:
            ticks[item.word] = row["Tick"]
    return [item for item, row in zip(items, edited, strict=True) if row["Tick"]]


def decider(verdict_on: Callable[[Item], Verdict]) -> Decider:
    def decide(reviewer: str, ticked: list[Item], unticked: list[Item]) -> Batch:
        skips = [(item, Verdict(Action.SKIP)) for item in unticked]
        verdicts = [(item, verdict_on(item)) for item in ticked]
        return decide_many(session.project(), reviewer, [*skips, *verdicts])

    return decide


def admit(reviewer: str, ticked: list[Item], unticked: list[Item]) -> Batch:
    decide_many(session.project(), reviewer, [(item, Verdict(Action.SKIP)) for item in unticked])
    return admit_items(session.project(), reviewer, ticked)


def deciders_for(name: str) -> dict[str, Decider]:
    """The list's main button, which also sets the unticked rows aside, and its other one."""
    reject = decider(lambda _: Verdict(Action.REJECT, "not wanted"))
    if name in RANKED_LISTS:
        return {"Accept": decider(bulk.best_of), "Reject": reject}
    if name == "Other varieties":
        return {"Admit to this variety:": admit, "Reject": reject}
    return {
        "Reject": decider(lambda item: Verdict(Action.REJECT, item.kind)),
        "Flag as real words:": decider(lambda _: Verdict(Action.FLAG, NOT_NOISE)),
    }


def save(decide: Decider, ticked: list[Item], unticked: list[Item], reviewer: str) -> str:
    batch = decide(reviewer, ticked, unticked)
    remarks = {
        f"Saved {how_many(batch.decided, 'decisions')}.": True,
        f"{batch.passed_over:,} were known already, or on a card.": batch.passed_over,
        f"Set aside {len(unticked):,} unticked.": unticked,
    }
    return " ".join(filter(remarks.get, remarks))


def show_buttons(name: str, ticked: list[Item], unticked: list[Item]) -> None:
    for is_other, (verb, decide) in enumerate(deciders_for(name).items()):
        actions.saving_button(
            f"{verb} {len(ticked):,} ticked",
            partial(save, decide, ticked, [] if is_other else unticked),
            name=f"{name}-{verb}",
            type="secondary" if is_other else "primary",
            disabled=not ticked,
        )


def show_evidence(pool: Pool, proved: Assessment | None) -> None:
    def draw_sample(_: str) -> str:
        prospect = acceptance.prospect_of(session.project(), PRECISION, pool)
        acceptance.offer_sample(session.project(), prospect)
        return prospect.text() + " They now come first in Review." * bool(prospect.needed)

    if proved:
        st.caption(
            f"Rows that are {proved.threshold:.0%} sure come ticked: reviewers took the first "
            f"candidate on {proved.checked - proved.wrong:,} of {proved.checked:,} such cards."
        )
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            f"Rows come ticked once a random sample of cards shows that {PRECISION:.0%} are right.",
            width="content",
        )
        actions.button("Ask for that sample", draw_sample, size="small")


widgets.overview_after_a_round()
actions.show_notice()
with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    names = [*RANKED_LISTS, *OTHER_LISTS]
    name = st.segmented_control("List", names, default=names[0], required=True)
    limit = st.selectbox("Rows", [ROWS_IN_VIEW, 50, 200, 1000], width=100)
    are_set_aside = st.toggle("Rows set aside")
    pool = RANKED_LISTS.get(name)
    least = st.slider("Forms and tags at least this sure", 5, 100, 80, 5, "%d%%", disabled=not pool)

wanted = name, least / 100, limit, are_set_aside
items = actions.seen(wanted, lambda: listed(*wanted))
proved = None
if pool:
    proof = partial(acceptance.proved_for_ticking, session.project(), PRECISION, pool)
    proved = actions.seen(pool, proof)
ticked = []
with st.container():
    if items:
        defaults = [not are_set_aside and comes_ticked(item, proved) for item in items]
        ticked = ticked_among(items, defaults)
    elif pool and not are_set_aside:
        st.info("Nothing here is that sure. Lower the probability, or go through Review.")
    else:
        st.info("Nothing of this kind is waiting.")

with st.container(horizontal=True, vertical_alignment="center", wrap=False):
    chosen = {item.word for item in ticked}
    show_buttons(name, ticked, [i for i in items if not (are_set_aside or i.word in chosen)])
    tick = len(ticked) < len(items)
    actions.button(
        "Tick all" if tick else "Untick all",
        lambda _: own_ticks().update((item.word, tick) for item in items),
        disabled=not items,
    )
    actions.undo_button(Manner.BULK)
if pool:
    show_evidence(pool, proved)
