"""The Textual app. `shell` holds the frame, and each `*_view` module one view, imported when it is first shown."""
