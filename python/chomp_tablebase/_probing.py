"""Questions about positions, which a table and the solver answer alike."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import INFINITE, PositionLike, count, lengths, position_text
from ._results import Answer, Answers, Estimate, Node, Values


def probe(prober: _native.Prober, position: PositionLike) -> Answer:
    rows, are_columns, is_p, moves, may_have_more, plies, grundy = prober.probe(position_text(position))
    return Answer(nested(*rows), "P" if is_p else "N", tuples(moves), plies, grundy, are_columns, may_have_more)


def probe_many(prober: _native.Prober, positions: ArrayLike, with_moves: bool) -> Answers:
    array = lengths(positions)
    is_p, values, moves = prober.evaluate_all(array.tobytes(), array.shape[1:], bool(with_moves))
    found = answers(np.frombuffer(is_p, np.bool_).copy(), np.frombuffer(values, np.int64).copy(), prober.values)
    return replace(found, winning_moves=[tuples(own) for own in moves]) if with_moves else found


def estimate_many(prober: _native.Prober, positions: ArrayLike) -> Estimate:
    array = lengths(positions)
    return Estimate(*prober.estimate_all(array.tobytes(), array.shape[1:]))


def answers(is_p: NDArray[np.bool_], values: NDArray[np.int64], kind: Values) -> Answers:
    if kind != "grundy":
        return Answers(is_p, plies=values if kind == "depth" else None, grundy=None)
    return Answers(is_p, plies=None, grundy=np.maximum(values, -1), past_omega=np.maximum(-2 - values, -1))


def explain(prober: _native.Prober, position: PositionLike, depth: int | None) -> list[Node]:
    nodes = prober.proof(position_text(position), None if depth is None else count("depth", depth))
    return [
        Node(nested(*rows), "P" if is_p else "N", plies, rule, None if to is None else [(tuple(at), i) for at, i in to])
        for rows, is_p, plies, rule, to in nodes
    ]


def nested(lengths: list[int], base: list[int]) -> tuple[Any, ...]:
    """The rows of a board, or the heights of a box in tuples of these lengths at each level."""
    items: list[Any] = [math.inf if length == INFINITE else length for length in lengths]
    for side in reversed(base[1:]):
        items = [tuple(items[start : start + side]) for start in range(0, len(items), side)]
    return tuple(items)


def tuples(moves: list[list[int]]) -> list[tuple[int, ...]]:
    return [tuple(move) for move in moves]
