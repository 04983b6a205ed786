"""The app in a browser: a guarded server, and the confined app that it starts for each page."""
