import sqlalchemy as sa
from alembic import op

revision = "a1"
down_revision = None
branch_labels = ("neighbour",)


def upgrade(name=""):
    op.create_table("neighbour_score", sa.Column("id", sa.Integer, primary_key=True, autoincrement=False))
