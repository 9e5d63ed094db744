"""Who sent a message and where, in terms that are the same on every platform."""

from dataclasses import dataclass
from hashlib import sha256
from itertools import pairwise

from nonebot.adapters import Bot, Event
from nonebot_plugin_alconna import At, Reply, SupportScope, Target, Text, UniMessage, get_message_id, get_target


@dataclass(frozen=True)
class Origin:
    platform: str
    adapter: str
    user_id: str
    target: Target
    message_id: str

    @classmethod
    def of(cls, bot: Bot, event: Event) -> "Origin":
        target = get_target(event, bot)
        scope = SupportScope(target.scope)
        adapter = type(bot.adapter).__module__.replace("nonebot.adapters.", "~").removesuffix(".adapter")
        platform = "qq" if scope is SupportScope.qq_client else scope.name
        return cls(platform, adapter, event.get_user_id(), target, get_message_id(event, bot))

    @property
    def private(self) -> bool:
        return self.target.private

    @property
    def person(self) -> str:
        return self.person_of(self.user_id)

    def person_of(self, user_id: str) -> str:
        return f"{self.platform}:{user_id}"

    @property
    def chat(self) -> str:
        return self.private_chat if self.private else f"{self.platform}:group:{self.target.id}"

    @property
    def private_chat(self) -> str:
        return f"{self.platform}:private:{self.user_id}"

    def key_of(self, text: str) -> str:
        """The same for each delivery of one message. The text counts because OneBot's IDs come round again."""
        return sha256(ascii((self.chat, self.person, self.message_id, text)).encode()).hexdigest()


@dataclass(frozen=True)
class Mention:
    user_id: str
    text: str


def text_and_mentions(bot: Bot, event: Event) -> tuple[str, list[Mention]]:
    """The message as text, in which a mention reads "@name". One that only addresses the message is left out."""
    message = event.get_message()
    if all(segment.type == "text" for segment in message):
        return message.extract_plain_text(), []
    pieces: list[str] = []
    mentions = []
    # QQ follows a quote with a mention of its author. The adapter removes both, unless it cannot fetch the quote.
    for before, segment in pairwise([None, *UniMessage.of(message, bot=bot)]):
        if isinstance(segment, At):
            if (segment.target == bot.self_id or isinstance(before, Reply)) and not any(map(str.strip, pieces)):
                continue
            mentions.append(Mention(segment.target, "@" + (segment.display or segment.target).lstrip("@")))
            pieces.append(mentions[-1].text)
        elif isinstance(segment, Text):
            pieces.append(segment.text)
    return "".join(pieces), mentions
