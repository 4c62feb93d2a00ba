"""The installed `pseudocount` command. Its arguments are Streamlit's."""

import signal
import sys
from pathlib import Path

from streamlit.web import cli


def main() -> None:
    # Left to its default, this signal skips the exit handlers that stop the compiler and remove its files.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    app = Path(__file__).with_name("app.py")
    cli.main(["run", str(app), *sys.argv[1:]], prog_name="pseudocount")


if __name__ == "__main__":
    main()
