"""The stage's scripts and styles, and plotly.js from the installed package: nothing comes from another host."""

import gzip
import hashlib
from base64 import b64encode
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path

import streamlit as st
from plotly.offline import get_plotlyjs
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from core.plots.style import PALETTE

STATIC = Path(st.__file__).parent / "static"
SOURCES = {
    path.name: path.read_text("utf-8") for path in sorted(Path(__file__).with_name("browser").iterdir())
}
COLOURS = (
    ":root {"
    + "".join(f"--{role}: light-dark({pair[0]}, {pair[1]});" for role, pair in PALETTE.items())
    + "}"
)
# Part of each address, so that browsers may keep the files until they change.
FOLDER = "stage-" + hashlib.sha256(repr((SOURCES, version("plotly"))).encode()).hexdigest()[:12]


def font(family: str, file: str, rules: str, *, embed: bool) -> str:
    """One of the faces that Streamlit ships, by address or, for a file that must stand alone, whole."""
    path = next((STATIC / "static" / "media").glob(f"{file}*.woff2"))
    source = (
        f"data:font/woff2;base64,{b64encode(path.read_bytes()).decode()}"
        if embed
        else f"static/media/{path.name}"
    )
    return f'@font-face {{ font-family: "{family}"; src: url({source}); {rules} }}'


def stage_style(*, embed: bool) -> str:
    # The text face draws γ like a y, so that one letter is borrowed from the mathematics face.
    gamma = font("Gamma", "KaTeX_Math-Italic", "unicode-range: U+3B3; size-adjust: 115%;", embed=embed)
    return gamma + COLOURS + SOURCES["stage.css"]


@cache
def _packed(name: str) -> bytes:
    return gzip.compress((get_plotlyjs() if name == "plotly.min.js" else SOURCES[name]).encode(), 4)


def _script(request: Request) -> Response:
    name = request.path_params["name"] + ".js"
    if name not in SOURCES and name != "plotly.min.js":
        return Response(status_code=404)
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return Response(gzip.decompress(_packed(name)), headers=headers, media_type="text/javascript")
    return Response(
        _packed(name), headers=headers | {"Content-Encoding": "gzip"}, media_type="text/javascript"
    )


@cache
def _index() -> str:
    """Streamlit's own page, told where its server is.

    Opened at /coin, it would first look for the server under /coin, and log two errors.
    """
    page = (STATIC / "index.html").read_text("utf-8")
    where = 'window.__streamlit = { BACKEND_BASE_URL: new URL(".", location).href };'
    return page.replace("<head>", f"<head><script>{where}</script>", 1)


def _page(_: Request) -> Response:
    return HTMLResponse(_index(), headers={"Cache-Control": "no-cache"})


def routes(pages: Iterable[str]) -> list[Route]:
    # Streamlit does not put its base path in front of our routes.
    base = "/".join(["", *filter(None, st.get_option("server.baseUrlPath").split("/"))])
    return [
        Route(f"{base}/{FOLDER}/{{name}}.js", _script),
        *(Route(f"{base}/{page}", _page) for page in pages),
    ]


def loader(export: str) -> str:
    """A component's script. Streamlit resends it with every click, so it only points at the real one."""
    return f"""
        const base = document.querySelector("script[type=module][src]").src;
        const module = await import(new URL("../../{FOLDER}/components.js", base));
        export default (component) => {{ module.{export}(component); }};
    """
