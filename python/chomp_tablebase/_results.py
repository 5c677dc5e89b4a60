"""What a table answers with."""

from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Values = Literal["outcome", "depth", "grundy"]
Layout = Literal["compressed", "dense"]
Engine = Literal["auto", "sieve", "three-rows", "tails", "box", "cells"]


@dataclass(frozen=True)
class Answer:
    """What is known of one position. An infinite row is `math.inf`, and the heights of a box are nested tuples.

    If it has infinitely many rows, as "infx3" does, `by_columns` is true, and `position` holds its columns' heights.
    One infinite row has a Grundy value such as "omega+5". Three or more over a finite one `may_have_more_moves`.
    """

    position: tuple[Any, ...]
    outcome: Literal["N", "P"]
    winning_moves: list[tuple[int, ...]]
    plies: int | None
    grundy: int | str | None
    by_columns: bool = field(default=False, repr=False)
    may_have_more_moves: bool = field(default=False, repr=False)


@dataclass(frozen=True, eq=False)
class Answers:
    """What is known of many positions, in their order. `winning_moves` is `None` unless they were asked for.

    Where a Grundy value is omega + k, `grundy` has -1 and `past_omega` has k. Elsewhere that has -1.
    """

    is_p: NDArray[np.bool_]
    plies: NDArray[np.int64] | None
    grundy: NDArray[np.int64] | None
    winning_moves: list[list[tuple[int, ...]]] | None = field(default=None, repr=False)
    past_omega: NDArray[np.int64] | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Row:
    """How the three-row P-positions (p, q, r) of one r end. `first_p` is f(r, r).

    With period 0, the last of them is (q, q, r). Otherwise f(q + i, r) = q + i + offsets[i % period] for all i >= 0.
    """

    r: int
    first_p: int
    period: int
    q: int
    offsets: tuple[int, ...]


@dataclass(frozen=True)
class Spread:
    """How far the P-positions (p, q, r) of some r lie from the "rising" or the "falling" line, if that is the nearer.

    `histogram` has how many have each whole part (floor) of the distance, from that of the least up.
    """

    line: str
    from_r: int
    to_r: int
    least: float
    least_position: tuple[int, int, int]
    greatest: float
    greatest_position: tuple[int, int, int]
    histogram: tuple[int, ...]

    @property
    def positions(self) -> int:
        """How many P-positions were measured."""
        return sum(self.histogram)


@dataclass(frozen=True)
class Distances:
    """A `Spread` for each line, over all r from 1 on, and for each decade of r."""

    overall: list[Spread]
    by_decade: list[Spread]


@dataclass(frozen=True)
class Tail:
    """As `Row`, over one choice of the rows from the third down. If it has no such position at all, `q` is `None`.

    It is about the positions with the value `grundy`, which for P-positions is 0.
    """

    tail: tuple[int, ...]
    period: int
    q: int | None
    offsets: tuple[int, ...]
    grundy: int = 0


@dataclass(frozen=True)
class Info:
    """What a table holds, as `chomp info` prints it. One of three rows or of tails has no counts or `digest`.

    A three-row table has every P-position whose first row is shorter than its `horizon`. One of Grundy values over
    tails has those up to its `max_value`. A table by cells has the most `cells` of its positions, and an empty `board`.
    """

    board: tuple[int, ...]
    engine: str
    values: Values
    layout: str
    positions: int | None
    p_positions: int | None
    digest: str | None
    values_digest: str | None
    rows_digest: str | None
    openings: list[tuple[int, ...]]
    horizon: int | None = None
    max_value: int | None = None
    cells: int | None = None


@dataclass(frozen=True)
class Count:
    """The positions of one number of cells. `grundy` has how many have each value from 0, if that was asked for."""

    cells: int
    positions: int
    p_positions: int
    grundy: tuple[int, ...] | None


@dataclass(frozen=True)
class Node:
    """One position of a proof, with the known `strategy` that covers it.

    `moves` has the winner's move, or every move of the loser, each with the index of its result. It is `None` where
    the proof is cut short.
    """

    position: tuple[Any, ...]
    outcome: Literal["N", "P"]
    plies: int | None
    strategy: str | None
    moves: list[tuple[tuple[int, ...], int]] | None


@dataclass(frozen=True)
class Verified:
    """The blocks that passed their checksums, and the positions that were checked by the rules."""

    blocks: int
    positions: int


@dataclass(frozen=True)
class Estimate:
    """What a job would take on this machine, from timing a sample of it. `refusal` says why it would not start."""

    seconds: float
    memory_bytes: int
    disk_bytes: int
    refusal: str | None

    @property
    def fits(self) -> bool:
        """Whether the job is within the limits of size, memory and disk."""
        return self.refusal is None
