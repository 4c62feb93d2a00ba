"""The saved format: a scene as readable JSON in a file, or compressed in a link."""

import base64
import re
import zlib
from collections.abc import Callable
from json import detect_encoding
from typing import Any, Literal, TypeVar

import msgspec
import numpy as np

from core import InputError
from core.scenes.base import Scene
from core.scenes.hmm import HmmScene
from core.scenes.priors import PriorsScene
from core.scenes.record import Series
from core.scenes.tally import CoinScene, DiceScene

FORMAT = 1
MAX_FILE_BYTES = 100 * 2**20
# Web servers commonly refuse a request line past 8 kB.
MAX_LINK_CHARS = 6000
MAX_LINK_BYTES = 2**20

PageName = Literal["coin", "dice", "priors", "hmm", "em"]
KINDS: dict[PageName, type[Scene]] = {
    "coin": CoinScene,
    "dice": DiceScene,
    "priors": PriorsScene,
    "hmm": HmmScene,
    "em": HmmScene,
}

T = TypeVar("T")


class Shot(msgspec.Struct, frozen=True):
    """A scene and the page that shows it."""

    page: PageName
    scene: Any


class _Version(msgspec.Struct):
    pseudocount: int
    # Only a lesson has one.
    title: str | None = None


class _Envelope(msgspec.Struct, forbid_unknown_fields=True):
    pseudocount: int
    page: PageName
    scene: msgspec.Raw


def _read_series(kind: type, value: Any) -> Series:
    numbers = msgspec.convert(value, list[float | None])
    if not numbers:
        raise InputError("The sequence is empty.")
    return Series(np.array(numbers, dtype=float))


encode: Callable[[Any], bytes] = msgspec.json.Encoder(enc_hook=lambda series: series.as_list()).encode


def decode(data: bytes | msgspec.Raw, kind: type[T], what: str) -> T:
    try:
        return msgspec.json.decode(data, type=kind, dec_hook=_read_series)
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise InputError(f"This {what} is damaged, or is not from Pseudocount: {str(error)[:300]}") from None


def check_version(data: bytes, what: str) -> bytes:
    """The data, once known to be of a size and a format that this release reads."""
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"This {what} is larger than the limit of {MAX_FILE_BYTES // 2**20} MB.")
    try:
        data = data.decode(detect_encoding(data)).encode()
    except UnicodeError:
        raise InputError(f"This {what} is damaged, or is not from Pseudocount: it is not text.") from None
    found = decode(data, _Version, what)
    version, is_lesson = found.pseudocount, found.title is not None
    if version > FORMAT:
        raise InputError(f"This {what} has format {version}, from a newer Pseudocount. Upgrade to open it.")
    if version < 1:
        raise InputError(f"This {what} is damaged: there is no format {version}.")
    if is_lesson and what != "lesson":
        raise InputError("This is a lesson, not a scene. Open it on the Lessons page.")
    if what == "lesson" and not is_lesson:
        raise InputError("This is a scene, not a lesson. Use “Add saved scenes” for it.")
    return data


def read_shot(page: PageName, scene: msgspec.Raw, what: str) -> Shot:
    return Shot(page, decode(scene, KINDS[page], what))


def _compact(shot: Shot) -> bytes:
    return encode({"pseudocount": FORMAT, "page": shot.page, "scene": shot.scene})


def readable(document: bytes) -> bytes:
    """Indented, except that a list of numbers stays on one line."""
    indented = msgspec.json.format(document, indent=1)
    return re.sub(rb"\[\n[-+\d\s.,enul]*+\]", lambda found: b"".join(found[0].split()), indented) + b"\n"


def to_file(shot: Shot) -> bytes:
    return readable(_compact(shot))


def from_file(data: bytes, what: str = "file") -> Shot:
    envelope = decode(check_version(data, what), _Envelope, what)
    return read_shot(envelope.page, envelope.scene, what)


def to_link(shot: Shot) -> str | None:
    """The text for an address, or None where the scene is too large for one."""
    # Checked first so that a click on a long sequence does not pay for compressing it.
    if shot.scene.steps > 8 * MAX_LINK_CHARS:
        return None
    document = _compact(shot)
    if len(document) > MAX_LINK_BYTES // 4:
        return None
    text = base64.urlsafe_b64encode(zlib.compress(document)).decode().rstrip("=")
    return text if len(text) <= MAX_LINK_CHARS else None


def from_link(text: str) -> Shot:
    if len(text) > MAX_LINK_CHARS:
        raise InputError(f"This link is longer than the limit of {MAX_LINK_CHARS:,} characters.")
    unpacker = zlib.decompressobj()
    try:
        document = unpacker.decompress(base64.urlsafe_b64decode(text + "=="), MAX_LINK_BYTES)
    except (ValueError, zlib.error):
        raise InputError("This link is damaged. Ask for it again, or for the scene’s file.") from None
    if unpacker.unconsumed_tail:
        raise InputError("This link unpacks to more than any scene in a link can be.")
    if not unpacker.eof:
        raise InputError("This link is cut short. Copy the whole of it.")
    return from_file(document, "link")
