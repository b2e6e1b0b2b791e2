"""Prints random positions with python-chess's verdicts on them, as `FEN;WDL;DTZ`.

Usage: tablebase.py FOLDER COUNT

A fifth are of two knights against a pawn, and the rest have up to four pieces.
"""

import random
import sys
from pathlib import Path

import chess
import chess.syzygy


def position(rng: random.Random, ending: str) -> chess.Board:
    sides = ending.split("v")
    rng.shuffle(sides)
    letters = sides[0] + sides[1].lower()
    while True:
        board = chess.Board(None)
        squares = rng.sample(chess.SQUARES, len(letters))
        board.set_piece_map(
            dict(zip(squares, map(chess.Piece.from_symbol, letters), strict=True))
        )
        board.turn = rng.choice(chess.COLORS)
        if board.is_valid():
            return with_en_passant(board)


def with_en_passant(board: chess.Board) -> chess.Board:
    """Chance alone would hardly ever give an en passant capture."""
    for move in board.generate_legal_moves(board.pawns):
        board.push(move)
        if board.has_legal_en_passant():
            return board
        board.pop()
    return board


def main(folder: str, count: int) -> None:
    rng = random.Random(1)
    names = sorted(path.stem for path in Path(folder).glob("*.rtbw"))
    small = [name for name in names if len(name) <= len("KPvKP")]
    with chess.syzygy.open_tablebase(folder) as tables:
        for number in range(count):
            board = position(rng, "KNNvKP" if number % 5 == 0 else rng.choice(small))
            print(
                board.fen(), tables.probe_wdl(board), tables.probe_dtz(board), sep=";"
            )


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
