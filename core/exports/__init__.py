"""Work taken out of the app: tables and Python that reproduce what a scene shows."""
