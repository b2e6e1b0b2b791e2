version: 1
name: deep
description: The classic positions at depths that work the table, the threads and wide counts.
source: Chess Programming Wiki, "Perft Results"
cases:
  - name: Start position
    fen: rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1
    tags: [opening]
    counts:
      7: 3195901860
      8: 84998978956

  - name: Kiwipete
    fen: r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1
    tags: [castling, en-passant, pin]
    source: Chess Programming Wiki; depth 7 as several independent perft programs publish it
    counts:
      6: 8031647685
      7: 374190009323

  - name: Position 3
    fen: 8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1
    tags: [en-passant, pin]
    counts:
      8: 3009794393

  - name: Position 4
    fen: r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1
    tags: [castling, check, promotion]
    counts:
      6: 706045033

  - name: Position 6
    fen: r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10
    tags: [middlegame]
    counts:
      6: 6923051137
