"""Create the workspace."""

import sqlalchemy as sa
from alembic import op

from chattodo.database import CompatBoolean, CompatDateTimeTZ, CompatText, compat_string

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "chattodo_audit",
        sa.Column("id", compat_string(32), nullable=False),
        sa.Column("email", compat_string(256), nullable=False),
        sa.Column("via", compat_string(64), nullable=True),
        sa.Column("tool", compat_string(128), nullable=False),
        sa.Column("board_id", compat_string(128), nullable=True),
        sa.Column("outcome", compat_string(64), nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("chattodo_audit_pk")),
    )
    with op.batch_alter_table("chattodo_audit", schema=None) as batch_op:
        batch_op.create_index("chattodo_audit_email_ix", ["email", "id"], unique=False)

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
        "chattodo_deletions",
        sa.Column("id", compat_string(128), nullable=False),
        sa.Column("owner", compat_string(256), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("chattodo_deletions_pk")),
    )
    op.create_table(
        "chattodo_failed_guesses",
        sa.Column("id", compat_string(32), nullable=False),
        sa.Column("guesser", compat_string(64), nullable=False),
        sa.Column("target", compat_string(64), nullable=False),
        sa.Column("expires_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("chattodo_failed_guesses_pk")),
    )
    with op.batch_alter_table("chattodo_failed_guesses", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("chattodo_failed_guesses_expires_at_ix"), ["expires_at"], unique=False)
        batch_op.create_index(batch_op.f("chattodo_failed_guesses_guesser_ix"), ["guesser"], unique=False)

    op.create_table(
        "chattodo_users",
        sa.Column("email", compat_string(256), nullable=False),
        sa.Column("folded", compat_string(256), nullable=False),
        sa.Column("password_hash", compat_string(255), nullable=True),
        sa.Column("configured_hash", compat_string(255), nullable=True),
        sa.Column("admin", CompatBoolean, nullable=False),
        sa.Column("disabled", CompatBoolean, nullable=False),
        sa.PrimaryKeyConstraint("email", name=op.f("chattodo_users_pk")),
        sa.UniqueConstraint("folded", name=op.f("chattodo_users_folded_uq")),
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
        "chattodo_codes",
        sa.Column("digest", compat_string(64), nullable=False),
        sa.Column("kind", compat_string(16), nullable=False),
        sa.Column("email", compat_string(256), nullable=True),
        sa.Column("expires_at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["email"], ["chattodo_users.email"], name=op.f("chattodo_codes_email_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("digest", name=op.f("chattodo_codes_pk")),
    )
    with op.batch_alter_table("chattodo_codes", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("chattodo_codes_email_ix"), ["email"], unique=False)

    op.create_table(
        "chattodo_conversations",
        sa.Column("id", compat_string(128), nullable=False),
        sa.Column("board_id", compat_string(128), nullable=False),
        sa.Column("owner", compat_string(256), nullable=False),
        sa.Column("chat", compat_string(200), nullable=False),
        sa.ForeignKeyConstraint(
            ["board_id"], ["chattodo_boards.id"], name=op.f("chattodo_conversations_board_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("chattodo_conversations_pk")),
        sa.UniqueConstraint("board_id", "owner", "chat", name=op.f("chattodo_conversations_board_id_uq")),
    )
    op.create_table(
        "chattodo_long_diffs",
        sa.Column("board_id", compat_string(128), nullable=False),
        sa.Column("revision", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("part", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("text", CompatText, nullable=False),
        sa.ForeignKeyConstraint(
            ["board_id"], ["chattodo_boards.id"], name=op.f("chattodo_long_diffs_board_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("board_id", "revision", "part", name=op.f("chattodo_long_diffs_pk")),
    )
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
        "chattodo_messages",
        sa.Column("id", compat_string(128), nullable=False),
        sa.Column("board_id", compat_string(128), nullable=False),
        sa.Column("conversation_id", compat_string(128), nullable=False),
        sa.Column("position", sa.BigInteger(), nullable=False),
        sa.Column("role", compat_string(16), nullable=False),
        sa.Column("content", CompatText, nullable=False),
        sa.Column("created_at", CompatDateTimeTZ, nullable=False),
        sa.Column("request_id", compat_string(128), nullable=True),
        sa.Column("selected_node_id", compat_string(128), nullable=True),
        sa.Column("change_json", CompatText, nullable=True),
        sa.Column("proposal_id", compat_string(128), nullable=True),
        sa.Column("outcome", compat_string(16), nullable=True),
        sa.ForeignKeyConstraint(
            ["board_id"], ["chattodo_boards.id"], name=op.f("chattodo_messages_board_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("chattodo_messages_pk")),
        sa.UniqueConstraint("conversation_id", "position", name=op.f("chattodo_messages_conversation_id_uq")),
    )
    with op.batch_alter_table("chattodo_messages", schema=None) as batch_op:
        batch_op.create_index("chattodo_messages_proposal_ix", ["board_id", "proposal_id"], unique=False)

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
        sa.Column("assignee_key", compat_string(256), nullable=True),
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
            ["assignee_key", "due", "board_id", "seq", "status"],
            unique=False,
            sqlite_where=sa.text("assignee_key IS NOT NULL OR due IS NOT NULL"),
            postgresql_where=sa.text("assignee_key IS NOT NULL OR due IS NOT NULL"),
        )

    op.create_table(
        "chattodo_proposals",
        sa.Column("id", compat_string(128), nullable=False),
        sa.Column("board_id", compat_string(128), nullable=False),
        sa.Column("owner", compat_string(256), nullable=False),
        sa.Column("chat", compat_string(200), nullable=False),
        sa.Column("asker", compat_string(200), nullable=False),
        sa.Column("via", CompatText, nullable=True),
        sa.Column("base_revision", sa.BigInteger(), nullable=False),
        sa.Column("summary", CompatText, nullable=False),
        sa.Column("operations_json", CompatText, nullable=False),
        sa.Column("selected_node_id", compat_string(128), nullable=True),
        sa.Column("state", compat_string(16), nullable=False),
        sa.Column("created_at", CompatDateTimeTZ, nullable=False),
        sa.Column("request_id", compat_string(128), nullable=True),
        sa.Column("fingerprint", compat_string(64), nullable=True),
        sa.Column("change_json", CompatText, nullable=True),
        sa.ForeignKeyConstraint(
            ["board_id"], ["chattodo_boards.id"], name=op.f("chattodo_proposals_board_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("chattodo_proposals_pk")),
    )
    with op.batch_alter_table("chattodo_proposals", schema=None) as batch_op:
        batch_op.create_index("chattodo_proposals_request_ix", ["board_id", "request_id"], unique=False)
        batch_op.create_index("chattodo_proposals_state_ix", ["board_id", "state"], unique=False)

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

    op.create_table(
        "chattodo_sessions",
        sa.Column("digest", compat_string(64), nullable=False),
        sa.Column("email", compat_string(256), nullable=False),
        sa.Column("expires_at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["email"], ["chattodo_users.email"], name=op.f("chattodo_sessions_email_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("digest", name=op.f("chattodo_sessions_pk")),
    )
    with op.batch_alter_table("chattodo_sessions", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("chattodo_sessions_email_ix"), ["email"], unique=False)

    op.create_table(
        "chattodo_tokens",
        sa.Column("digest", compat_string(64), nullable=False),
        sa.Column("email", compat_string(256), nullable=False),
        sa.Column("id", compat_string(32), nullable=False),
        sa.Column("name", compat_string(64), nullable=False),
        sa.Column("scope", compat_string(16), nullable=False),
        sa.Column("board_id", compat_string(128), nullable=True),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("expires_at", sa.BigInteger(), nullable=True),
        sa.Column("last_used_at", sa.BigInteger(), nullable=True),
        sa.ForeignKeyConstraint(
            ["board_id"], ["chattodo_boards.id"], name=op.f("chattodo_tokens_board_id_fk"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["email"], ["chattodo_users.email"], name=op.f("chattodo_tokens_email_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("digest", name=op.f("chattodo_tokens_pk")),
    )
    with op.batch_alter_table("chattodo_tokens", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("chattodo_tokens_board_id_ix"), ["board_id"], unique=False)
        batch_op.create_index(batch_op.f("chattodo_tokens_email_ix"), ["email"], unique=False)

    op.create_table(
        "chattodo_turns",
        sa.Column("conversation_id", compat_string(128), nullable=False),
        sa.Column("request_id", compat_string(128), nullable=False),
        sa.Column("board_id", compat_string(128), nullable=False),
        sa.Column("asker", compat_string(200), nullable=False),
        sa.Column("fingerprint", compat_string(64), nullable=False),
        sa.Column("state", compat_string(16), nullable=False),
        sa.Column("attempt", compat_string(32), nullable=False),
        sa.Column("held_until", CompatDateTimeTZ, nullable=False),
        sa.Column("result_json", CompatText, nullable=True),
        sa.ForeignKeyConstraint(
            ["board_id"], ["chattodo_boards.id"], name=op.f("chattodo_turns_board_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("conversation_id", "request_id", name=op.f("chattodo_turns_pk")),
    )
    with op.batch_alter_table("chattodo_turns", schema=None) as batch_op:
        batch_op.create_index("chattodo_turns_board_ix", ["board_id"], unique=False)
        batch_op.create_index("chattodo_turns_state_ix", ["conversation_id", "state"], unique=False)
