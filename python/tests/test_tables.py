"""Generating, opening and probing, against a naive solver."""

import functools
import itertools
import math
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import chomp_tablebase as chomp

Rows = tuple[int, ...]
WITHIN_4X7 = sorted(rows[::-1] for rows in itertools.combinations_with_replacement(range(8), 4))[1:]


def children(rows: Rows) -> dict[tuple[int, int], Rows]:
    cells = [(row, col) for row, length in enumerate(rows) for col in range(length)][1:]
    return {(row + 1, col + 1): rows[:row] + tuple(min(it, col) for it in rows[row:]) for row, col in cells}


@functools.cache
def grundy(rows: Rows) -> int:
    taken = {grundy(child) for child in children(rows).values()}
    return next(value for value in itertools.count() if value not in taken)


@pytest.fixture(scope="module")
def table() -> chomp.Table:
    return chomp.generate("4x7")


def test_a_written_table_opens_with_its_known_digest(tmp_path: Path) -> None:
    path = tmp_path / "table.chomp"
    chomp.generate((4, 7), path, layout="dense", threads=1, memory="64M")
    info = chomp.open(path, memory=2**26).info()
    assert (info.board, info.layout, info.positions, info.p_positions) == ((4, 7), "dense", 330, 30)
    assert (info.digest, info.openings) == ("7aed5abf65468368", [(3, 4)])
    with pytest.raises(OSError, match="already exists"):
        chomp.generate("2x2", path)
    assert repr(chomp.generate("2x2", path, force=True)) == "<Table 2x2, outcome>"


def test_each_probe_has_the_moves_of_the_naive_solver(table: chomp.Table) -> None:
    for rows in WITHIN_4X7:
        answer = table.probe(rows)
        assert answer.outcome == ("N" if grundy(rows) else "P")
        assert answer.winning_moves == [move for move, child in children(rows).items() if grundy(child) == 0]


@pytest.mark.parametrize("position", ["5^2,3", [5, 5, 3, 0], (5.0, 5.0, 3.0), np.array([5, 5, 3]), {5: 2, 3: 1}])
def test_a_position_is_read_in_any_form(table: chomp.Table, position: Any) -> None:  # noqa: ANN401
    assert table.probe(position) == chomp.Answer((5, 5, 3), "P", [], None, None)


@pytest.mark.parametrize("dtype", [np.int8, np.uint64, np.float32, ">i4"])
def test_arrays_are_probed_in_order(dtype: type) -> None:
    positions = np.asfortranarray(np.random.default_rng(1).permutation(WITHIN_4X7).astype(dtype))
    answers = chomp.generate("4x7", values="grundy").probe_many(positions)
    expected = [grundy(tuple(map(int, rows))) for rows in positions]
    assert (answers.grundy.tolist(), answers.plies) == (expected, None)
    assert answers.is_p.tolist() == [value == 0 for value in expected]


def test_depth_tables_give_plies() -> None:
    table = chomp.generate("3x5", values="depth")
    assert table.probe("5,4,2").plies == 9
    assert table.probe_many([[5, 5, 3], [2, 2, 0], [1, 0, 0]]).plies.tolist() == [10, 3, 0]
    assert table.probe_many(np.empty((0, 3), int)).plies.shape == (0,)


def test_p_positions_come_in_rank_order(table: chomp.Table) -> None:
    expected = [list(rows) for rows in WITHIN_4X7 if grundy(rows) == 0]
    assert np.concatenate(list(table.p_positions())).tolist() == expected
    assert np.concatenate(list(table.p_positions("2x3"))).tolist() == [[1, 0], [2, 1], [3, 2]]


def test_many_p_positions_come_in_batches() -> None:
    table = chomp.generate("11x11")
    batches = list(table.p_positions())
    assert len(batches) > 1
    assert table.probe_many(np.concatenate(batches)).is_p.sum() == table.info().p_positions


@pytest.mark.parametrize(
    ("positions", "error", "cause"),
    [
        ([[2, 1], [1, 2]], chomp.InputError, r"positions\[1\]: rows grow"),
        ([[2, -1]], chomp.InputError, "not a length"),
        ([[2, math.nan]], chomp.InputError, "not a length"),
        ([[2.5, 1]], chomp.InputError, "not a whole number"),
        ([[2.0**53, 1]], chomp.InputError, "rounded"),
        ([[0, 0]], chomp.InputError, "poison"),
        ([5, 5, 3], chomp.InputError, "two-dimensional"),
        ([[5, 5], [3]], chomp.InputError, "padded"),
        ([[True, False]], chomp.InputError, "bool"),
        (np.array([[2**64 - 1]], np.uint64), chomp.LimitError, "limit of length"),
        ([[1, 0], [8, 8]], chomp.NotCoveredError, r"positions\[1\]: 8,8 is outside"),
    ],
)
def test_a_bad_array_is_refused_with_its_line(
    table: chomp.Table, positions: list[Rows], error: type[Exception], cause: str
) -> None:
    with pytest.raises(error, match=cause):
        table.probe_many(positions)


def test_errors_have_their_classes(table: chomp.Table, tmp_path: Path) -> None:
    (tmp_path / "letter").write_text("Dear reader\n" * 50)
    for error, cause, call in [
        (chomp.FileError, "missing", lambda: chomp.open(tmp_path / "missing")),
        (chomp.DamagedError, "letter", lambda: chomp.open(tmp_path / "letter")),
        (ValueError, "rows grow", lambda: table.probe([3, 5])),
        (TypeError, "not set", lambda: table.probe({5, 3})),
        (ValueError, "not a board", lambda: chomp.generate("4 by 7")),
        (ValueError, "outcome, depth, grundy", lambda: chomp.generate("4x7", values="nim")),
        (ValueError, "threads", lambda: chomp.generate("4x7", threads=-1)),
        (LookupError, "outside", lambda: table.p_positions("5x5")),
        (chomp.ChompError, "three", table.periods),
        (chomp.LimitError, "cannot be ranked", lambda: chomp.generate("40x40")),
    ]:
        with pytest.raises(error, match=cause):
            call()


def test_a_table_that_is_rewritten_while_open_gives_no_wrong_answer(tmp_path: Path) -> None:
    path, other = tmp_path / "table.chomp", tmp_path / "other.chomp"
    chomp.generate("8x10", path, layout="dense")
    chomp.generate("9x10", other, layout="dense")
    used, unused = chomp.open(path), chomp.open(path)
    assert used.probe((1,)).outcome == "P"
    path.write_bytes(other.read_bytes())
    assert used.probe((5, 5, 3)).outcome == "P"
    with pytest.raises(chomp.FileError, match="has changed since it was opened"):
        unused.probe((5, 5, 3))


def test_many_positions_have_their_winning_moves_when_asked() -> None:
    array = np.array(WITHIN_4X7)
    expected = [[move for move, child in children(rows).items() if grundy(child) == 0] for rows in WITHIN_4X7]
    assert chomp.generate("4x7").probe_many(array, moves=True).winning_moves == expected
    assert chomp.probe_many(array, moves=True).winning_moves == expected
    assert chomp.probe_many(array).winning_moves is None
