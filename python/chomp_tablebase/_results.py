"""What a table answers with."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Values = Literal["outcome", "depth", "grundy"]


@dataclass(frozen=True)
class Answer:
    """What is known of one position. An infinite row is `math.inf`."""

    position: tuple[int | float, ...]
    outcome: Literal["N", "P"]
    winning_moves: list[tuple[int, int]]
    plies: int | None
    grundy: int | None


@dataclass(frozen=True, eq=False)
class Answers:
    """What is known of many positions, in their order."""

    is_p: NDArray[np.bool_]
    plies: NDArray[np.int64] | None
    grundy: NDArray[np.int64] | None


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
class Info:
    """What a table holds, as `chomp info` prints it. A three-row table is infinite, and has no counts or `digest`."""

    board: tuple[int, int]
    engine: str
    values: Values
    layout: str
    positions: int | None
    p_positions: int | None
    digest: str | None
    values_digest: str | None
    rows_digest: str | None
    openings: list[tuple[int, int]]
