"""A forked child, as multiprocessing makes on Linux, has none of its parent's threads."""

import multiprocessing

import numpy as np
import pytest

import chomp_tablebase as chomp


# NumPy may have threads of its own, of which Python warns.
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="the system cannot fork")
@pytest.mark.parametrize("board", ["11x11", "3x700"])
def test_a_child_goes_on_with_what_its_parent_has_used(board: str) -> None:
    table = chomp.generate(board, threads=2)
    batches = list(table.p_positions())
    positions, begun = np.concatenate(batches), table.p_positions()
    next(begun)

    def use() -> None:
        assert table.probe_many(positions).is_p.all()
        assert table.verify().blocks > 0
        assert table.openings() == chomp.Board(board, threads=2).openings()
        assert chomp.generate("9x9", values="depth", threads=2).layers()[0] == 1

    def go_on() -> None:
        use()
        assert sum(map(len, begun)) == len(positions) - len(batches[0]) > 0

    use()
    child = multiprocessing.get_context("fork").Process(target=go_on)
    child.start()
    child.join(120)
    child.kill()
    assert child.exitcode == 0
