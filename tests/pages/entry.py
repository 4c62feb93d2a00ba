"""What AppTest runs. Beside a `pages` folder, as app.py is, Streamlit would run the pages without it."""

from app import main

main()
