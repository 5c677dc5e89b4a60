"""Tables, and the two ways to get one."""

import math
from collections.abc import Iterator, Sequence
from os import PathLike
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native, _probing
from ._arguments import BoardLike, PositionLike, board_text, count, machine, whole_numbers
from ._errors import InputError, LimitError, checked
from ._results import (
    Answer,
    Answers,
    Count,
    Distances,
    Engine,
    Estimate,
    Info,
    Layout,
    Node,
    Row,
    Spread,
    Tail,
    Values,
    Verified,
)

_MOST_VALUES = 2**30
_Whole = int | np.integer[Any]


class Source:
    """What a table and a `Board` both answer."""

    _native: _native.Source

    @checked
    def openings(self, min_count: int = 0) -> dict[tuple[int, ...], list[tuple[int, ...]]]:
        """The winning first moves of each board or box within this one that has at least `min_count` of them."""
        found = self._native.openings(count("min_count", min_count))
        return {tuple(sides): _probing.tuples(moves) for sides, moves in found}

    @checked
    def periods(self, min_period: int = 0) -> list[Row | Any]:
        """How each third row ends, for those of at least this period. With more rows than three, the `tails`."""
        if self._native.has_tails():
            return list(self.tails(min_period))
        rows = self._native.rows(count("min_period", min_period))
        return [Row(r, first_p, len(offsets), q, tuple(offsets)) for r, first_p, q, offsets in rows]

    @checked
    def tails(self, min_period: int = 0) -> list[Tail]:
        """How each choice of the rows from the third down ends, for those of at least this period."""
        return _tails(self._native.tails(count("min_period", min_period), all_values=False, max_value=None))

    @checked
    def tail_values(self, max_value: int | None = None, min_period: int = 0) -> list[Tail]:
        """As `tails`, for each Grundy value to `max_value`: by default the table's, or as `infinite_rows` need."""
        least = count("min_period", min_period)
        return _tails(self._native.tails(least, all_values=True, max_value=_value(max_value)))

    @checked
    def infinite_rows(self, max_value: int | None = None) -> dict[tuple[int, ...], int | None]:
        """The Grundy value of two infinite rows over each tail, or `None` if it is above `max_value` or the table's."""
        return {tuple(tail): value for tail, value in self._native.infinite_rows(_value(max_value))}

    @checked
    def estimate_tail_values(self, max_value: int | None = None) -> Estimate:
        """What finding the `tail_values` or the `infinite_rows` would take, apart from what holds them."""
        return Estimate(*self._native.estimate_tail_values(_value(max_value)))

    def distances(self) -> Distances:
        """Three rows: how far every P-position lies from its conjectured line. It sweeps the rows, even for a table."""
        overall, by_decade = self._native.distances()
        return Distances(_spreads(overall), _spreads(by_decade))

    @checked
    def sequence(self, name: str) -> dict[int, int]:
        """The terms of an OEIS sequence such as "A029900", by index, as far as they are settled."""
        return dict(self._native.sequence(name))

    @checked
    def counts(self, *, values: Values = "outcome") -> list[Count]:
        """The positions and P-positions of each number of cells from 1. With "grundy", those of each value too."""
        counts = self._native.counts(values)
        return [Count(cells, positions, lost, tuple(grundy) or None) for cells, positions, lost, grundy in counts]

    @checked
    def estimate_counts(self, *, values: Values = "outcome") -> Estimate:
        """What finding the `counts` would take."""
        return Estimate(*self._native.estimate_counts(values))

    def layers(self) -> list[int]:
        """For each number of plies from 0, how many positions last so long. A table needs depth values."""
        return self._native.layers()

    def estimate_openings(self) -> Estimate:
        """What finding the `openings` would take, apart from the dict that holds them."""
        return Estimate(*self._native.estimate_openings())

    def estimate_periods(self) -> Estimate:
        """What finding the `periods` would take, apart from the list that holds them."""
        return Estimate(*self._native.estimate_periods())

    @checked
    def estimate_sequence(self, name: str) -> Estimate:
        """What finding a `sequence` would take, apart from the dict that holds it."""
        return Estimate(*self._native.estimate_sequence(name))

    def estimate_layers(self) -> Estimate:
        """What counting the `layers` would take."""
        return Estimate(*self._native.estimate_layers())

    def estimate_distances(self) -> Estimate:
        """What finding the `distances` would take."""
        return Estimate(*self._native.estimate_distances())


