"""The installed `pseudocount` command. Its arguments are Streamlit's."""

import sys
from pathlib import Path

from streamlit.web import cli


def main() -> None:
    app = Path(__file__).with_name("app.py")
    cli.main(["run", str(app), *sys.argv[1:]], prog_name="pseudocount")


if __name__ == "__main__":
    main()
