"""Tables, and the two ways to get one."""

import math
from collections.abc import Iterator
from os import PathLike
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import INFINITE, BoardLike, PositionLike, board_text, lengths, position_text, span
from ._errors import InputError, LimitError
from ._results import Answer, Answers, Info, Row, Values

_MOST_SLICE_VALUES = 2**30


class Table:
    """An open table, from `generate` or `open`. Many threads may share one.

    It answers for a position or its transpose, in the orientation that was asked.
    """

    def __init__(self, native: _native.Table) -> None:
        if not isinstance(native, _native.Table):
            raise TypeError("a Table comes from chomp_tablebase.open or chomp_tablebase.generate")
        self._native = native

    def __repr__(self) -> str:
        return f"<Table {board_text(self._native.board)}, {self._native.values}>"

    def info(self) -> Info:
        """The table's kind, counts, digests and winning openings."""
        return Info(**self._native.info())

    def probe(self, position: PositionLike) -> Answer:
        """Who wins a position, and by which moves. It is a sequence of row lengths, or text in any notation."""
        rows, is_p, moves, plies, grundy = self._native.probe(position_text(position))
        position = tuple(math.inf if length == INFINITE else length for length in rows)
        return Answer(position, "P" if is_p else "N", moves, plies, grundy)

    def probe_many(self, positions: ArrayLike) -> Answers:
        """Who wins each line of a two-dimensional array, whose short positions are padded with zeros."""
        array = lengths(positions)
        is_p, value_bytes = self._native.evaluate_all(array.tobytes(), array.shape[1])
        values = np.frombuffer(value_bytes, np.int64).copy()
        return Answers(
            is_p=np.frombuffer(is_p, np.bool_).copy(),
            plies=values if self._native.values == "depth" else None,
            grundy=values if self._native.values == "grundy" else None,
        )

    def p_positions(self, within: BoardLike | None = None) -> Iterator[NDArray[np.int64]]:
        """The P-positions within a board, by default the table's, in rank order and some thousands at a time."""
        return _arrays(self._native.within(None if within is None else board_text(within)))

    def periods(self, min_period: int = 0) -> list[Row]:
        """Three rows: how each r ends, for those of at least this period."""
        if min_period < 0:
            raise InputError(f"min_period must be at least 0, not {min_period}")
        rows = self._native.rows(min_period)
        return [Row(r, first_p, len(offsets), q, tuple(offsets)) for r, first_p, q, offsets in rows]

    def f(self, q: int | range, r: int | range) -> NDArray[np.int64]:
        """Three rows: the p that makes (p, q, r) a P-position, or 0 where there is none.

        The result has an axis for each argument that is a range, with that of q first.
        """
        qs, rs = span("q", q), span("r", r)
        if max(len(qs), 1) * max(len(rs), 1) > _MOST_SLICE_VALUES:
            raise LimitError(f"{len(qs)} by {len(rs)} values are over the limit of 2^30; ask for them in parts")
        values = np.zeros((len(qs), len(rs)), np.int64)
        if values.size:
            for found in _arrays(self._native.sheets((qs[0], qs[-1]), (rs[0], rs[-1]))):
                values[found[:, 1] - qs.start, found[:, 2] - rs.start] = found[:, 0]
        return values.reshape([len(axis) for axis in (q, r) if isinstance(axis, range)])


def generate(
    board: BoardLike,
    path: str | PathLike[str] | None = None,
    *,
    values: Values = "outcome",
    layout: Literal["compressed", "dense"] = "compressed",
    engine: Literal["auto", "sieve", "three-rows"] = "auto",
    force: bool = False,
    threads: int | None = None,
    memory: int | str | None = None,
) -> Table:
    """Solves a board such as "10x42", as `chomp generate` does. With no `path`, the table is temporary.

    An unfinished run of the same `path` is resumed. `force` replaces a file. `memory` is bytes, or text like "8GiB".
    """
    kind: dict[str, str] = {"values": values, "layout": layout, "engine": engine}
    return Table(_native.generate(board_text(board), path, kind, force, _machine(threads, memory)))


def open(path: str | PathLike[str], *, threads: int | None = None, memory: int | str | None = None) -> Table:
    """Opens a table file. Each of its blocks is checked when first read."""
    return Table(_native.open(path, _machine(threads, memory)))


def _machine(threads: int | None, memory: int | str | None) -> tuple[int | None, str | None]:
    return threads, None if memory is None else str(memory)


def _arrays(stream: _native.Stream) -> Iterator[NDArray[np.int64]]:
    for batch in iter(stream.next_batch, None):
        yield np.frombuffer(batch, np.int64).reshape(-1, stream.height)
