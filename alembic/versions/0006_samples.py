"""The random samples on which a precision is measured, and an index for the order of cards."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "samples",
        sa.Column("word", sa.Text, primary_key=True),
        sa.Column("pool", sa.Text, nullable=False),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("round", sa.Integer, nullable=False),
        sa.Column("probability", sa.Float, nullable=False),
        sa.Column("candidate", sa.Text, nullable=False),
        sa.Column("is_asked", sa.Boolean, nullable=False, index=True),
    )
    op.create_index("ix_items_last_round", "items", ["last_round"])


def downgrade() -> None:
    op.drop_index("ix_items_last_round")
    op.drop_table("samples")
