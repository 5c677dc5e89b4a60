from pathlib import Path

import numpy as np
import pytest

import chomp_tablebase as chomp


def test_a_box_goes_wherever_a_board_does(tmp_path: Path) -> None:
    chomp.generate((3, 4, 2), tmp_path / "box.chomp")
    table = chomp.open(tmp_path / "box.chomp")
    info = table.info()
    assert (info.board, info.engine, info.digest, info.openings) == ((3, 4, 2), "box", "93fbaec70f5b23a0", [(2, 2, 1)])
    assert table.verify(full=True).positions == 489
    assert table.openings() == chomp.Board("3x4x2").openings()
    assert table.openings()[3, 4, 2] == info.openings
    assert chomp.estimate("3x4x2").fits


def test_arrays_of_heights_go_in_and_out() -> None:
    table, box = chomp.generate("2x3x4"), chomp.Board("2x3x4")
    [(positions, answers)] = table.positions()
    assert positions.shape == (489, 2, 3)
    assert [box.rank(position) for position in positions] == list(range(1, 490))
    assert box.unrank(489) == ((4, 4, 4), (4, 4, 4))
    assert np.array_equal(table.probe_many(positions).is_p, answers.is_p)
    assert np.array_equal(table.probe_many(positions.transpose(0, 2, 1)).is_p, answers.is_p)
    assert np.array_equal(chomp.probe_many(positions, values="grundy").grundy == 0, answers.is_p)


def test_single_positions_have_moves_values_and_proofs() -> None:
    answer = chomp.probe(np.full((2, 2), 3), values="depth")
    assert (answer.position, answer.winning_moves, answer.grundy) == (((3, 3), (3, 3)), [(2, 2, 3)], None)
    root, result, *_ = chomp.explain("2x2x3")
    assert (root.plies, root.moves, result.position) == (answer.plies, [((2, 2, 3), 1)], ((3, 3), (3, 2)))


@pytest.mark.parametrize(
    ("position", "error", "cause"),
    [
        ([[2, 3], [1, 1]], chomp.InputError, "rise along axis 2"),
        ([[3, 3], [3]], chomp.InputError, "ragged"),
        ([[3, 2.5], [1, 1]], chomp.InputError, "2.5"),
        ("9x9x9", chomp.LimitError, "cannot be ranked"),
    ],
)
def test_each_refusal_names_its_cause(position: str | list[list[float]], error: type[Exception], cause: str) -> None:
    with pytest.raises(error, match=cause):
        chomp.probe(position)


def test_a_box_has_layers_and_a_flat_one_is_answered_by_its_board() -> None:
    assert sum(chomp.Board("3x3x3").layers()) == 979
    assert chomp.generate("4x7").probe("4x1x7").winning_moves == [(3, 1, 4)]
