"""Periods over any lower rows."""

import math

import pytest

import chomp_tablebase as chomp


def test_a_table_and_a_board_give_the_same_tails() -> None:
    table = chomp.generate("4x9", engine="tails")
    tails = {tail.tail: tail for tail in table.periods()}
    assert tails[3, 2] == chomp.Tail((3, 2), 1, 7, (3,))
    assert tails[3, 1] == chomp.Tail((3, 1), 0, None, ())
    assert chomp.Board("4x9").tails(8) == [tail for tail in tails.values() if tail.period >= 8]
    assert table.info().engine == "tails"
    assert table.verify(full=True).positions > 0
    assert chomp.Board("4x9").estimate_periods().fits


def test_long_rows_are_answered() -> None:
    table = chomp.generate("4x9", engine="tails")
    assert (table.f_over(10**18 - 3, (3, 2)), table.f_over(100, [3, 1])) == (10**18, 0)
    assert table.probe([math.inf, math.inf, 3, 2]).winning_moves == [(3, 1)]
    assert chomp.probe([100003, 100000, 3, 2]).outcome == "P"
    with pytest.raises(chomp.NotCoveredError):
        table.f_over(100, [10, 2])
    with pytest.raises(chomp.InputError):
        table.f_over(100, [2, 3])
    with pytest.raises(chomp.NotCoveredError):
        chomp.generate("4x9").tails()
