"""Sends text so that it stays text."""

import re
from collections.abc import Iterator

from nonebot.adapters import Bot, Event
from nonebot_plugin_alconna import SupportAdapter, Target, UniMessage

# Telegram takes 4,096 UTF-16 units, and a character may be two.
MESSAGE_LENGTH = 2000
_PIECE = re.compile(rf".{{1,{MESSAGE_LENGTH}}}\Z|.{{1,{MESSAGE_LENGTH}}}(?=\n)|.{{1,{MESSAGE_LENGTH}}}", re.DOTALL)
_MENTION = re.compile(r"(?<![A-Za-z0-9_])@(?=\w)")


def pieces(text: str) -> Iterator[str]:
    """Splits a long text into messages, between lines where it can."""
    return (piece.strip("\n") for piece in _PIECE.findall(text) if piece.strip())


async def send(bot: Bot, to: Event | Target, text: str) -> None:
    if bot.adapter.get_name() == SupportAdapter.telegram:
        # Telegram itself turns "@name" in plain text into a mention. A word joiner stops it, and does not show.
        text = _MENTION.sub("@\u2060", text)
    for piece in pieces(text):
        await UniMessage.text(piece).send(to, bot)
