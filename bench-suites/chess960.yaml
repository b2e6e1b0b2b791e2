version: 1
name: chess960
description: Start positions of Chess960 and double Chess960, and each shape of their castling.
source: Stockfish 15.1 and cozy-chess 0.3.4, in agreement
cases:
  - name: Start position 0
    fen: bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w HFhf - 0 1
    chess960: true
    tags: [start]
    counts: {1: 20, 2: 400, 3: 9006, 4: 201143, 5: 4975808}

  - name: Start position 74
    fen: nnrkbbqr/pppppppp/8/8/8/8/PPPPPPPP/NNRKBBQR w HChc - 0 1
    chess960: true
    tags: [start]
    counts: {1: 20, 2: 400, 3: 8876, 4: 196075, 5: 4805520}

  - name: Start position 333
    fen: nrqbkrbn/pppppppp/8/8/8/8/PPPPPPPP/NRQBKRBN w FBfb - 0 1
    chess960: true
    tags: [start]
    counts: {1: 18, 2: 324, 3: 6656, 4: 136027, 5: 3156277}

  - name: Start position 707
    fen: brkqnnrb/pppppppp/8/8/8/8/PPPPPPPP/BRKQNNRB w GBgb - 0 1
    chess960: true
    tags: [start]
    counts: {1: 20, 2: 400, 3: 8956, 4: 199113, 5: 4915019}

  - name: Start position 959
    fen: rkrnnqbb/pppppppp/8/8/8/8/PPPPPPPP/RKRNNQBB w CAca - 0 1
    chess960: true
    tags: [start]
    counts: {1: 20, 2: 400, 3: 9006, 4: 201143, 5: 4973573}

  - name: Start positions 12 and 900
    fen: rbbkqrnn/pppppppp/8/8/8/8/PPPPPPPP/QBNNRKBR w HEfa - 0 1
    chess960: true
    tags: [start, double-chess960]
    counts: {1: 20, 2: 380, 3: 8500, 4: 180770, 5: 4441480}

  - name: Start positions 518 and 77
    fen: nnrbkqbr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w HAhc - 0 1
    chess960: true
    tags: [start, double-chess960]
    counts: {1: 20, 2: 380, 3: 8457, 4: 179816, 5: 4433890}

  - name: Start positions 641 and 226
    fen: bnrqkbnr/pppppppp/8/8/8/8/PPPPPPPP/BRNBKRQN w FBhc - 0 1
    chess960: true
    tags: [start, double-chess960]
    counts: {1: 19, 2: 380, 3: 8156, 4: 179887, 5: 4309336}

  - name: Only the rook moves in short castling
    fen: 1r4kr/p6p/8/8/8/8/P6P/1R4KR w HBhb - 0 1
    chess960: true
    tags: [castling]
    counts: {1: 21, 2: 390, 3: 7682, 4: 145815, 5: 2985080}

  - name: Only the rook moves in short castling, colours reversed
    fen: 1r4kr/p6p/8/8/8/8/P6P/1R4KR b HBhb - 0 1
    chess960: true
    tags: [castling]
    counts: {1: 21, 2: 390, 3: 7682, 4: 145815, 5: 2985080}

  - name: Only the rook moves in long castling
    fen: r1k3r1/p5p1/8/8/8/8/P5P1/R1K3R1 w GAga - 0 1
    chess960: true
    tags: [castling]
    counts: {1: 16, 2: 245, 3: 4520, 4: 79883, 5: 1610454}

  - name: Only the rook moves in long castling, colours reversed
    fen: r1k3r1/p5p1/8/8/8/8/P5P1/R1K3R1 b GAga - 0 1
    chess960: true
    tags: [castling]
    counts: {1: 16, 2: 245, 3: 4520, 4: 79883, 5: 1610454}

  - name: Only the king moves in castling
    fen: 3rkr2/3p1p2/8/8/8/8/3P1P2/3RKR2 w FDfd - 0 1
    chess960: true
    tags: [castling]
    counts: {1: 12, 2: 142, 3: 2168, 4: 32167, 5: 575088}

  - name: Only the king moves in castling, colours reversed
    fen: 3rkr2/3p1p2/8/8/8/8/3P1P2/3RKR2 b FDfd - 0 1
    chess960: true
    tags: [castling]
    counts: {1: 12, 2: 142, 3: 2168, 4: 32167, 5: 575088}

  - name: The king crosses the board to a rook at rest
    fen: 1k3r2/5p2/8/8/8/8/5P2/1K3R2 w Ff - 0 1
    chess960: true
    tags: [castling]
    counts: {1: 13, 2: 163, 3: 2444, 4: 35826, 5: 593207}

  - name: The king crosses the board to a rook at rest, colours reversed
    fen: 1k3r2/5p2/8/8/8/8/5P2/1K3R2 b Ff - 0 1
    chess960: true
    tags: [castling]
    counts: {1: 13, 2: 163, 3: 2444, 4: 35826, 5: 593207}

  - name: King and rook change places
    fen: 2rk4/2p5/8/8/8/8/6P1/5KR1 w Gc - 0 1
    chess960: true
    tags: [castling, double-chess960]
    counts: {1: 7, 2: 56, 3: 707, 4: 8946, 5: 137227, 6: 2087273}

  - name: King and rook change places, colours reversed
    fen: 5kr1/6p1/8/8/8/8/2P5/2RK4 b Cg - 0 1
    chess960: true
    tags: [castling, double-chess960]
    counts: {1: 7, 2: 56, 3: 707, 4: 8946, 5: 137227, 6: 2087273}

  - name: Long castling moves the king towards the h-file
    fen: rk5r/pp6/8/8/8/8/PP6/RK5R w HAha - 0 1
    chess960: true
    tags: [castling]
    counts: {1: 20, 2: 349, 3: 6660, 4: 124957, 5: 2498152}

  - name: Long castling moves the king towards the h-file, colours reversed
    fen: rk5r/pp6/8/8/8/8/PP6/RK5R b HAha - 0 1
    chess960: true
    tags: [castling]
    counts: {1: 20, 2: 349, 3: 6660, 4: 124957, 5: 2498152}

  - name: A king's step and castling end on one square
    fen: 5k1r/7p/8/8/8/8/7P/5K1R w Hh - 0 1
    chess960: true
    tags: [castling]
    counts: {1: 9, 2: 73, 3: 833, 4: 9433, 5: 139971, 6: 2047303}

  - name: A king's step and castling end on one square, colours reversed
    fen: 5k1r/7p/8/8/8/8/7P/5K1R b Hh - 0 1
    chess960: true
    tags: [castling]
    counts: {1: 9, 2: 73, 3: 833, 4: 9433, 5: 139971, 6: 2047303}

  - name: The castling rook shields the king's square
    fen: 6k1/8/8/8/8/8/8/rR1K4 w B - 0 1
    chess960: true
    tags: [castling, pin]
    counts: {1: 7, 2: 84, 3: 1190, 4: 18114, 5: 292815, 6: 4727577}

  - name: The castling rook shields the king's square, colours reversed
    fen: Rr1k4/8/8/8/8/8/8/6K1 b b - 0 1
    chess960: true
    tags: [castling, pin]
    counts: {1: 7, 2: 84, 3: 1190, 4: 18114, 5: 292815, 6: 4727577}

  - name: The castling rook shields a king that stays
    fen: 6k1/8/8/8/8/8/8/qRK5 w B - 0 1
    chess960: true
    tags: [castling, pin]
    counts: {1: 4, 2: 65, 3: 876, 4: 18531, 5: 246860, 6: 5625477}

  - name: The castling rook shields a king that stays, colours reversed
    fen: Qrk5/8/8/8/8/8/8/6K1 b b - 0 1
    chess960: true
    tags: [castling, pin]
    counts: {1: 4, 2: 65, 3: 876, 4: 18531, 5: 246860, 6: 5625477}

  - name: A piece on the rook's square bars castling
    fen: 6k1/7p/8/8/8/8/8/RK1N4 w A - 0 1
    chess960: true
    tags: [castling]
    counts: {1: 15, 2: 84, 3: 1644, 4: 10417, 5: 222101, 6: 1425568}

  - name: A piece on the rook's square bars castling, colours reversed
    fen: rk1n4/8/8/8/8/8/7P/6K1 b a - 0 1
    chess960: true
    tags: [castling]
    counts: {1: 15, 2: 84, 3: 1644, 4: 10417, 5: 222101, 6: 1425568}

  - name: A piece beyond the rook, on the king's square, bars castling
    fen: 1k6/7p/8/8/8/8/8/2KR2N1 w D - 0 1
    chess960: true
    tags: [castling]
    counts: {1: 16, 2: 105, 3: 2156, 4: 13464, 5: 288960}

  - name: A piece beyond the rook, on the king's square, bars castling, colours reversed
    fen: 2kr2n1/8/8/8/8/8/7P/1K6 b d - 0 1
    chess960: true
    tags: [castling]
    counts: {1: 16, 2: 105, 3: 2156, 4: 13464, 5: 288960}

  - name: The other rook bars castling
    fen: 7k/7p/8/8/8/8/8/1RKR4 w DB - 0 1
    chess960: true
    tags: [castling]
    counts: {1: 23, 2: 82, 3: 2161, 4: 10307, 5: 288848}

  - name: The other rook bars castling, colours reversed
    fen: 1rkr4/8/8/8/8/8/7P/7K b db - 0 1
    chess960: true
    tags: [castling]
    counts: {1: 23, 2: 82, 3: 2161, 4: 10307, 5: 288848}

  - name: The inner of two rooks has the right
    fen: 1k2r2r/4p3/8/8/8/8/4P3/1K2R2R w Ee - 0 1
    chess960: true
    tags: [castling]
    counts: {1: 21, 2: 402, 3: 8738, 4: 180648, 5: 4171874}

  - name: The inner of two rooks has the right, colours reversed
    fen: 1k2r2r/4p3/8/8/8/8/4P3/1K2R2R b Ee - 0 1
    chess960: true
    tags: [castling]
    counts: {1: 21, 2: 402, 3: 8738, 4: 180648, 5: 4171874}

  - name: An attack far along the king's path bars castling
    fen: 1k2r3/8/8/8/8/8/8/1K5R w H - 0 1
    chess960: true
    tags: [castling]
    counts: {1: 17, 2: 277, 3: 4634, 4: 76113, 5: 1256021}

  - name: An attack far along the king's path bars castling, colours reversed
    fen: 1k5r/8/8/8/8/8/8/1K2R3 b h - 0 1
    chess960: true
    tags: [castling]
    counts: {1: 17, 2: 277, 3: 4634, 4: 76113, 5: 1256021}

  - name: An attack on the rook's path alone does not
    fen: 3r2k1/8/8/8/8/8/8/RK6 w A - 0 1
    chess960: true
    tags: [castling]
    counts: {1: 12, 2: 194, 3: 2903, 4: 46634, 5: 724463}

  - name: An attack on the rook's path alone does not, colours reversed
    fen: rk6/8/8/8/8/8/8/3R2K1 b a - 0 1
    chess960: true
    tags: [castling]
    counts: {1: 12, 2: 194, 3: 2903, 4: 46634, 5: 724463}

  - name: A king that would stay cannot castle out of check
    fen: 1k4r1/8/8/8/8/8/8/6KR w H - 0 1
    chess960: true
    tags: [castling, check]
    counts: {1: 3, 2: 51, 3: 607, 4: 9957, 5: 154114, 6: 2517538}

  - name: A king that would stay cannot castle out of check, colours reversed
    fen: 6kr/8/8/8/8/8/8/1K4R1 b h - 0 1
    chess960: true
    tags: [castling, check]
    counts: {1: 3, 2: 51, 3: 607, 4: 9957, 5: 154114, 6: 2517538}

  - name: A captured rook loses its right
    fen: 1r2k1r1/2P4P/8/8/8/8/8/2R1KR2 w FCgb - 0 1
    chess960: true
    tags: [castling, promotion, double-chess960]
    counts: {1: 38, 2: 617, 3: 20912, 4: 378811}

  - name: A captured rook loses its right, colours reversed
    fen: 2r1kr2/8/8/8/8/8/2p4p/1R2K1R1 b GBfc - 0 1
    chess960: true
    tags: [castling, promotion, double-chess960]
    counts: {1: 38, 2: 617, 3: 20912, 4: 378811}
