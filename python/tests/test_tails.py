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


def test_infinite_positions_have_their_grundy_values() -> None:
    table = chomp.generate("3x4", engine="tails", values="grundy", max_value=6)
    assert table.info().max_value == 6
    assert table.infinite_rows() == {(0,): 0, (1,): 1, (2,): 3, (3,): 6, (4,): None}
    assert table.tail_values(min_period=1) == chomp.Board("3x4").tail_values(6, min_period=1)
    assert table.tail_values(0) == table.tails()
    assert chomp.Board("3x4").estimate_tail_values().fits
    for probe in (table.probe, lambda position: chomp.probe(position, values="grundy")):
        assert [probe(text).grundy for text in ("inf,inf,3", "inf,3,3", "inf")] == [6, "omega+5", "omega"]
    found = table.probe_many([[math.inf, 3, 3], [math.inf, math.inf, 2]])
    assert (list(found.grundy), list(found.past_omega)) == ([-1, 3], [5, -1])
    with pytest.raises(chomp.NotCoveredError, match="above 6"):
        table.probe("inf,inf,4")
    assert table.probe("inf,inf,4", values="outcome").outcome == "N"


def test_three_infinite_rows_say_if_they_may_have_more_moves() -> None:
    assert [chomp.probe(text).may_have_more_moves for text in ("inf,inf,inf,2", "inf,inf,inf,1")] == [True, False]
    with pytest.raises(chomp.NotCoveredError, match="not known"):
        chomp.probe_many([[math.inf, math.inf, math.inf, 2]], moves=True)
