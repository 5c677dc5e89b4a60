"""What needs no table."""

from functools import cached_property
from typing import Any

from numpy.typing import ArrayLike

from . import _native, _probing
from ._arguments import BoardLike, PositionLike, board_text, count, machine, position_text
from ._errors import checked
from ._results import Answer, Answers, Estimate, Node, Values
from ._table import Source


class Board(Source):
    """A board such as "12x14", a box, or "60cells". It is solved for each question about it, and no table is kept."""

    @checked
    def __init__(self, board: BoardLike, *, threads: int | None = None, memory: int | str | None = None) -> None:
        self._native = _native.board(board_text(board), machine(threads, memory))

    def __repr__(self) -> str:
        return f"<Board {self._native.board}>"

    @checked
    def rank(self, position: PositionLike) -> int:
        """The index of a position within the board, as tables and digests number it. The empty board has 0."""
        return self._ranks.rank(position_text(position))

    @checked
    def unrank(self, rank: int) -> tuple[Any, ...]:
        """The position of this rank."""
        return _probing.nested(*self._ranks.unrank(count("rank", rank)))

    @cached_property
    def _ranks(self) -> _native.Ranks:
        return _native.Ranks(self._native.board)


@checked
def probe(
    position: PositionLike, *, values: Values = "outcome", threads: int | None = None, memory: int | str | None = None
) -> Answer:
    """As `Table.probe`, by a known strategy or the cheapest way to solve the position."""
    return _probing.probe(_native.Prober(values, machine(threads, memory)), position)


@checked
def probe_many(
    positions: ArrayLike,
    *,
    moves: bool = False,
    values: Values = "outcome",
    threads: int | None = None,
    memory: int | str | None = None,
) -> Answers:
    """As `Table.probe_many`, solving what is needed. The depth of an infinite position is given as -1."""
    return _probing.probe_many(_native.Prober(values, machine(threads, memory)), positions, moves)


@checked
def explain(
    position: PositionLike, depth: int | None = None, *, threads: int | None = None, memory: int | str | None = None
) -> list[Node]:
    """As `Table.explain`, solving what is needed, with plies if they take seconds at most."""
    return _probing.explain(_native.Prober("outcome", machine(threads, memory)), position, depth)


@checked
def estimate_probe(
    position: PositionLike, *, values: Values = "outcome", threads: int | None = None, memory: int | str | None = None
) -> Estimate:
    """What `probe` would take to solve."""
    return Estimate(*_native.Prober(values, machine(threads, memory)).estimate_probe(position_text(position)))


@checked
def estimate_probe_many(
    positions: ArrayLike, *, values: Values = "outcome", threads: int | None = None, memory: int | str | None = None
) -> Estimate:
    """What `probe_many` would take to solve."""
    return _probing.estimate_many(_native.Prober(values, machine(threads, memory)), positions)


@checked
def estimate_explain(
    position: PositionLike, *, threads: int | None = None, memory: int | str | None = None
) -> Estimate:
    """What `explain` would take to solve, apart from the proof."""
    return Estimate(*_native.Prober("outcome", machine(threads, memory)).estimate_proof(position_text(position)))
