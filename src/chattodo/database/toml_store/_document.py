"""Between TOML text and plain data. Every refusal is a `ValueError`."""

import json
import re
import tomllib
from collections.abc import Mapping, MutableMapping, MutableSequence
from datetime import date, datetime, time
from difflib import SequenceMatcher
from typing import Any

import tomlkit
from pydantic import BaseModel, Secret, SecretBytes, SecretStr
from pydantic_core import to_jsonable_python
from tomlkit.exceptions import TOMLKitError

Data = Mapping[str, Any] | BaseModel

SECRETS = (Secret, SecretStr, SecretBytes)
SCALARS = (str, bool, int, float, datetime, date, time)


def parse(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        last_line = len(text.rstrip().split("\n"))
        raise ValueError(str(error).replace("end of document", f"line {last_line}, the end of the file")) from error


def merged(default: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    both = {key: merged(default[key], value) for key, value in given.items() if _are(dict, value, default.get(key))}
    return default | given | both


def plain_table(data: Data) -> dict[str, Any]:
    """A copy of `data` in the types that TOML has, and None."""
    table = _plain(data)
    if not isinstance(table, dict):
        raise ValueError(f"the data must be a mapping or a Pydantic model, not {type(data).__name__}")
    return table


def _plain(value: Any) -> Any:
    if value is None or type(value) in SCALARS:
        return value
    if isinstance(value, BaseModel):
        return _revealed(value.model_dump(mode="json", by_alias=True), value.model_dump(by_alias=True))
    if isinstance(value, Mapping):
        if odd := [key for key in value if not isinstance(key, str)]:
            raise ValueError(f"the key {odd[0]!r} is not text, as TOML's keys must be")
        return {_plain(key): _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    return to_jsonable_python(value.get_secret_value() if isinstance(value, SECRETS) else value)


def _revealed(dumped: Any, original: Any) -> Any:
    """Pydantic dumps a secret as asterisks, which would replace the real one in the file."""
    if isinstance(original, SECRETS):
        return _plain(original)
    if _are(dict, dumped, original):
        return {key: _revealed(each, original.get(key)) for key, each in dumped.items()}
    if isinstance(dumped, list) and isinstance(original, list | tuple) and len(dumped) == len(original):
        return list(map(_revealed, dumped, original))
    return dumped


def _without_none(value: Any, where: str) -> Any:
    if isinstance(value, dict):
        return {key: _without_none(each, key) for key, each in value.items() if each is not None}
    if isinstance(value, list):
        if None in value:
            raise ValueError(f'the list "{where}" holds None, which TOML cannot express')
        return [_without_none(each, where) for each in value]
    return value


def render(current: str, data: Data, schema_basename: str | None) -> str:
    """The text `current`, edited as little as possible to hold `data`."""
    old, new = parse(current), _without_none(plain_table(data), "")
    try:
        document = tomlkit.parse(current.replace("\r\n", "\n"))
        _edit(document, old, new)
        text = document.as_string()
        faithful = _same(tomllib.loads(text), new)
    except (TOMLKitError, tomllib.TOMLDecodeError) as error:
        raise ValueError(f"the data cannot be written as TOML here, so nothing was changed: {error}") from error
    if not faithful:
        raise ValueError("the data would not read back as it was given, so nothing was changed")
    if schema_basename is not None:
        if not schema_basename or not schema_basename.isprintable():
            raise ValueError(f"{schema_basename!r} is not the name of a schema file")
        text = f"#:schema ./{schema_basename}\n" + re.sub(r"\A#:schema\b.*\n?", "", text)
    return text.replace("\n", "\r\n") if "\r\n" in current else text


def _edit(table: MutableMapping[str, Any], old: dict[str, Any], new: dict[str, Any]) -> None:
    for key in old.keys() - new.keys():
        del table[key]
    for key, value in new.items():
        if key in old and _same(old[key], value):
            continue
        if _are(dict, old.get(key), value) and old[key].keys() & value.keys():
            _edit(table[key], old[key], value)
        elif _are(list, old.get(key), value) and _alike(old[key], value):
            _edit_list(table[key], old[key], value)
        else:
            if isinstance(old.get(key), dict):  # Dotted keys and split tables cannot be replaced where they stand.
                del table[key]
            table[key] = _escaped(value)


def _edit_list(array: MutableSequence[Any], old: list[Any], new: list[Any]) -> None:
    """Edit entry by entry, so that each keeps the comment beside it."""
    matcher = SequenceMatcher(None, list(map(_fingerprint, old)), list(map(_fingerprint, new)))
    for action, start, end, new_start, new_end in reversed(matcher.get_opcodes()):
        if action == "equal":
            continue
        paired = min(end - start, new_end - new_start)
        for index in reversed(range(start + paired, end)):
            del array[index]
        for index, value in enumerate(new[new_start:new_end], start):
            if index >= start + paired:
                array.insert(index, _escaped(value))
            elif _are(dict, old[index], value):
                _edit(array[index], old[index], value)
            else:
                array[index] = _escaped(value)


def _escaped(value: Any) -> Any:
    r"""tomlkit spells the escape character `\e`, which TOML 1.0 readers refuse."""
    if isinstance(value, dict):
        return {key: _escaped(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_escaped(each) for each in value]
    if isinstance(value, str) and "\x1b" in value:
        return tomlkit.value(json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f"))
    return value


def _alike(old: list[Any], new: list[Any]) -> bool:
    """Whether both lists hold only tables, or both hold none: the two are written differently."""
    return bool(old and new) and len({isinstance(each, dict) for each in old + new}) == 1


def _are(kind: type, *values: Any) -> bool:
    return all(isinstance(value, kind) for value in values)


def _fingerprint(value: Any) -> str:
    # Equality would take 1 for True and 1.0, and never NaN for NaN.
    return json.dumps(value, sort_keys=True, default=lambda moment: {"": moment.isoformat()})


def _same(one: Any, other: Any) -> bool:
    return _fingerprint(one) == _fingerprint(other)
