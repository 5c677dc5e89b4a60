"""What the package raises."""


class ChompError(Exception):
    """Any error of this package."""


class FileError(ChompError, OSError):
    """A file is missing, unreadable, unwritable, in use or in the way."""


class DamagedError(FileError):
    """A file is no table, is damaged, or has a newer format."""


class InputError(ChompError, ValueError):
    """A board, position or argument is malformed."""


class NotCoveredError(ChompError, LookupError):
    """The question is valid, but the table does not hold its answer."""


class LimitError(ChompError):
    """The job is valid, but over a limit of size, memory or disk."""
