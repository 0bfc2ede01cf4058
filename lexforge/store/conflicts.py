"""Conflicts: lexemes on which a source or a colleague disagrees with a decision made here."""

import sqlalchemy as sa

from lexforge.store import schema

conflicts = sa.Table(
    "conflicts",
    schema.metadata,
    sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("lemma", sa.Text, nullable=False),
    sa.Column("reason", sa.Text, nullable=False),
    sa.Column("source", sa.Text, nullable=False),
    sa.Column("ours", schema.JsonText, nullable=False),
    sa.Column("theirs", schema.JsonText, nullable=False),
    sa.Column("prevailing", sa.Text, nullable=False),
    sa.Column("decision_id", sa.ForeignKey("decisions.id")),  # the last that settled it
)
