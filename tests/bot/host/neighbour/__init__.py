"""Another plugin, with a table of its own."""

import os

from nonebot import require

require("nonebot_plugin_orm")

from nonebot_plugin_orm import Model  # noqa: E402
from sqlalchemy import Text  # noqa: E402
from sqlalchemy.dialects.mysql import LONGTEXT  # noqa: E402
from sqlalchemy.orm import Mapped, mapped_column  # noqa: E402


class Score(Model):
    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)


if os.environ.get("NEIGHBOUR_HAS_GROWN"):

    class Note(Model):
        """The sync cannot run the code that it writes for this column, and falls back to dropping every table."""

        id: Mapped[int] = mapped_column(primary_key=True)
        text: Mapped[str] = mapped_column(Text().with_variant(LONGTEXT(), "mysql"))
