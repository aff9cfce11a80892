"""The one error that users are meant to read."""


class UserError(Exception):
    """Bad input or a missing resource. The message names the cause and the fix."""
