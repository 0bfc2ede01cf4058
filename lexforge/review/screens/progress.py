"""How the work is going, and how far reviewers agree."""

from collections.abc import Mapping, Sequence
from datetime import UTC

import altair as alt
import streamlit as st

from lexforge.curation import activity, opinions
from lexforge.curation.activity import Activity, Overview
from lexforge.curation.cards import CARD_KINDS, RANKED
from lexforge.lexicon import Lexeme
from lexforge.review import actions, session, widgets
from lexforge.review.markup import show
from lexforge.review.panels import panels_for
from lexforge.store.decisions import Decision, Manner
from lexforge.tagsets import tagset_of

CHART_HEIGHT = 230
COLOUR = "#2a83a3"
TIME_AXES = {
    "hour": ("yearmonthdatehours", "%d %b %H:00"),
    "day": ("utcyearmonthdate", "%d %b"),
    "week": ("utcyearmonthdate", "%d %b %Y"),
}
FEWEST_PAIRS = 20  # a bootstrap of fewer looks far surer than it is


def plot(title: str, rows: Sequence[Mapping[str, object]]) -> alt.Chart:
    return alt.Chart(alt.Data(values=rows), title=title, height=CHART_HEIGHT)


def show_charts(overview: Overview, done: Activity) -> None:
    coverage = [{"round": each.number, "coverage": each.coverage} for each in overview.rounds]
    decided = [
        {"start": start.replace(tzinfo=UTC).isoformat(), "reviewer": name, "decisions": count}
        for (start, name), count in done.by_period.items()
    ]
    unit, time_format = TIME_AXES[done.period]
    ranks = [
        {"rank": str(rank or "own"), "accepted": done.ranks[rank]}
        for rank in (*range(1, RANKED + 1), None)
    ]
    charts = [
        plot("Coverage by round", coverage)
        .mark_line(point={"color": COLOUR}, color=COLOUR)
        .encode(
            alt.X("round:O").axis(labelAngle=0, labelOverlap=True),
            alt.Y("coverage:Q").scale(zero=False).axis(format=".2%").title(None),
        ),
        plot(f"Decisions per {done.period}", decided)
        .mark_bar()
        .encode(
            alt.X(f"{unit}(start):O")
            .axis(format=time_format, labelAngle=0, labelOverlap=True, labelSeparation=10)
            .title(None),
            alt.Y("decisions:Q").axis(tickMinStep=1).title(None),
            alt.Color("reviewer:N").scale(scheme="tableau10").title(None),
        ),
        plot("Rank of the accepted candidate", ranks)
        .mark_bar(color=COLOUR)
        .encode(
            alt.X("rank:O").axis(labelAngle=0), alt.Y("accepted:Q").axis(tickMinStep=1).title(None)
        ),
    ]
    for column, chart in zip(st.columns(len(charts), gap="medium"), charts, strict=True):
        column.altair_chart(chart)


def show_reviewers(done: Activity) -> None:
    st.markdown("**Reviewers**")
    if not done.paces:
        st.info("Nobody has decided anything yet. Begin on the Review screen.")
        return
    st.dataframe(
        [pace._asdict() for pace in done.paces],
        column_config={
            "reviewer": "Reviewer",
            "cards": "Cards",
            "others": "In bulk, and edits",
            "cards_per_hour": st.column_config.NumberColumn(
                "Cards per working hour", format="%.0f"
            ),
        },
        placeholder="",
    )
    project = session.project()
    actions.download_button(
        "Download the log", lambda: activity.log_as_csv(activity.read_log(project)), "decisions.csv"
    )


