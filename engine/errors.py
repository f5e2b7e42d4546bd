"""The error that a person can act on."""


class ChatrefError(Exception):
    """Bad input or set-up. The message names the cause, so it is shown without a traceback."""
