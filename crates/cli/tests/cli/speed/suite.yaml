version: 1
name: two
depth: 3
cases:
  - name: Start <i>
    fen: rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1
  - name: Rook ending
    fen: 8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1
    depth: 4