class Table(Source):
    """An open table, from `generate` or `open`. Many threads may share one.

    It answers for a position or its transpose, in the orientation that was asked.
    """

    @checked
    def __init__(self, native: _native.Source) -> None:
        if not isinstance(native, _native.Source):
            raise TypeError("a Table comes from chomp_tablebase.open or chomp_tablebase.generate")
        self._native, self._prober = native, native.prober(None)

    def __repr__(self) -> str:
        return f"<Table {self._native.board}, {self._native.values}>"

    def info(self) -> Info:
        """The table's kind, counts, digests and winning openings."""
        info = self._native.info()
        info.update(board=tuple(info["board"]), openings=_probing.tuples(info["openings"]))
        return Info(**info)

    @checked
    def verify(self, *, full: bool = False) -> Verified:
        """Checks every checksum, and by the rules a sample of the positions, or all. A fault raises `DamagedError`."""
        return Verified(*self._native.verify(full))

    @checked
    def estimate_verify(self, *, full: bool = False) -> Estimate:
        """What `verify` would take."""
        return Estimate(*self._native.estimate_verify(full))

    @checked
    def probe(self, position: PositionLike, *, values: Values | None = None) -> Answer:
        """Who wins a position, and by which moves. It is row lengths, the nested heights of a box, or text.

        It gives the `values` that the table holds, or with "outcome" no more than that.
        """
        return _probing.probe(self._prober_of(values), position)

    @checked
    def probe_many(self, positions: ArrayLike, *, moves: bool = False, values: Values | None = None) -> Answers:
        """Who wins each line of a two-dimensional array, padded with zeros; or each array of a box's heights.

        With `moves`, it finds the winning moves of each too.
        """
        return _probing.probe_many(self._prober_of(values), positions, moves)

    @checked
    def estimate_probe_many(self, positions: ArrayLike) -> Estimate:
        """What `probe_many` would take with `moves`, apart from the lists that hold them."""
        return _probing.estimate_many(self._prober, positions)

    @checked
    def explain(self, position: PositionLike, depth: int | None = None) -> list[Node]:
        """The winning strategy, to `depth` plies or to the end. The first node is the position's own."""
        return _probing.explain(self._prober, position, depth)

    @checked
    def positions(
        self, within: BoardLike | None = None, where: str = "all"
    ) -> Iterator[tuple[NDArray[np.int64], Answers]]:
        """As `p_positions`, with their answers, for those that are "P", "N", "grundy=K" or "all"."""
        return self._batches(*self._native.positions(None if within is None else board_text(within), where))

    @checked
    def p_positions(self, within: BoardLike | None = None) -> Iterator[NDArray[np.int64]]:
        """The P-positions within a board, by default the table's, in rank order and some thousands at a time."""
        return (positions for positions, _ in self.positions(within, "P"))

    @overload
    def f(self, q: _Whole, r: _Whole) -> np.int64: ...
    @overload
    def f(self, q: ArrayLike, r: ArrayLike) -> NDArray[np.int64] | Any: ...  # noqa: ANN401
    @checked
    def f(self, q: ArrayLike, r: ArrayLike) -> NDArray[np.int64] | np.int64:
        """Three rows: the p that makes (p, q, r) a P-position, or 0 where there is none.

        Numbers give a number, and arrays are broadcast together. A `range` is an axis of its own, that of q first.
        """
        qs, rs = whole_numbers("q", q), whole_numbers("r", r)
        if not isinstance(qs, range) and not isinstance(rs, range):
            return self._f_at(qs, rs)
        q_shape, r_shape = ((len(it),) if isinstance(it, range) else it.shape for it in (qs, rs))
        values = _zeros(q_shape + r_shape)
        if not values.size:
            return values
        if any(not isinstance(it, range) and it.ndim for it in (qs, rs)):
            return self._f_at(np.reshape(qs, q_shape + (1,) * len(r_shape)), np.asarray(rs))
        # A rectangle is listed far faster than its points are looked up.
        (q0, q1), (r0, r1) = ((it[0], it[-1]) if isinstance(it, range) else (int(it), int(it)) for it in (qs, rs))
        for found, _ in self._batches(self._native.sheets((q0, q1), (r0, r1))):
            values.reshape(q1 - q0 + 1, -1)[found[:, 1] - q0, found[:, 2] - r0] = found[:, 0]
        return values

    @checked
    def f_over(self, q: int, tail: Sequence[int]) -> int:
        """Tails: the p that makes (p, q, *tail) a P-position, or 0 where there is none."""
        second, *lower = (int(length) for length in whole_numbers("each length", [q, *tail]))
        return self._native.f_over(second, lower) or 0

    def _prober_of(self, values: Values | None) -> _native.Prober:
        return self._prober if values is None else self._native.prober(values)

    def _f_at(self, qs: NDArray[np.int64], rs: NDArray[np.int64]) -> NDArray[np.int64] | np.int64:
        try:
            values = _zeros(np.broadcast_shapes(qs.shape, rs.shape))
        except ValueError as error:
            raise InputError(f"q of shape {qs.shape} and r of shape {rs.shape} do not broadcast together") from error
        points = np.stack(np.broadcast_arrays(qs, rs), axis=-1).astype(np.int64)
        values[...] = np.frombuffer(self._native.f(points.tobytes()), np.int64).reshape(values.shape)
        return values if values.ndim else np.int64(values.item())

    def _batches(self, stream: _native.Stream, base: Sequence[int] = ()) -> Iterator[tuple[NDArray[np.int64], Answers]]:
        for lengths, is_p, values in iter(stream.next_batch, None):
            found = _probing.answers(
                np.frombuffer(is_p, np.bool_), np.frombuffer(values, np.int64), self._native.values
            )
            yield np.frombuffer(lengths, np.int64).reshape(len(is_p), *base or [-1]), found


