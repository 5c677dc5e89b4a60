"""Turns Python's boards, positions and ranges into what the native module reads. Nothing is rounded or wrapped."""

import operator
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import InputError, LimitError

BoardLike = str | tuple[int, ...]
PositionLike = str | Iterable[float] | Iterable[Iterable[Any]]

INFINITE = 2**64 - 1
MAX_LENGTH = 10**18
_MOST_SIDES = 8


def board_text(board: BoardLike) -> str:
    return board if isinstance(board, str) else "x".join(map(str, board))


def position_text(position: PositionLike) -> str:
    if isinstance(position, str):
        return position
    if isinstance(position, Mapping):
        return "{" + ",".join(f"{length}:{count}" for length, count in position.items()) + "}"
    if isinstance(position, set | frozenset | bytes | bytearray):
        raise TypeError(f"a position is text or its row lengths in order, not {type(position).__name__}")
    items: list[Any] | tuple[Any, ...] = position if isinstance(position, tuple) else list(position)
    return _nested_text(items) if any(map(_is_list, items)) else ",".join(map(str, items))


def _is_list(item: object) -> bool:
    return isinstance(item, list | tuple | range) or (isinstance(item, np.ndarray) and item.ndim > 0)


def _nested_text(items: Iterable[Any], depth: int = 0) -> str:
    if depth > _MOST_SIDES:
        raise LimitError(f"the position is over the limit of sides, {_MOST_SIDES}")
    text = ",".join(_nested_text(item, depth + 1) if _is_list(item) else str(item) for item in items)
    # A list of tuples keeps its form, and is refused: it may be several positions.
    return f"({text})" if isinstance(items, tuple) else f"[{text}]"


def lengths(positions: ArrayLike) -> NDArray[np.uint64]:
    """One position a line, with `INFINITE` for an infinite row; or for a box, one array of heights each."""
    shape = "positions must be a two-dimensional array of numbers, one position a line, padded with zeros"
    shape += ", or for a box an array of arrays of heights"
    try:
        array = np.asarray(positions)
    except ValueError as error:
        raise InputError(shape) from error
    if array.ndim < 2 or 0 in array.shape[1:] or array.dtype.kind not in "iuf" or np.ma.is_masked(positions):
        raise InputError(f"{shape}; this is {array.dtype} of shape {array.shape}")
    infinite = np.isposinf(array)
    finite = np.where(infinite, np.zeros_like(array), array)
    _refuse(~(finite >= 0), array, InputError, "is not a length")
    if array.dtype.kind == "f":
        _refuse(finite != np.floor(finite), array, InputError, "is not a whole number")
        inexact = finite >= 2 ** (np.finfo(array.dtype).nmant + 1)
        _refuse(inexact, array, InputError, "is a float that may have been rounded; use integers")
    whole: NDArray[np.uint64] = finite.astype(np.uint64)
    _refuse(whole > np.uint64(MAX_LENGTH), array, LimitError, "is over the limit of length, 10^18")
    whole[infinite] = INFINITE
    return whole


def whole_numbers(name: str, value: ArrayLike) -> range | NDArray[np.int64]:
    """Lengths: a range with step 1, or an array of any shape."""
    wanted = f"{name} must be a whole number from 0, an array of them, or a range of them with step 1"
    if isinstance(value, range):
        if value.step != 1:
            raise InputError(wanted)
        whole_numbers(name, [value.start, max(value.start, value.stop - 1)])
        return value
    is_array = isinstance(value, np.ndarray) and value.dtype.kind in "iu"
    array = np.asarray(value, None if is_array else object)
    if np.ma.is_masked(value) or not (is_array or all(isinstance(it, int | np.integer) for it in array.flat)):
        raise TypeError(wanted)
    if array.size and int(array.min()) < 0:
        raise InputError(wanted)
    if array.size and int(array.max()) > MAX_LENGTH:
        raise LimitError(f"{name} is over the limit of length, 10^18")
    return array.astype(np.int64)


def count(name: str, value: int) -> int:
    if operator.index(value) < 0:
        raise InputError(f"{name} must be at least 0, not {value}")
    return value


def machine(threads: int | None, memory: int | str | None) -> tuple[int | None, str | None]:
    return threads, None if memory is None else str(memory)


def _refuse(faults: NDArray[np.bool_], array: NDArray[np.generic], error: type[Exception], why: str) -> None:
    if faults.any():
        place = tuple(np.argwhere(faults)[0])
        raise error(f"positions[{place[0]}]: {array[place]} {why}")
