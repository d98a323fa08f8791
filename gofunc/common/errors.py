"""The errors that users are meant to read."""


class InputError(ValueError):
    """Something that the user can put right. The message names the cause and the remedy."""


class DamagedError(InputError):
    """A file that gofunc wrote can no longer be read whole."""