@checked
def generate(
    board: BoardLike,
    path: str | PathLike[str] | None = None,
    *,
    values: Values = "outcome",
    layout: Layout = "compressed",
    engine: Engine = "auto",
    max_value: int | None = None,
    force: bool = False,
    threads: int | None = None,
    memory: int | str | None = None,
) -> Table:
    """Solves a board like "10x42", a box or "60cells", as `chomp generate` does. With no `path`, it keeps no file.

    An unfinished run of the same `path` is resumed. `force` replaces a file. `memory` is bytes, or text like "8GiB".
    `max_value` is the greatest Grundy value for the "tails" engine.
    """
    kind: _native._Kind = {"values": values, "layout": layout, "engine": engine, "max_value": _value(max_value)}
    return Table(_native.generate(board_text(board), path, kind, force, machine(threads, memory)))


@checked
def estimate(
    board: BoardLike,
    path: str | PathLike[str] | None = None,
    *,
    values: Values = "outcome",
    layout: Layout = "compressed",
    engine: Engine = "auto",
    max_value: int | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
) -> Estimate:
    """What `generate` would take with these arguments. It writes nothing."""
    kind: _native._Kind = {"values": values, "layout": layout, "engine": engine, "max_value": _value(max_value)}
    return Estimate(*_native.estimate(board_text(board), path, kind, machine(threads, memory)))


@checked
def open(path: str | PathLike[str], *, threads: int | None = None, memory: int | str | None = None) -> Table:
    """Opens a table file. Each of its blocks is checked when first read."""
    return Table(_native.open(path, machine(threads, memory)))


def _value(max_value: int | None) -> int | None:
    # One that is too large for the native call is over the limit of any table.
    return None if max_value is None else min(count("max_value", max_value), 2**32 - 1)


def _tails(found: "list[_native._Tail]") -> list[Tail]:
    return [Tail(tuple(tail), len(offsets), q, tuple(offsets), grundy) for tail, q, offsets, grundy in found]


def _spreads(found: "list[_native._Spread]") -> list[Spread]:
    return [
        Spread(line, from_r, to_r, *least, *greatest, tuple(histogram))
        for line, from_r, to_r, least, greatest, histogram in found
    ]


def _zeros(shape: tuple[int, ...]) -> NDArray[np.int64]:
    if math.prod(max(side, 1) for side in shape) > _MOST_VALUES:
        raise LimitError(f"values of shape {shape} are over the limit of 2^30; ask for them in parts")
    return np.zeros(shape, np.int64)
