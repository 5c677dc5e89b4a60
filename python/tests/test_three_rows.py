"""Periods and f(q, r)."""

import math

import numpy as np
import pytest

import chomp_tablebase as chomp


@pytest.fixture(scope="module")
def table() -> chomp.Table:
    return chomp.generate("3x450")


def test_periods_are_those_that_nivasch_lists(table: chomp.Table) -> None:
    # From A. E. Brouwer's Chomp page.
    assert [(row.r, row.period) for row in table.periods(2)][:4] == [(120, 2), (400, 2), (402, 4), (422, 2)]
    assert [row.r for row in table.periods()] == list(range(451))


def test_it_answers_every_board_below_its_horizon(table: chomp.Table) -> None:
    horizon = table.info().horizon
    assert horizon is not None
    assert 630 < horizon < 645
    assert table.probe([horizon - 1] * 3) == chomp.probe([horizon - 1] * 3)


def test_distances_are_those_of_a_plain_pass(table: chomp.Table) -> None:
    p = table.f(range(640), range(451))
    q, r = np.indices(p.shape)
    rising = p - r - q / math.sqrt(2)
    falling = p - r - (2 * r - q) / math.sqrt(2)
    measured = falling[(p > 0) & (r > 0) & (q * q <= 2 * r * r) & (abs(falling) < abs(rising))]
    found = table.distances()
    spread = found.overall[1]
    assert (spread.line, spread.from_r, spread.to_r, spread.positions) == ("falling", 1, 450, len(measured))
    assert list(spread.histogram) == np.bincount(np.floor(measured).astype(int) - math.floor(spread.least)).tolist()
    assert (spread.least, spread.greatest) == pytest.approx((measured.min(), measured.max()))
    assert table.f(*spread.greatest_position[1:]) == spread.greatest_position[0]
    assert found == chomp.Board("3x450").distances()
    assert table.estimate_distances().fits


def test_f_agrees_with_the_sieve(table: chomp.Table) -> None:
    expected = np.zeros((41, 41), np.int64)
    p, q, r = np.concatenate(list(chomp.generate("3x80", engine="sieve").p_positions())).T
    expected[q[q <= 40], r[q <= 40]] = p[q <= 40]
    assert table.f(range(41), range(41)).tolist() == expected.tolist()
    assert table.f(range(7, 30), 5).tolist() == expected[7:30, 5].tolist()
    assert table.f(30, range(20, 35)).tolist() == expected[30, 20:35].tolist()
    assert table.f(5, 3) == 5
    assert table.f(range(0), 3).shape == (0,)


def test_f_is_pointwise_over_arrays(table: chomp.Table) -> None:
    grid = table.f(range(700), range(451))
    q, r = np.random.default_rng(2).integers([700, 451], size=(5000, 2)).T
    assert table.f(q, r).tolist() == grid[q, r].tolist()
    assert table.f(q[:9, None], r[:4]).tolist() == grid[q[:9, None], r[:4]].tolist()
    assert table.f([5, 4], range(4)).tolist() == grid[[5, 4], :4].tolist()
    assert table.f(range(6), [3, 1]).tolist() == grid[:6, [3, 1]].tolist()
    assert (table.f([5, 6], 3).tolist(), table.f([], 3).shape) == ([5, 0], (0,))
    assert np.isscalar(table.f(5, 3))
    assert table.f(10**18 - 1, np.uint8(2)) == 10**18 + 1


def test_a_period_holds_however_far(table: chomp.Table) -> None:
    row = table.periods(4)[0]
    far = range(row.q + 10**16, row.q + 10**16 + row.period)
    assert tuple(table.f(far, row.r) - np.array(far)) == row.offsets


def test_infinite_rows_are_probed(table: chomp.Table) -> None:
    # Two infinite rows lose, since every move leaves an N-position.
    assert table.probe("inf,inf") == chomp.Answer((math.inf, math.inf), "P", [], None, None)
    assert table.probe_many([[math.inf, math.inf, 0], [math.inf, math.inf, 3]]).is_p.tolist() == [True, False]


@pytest.mark.parametrize(
    ("q", "r", "error"),
    [
        (500, 451, chomp.NotCoveredError),
        (range(0, 9, 2), 1, chomp.InputError),
        (-1, 0, chomp.InputError),
        (2.5, 0, TypeError),
        ([2.5], 0, chomp.InputError),
        ([[5], [5, 6]], 0, chomp.InputError),
        ([5, 6], [1, 2, 3], chomp.InputError),
        ([5, 10**30], 0, chomp.LimitError),
        (range(10**12), 0, chomp.LimitError),
        (10**19, 0, chomp.LimitError),
    ],
)
def test_a_bad_slice_is_refused(table: chomp.Table, q: int | range, r: int, error: type[Exception]) -> None:
    with pytest.raises(error):
        table.f(q, r)
