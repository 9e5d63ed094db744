"""Turns what people type into commands, names, dates and durations."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, time, timedelta
from functools import cache
from zoneinfo import available_timezones

from chattodo.formats.dates import read_date
from nonebot_plugin_chattodo.replies import Refusal

# Each command's other names. The first is the one that Chinese help shows.
ALIASES = {
    "help": ("帮助", "?", "？"),
    "link": ("绑定", "关联"),
    "unlink": ("解绑",),
    "use": ("使用", "看板"),
    "leave": ("停用",),
    "open": ("开放",),
    "close": ("关闭",),
    "show": ("查看", "列表", "list", "ls"),
    "next": ("下一步",),
    "add": ("添加", "新增"),
    "start": ("开始",),
    "done": ("完成",),
    "reopen": ("重开",),
    "due": ("截止",),
    "assign": ("指派", "分配"),
    "rm": ("删除", "delete", "remove"),
    "undo": ("撤销",),
    "ask": ("问", "提问"),
    "yes": ("确认", "是"),
    "no": ("取消", "否"),
    "digest": ("日报",),
    "timezone": ("时区",),
    "lang": ("语言", "language"),
    "block": ("屏蔽",),
    "unblock": ("解除屏蔽",),
}
NOTHING = ("none", "off", "-", "无", "关闭")

_VERBS = {name: verb for verb, others in ALIASES.items() for name in (verb, *others)}
_WORD = re.compile(r"\s*(\S*)[^\S\n]*(.*)", re.DOTALL)
# Chinese puts no space between words: "完成3".
_CHINESE_VERB = re.compile(r"\s*({})(?=[\x21-\x7e０-９＃])(.*)".format("|".join(_VERBS.keys() - {"?"})), re.DOTALL)
_NUMBER = re.compile(r"[#＃]?(\d{1,15})")
_PAGE = re.compile(r"(?:^|\s)(?:p(?:age)?\s*(\d{1,6})|第\s*(\d{1,6})\s*页)$", re.IGNORECASE)
_PARENT = re.compile(
    r"(?:([#＃]\d+)(?:\s*[:：]|(?=\s))|(?:under|到)[^\S\n]+([^\n]+?)(?:\s*[:：]|(?=\n)))[^\S\n]*", re.I
)
_DAYS_AHEAD = {"today": 0, "tomorrow": 1, "今天": 0, "明天": 1, "后天": 2}
_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800, "秒": 1, "分钟": 60, "小时": 3600, "天": 86400}


@dataclass(frozen=True)
class Command:
    verb: str | None
    """None when the word is no command."""
    argument: str
    chinese: bool

    def for_the_record(self) -> str:
        """The command without anything that could be a link code, which a mistyped `link` carries too."""
        if self.verb in (None, "link"):
            return self.verb or ""
        return f"{self.verb} {self.argument}".strip()


def addressed(text: str, starts: Iterable[str], username: str | None = None) -> Command | None:
    """The command in a message, or None when the message is not for this bot."""
    match = _opening(frozenset(starts)).match(text)
    if not match or (match["bot"] and match["bot"].casefold() != (username or "").casefold()):
        return None
    rest = text[match.end() :].replace("\r\n", "\n").replace("\r", "\n")
    parts = _WORD.match(rest)
    assert parts
    if parts[1].casefold() not in _VERBS and (joined := _CHINESE_VERB.match(rest)) and not joined[1].isascii():
        parts = joined
    verb = _VERBS.get(parts[1].casefold() or "help")
    return Command(verb, parts[2].rstrip(), chinese=not match["english"] or not parts[1].isascii())


@cache
def _opening(starts: frozenset[str]) -> re.Pattern[str]:
    marks = "|".join(map(re.escape, starts | ({"／"} if "/" in starts else set())))
    # With no mark before it, "待办" alone is also how ordinary sentences begin.
    chinese = r"(?<=\S)待办|待办(?!\S)"
    return re.compile(rf"\s*(?:{marks})(?:(?P<english>todo)(?:@(?P<bot>\w+))?(?!\S)|{chinese})", re.IGNORECASE)


def number_of(name: str) -> int | None:
    match = _NUMBER.fullmatch(name)
    return int(match[1]) if match else None


def unquoted(name: str) -> str:
    return name[1:-1] if len(name) > 2 and name[0] + name[-1] in ('""', "“”", "「」") else name


def node_names(argument: str) -> list[str]:
    """Several numbers, or else one name."""
    words = [word for word in re.split(r"[\s,，、]+", argument) if word]
    return words if words and all(number_of(word) is not None for word in words) else [argument.strip()]


def name_and_value(argument: str) -> tuple[str, str] | None:
    """After a number all the rest is the value; after a title, the last word."""
    words = argument.split(maxsplit=1)
    if len(words) < 2:
        return None
    name, value = words if number_of(words[0]) is not None else argument.rsplit(maxsplit=1)
    return name.strip(), value.strip()


def name_and_page(argument: str) -> tuple[str, int]:
    match = _PAGE.search(argument)
    return (argument[: match.start()].strip(), int(match[1] or match[2])) if match else (argument.strip(), 1)


def parent_and_outline(argument: str) -> tuple[str | None, str]:
    match = _PARENT.match(argument)
    return (match[1] or match[2].strip(), argument[match.end() :]) if match else (None, argument)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip().casefold()


def day_of(text: str, today: date) -> date:
    plain = _plain(text)
    if plain in _DAYS_AHEAD:
        return today + timedelta(days=_DAYS_AHEAD[plain])
    if match := re.fullmatch(r"\+(\d{1,4})[d天]?", plain):
        return today + timedelta(days=int(match[1]))
    if match := re.fullmatch(r"(\d\d?)月(\d\d?)[日号]?", plain):
        month, day = map(int, match.groups())
        plain = f"{today.year + ((month, day) < (today.month, today.day))}-{month}-{day}"
    if written := read_date(plain, day_first=None):
        return date.fromisoformat(written)
    raise Refusal("bad_date", text=text)


def time_of(text: str) -> time:
    match = re.fullmatch(r"([01]?\d|2[0-3]):([0-5]\d)", _plain(text))
    if not match:
        raise Refusal("bad_time", text=text)
    return time(int(match[1]), int(match[2]))


def duration_of(text: str) -> timedelta:
    match = re.fullmatch(r"([1-9]\d{0,3})\s*(\D+)", _plain(text))
    if not match or match[2] not in _UNITS:
        raise Refusal("bad_duration", text=text)
    return timedelta(seconds=int(match[1]) * _UNITS[match[2]])


def zone_name_of(text: str) -> str:
    """A zone's proper name. The first call reads the list of zones from disk."""
    try:
        return _zones()[_plain(text)]
    except KeyError:
        raise Refusal("bad_zone", text=text) from None


@cache
def _zones() -> dict[str, str]:
    return {name.casefold(): name for name in available_timezones()}
