"""Edits as differences, conflicts, and named records in the log and the queue."""

import json
from collections.abc import Callable
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

_ROW = ("form", "lemma", "tag", "analysable", "generable")
_ENTRY = ("stem", "lemma_stem", "paradigm", "middle", "analysable", "generable")
_CANDIDATE = ("lexeme", "probability", "variant", "attested", "resembles", "tags_probability")


def upgrade() -> None:
    op.add_column("lexemes", sa.Column("lineage", sa.Integer))
    op.add_column("lexemes", sa.Column("variety", sa.Text, nullable=False, server_default=""))
    op.create_index("ix_lexemes_lineage", "lexemes", ["lineage"])
    op.add_column("paradigms", sa.Column("derivation", sa.Text))
    op.create_table(
        "conflicts",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("lemma", sa.Text, nullable=False),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("source", sa.Text, nullable=False),
        sa.Column("ours", sa.Text, nullable=False),
        sa.Column("theirs", sa.Text, nullable=False),
        sa.Column("prevailing", sa.Text, nullable=False),
        sa.Column("decision_id", sa.Integer, sa.ForeignKey("decisions.id")),
    )
    _convert("decisions", "id", "choice", lambda old: {"lexeme": _named_lexeme(old[1][0][0])})
    _convert("items", "word", "prediction", _named_prediction)
    _trace_lineages()


def downgrade() -> None:
    op.drop_table("conflicts")
    op.drop_column("paradigms", "derivation")
    op.drop_index("ix_lexemes_lineage", "lexemes")
    op.drop_column("lexemes", "variety")
    op.drop_column("lexemes", "lineage")


def _convert(table: str, key: str, column: str, convert: Callable[[Any], dict[str, Any]]) -> None:
    db = op.get_bind()
    rows = db.execute(sa.text(f"SELECT {key}, {column} FROM {table} WHERE {column} LIKE '[%'"))
    if values := [
        {"key": id_, "new": json.dumps({"format": 1} | convert(json.loads(x)), ensure_ascii=False)}
        for id_, x in rows
    ]:
        db.execute(sa.text(f"UPDATE {table} SET {column} = :new WHERE {key} = :key"), values)


def _named_prediction(old: list[Any]) -> dict[str, Any]:
    form, candidates, no_fit = old
    named = [_named(_CANDIDATE, each) | {"lexeme": _named_lexeme(each[0])} for each in candidates]
    return {"form": form, "candidates": named, "no_fit": no_fit}


def _named_lexeme(old: list[Any]) -> dict[str, Any]:
    lemma, word_class, entries, *_ = old
    named = [
        _named(_ENTRY, entry)
        | {"middle": [part if isinstance(part, str) else _named(_ROW, part) for part in entry[3]]}
        for entry in entries
    ]
    return {"lemma": lemma, "word_class": word_class, "entries": named}


def _named(names: tuple[str, ...], values: list[Any]) -> dict[str, Any]:
    return dict(zip(names, values, strict=True))


def _trace_lineages() -> None:
    """Join each edited lexeme to the one that it replaced, and give it that one's details back."""
    db = op.get_bind()
    replacements = """
        SELECT gone.lexeme_id AS gone, made.lexeme_id AS made
        FROM decisions
        JOIN effects gone ON gone.decision_id = decisions.id AND gone.state = 'retired'
        JOIN effects made ON made.decision_id = decisions.id AND made.state = 'active'
        WHERE action = 'change' ORDER BY decisions.id"""
    lineage = "(SELECT coalesce(lineage, id) FROM lexemes WHERE id = :gone)"
    for pair in db.execute(sa.text(replacements)).mappings().all():
        for statement in (
            f"UPDATE lexemes SET lineage = {lineage} WHERE id IN (:gone, :made)",
            "INSERT INTO details SELECT :made, content FROM details WHERE lexeme_id = :gone "
            "AND NOT EXISTS (SELECT 1 FROM details WHERE lexeme_id = :made)",
        ):
            db.execute(sa.text(statement), dict(pair))
