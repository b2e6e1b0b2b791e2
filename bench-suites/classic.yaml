version: 1
name: classic
description: The six positions that every chess programmer tries first.
source: Chess Programming Wiki, "Perft Results"
cases:
  - name: Start position
    fen: rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1
    tags: [opening]
    counts:
      1: 20
      2: 400
      3: 8902
      4: 197281
      5: 4865609
      6: 119060324
    breakdown:
      5:
        captures: 82719
        en_passant: 258
        castles: 0
        promotions: 0
        checks: 27351
        discovered_checks: 6
        double_checks: 0
        checkmates: 347

  - name: Kiwipete
    fen: r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1
    tags: [castling, en-passant, pin]
    counts:
      1: 48
      2: 2039
      3: 97862
      4: 4085603
      5: 193690690
    breakdown:
      4:
        captures: 757163
        en_passant: 1929
        castles: 128013
        promotions: 15172
        checks: 25523
        discovered_checks: 42
        double_checks: 6
        checkmates: 43

  - name: Position 3
    fen: 8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1
    tags: [en-passant, pin]
    counts:
      1: 14
      2: 191
      3: 2812
      4: 43238
      5: 674624
      6: 11030083
      7: 178633661
    breakdown:
      6:
        captures: 940350
        en_passant: 33325
        castles: 0
        promotions: 7552
        checks: 452473
        discovered_checks: 26067
        double_checks: 0
        checkmates: 2733

  - name: Position 4
    fen: r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1
    tags: [castling, check, promotion]
    counts:
      1: 6
      2: 264
      3: 9467
      4: 422333
      5: 15833292
    breakdown:
      4:
        captures: 131393
        en_passant: 0
        castles: 7795
        promotions: 60032
        checks: 15492
        checkmates: 5

  - name: Position 4, colours reversed
    fen: r2q1rk1/pP1p2pp/Q4n2/bbp1p3/Np6/1B3NBn/pPPP1PPP/R3K2R b KQ - 0 1
    tags: [castling, check, promotion]
    counts:
      1: 6
      2: 264
      3: 9467
      4: 422333
      5: 15833292

  - name: Position 5
    fen: rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8
    tags: [castling, promotion]
    counts:
      1: 44
      2: 1486
      3: 62379
      4: 2103487
      5: 89941194

  - name: Position 6
    fen: r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10
    tags: [middlegame]
    counts:
      1: 46
      2: 2079
      3: 89890
      4: 3894594
      5: 164075551
