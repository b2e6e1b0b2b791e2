version: 1
name: search
description: Eight engine games, each in its opening, middlegame and endgame, for timing a search.
depth: 10
cases:
  - name: Ruy Lopez opening
    fen: r1bq1rk1/2p1bppp/p1np1n2/1p1Np3/4P3/1B1P1N2/PPP2PPP/R1BQ1RK1 b - - 1 9
  - name: Ruy Lopez middlegame
    fen: r5k1/1bp2rpp/p2pq3/1p4BQ/4P3/1P3P2/1PR3PP/R5K1 w - - 1 21
  - name: Ruy Lopez endgame
    fen: 8/r4k2/p7/1p2KP2/1Bp4p/3b3P/1P6/R7 b - - 0 42
  - name: Najdorf opening
    fen: rn1qk2r/1p2bppp/p2pbn2/4p3/4P3/1NN1BP2/PPPQ2PP/R3KB1R b KQkq - 2 9
  - name: Najdorf middlegame
    fen: 4k2r/5p2/p2p1p2/bp1rp2p/7P/3B1P2/PPP5/1K1R3R w k - 0 23
  - name: Najdorf endgame
    fen: 8/5R2/5pk1/b1p1p2p/2B4r/1P3P2/1PK5/8 w - - 1 35
  - name: French opening
    fen: r1b1k2r/ppq1nppp/2n1p3/2ppP2P/3P4/P1P5/2P2PP1/1RBQKBNR b Kkq - 0 9
  - name: French middlegame
    fen: r1b1k3/p7/1p3p1r/3pn3/2p4B/P1P5/2P1NPP1/3RK2R w Kq - 0 22
  - name: French endgame
    fen: 8/p4nR1/1p3k2/5N2/2p5/P1P2P2/2PK2Pr/8 w - - 1 35
  - name: Queen's Gambit opening
    fen: r2qkb1r/pp1n1pp1/2p2n1p/3p1b2/3P3B/2N1PN2/PP3PPP/2RQKB1R b Kkq - 1 9
  - name: Queen's Gambit middlegame
    fen: 2r5/pp1k1pp1/7p/3p4/3Nb3/4PP2/PP4PP/4K2R w K - 0 21
  - name: Queen's Gambit endgame
    fen: 6r1/1N6/1k3p2/3p3p/b6P/2K1PP2/8/2R5 w - - 1 41
  - name: King's Indian opening
    fen: rnbq1rk1/1pp2pbp/5np1/p1pPp3/4P3/2N2N1P/PP2BPP1/R1BQK2R b KQ - 0 9
  - name: King's Indian middlegame
    fen: 3qr1k1/1p1b3p/r5p1/p2P1p2/P3pb2/2N4P/1P3PP1/R2QRNK1 w - - 0 21
  - name: King's Indian endgame
    fen: 8/5r1k/6p1/QP5p/4pp1P/1q6/5PP1/4R1K1 b - - 0 40
  - name: English opening
    fen: r1bqk2r/1pp1bppp/pnn5/4p3/8/1PN2NP1/P1QPPPBP/R1B2RK1 b kq - 1 9
  - name: English middlegame
    fen: 2r3k1/1p3rpp/p7/8/8/1Pb1P1P1/P4P1P/3R1RK1 w - - 0 27
  - name: English endgame
    fen: 8/1p6/p1rbk3/6p1/6P1/1P2PK2/P2R1P2/8 w - - 2 45
  - name: Caro-Kann opening
    fen: r2qkbnr/1p3ppp/2n1p3/pBPp1b2/1P6/P1P5/5PPP/RNBQK1NR w KQkq - 2 10
  - name: Caro-Kann middlegame
    fen: r2q1rk1/1p3ppp/4p1b1/1BPp4/1P1b4/PQ6/3N1P1P/R4RK1 w - - 0 21
  - name: Caro-Kann endgame
    fen: 2r3k1/5pp1/1pP5/1B6/P3p3/4N3/7P/3b3K b - - 1 44
  - name: Dutch opening
    fen: rnbq1r1k/1pp1p1bp/3p1np1/p4p2/2PP4/1QN2NP1/PP2PPBP/R1B1R1K1 b - - 5 9
  - name: Dutch middlegame
    fen: r4r1k/1pp5/2bp2qp/p3p1p1/2Pn4/1PN3P1/PQ2PPBP/3RR1K1 w - - 6 21
  - name: Dutch endgame
    fen: 8/6k1/1R6/p1p1p1p1/5rPp/P4P1P/4P3/6K1 b - - 0 41