def show_agreement(overview: Overview, compared: opinions.Opinions) -> None:
    st.markdown("**Agreement**")
    key = f"twice-{overview.twice_share}"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        share = st.number_input(
            "Cards reviewed twice, in %", 0.0, 100.0, 100 * overview.twice_share, 5.0, "%g", key
        )

        def save(_: str) -> str:
            opinions.set_twice_share(session.project(), share / 100)
            return f"Saved: from now on, {share:g}% of cards are reviewed twice."

        actions.saving_button("Set", save)
    if not compared.pairs:
        st.info("No card has two opinions yet. That takes a share above 0, and two reviewers.")
        return
    st.write(f"Two reviewers agreed on **{compared.agreed:,}** of **{compared.pairs:,}** cards.")
    if alpha := compared.alpha:
        interval = f"95% interval {alpha.low:.2f} to {alpha.high:.2f}"
        if compared.pairs < FEWEST_PAIRS:
            interval = "too few cards to rely on"
        st.write(f"Krippendorff's alpha is **{alpha.alpha:.2f}** ({interval}).")


def show_dispute(dispute: opinions.Disagreement) -> None:
    """The two opinions, and after them the known lexemes that share a lemma with either."""
    project, sides = session.project(), (dispute.first, dispute.second)
    card = actions.seen(("dispute", dispute.item.word), lambda: opinions.card_of(project, dispute))
    known = {
        option.candidate.lexeme: option
        for candidate in card.candidates
        for option in card.namesakes(candidate.lexeme.lemma)
    }
    show("evidence", dispute.item)
    is_whole = st.toggle("All forms")
    panels = panels_for([*card.options, *known.values()], tagset_of(project), whole=is_whole)
    for column, decision in zip(st.columns(3), sides, strict=False):
        lexeme = decision.choice.lexeme
        is_added = decision is dispute.first and lexeme
        doubles = lexeme and not is_added and any(each.lemma == lexeme.lemma for each in known)
        with column:
            show("heading", decision.reviewer, f"{decision.action}: {decision.detail}")
            actions.button(
                "Uphold this, as a second lexeme" if doubles else "Uphold this",
                upholding(decision, list(known)),
                name=f"uphold-{decision.id}",
                width="stretch",
            )
            if lexeme:
                show("panel", panels.pop(0), 0)
    if panels:
        show("notice", "The lexicon has this lemma already:", is_error=True)
        show("side_by_side", panels)


def upholding(decision: Decision, beside: list[Lexeme]) -> actions.Handler:
    def settle(reviewer: str) -> str:
        word = opinions.settle(session.project(), reviewer, decision, beside).word
        stays = not decision.choice.lexeme and word in session.project().lexicon()
        return f"Settled {word}." + " A later change keeps it in the lexicon: see Lexicon." * stays

    return settle


def show_disagreements(unsettled: list[opinions.Disagreement]) -> None:
    st.markdown(f"**Disagreements to settle: {len(unsettled):,}**")
    with st.container(horizontal=True, vertical_alignment="center"):
        dispute = widgets.choice("Word", {each.item.word: each for each in unsettled}, "dispute")
        actions.undo_button(Manner.EDIT)
    if dispute:
        show_dispute(dispute)


overview = widgets.overview_after_a_round(or_a_list=False)
actions.show_notice()
done = activity.measure_activity(session.project())
compared = opinions.compare_opinions(session.project())
first, last = overview.rounds[0], overview.rounds[-1]
with st.container(horizontal=True):
    gain = f"{100 * (last.coverage - first.coverage):+.2f} points since round 1"
    st.metric(
        f"Coverage in round {last.number}", f"{last.coverage:.2%}", None if last is first else gain
    )
    st.metric("Lexemes", f"{len(session.project().lexicon().lexemes):,}")
    st.metric("Decisions by reviewers", f"{done.by_period.total():,}")
    seconds = overview.second_opinions
    st.metric(
        "Cards waiting",
        f"{overview.count_waiting(CARD_KINDS) + seconds:,}",
        f"{seconds:,} for a second opinion" if seconds else None,
        delta_color="off",
        delta_arrow="off",
    )
show_charts(overview, done)
left, right = st.columns(2, gap="medium")
with left:
    show_reviewers(done)
with right:
    show_agreement(overview, compared)
if compared.pairs:
    show_disagreements(compared.unsettled)
