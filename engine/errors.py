"""The one exception that the engine raises on purpose."""


class InputError(ValueError):
    """A refusal. The message is plain text that names the cause."""
