"""Writes random annotated games with python-chess, and compares them with Plyforge's copies.

Usage: pgn_games.py write COUNT FILE | compare THEIRS OURS FENS
"""

import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import chess
import chess.pgn

CROWDED = "1k6/1P2n1P1/2n3n1/Q2Q4/2n3n1/Q2Q3K/1p4p1/R6R b - - 7 40"
WORDS = ["good", "(so-so)", "1-0", "100%", "%", ";", '"so"', "Réti", "[%clk 0:01:02]"]
MOVE = re.compile(r"[KQRBN]?[a-h]?[1-8]?x?[a-h][1-8](?:=[QRBN])?[+#]?|O-O(?:-O)?[+#]?")


def grow(rng: random.Random, node: chess.pgn.GameNode, plies: int) -> None:
    """Adds a line of random moves, with glyphs, comments and variations of its own."""
    board = node.board()
    for _ in range(plies):
        moves = list(board.legal_moves)
        if not moves:
            return
        rare = [m for m in moves if board.is_castling(m) or board.is_en_passant(m)]
        move = rng.choice(rare or moves)
        if rng.random() < 0.005 and not board.is_check():
            move = chess.Move.null()
        child = node.add_variation(move)
        if rng.random() < 0.1:
            child.nags.add(rng.randint(1, 139))
        if rng.random() < 0.1:
            child.comments = [" ".join(rng.choices(WORDS, k=rng.randint(1, 30)))]
        if rng.random() < 0.05:
            grow(rng, node, plies // 8)
        board.push(move)
        node = child


def write(count: int, path: Path) -> None:
    rng = random.Random(1)
    with path.open("w", encoding="utf-8") as file:
        for number in range(count):
            chess960 = chess.Board.from_chess960_pos(rng.randrange(960))
            game = chess.pgn.Game()
            game.setup([chess.Board(), chess960, chess.Board(CROWDED)][number % 3])
            game.headers["Annotator"] = rng.choice(["Żeġ", "a; {b}"])
            grow(rng, game, rng.randint(1, 120))
            game.headers["Result"] = game.end().board().result()
            print(game, file=file, end="\n\n")


def games(path: Path) -> Iterator[chess.pgn.Game]:
    with path.open(encoding="utf-8") as file:
        while (game := chess.pgn.read_game(file)) is not None:
            yield game


def tree(node: chess.pgn.GameNode) -> list[object]:
    """All that a tree says, with its comments' line breaks left out."""
    children = [tree(child) for child in node.variations]
    return [node.move, node.nags, [text.split() for text in node.comments], children]


def spellings(path: Path) -> list[str]:
    movetext = re.sub(r'(?m)^\[\w+ ".*$', "", path.read_text(encoding="utf-8"))
    return MOVE.findall(movetext)


def compare(theirs: Path, ours: Path, fens: Path) -> None:
    ends = fens.read_text(encoding="utf-8").splitlines()
    for original, copy, end in zip(games(theirs), games(ours), ends, strict=True):
        board = original.end().board()
        if dict(copy.headers) != dict(original.headers) or tree(copy) != tree(original):
            sys.exit(f"this game:\n{original}\nbecame:\n{copy}")
        if end != board.fen(shredder=board.chess960):
            sys.exit(f"this game:\n{original}\ndoes not end in {end}")
    if spellings(ours) != spellings(theirs):
        sys.exit("some move is not spelt as python-chess spells it")
    print(f"python-chess agrees on the tags, trees, SAN and ends of {len(ends)} games")


if __name__ == "__main__":
    if sys.argv[1] == "write":
        write(int(sys.argv[2]), Path(sys.argv[3]))
    else:
        compare(*map(Path, sys.argv[2:]))
