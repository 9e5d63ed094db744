"""Create the workspace."""

import sqlalchemy as sa
from alembic import op

from chattodo.database import CompatBoolean, CompatDateTimeTZ, CompatText, compat_string

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "chattodo_boards",
        sa.Column("id", compat_string(128), nullable=False),
        sa.Column("title", compat_string(200), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("head", compat_string(128), nullable=False),
        sa.Column("next_seq", sa.BigInteger(), nullable=False),
        sa.Column("node_count", sa.BigInteger(), nullable=False),
        sa.Column("text_bytes", sa.BigInteger(), nullable=False),
        sa.Column("receipt_count", sa.BigInteger(), nullable=False),
        sa.Column("notice", sa.BigInteger(), nullable=False),
        sa.Column("created_at", CompatDateTimeTZ, nullable=False),
        sa.Column("updated_at", CompatDateTimeTZ, nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("chattodo_boards_pk")),
    )
    op.create_table(
        "chattodo_blockers",
        sa.Column("board_id", compat_string(128), nullable=False),
        sa.Column("blocker_id", compat_string(128), nullable=False),
        sa.Column("node_id", compat_string(128), nullable=False),
        sa.ForeignKeyConstraint(
            ["board_id"], ["chattodo_boards.id"], name=op.f("chattodo_blockers_board_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("board_id", "blocker_id", "node_id", name=op.f("chattodo_blockers_pk")),
    )
    op.create_table(
        "chattodo_changes",
        sa.Column("board_id", compat_string(128), nullable=False),
        sa.Column("revision", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("id", compat_string(128), nullable=False),
        sa.Column("author", compat_string(256), nullable=False),
        sa.Column("actor", compat_string(64), nullable=False),
        sa.Column("kind", compat_string(16), nullable=False),
        sa.Column("client_id", compat_string(128), nullable=True),
        sa.Column("request_id", compat_string(128), nullable=True),
        sa.Column("target", sa.BigInteger(), nullable=True),
        sa.Column("next_target", sa.BigInteger(), nullable=True),
        sa.Column("created", sa.Integer(), nullable=False),
        sa.Column("updated", sa.Integer(), nullable=False),
        sa.Column("deleted", sa.Integer(), nullable=False),
        sa.Column("created_at", CompatDateTimeTZ, nullable=False),
        sa.Column("summary", CompatText, nullable=False),
        sa.Column("titles", CompatText, nullable=False),
        sa.Column("diff", CompatText, nullable=False),
        sa.ForeignKeyConstraint(
            ["board_id"], ["chattodo_boards.id"], name=op.f("chattodo_changes_board_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("board_id", "revision", name=op.f("chattodo_changes_pk")),
    )
    with op.batch_alter_table("chattodo_changes", schema=None) as batch_op:
        batch_op.create_index("chattodo_changes_author_ix", ["board_id", "author", "revision"], unique=False)

    op.create_table(
        "chattodo_members",
        sa.Column("board_id", compat_string(128), nullable=False),
        sa.Column("email", compat_string(256), nullable=False),
        sa.Column("role", compat_string(16), nullable=False),
        sa.Column("view_revision", sa.BigInteger(), nullable=False),
        sa.Column("layout", compat_string(32), nullable=False),
        sa.Column("layout_revision", sa.BigInteger(), nullable=False),
        sa.Column("view", CompatText, nullable=False),
        sa.ForeignKeyConstraint(
            ["board_id"], ["chattodo_boards.id"], name=op.f("chattodo_members_board_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("board_id", "email", name=op.f("chattodo_members_pk")),
    )
    with op.batch_alter_table("chattodo_members", schema=None) as batch_op:
        batch_op.create_index("chattodo_members_email_ix", ["email"], unique=False)

    op.create_table(
        "chattodo_nodes",
        sa.Column("board_id", compat_string(128), nullable=False),
        sa.Column("id", compat_string(128), nullable=False),
        sa.Column("seq", sa.BigInteger(), nullable=False),
        sa.Column("parent_id", compat_string(128), nullable=True),
        sa.Column("title", compat_string(200), nullable=False),
        sa.Column("status", compat_string(16), nullable=False),
        sa.Column("position", sa.BigInteger(), nullable=False),
        sa.Column("due", compat_string(10), nullable=True),
        sa.Column("assignee", compat_string(256), nullable=True),
        sa.Column("blocked_by", CompatText, nullable=True),
        sa.Column("body", CompatText, nullable=False),
        sa.ForeignKeyConstraint(
            ["board_id"], ["chattodo_boards.id"], name=op.f("chattodo_nodes_board_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("board_id", "id", name=op.f("chattodo_nodes_pk")),
    )
    with op.batch_alter_table("chattodo_nodes", schema=None) as batch_op:
        batch_op.create_index("chattodo_nodes_children_ix", ["board_id", "parent_id", "position", "seq"], unique=False)
        batch_op.create_index(
            "chattodo_nodes_planned_ix",
            ["assignee", "due", "board_id", "seq", "status"],
            unique=False,
            sqlite_where=sa.text("assignee IS NOT NULL OR due IS NOT NULL"),
            postgresql_where=sa.text("assignee IS NOT NULL OR due IS NOT NULL"),
        )

    op.create_table(
        "chattodo_receipts",
        sa.Column("board_id", compat_string(128), nullable=False),
        sa.Column("slot", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("request_id", compat_string(128), nullable=False),
        sa.Column("author", compat_string(256), nullable=False),
        sa.Column("fingerprint", compat_string(64), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("changed", CompatBoolean, nullable=False),
        sa.ForeignKeyConstraint(
            ["board_id"], ["chattodo_boards.id"], name=op.f("chattodo_receipts_board_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("board_id", "slot", name=op.f("chattodo_receipts_pk")),
    )
    with op.batch_alter_table("chattodo_receipts", schema=None) as batch_op:
        batch_op.create_index("chattodo_receipts_request_ix", ["board_id", "request_id", "author"], unique=False)
