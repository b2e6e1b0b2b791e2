"""python-chess as a generator for `plyforge verify --lines`.

It also refuses any position that python-chess holds to be impossible.
"""

import sys

import chess

for line in sys.stdin:
    board = chess.Board(line.strip())
    if not board.is_valid():
        sys.exit(f"{board.status()!r} in {line}")
    print(*(move.uci() for move in board.legal_moves), flush=True)
