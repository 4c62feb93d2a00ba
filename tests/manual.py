"""Examples taken from the manual, so that tests run the very text that users copy."""

import re
from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"


def examples(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (DOCS / page).read_text("utf-8"))
