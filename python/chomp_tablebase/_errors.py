"""What the package raises."""

import functools
from collections.abc import Callable
from typing import ParamSpec, TypeVar

_P = ParamSpec("_P")
_T = TypeVar("_T")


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


class InputTypeError(InputError, TypeError):
    """An argument has the wrong type."""


class InputOverflowError(InputError, OverflowError):
    """A number does not fit 64 bits."""


def checked(function: Callable[_P, _T]) -> Callable[_P, _T]:
    """Makes an `InputError` of what Python raises for an argument that cannot be converted."""

    @functools.wraps(function)
    def call(*args: _P.args, **kwargs: _P.kwargs) -> _T:
        try:
            return function(*args, **kwargs)
        except ChompError:
            raise
        except TypeError as error:
            raise InputTypeError(f"{function.__qualname__}: {error}") from error
        except OverflowError as error:
            raise InputOverflowError(f"{function.__qualname__}: {error}") from error
        except UnicodeError as error:
            raise InputError(f"{function.__qualname__}: {error}") from error

    return call
