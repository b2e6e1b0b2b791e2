version: 1
name: sample
description: Every key of the format's first version.
source: Chess Programming Wiki, "Perft Results"
cases:
  - name: Start position
    fen: rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1
    tags: [opening]
    note: The first captures and checks are at depth 3.
    counts: {1: 20, 3: 8902}
    breakdown:
      3: {captures: 34, checks: 12}
  - fen: 2k5/8/8/8/8/8/8/6KR w K - 0 1
    chess960: true
    source: python-chess
    counts: {1: 12}
