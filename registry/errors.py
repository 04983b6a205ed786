"""The one error type that input can cause."""


class KexploreError(Exception):
    """Bad input. The message names the cause and can be shown to the user as it is."""
