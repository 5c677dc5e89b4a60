"""Positions by cells, and counts."""

from pathlib import Path

import numpy as np
import pytest

import chomp_tablebase as chomp


def test_a_table_by_cells_answers_lists_and_counts(tmp_path: Path) -> None:
    chomp.generate("20 cells", tmp_path / "t", values="grundy")
    table = chomp.open(tmp_path / "t")
    info = table.info()
    assert (info.cells, info.board, info.engine, info.positions) == (20, (), "cells", 2714)
    assert repr(table) == "<Table 20cells, grundy>"
    assert table.probe([5, 4, 2]) == chomp.probe([5, 4, 2], values="grundy")
    assert table.verify(full=True).positions == 2713
    assert table.openings()[2, 10] == [(2, 10)]
    assert np.concatenate(list(table.p_positions("3cells"))).tolist() == [[1, 0, 0], [2, 1, 0]]
    assert table.counts(values="grundy")[7] == chomp.Count(8, 22, 2, (2, 2, 0, 0, 2, 2, 4, 10))
    with pytest.raises(chomp.NotCoveredError, match="21 cells"):
        table.probe([11, 10])


def test_any_board_counts_with_no_table() -> None:
    board = chomp.Board("40cells")
    assert board.counts()[-1] == chomp.Count(40, 37338, 1022, None)
    assert board.sequence("A112472")[40] == 18172
    assert (board.rank([1, 1]), board.unrank(3)) == (2, (2,))
    assert board.estimate_counts().fits
    assert [count.p_positions for count in chomp.Board("2x3").counts()] == [1, 0, 1, 0, 1, 0]
    with pytest.raises(chomp.InputError, match="whole number"):
        chomp.Board("1.5cells")
