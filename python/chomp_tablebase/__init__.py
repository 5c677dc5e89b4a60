"""Generate and probe tablebases for the game of Chomp.

A position is its row lengths from the top, with the poison top left. A move is the top-left cell
that it eats, (row, col) from 1. In an N position the player to move wins; in a P position that player loses.

A box such as "3x3x3" goes wherever a board does. Its positions are nested lists of heights, and a move is a cell.
So does "60cells", which is every position of at most 60 cells.
"""

from . import _native
from ._errors import ChompError, DamagedError, FileError, InputError, LimitError, NotCoveredError
from ._no_table import Board, estimate_explain, estimate_probe, estimate_probe_many, explain, probe, probe_many
from ._results import Answer, Answers, Count, Distances, Estimate, Info, Node, Row, Spread, Tail, Verified
from ._table import Table, estimate, generate, open

__version__ = _native.VERSION
__all__ = [
    "Answer",
    "Answers",
    "Board",
    "ChompError",
    "Count",
    "DamagedError",
    "Distances",
    "Estimate",
    "FileError",
    "Info",
    "InputError",
    "LimitError",
    "Node",
    "NotCoveredError",
    "Row",
    "Spread",
    "Table",
    "Tail",
    "Verified",
    "estimate",
    "estimate_explain",
    "estimate_probe",
    "estimate_probe_many",
    "explain",
    "generate",
    "open",
    "probe",
    "probe_many",
]
