"""Drives the engine with python-chess, a UCI client that shares no code with it.

Usage: engine_client.py ENGINE

python-chess raises an error on an illegal best move, and logs one on anything else that it
cannot follow. Here both are failures.
"""

import logging
import sys
from collections.abc import Callable

import chess
from chess.engine import INFO_ALL, Limit, Mate, SimpleEngine

QUICK = Limit(nodes=3000)


class Complaints(logging.Handler):
    """Keeps what python-chess logs."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.messages.append(record.getMessage())


def play_out(
    engine: SimpleEngine, board: chess.Board, limit: Limit, ponder: bool = False
) -> int:
    """Plays both sides to the end, and returns how often they castled."""
    game, castlings = object(), 0
    while (
        not board.is_game_over()
        and not board.is_repetition()
        and not board.is_fifty_moves()
    ):
        result = engine.play(board, limit, game=game, ponder=ponder, info=INFO_ALL)
        assert result.move is not None and result.info["pv"][0] == result.move, (
            board.fen()
        )
        castlings += board.is_castling(result.move)
        board.push(result.move)
    return castlings


def whole_games(engine: SimpleEngine) -> None:
    clock = Limit(white_clock=0.3, black_clock=0.3, white_inc=0.002, black_inc=0.002)
    for limit in (QUICK, Limit(depth=5), Limit(time=0.003), clock):
        play_out(engine, chess.Board(), limit)
    engine.configure({"Threads": 2, "Hash": 4})
    play_out(engine, chess.Board(), QUICK)


def chess960(engine: SimpleEngine) -> None:
    boards = [
        chess.Board.from_chess960_pos(number) for number in (0, 74, 333, 518, 707, 959)
    ]
    assert sum(play_out(engine, board, QUICK) for board in boards) > 0, "nobody castled"


def pondering(engine: SimpleEngine) -> None:
    # The expected reply is played two times in three, which gives both ponderhit and stop.
    board, game, hits = chess.Board(), object(), 0
    limit = Limit(white_clock=0.5, black_clock=0.5)
    while not board.is_game_over() and board.fullmove_number <= 60:
        result = engine.play(board, limit, game=game, ponder=True)
        assert result.move is not None
        board.push(result.move)
        if result.ponder is not None and board.fullmove_number % 3 != 0:
            board.push(result.ponder)
            hits += 1
        elif not board.is_game_over():
            board.push(next(iter(board.legal_moves)))
    assert hits >= 3, "there was too little to ponder on"
    play_out(engine, chess.Board(), QUICK, ponder=True)


def multipv(engine: SimpleEngine) -> None:
    board = chess.Board()
    lines = engine.analyse(board, Limit(depth=8), multipv=4)
    scores = [line["score"].relative for line in lines]
    assert len({line["pv"][0] for line in lines}) == 4
    assert scores == sorted(scores, reverse=True)

    allowed = {chess.Move.from_uci("a2a3"), chess.Move.from_uci("h2h4")}
    lines = engine.analyse(board, Limit(depth=6), multipv=4, root_moves=allowed)
    assert {line["pv"][0] for line in lines} == allowed


def infinite_analysis(engine: SimpleEngine) -> None:
    with engine.analysis(chess.Board(), multipv=2) as analysis:
        next(info for info in analysis if info.get("depth", 0) >= 9)
        analysis.stop()
        assert analysis.wait().move in list(chess.Board().legal_moves)
    engine.ping()


def mates(engine: SimpleEngine) -> None:
    board = chess.Board("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1")
    info = engine.analyse(board, Limit(mate=2))
    assert info["score"].relative == Mate(2)
    for move in info["pv"]:
        board.push(move)
    assert board.is_checkmate()
    assert engine.play(board, QUICK).move in (None, chess.Move.null())


def main(path: str) -> None:
    complaints = Complaints()
    logging.getLogger("chess.engine").addHandler(complaints)
    checks: list[Callable[[SimpleEngine], None]] = [
        whole_games,
        chess960,
        pondering,
        multipv,
        infinite_analysis,
        mates,
    ]
    for check in checks:
        with SimpleEngine.popen_uci(path, timeout=120) as engine:
            check(engine)
            engine.quit()
            assert engine.returncode.result() == 0
        assert not complaints.messages, complaints.messages
        print(f"python-chess: {check.__name__.replace('_', ' ')} passed")


if __name__ == "__main__":
    main(sys.argv[1])
