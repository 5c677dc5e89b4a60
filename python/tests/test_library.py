"""Openings, sequences, checks, proofs, ranks, and answers with no table."""

import importlib.metadata
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

import chomp_tablebase as chomp


def test_a_table_and_a_board_agree() -> None:
    assert chomp.generate("9x10").openings() == chomp.Board("9x10").openings()
    assert chomp.Board("9x10").openings(2)[8, 10] == [(4, 9), (5, 6)]
    for source in (chomp.generate("3x130"), chomp.Board("3x130")):
        assert [row.r for row in source.periods(2)] == [120]
        assert list(source.sequence("A029900").items())[:4] == [(0, 1), (1, 3), (2, 4), (3, 6)]
    assert chomp.generate("2x2", values="depth").layers() == chomp.Board("2x2").layers() == [1, 2, 1, 1]


def test_verify_counts_and_finds_damage(tmp_path: Path) -> None:
    assert chomp.generate("4x7", tmp_path / "good").verify(full=True) == chomp.Verified(blocks=1, positions=329)
    damaged = bytearray((tmp_path / "good").read_bytes())
    damaged[130] ^= 1
    (tmp_path / "bad").write_bytes(damaged)
    with pytest.raises(chomp.DamagedError, match=r"checksum.*force=True"):
        chomp.open(tmp_path / "bad").verify()


def test_estimates_say_whether_a_job_fits(tmp_path: Path) -> None:
    estimate = chomp.estimate("10x42", tmp_path / "table")
    assert (estimate.fits, estimate.seconds > 0, list(tmp_path.iterdir())) == (True, True, [])
    assert 50e6 < estimate.disk_bytes < 500e6
    tight = chomp.Board("3x1000000", memory="1M")
    for refused in (chomp.estimate("20x20", memory="1M"), tight.estimate_openings(), tight.estimate_periods()):
        assert (refused.fits, refused.memory_bytes > 2**20, "memory=" in refused.refusal) == (False, True, True)
    assert chomp.generate("9x9").estimate_verify(full=True).fits


@pytest.mark.parametrize(("memory", "fits"), [(None, True), (100, False)])
def test_each_call_that_solves_has_an_estimate(memory: int | None, fits: bool) -> None:
    estimates = [
        chomp.estimate_probe("9x12", values="depth", memory=memory),
        chomp.estimate_probe_many([[500, 400, 300], [5, 4, 2]], memory=memory),
        chomp.estimate_explain("5x7", memory=memory),
        chomp.Board("3x3x4", memory=memory).estimate_layers(),
        chomp.Board("3x500", memory=memory).estimate_sequence("A029900"),
    ]
    assert [(estimate.fits, estimate.seconds > 0) for estimate in estimates] == [(fits, True)] * len(estimates)
    assert chomp.generate("4x7").estimate_probe_many([[5, 4, 2], [7 if fits else 8, 1, 0]]).fits == fits


def test_positions_come_with_their_values_in_the_order_of_their_ranks() -> None:
    board, table = chomp.Board("4x7"), chomp.generate("4x7", values="grundy")
    [(positions, answers)] = table.positions()
    assert [board.rank(rows) for rows in positions] == list(range(1, 330))
    assert board.unrank(board.rank([5, 5, 3])) == (5, 5, 3)
    assert answers.grundy.tolist() == chomp.probe_many(positions, values="grundy").grundy.tolist()
    [(threes, _)] = table.positions(where="grundy=3")
    assert threes.tolist() == positions[answers.grundy == 3].tolist()


def test_positions_are_answered_with_no_table() -> None:
    assert chomp.probe([5, 4, 2], values="depth") == chomp.Answer((5, 4, 2), "N", [(2, 4), (3, 1)], 9, None)
    assert chomp.probe([20000, 20000], values="grundy").grundy == 29999
    assert chomp.probe_many([[math.inf, math.inf], [3, 1]], values="grundy").grundy.tolist() == [0, 3]
    with pytest.raises(chomp.NotCoveredError, match="open problem"):
        chomp.probe_many([[math.inf] * 3], values="grundy")
    with pytest.raises(chomp.InputError, match="several positions"):
        chomp.probe([(5, 3, 2), (4, 2, 2)])
    assert chomp.probe("infx3") == chomp.Answer((math.inf,) * 3, "N", [(1, 3)], None, None, by_columns=True)


def test_a_proof_answers_every_reply() -> None:
    for nodes in (chomp.explain("3x4"), chomp.generate("3x4").explain("3x4")):
        for node in nodes:
            assert len(node.moves) == (1 if node.outcome == "N" else sum(node.position) - 1)
            assert all(nodes[index].outcome != node.outcome for _, index in node.moves)
    assert [node.moves for node in chomp.explain("3x4", 1)] == [[((2, 3), 1)], None]


@pytest.mark.parametrize(
    "call",
    [
        lambda table: table.probe(5),
        lambda table: table.probe("\ud800"),
        lambda table: table.p_positions(5),
        lambda table: table.periods("2"),
        lambda table: table.periods(10**30),
        lambda table: table.openings(1.5),
        lambda table: table.sequence(29900),
        lambda table: table.f(None, 1),
        lambda _: chomp.generate(None),
        lambda _: chomp.generate("2x2", threads="2"),
        lambda _: chomp.open(None),
        lambda _: chomp.Board("2x2").unrank(-1),
    ],
)
def test_an_argument_of_the_wrong_type_is_an_input_error(call: Callable[[Any], object]) -> None:
    with pytest.raises(chomp.InputError):
        call(chomp.generate("3x5"))


def test_messages_name_python_arguments_and_escape_control_characters(tmp_path: Path) -> None:
    path = tmp_path / "a\x1b[2J"
    table = chomp.generate("4x7", path)
    for call, remedy in [
        (lambda: chomp.generate("4x7", path), r"a\\u\{1b\}\[2J already exists; pass force=True"),
        (lambda: chomp.generate("20x20", memory="1M"), "memory="),
        (table.layers, r'generate\("4x7", values="depth"\)'),
    ]:
        with pytest.raises(chomp.ChompError, match=remedy) as raised:
            call()
        assert " --" not in str(raised.value)


def test_the_wheel_carries_the_licences_and_a_readme() -> None:
    wheel = importlib.metadata.distribution("chomp-tablebase")
    assert "Permission is hereby granted" in wheel.read_text("licenses/LICENSE-MIT")
    assert "Apache License" in wheel.read_text("licenses/LICENSE-APACHE")
    assert "chomp.generate" in wheel.read_text("METADATA")
