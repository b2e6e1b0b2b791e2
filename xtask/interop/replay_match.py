"""Replays a match's PGN, and prints each player's results as the boards alone decide them."""

import json
import sys
from collections import Counter, defaultdict

import chess.pgn

COLUMNS = {
    "1-0": ("wins", "losses"),
    "0-1": ("losses", "wins"),
    "1/2-1/2": ("draws", "draws"),
}


def result_on_the_board(game: chess.pgn.Game) -> str:
    """The result at the end, which must be the first position that ends the game."""
    if game.errors:
        sys.exit(f"{game.errors[0]} in\n{game}")
    board = game.board()
    for move in game.mainline_moves():
        if board.is_game_over() or board.is_repetition() or board.is_fifty_moves():
            sys.exit(f"play goes on after {board.fen()} in\n{game}")
        board.push(move)
    # python-chess does not know blocked positions; Plyforge's proofs have checks of their own.
    is_blocked = "Draw by dead position" in str(game)
    is_claimed = board.is_repetition() or board.is_fifty_moves()
    result = "1/2-1/2" if is_claimed or is_blocked else board.result()
    if result != game.headers["Result"]:
        sys.exit(f"the board says {result} in\n{game}")
    return result


def main(path: str) -> None:
    players: defaultdict[str, Counter[str]] = defaultdict(
        lambda: Counter(wins=0, losses=0, draws=0)
    )
    with open(path, encoding="utf-8") as file:
        while game := chess.pgn.read_game(file):
            white, black = COLUMNS[result_on_the_board(game)]
            players[game.headers["White"]][white] += 1
            players[game.headers["Black"]][black] += 1
    print(json.dumps([{"name": name, **players[name]} for name in sorted(players)]))


if __name__ == "__main__":
    main(sys.argv[1])
