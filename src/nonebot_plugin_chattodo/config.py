"""The plugin's settings: where the workspace is, from NoneBot's configuration, and the rest from a TOML file."""

import json
from typing import Literal

from nonebot import get_driver, get_plugin_config
from nonebot_plugin_localstore import get_plugin_config_file
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator
from tzlocal import get_localzone_name

from chattodo.database.errors import DatabaseError
from chattodo.database.toml_store import ensure_toml_dict_file_sync, load_toml_dict_sync
from chattodo.errors import bad_settings, first_fault
from chattodo.settings import PREFIX, Settings, load_settings
from nonebot_plugin_chattodo.replies import Refusal
from nonebot_plugin_chattodo.times import zone_name_of

SCHEMA_FILE = "config.schema.json"


class Config(BaseModel):
    chattodo_profile: str | None = Field(None, description="The workspace's settings profile, as for --profile.")


class Preferences(BaseModel):
    """ChatTodo's chat plugin."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)

    language: Literal["auto", "en", "zh"] = Field("auto", description="auto answers in the language of the command.")
    timezone: str = Field("", description="For chats that have set none, such as Asia/Shanghai. Empty: the machine's.")
    page_size: int = Field(20, ge=1, le=200, description="Nodes in one reply.")
    message_retention_days: int = Field(30, ge=1, le=36_600, description="How long commands are kept.")
    audit_retention_days: int = Field(90, ge=1, le=36_600, description="How long audit records are kept.")

    @field_validator("timezone")
    @classmethod
    def _name_a_zone(cls, value: str) -> str:
        try:
            return zone_name_of(value) if value else get_localzone_name() or "UTC"
        except Refusal:
            raise ValueError("is not a time zone; use a name such as Asia/Shanghai") from None


def load_preferences() -> Preferences:
    """Reads config.toml, which the first run makes. Blocks."""
    path = get_plugin_config_file("config.toml")
    schema = json.dumps(Preferences.model_json_schema(), indent=2)
    get_plugin_config_file(SCHEMA_FILE).write_text(schema, encoding="utf-8")
    defaults = Preferences().model_dump(mode="json")
    try:
        ensure_toml_dict_file_sync(path, defaults, schema_basename=SCHEMA_FILE)
        return Preferences.model_validate(load_toml_dict_sync(path, default=defaults, merge_default=True))
    except DatabaseError as error:
        raise bad_settings(str(error)) from error
    except ValidationError as error:
        name, reason = first_fault(error)
        raise bad_settings(f"{path}: {name}: {reason}") from None


def load_workspace_settings() -> Settings:
    """The server's own settings, under any `CHATSITE_TODO_*` in the host bot's dotenv files."""
    prefix = PREFIX.lower()
    # NoneBot has decoded each value that looks like JSON.
    overrides = {
        name.removeprefix(prefix): value if isinstance(value, str) else json.dumps(value)
        for name, value in get_driver().config.model_dump().items()
        if name.startswith(prefix) and value not in (None, "")
    }
    return load_settings(get_plugin_config(Config).chattodo_profile, **overrides)
