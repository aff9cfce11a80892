"""The one error that users are meant to read."""


class UserError(Exception):
    """Bad input or a missing resource. The message names the cause and the fix."""


def explain(error: UserError | OSError) -> str:
    """What a command or a job says as it gives up."""
    if isinstance(error, OSError):
        return f"Error: {error.filename or 'cannot go on'}: {error.strerror or error}."
    return f"Error: {error}"
