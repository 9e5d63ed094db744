"""The manual, for tests that run its examples."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def examples(page, language):
    source = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", source, re.S)
