"""The words that the reader knows, in lower case."""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


GAPS = _words("na n/a n.a. #n/a <na> nan null missing ? - – — -- . 欠測") | {""}

# (tails, heads): the spellings of each side, with the usual one first.
COIN_SIDES = tuple(
    (tails.split(), heads.split())
    for tails, heads in (
        ("t tails tail", "h heads head"),
        ("0 0.0 0,0", "1 1.0 1,0"),
        ("裏 うら ウラ", "表 おもて オモテ"),
        ("false f", "true t"),
        ("no n", "yes y"),
        ("failure f", "success s"),
        ("down", "up"),
        ("zahl z", "kopf k"),
        ("-", "+"),
    )
)
COIN_WORDS = frozenset(word for sides in COIN_SIDES for side in sides for word in side)
COIN_LETTERS = "ht01表裏"

VALUE_NAMES = _words(
    "value values observation observations result results outcome outcomes data coin die dice "
    "flip flips toss tosses roll rolls symbol symbols weather 値 結果 出目 天気"
)
FACE_NAMES = _words("face faces side sides 目 面")
COUNT_NAMES = _words("count counts frequency freq n times tally total 回数 度数")
INDEX_NAMES = _words(
    "step time date datetime timestamp year month week day index id trial no. # 日付 時刻 年"
)
HEADER_NAMES = VALUE_NAMES | FACE_NAMES | COUNT_NAMES | INDEX_NAMES | {"sequence", "state", "x"}

TOTAL = re.compile(
    r"^(?:(?:grand |sub-?)?totals?|sum|summe|gesamt|[合小総]?計|mean|average|平均)(?:[ :=(].*)?$",
    re.IGNORECASE | re.MULTILINE,
)
SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]")
# A number, a date or a time of day, or what a failed calculation leaves in place of one.
_NUMERIC = re.compile(rf"[-+−(]?(?:[.,]?\d|(?i:inf|infinity|∞)$)|{SPREADSHEET_ERROR.pattern}")


def looks_numeric(text: str) -> bool:
    return _NUMERIC.match(text) is not None


def is_gap(text: str) -> bool:
    return text.casefold() in GAPS
