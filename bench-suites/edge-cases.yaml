version: 1
name: edge-cases
description: One small position for each rule, and the same with the colours reversed.
source: Stockfish 15.1 and cozy-chess 0.3.4, in agreement
cases:
  - name: Castling on both wings
    fen: r3k2r/p6p/8/8/8/8/P6P/R3K2R w KQkq - 0 1
    tags: [castling]
    counts: {1: 16, 2: 242, 3: 4494, 4: 79781, 5: 1625831}

  - name: Castling on both wings, colours reversed
    fen: r3k2r/p6p/8/8/8/8/P6P/R3K2R b KQkq - 0 1
    tags: [castling]
    counts: {1: 16, 2: 242, 3: 4494, 4: 79781, 5: 1625831}

  - name: No castling out of check
    fen: 6k1/8/8/b7/8/8/6PP/R3K2R w KQ - 0 1
    tags: [castling, check]
    counts: {1: 5, 2: 53, 3: 1184, 4: 14104, 5: 331379}

  - name: No castling out of check, colours reversed
    fen: r3k2r/6pp/8/8/B7/8/8/6K1 b kq - 0 1
    tags: [castling, check]
    counts: {1: 5, 2: 53, 3: 1184, 4: 14104, 5: 331379}

  - name: No castling across an attacked square
    fen: 6k1/8/8/8/8/4n3/P6P/R3K2R w KQ - 0 1
    tags: [castling]
    counts: {1: 12, 2: 147, 3: 2398, 4: 26938, 5: 532907}

  - name: No castling across an attacked square, colours reversed
    fen: r3k2r/p6p/4N3/8/8/8/8/6K1 b kq - 0 1
    tags: [castling]
    counts: {1: 12, 2: 147, 3: 2398, 4: 26938, 5: 532907}

  - name: No castling into check
    fen: 6k1/8/8/8/8/4b3/P6P/R3K2R w KQ - 0 1
    tags: [castling]
    counts: {1: 12, 2: 180, 3: 2714, 4: 36851, 5: 678625}

  - name: No castling into check, colours reversed
    fen: r3k2r/p6p/4B3/8/8/8/8/6K1 b kq - 0 1
    tags: [castling]
    counts: {1: 12, 2: 180, 3: 2714, 4: 36851, 5: 678625}

  - name: A pawn's attack on empty squares bars castling
    fen: 6k1/8/8/8/8/8/P3p2P/R3K2R w KQ - 0 1
    tags: [castling]
    counts: {1: 12, 2: 73, 3: 1166, 4: 8678, 5: 157685}

  - name: A pawn's attack on empty squares bars castling, colours reversed
    fen: r3k2r/p3P2p/8/8/8/8/8/6K1 b kq - 0 1
    tags: [castling]
    counts: {1: 12, 2: 73, 3: 1166, 4: 8678, 5: 157685}

  - name: A king's attack bars castling
    fen: 8/8/8/8/8/8/6k1/R3K2R w KQ - 0 1
    tags: [castling]
    counts: {1: 23, 2: 67, 3: 1658, 4: 6213, 5: 167119}

  - name: A king's attack bars castling, colours reversed
    fen: r3k2r/6K1/8/8/8/8/8/8 b kq - 0 1
    tags: [castling]
    counts: {1: 23, 2: 67, 3: 1658, 4: 6213, 5: 167119}

  - name: The rook may be attacked, or cross an attacked square
    fen: 1r2k2r/8/8/8/8/8/8/R3K2R w KQk - 0 1
    tags: [castling]
    counts: {1: 26, 2: 583, 3: 14252, 4: 334705}

  - name: The rook may be attacked, or cross an attacked square, colours reversed
    fen: r3k2r/8/8/8/8/8/8/1R2K2R b Kkq - 0 1
    tags: [castling]
    counts: {1: 26, 2: 583, 3: 14252, 4: 334705}

  - name: A piece beside the rook bars long castling
    fen: 4k3/7p/8/8/8/8/8/Rn2K2R w KQ - 0 1
    tags: [castling]
    counts: {1: 21, 2: 185, 3: 4504, 4: 43824, 5: 1125542}

  - name: A piece beside the rook bars long castling, colours reversed
    fen: rN2k2r/8/8/8/8/8/7P/4K3 b kq - 0 1
    tags: [castling]
    counts: {1: 21, 2: 185, 3: 4504, 4: 43824, 5: 1125542}

  - name: Castling gives check
    fen: 3k4/2p5/8/8/8/8/7P/R3K2R w KQ - 0 1
    tags: [castling, check]
    counts: {1: 21, 2: 116, 3: 2709, 4: 17625, 5: 441456}

  - name: Castling gives check, colours reversed
    fen: r3k2r/7p/8/8/8/8/2P5/3K4 b kq - 0 1
    tags: [castling, check]
    counts: {1: 21, 2: 116, 3: 2709, 4: 17625, 5: 441456}

  - name: Castling gives mate
    fen: 4rkr1/4p1p1/8/8/8/8/8/4K2R w K - 0 1
    tags: [castling, ending]
    counts: {1: 15, 2: 131, 3: 2207, 4: 31158, 5: 519832}

  - name: Castling gives mate, colours reversed
    fen: 4k2r/8/8/8/8/8/4P1P1/4RKR1 b k - 0 1
    tags: [castling, ending]
    counts: {1: 15, 2: 131, 3: 2207, 4: 31158, 5: 519832}

  - name: A rook that is captured loses its right
    fen: r3k2r/8/8/3BB3/8/8/8/4K3 w kq - 0 1
    tags: [castling]
    counts: {1: 31, 2: 680, 3: 17492, 4: 408487}

  - name: A rook that is captured loses its right, colours reversed
    fen: 4k3/8/8/8/3bb3/8/8/R3K2R b KQ - 0 1
    tags: [castling]
    counts: {1: 31, 2: 680, 3: 17492, 4: 408487}

  - name: A rook that takes a rook ends two rights
    fen: r3k2r/1p4p1/8/8/8/8/1P4P1/R3K2R w KQkq - 0 1
    tags: [castling]
    counts: {1: 30, 2: 793, 3: 21416, 4: 550708}

  - name: A rook that takes a rook ends two rights, colours reversed
    fen: r3k2r/1p4p1/8/8/8/8/1P4P1/R3K2R b KQkq - 0 1
    tags: [castling]
    counts: {1: 30, 2: 793, 3: 21416, 4: 550708}

  - name: Another rook in the corner has no right
    fen: 4k2r/7r/6N1/8/8/8/8/4K3 w k - 0 1
    tags: [castling]
    counts: {1: 11, 2: 201, 3: 2035, 4: 45223, 5: 459013}

  - name: Another rook in the corner has no right, colours reversed
    fen: 4k3/8/8/8/8/6n1/7R/4K2R b K - 0 1
    tags: [castling]
    counts: {1: 11, 2: 201, 3: 2035, 4: 45223, 5: 459013}

  - name: A king that captures a rook ends its right
    fen: r3k2r/1K6/8/8/8/8/8/8 w kq - 0 1
    tags: [castling]
    counts: {1: 4, 2: 89, 3: 413, 4: 10898, 5: 53062, 6: 1472234}

  - name: A king that captures a rook ends its right, colours reversed
    fen: 8/8/8/8/8/8/1k6/R3K2R b KQ - 0 1
    tags: [castling]
    counts: {1: 4, 2: 89, 3: 413, 4: 10898, 5: 53062, 6: 1472234}

  - name: Pieces at home without their rights
    fen: r3k2r/p6p/8/8/8/8/P6P/R3K2R w Qk - 0 1
    tags: [castling]
    counts: {1: 15, 2: 217, 3: 3967, 4: 69919, 5: 1419207}

  - name: Pieces at home without their rights, colours reversed
    fen: r3k2r/p6p/8/8/8/8/P6P/R3K2R b Kq - 0 1
    tags: [castling]
    counts: {1: 15, 2: 217, 3: 3967, 4: 69919, 5: 1419207}

  - name: En passant from both sides
    fen: 6k1/8/8/3PpP2/8/8/8/1K6 w - e6 0 1
    tags: [en-passant]
    counts: {1: 9, 2: 49, 3: 365, 4: 2006, 5: 15901, 6: 89638}

  - name: En passant from both sides, colours reversed
    fen: 1k6/8/8/8/3pPp2/8/8/6K1 b - e3 0 1
    tags: [en-passant]
    counts: {1: 9, 2: 49, 3: 365, 4: 2006, 5: 15901, 6: 89638}

  - name: En passant does not wrap round the board
    fen: 4k3/8/7P/p6P/7P/8/8/4K3 w - a6 0 1
    tags: [en-passant]
    counts: {1: 6, 2: 36, 3: 294, 4: 2017, 5: 18186, 6: 127201}

  - name: En passant does not wrap round the board, colours reversed
    fen: 4k3/8/8/7p/P6p/7p/8/4K3 b - a3 0 1
    tags: [en-passant]
    counts: {1: 6, 2: 36, 3: 294, 4: 2017, 5: 18186, 6: 127201}

  - name: En passant lasts for one move
    fen: 4k3/1p3p2/8/2P1P3/8/8/8/4K3 b - - 0 1
    tags: [en-passant]
    counts: {1: 8, 2: 60, 3: 496, 4: 4322, 5: 35469, 6: 320959}

  - name: En passant lasts for one move, colours reversed
    fen: 4k3/8/8/8/2p1p3/8/1P3P2/4K3 w - - 0 1
    tags: [en-passant]
    counts: {1: 8, 2: 60, 3: 496, 4: 4322, 5: 35469, 6: 320959}

  - name: En passant would clear the king's rank
    fen: 6k1/8/8/1K1Pp2r/8/8/8/8 w - e6 0 1
    tags: [en-passant, pin]
    counts: {1: 9, 2: 135, 3: 961, 4: 15984, 5: 113658, 6: 1990725}

  - name: En passant would clear the king's rank, colours reversed
    fen: 8/8/8/8/1k1pP2R/8/8/6K1 b - e3 0 1
    tags: [en-passant, pin]
    counts: {1: 9, 2: 135, 3: 961, 4: 15984, 5: 113658, 6: 1990725}

  - name: En passant with a third pawn left on the rank
    fen: 6k1/8/8/1K1PpP1r/8/8/8/8 w - e6 0 1
    tags: [en-passant, pin]
    counts: {1: 12, 2: 177, 3: 1477, 4: 23202, 5: 186150, 6: 3026298}

  - name: En passant with a third pawn left on the rank, colours reversed
    fen: 8/8/8/8/1k1pPp1R/8/8/6K1 b - e3 0 1
    tags: [en-passant, pin]
    counts: {1: 12, 2: 177, 3: 1477, 4: 23202, 5: 186150, 6: 3026298}

  - name: En passant along a pin
    fen: 1b4k1/8/8/3pP3/8/6K1/8/8 w - d6 0 1
    tags: [en-passant, pin]
    counts: {1: 9, 2: 88, 3: 626, 4: 7222, 5: 48977, 6: 611859}

  - name: En passant along a pin, colours reversed
    fen: 8/8/6k1/8/3Pp3/8/8/1B4K1 b - d3 0 1
    tags: [en-passant, pin]
    counts: {1: 9, 2: 88, 3: 626, 4: 7222, 5: 48977, 6: 611859}

  - name: En passant across a pin
    fen: k6b/8/8/3pP3/8/2K5/8/8 w - d6 0 1
    tags: [en-passant, pin]
    counts: {1: 7, 2: 48, 3: 362, 4: 3768, 5: 25027, 6: 293363}

  - name: En passant across a pin, colours reversed
    fen: 8/8/2k5/8/3Pp3/8/8/K6B b - d3 0 1
    tags: [en-passant, pin]
    counts: {1: 7, 2: 48, 3: 362, 4: 3768, 5: 25027, 6: 293363}

  - name: En passant off a pinned file
    fen: k3r3/8/8/3pP3/8/8/4K3/8 w - d6 0 1
    tags: [en-passant, pin]
    counts: {1: 9, 2: 116, 3: 804, 4: 12299, 5: 85274, 6: 1389610}

  - name: En passant off a pinned file, colours reversed
    fen: 8/4k3/8/8/3Pp3/8/8/K3R3 b - d3 0 1
    tags: [en-passant, pin]
    counts: {1: 9, 2: 116, 3: 804, 4: 12299, 5: 85274, 6: 1389610}

  - name: En passant keeps the captured pawn's file closed
    fen: k2r4/8/8/3pP3/8/8/3K4/8 w - d6 0 1
    tags: [en-passant, pin]
    counts: {1: 10, 2: 119, 3: 877, 4: 13034, 5: 92824, 6: 1479174}

  - name: En passant keeps the captured pawn's file closed, colours reversed
    fen: 8/3k4/8/8/3Pp3/8/8/K2R4 b - d3 0 1
    tags: [en-passant, pin]
    counts: {1: 10, 2: 119, 3: 877, 4: 13034, 5: 92824, 6: 1479174}

  - name: En passant takes the checking pawn
    fen: 7k/8/8/4Pp2/6K1/8/8/8 w - f6 0 1
    tags: [en-passant, check]
    counts: {1: 9, 2: 32, 3: 202, 4: 1058, 5: 7160, 6: 38673}

  - name: En passant takes the checking pawn, colours reversed
    fen: 8/8/8/6k1/4pP2/8/8/7K b - f3 0 1
    tags: [en-passant, check]
    counts: {1: 9, 2: 32, 3: 202, 4: 1058, 5: 7160, 6: 38673}

  - name: En passant does not answer a discovered check
    fen: 2b4k/8/8/3pP3/8/7K/8/8 w - d6 0 1
    tags: [en-passant, check]
    counts: {1: 5, 2: 52, 3: 312, 4: 3529, 5: 22452, 6: 267910}

  - name: En passant does not answer a discovered check, colours reversed
    fen: 8/8/7k/8/3Pp3/8/8/2B4K b - d3 0 1
    tags: [en-passant, check]
    counts: {1: 5, 2: 52, 3: 312, 4: 3529, 5: 22452, 6: 267910}

  - name: En passant discovers a check along the rank
    fen: 8/8/8/R2pP2k/8/8/8/1K6 w - d6 0 1
    tags: [en-passant, check]
    counts: {1: 17, 2: 94, 3: 1612, 4: 10511, 5: 187598}

  - name: En passant discovers a check along the rank, colours reversed
    fen: 1k6/8/8/8/r2Pp2K/8/8/8 b - d3 0 1
    tags: [en-passant, check]
    counts: {1: 17, 2: 94, 3: 1612, 4: 10511, 5: 187598}

  - name: En passant discovers two checks
    fen: 8/8/6k1/5pP1/8/8/2B5/1K4R1 w - f6 0 1
    tags: [en-passant, check]
    counts: {1: 19, 2: 81, 3: 1703, 4: 9086, 5: 202858}

  - name: En passant discovers two checks, colours reversed
    fen: 1k4r1/2b5/8/8/5Pp1/6K1/8/8 b - f3 0 1
    tags: [en-passant, check]
    counts: {1: 19, 2: 81, 3: 1703, 4: 9086, 5: 202858}

  - name: En passant is the only move
    fen: 7k/5K2/6P1/8/2pP4/2P5/8/8 b - d3 0 1
    tags: [en-passant, ending]
    counts: {1: 1, 2: 7, 3: 14, 4: 103, 5: 473, 6: 3762}

  - name: En passant is the only move, colours reversed
    fen: 8/8/2p5/2Pp4/8/6p1/5k2/7K w - d6 0 1
    tags: [en-passant, ending]
    counts: {1: 1, 2: 7, 3: 14, 4: 103, 5: 473, 6: 3762}

  - name: Promotion by a step and by both captures
    fen: 1n1r2k1/2P5/8/8/8/8/8/4K3 w - - 0 1
    tags: [promotion]
    counts: {1: 15, 2: 183, 3: 2092, 4: 30456, 5: 413987}

  - name: Promotion by a step and by both captures, colours reversed
    fen: 4k3/8/8/8/8/8/2p5/1N1R2K1 b - - 0 1
    tags: [promotion]
    counts: {1: 15, 2: 183, 3: 2092, 4: 30456, 5: 413987}

  - name: A blocked pawn does not promote
    fen: n3k2n/P6P/8/8/8/8/8/4K3 w - - 0 1
    tags: [promotion]
    counts: {1: 5, 2: 45, 3: 386, 4: 4099, 5: 41794, 6: 492472}

  - name: A blocked pawn does not promote, colours reversed
    fen: 4k3/8/8/8/8/8/p6p/N3K2N b - - 0 1
    tags: [promotion]
    counts: {1: 5, 2: 45, 3: 386, 4: 4099, 5: 41794, 6: 492472}

  - name: Promotion blocks a check or takes the checker
    fen: K3r3/3P4/8/8/8/8/8/6k1 w - - 0 1
    tags: [promotion, check]
    counts: {1: 10, 2: 122, 3: 1177, 4: 15533, 5: 218504}

  - name: Promotion blocks a check or takes the checker, colours reversed
    fen: 6K1/8/8/8/8/8/3p4/k3R3 b - - 0 1
    tags: [promotion, check]
    counts: {1: 10, 2: 122, 3: 1177, 4: 15533, 5: 218504}

  - name: A pinned pawn promotes only by taking the pinner
    fen: 2n1b2k/3P4/8/1K6/8/8/8/8 w - - 0 1
    tags: [promotion, pin]
    counts: {1: 11, 2: 94, 3: 1154, 4: 12183, 5: 153612}

  - name: A pinned pawn promotes only by taking the pinner, colours reversed
    fen: 8/8/8/8/1k6/8/3p4/2N1B2K b - - 0 1
    tags: [promotion, pin]
    counts: {1: 11, 2: 94, 3: 1154, 4: 12183, 5: 153612}

  - name: A pawn pinned on its rank does not promote
    fen: 2n5/K2P3r/8/8/8/8/8/6k1 w - - 0 1
    tags: [promotion, pin]
    counts: {1: 4, 2: 80, 3: 752, 4: 15265, 5: 168596}

  - name: A pawn pinned on its rank does not promote, colours reversed
    fen: 6K1/8/8/8/8/8/k2p3R/2N5 b - - 0 1
    tags: [promotion, pin]
    counts: {1: 4, 2: 80, 3: 752, 4: 15265, 5: 168596}

  - name: A new queen checks through the square that it left
    fen: 8/3P4/8/8/3k4/8/8/6K1 w - - 0 1
    tags: [promotion, check]
    counts: {1: 9, 2: 67, 3: 804, 4: 5109, 5: 75194, 6: 464842}

  - name: A new queen checks through the square that it left, colours reversed
    fen: 6k1/8/8/3K4/8/8/3p4/8 b - - 0 1
    tags: [promotion, check]
    counts: {1: 9, 2: 67, 3: 804, 4: 5109, 5: 75194, 6: 464842}

  - name: Promotion gives double check
    fen: 8/R2P1k2/8/8/8/8/8/6K1 w - - 0 1
    tags: [promotion, check]
    counts: {1: 18, 2: 108, 3: 2332, 4: 12607, 5: 290830}

  - name: Promotion gives double check, colours reversed
    fen: 6k1/8/8/8/8/8/r2p1K2/8 b - - 0 1
    tags: [promotion, check]
    counts: {1: 18, 2: 108, 3: 2332, 4: 12607, 5: 290830}

  - name: Promotion takes a rook that could castle
    fen: r3k2r/1P4P1/8/8/8/8/8/4K3 w kq - 0 1
    tags: [promotion, castling]
    counts: {1: 21, 2: 282, 3: 4716, 4: 81786, 5: 1395030}

  - name: Promotion takes a rook that could castle, colours reversed
    fen: 4k3/8/8/8/8/8/1p4p1/R3K2R b KQ - 0 1
    tags: [promotion, castling]
    counts: {1: 21, 2: 282, 3: 4716, 4: 81786, 5: 1395030}

  - name: A queen stalemates where a rook does not
    fen: 8/k1P5/2K5/8/8/8/8/8 w - - 0 1
    tags: [promotion, ending]
    counts: {1: 9, 2: 23, 3: 250, 4: 855, 5: 10305, 6: 41581}

  - name: A queen stalemates where a rook does not, colours reversed
    fen: 8/8/8/8/8/2k5/K1p5/8 b - - 0 1
    tags: [promotion, ending]
    counts: {1: 9, 2: 23, 3: 250, 4: 855, 5: 10305, 6: 41581}

  - name: Pins on all eight lines
    fen: b2q2bk/8/2BRN3/r1PK1Q1r/2NPP3/8/b2r2q1/8 w - - 0 1
    tags: [pin]
    counts: {1: 8, 2: 315, 3: 4062, 4: 184214}

  - name: Pins on all eight lines, colours reversed
    fen: 8/B2R2Q1/8/2npp3/R1pk1q1R/2brn3/8/B2Q2BK b - - 0 1
    tags: [pin]
    counts: {1: 8, 2: 315, 3: 4062, 4: 184214}

  - name: A pinned pawn steps along its file
    fen: k3r3/8/8/8/8/3p1b2/4P3/4K3 w - - 0 1
    tags: [pin]
    counts: {1: 6, 2: 149, 3: 848, 4: 20091, 5: 110785, 6: 2628790}

  - name: A pinned pawn steps along its file, colours reversed
    fen: 4k3/4p3/3P1B2/8/8/8/8/K3R3 b - - 0 1
    tags: [pin]
    counts: {1: 6, 2: 149, 3: 848, 4: 20091, 5: 110785, 6: 2628790}

  - name: Two pieces on a line are not pinned
    fen: k3r3/8/8/4N3/8/4B3/8/4K3 w - - 0 1
    tags: [pin]
    counts: {1: 24, 2: 283, 3: 4849, 4: 67854, 5: 1243263}

  - name: Two pieces on a line are not pinned, colours reversed
    fen: 4k3/8/4b3/8/4n3/8/8/K3R3 b - - 0 1
    tags: [pin]
    counts: {1: 24, 2: 283, 3: 4849, 4: 67854, 5: 1243263}

  - name: A pinned piece cannot answer another check
    fen: k3r3/8/8/b7/8/8/4R3/4K3 w - - 0 1
    tags: [pin, check]
    counts: {1: 3, 2: 66, 3: 931, 4: 19353, 5: 290197}

  - name: A pinned piece cannot answer another check, colours reversed
    fen: 4k3/4r3/8/8/B7/8/8/K3R3 b - - 0 1
    tags: [pin, check]
    counts: {1: 3, 2: 66, 3: 931, 4: 19353, 5: 290197}

  - name: A pinned piece still guards squares
    fen: 4k3/8/4n3/8/8/4R1K1/8/8 w - - 0 1
    tags: [pin, check]
    counts: {1: 17, 2: 120, 3: 2226, 4: 23711, 5: 440683}

  - name: A pinned piece still guards squares, colours reversed
    fen: 8/8/4r1k1/8/8/4N3/8/4K3 b - - 0 1
    tags: [pin, check]
    counts: {1: 17, 2: 120, 3: 2226, 4: 23711, 5: 440683}

  - name: Only the king answers a double check
    fen: 1k2r3/8/8/8/Q7/5n2/6P1/4K3 w - - 0 1
    tags: [check]
    counts: {1: 3, 2: 69, 3: 1622, 4: 26960, 5: 633246}

  - name: Only the king answers a double check, colours reversed
    fen: 4k3/6p1/5N2/q7/8/8/8/1K2R3 b - - 0 1
    tags: [check]
    counts: {1: 3, 2: 69, 3: 1622, 4: 26960, 5: 633246}

  - name: The king cannot retreat along the checking line
    fen: k7/1b6/8/8/4K3/8/8/8 w - - 0 1
    tags: [check]
    counts: {1: 6, 2: 60, 3: 384, 4: 4542, 5: 30390, 6: 378744}

  - name: The king cannot retreat along the checking line, colours reversed
    fen: 8/8/8/4k3/8/8/1B6/K7 b - - 0 1
    tags: [check]
    counts: {1: 6, 2: 60, 3: 384, 4: 4542, 5: 30390, 6: 378744}

  - name: The king cannot take a guarded piece
    fen: k7/8/8/2b5/3n4/4K3/4r3/8 w - - 0 1
    tags: [check]
    counts: {1: 2, 2: 62, 3: 213, 4: 6515, 5: 30695, 6: 929779}

  - name: The king cannot take a guarded piece, colours reversed
    fen: 8/4R3/4k3/3N4/2B5/8/8/K7 b - - 0 1
    tags: [check]
    counts: {1: 2, 2: 62, 3: 213, 4: 6515, 5: 30695, 6: 929779}

  - name: A double step blocks a check
    fen: 7k/8/8/8/K6r/8/2P1P3/8 w - - 0 1
    tags: [check]
    counts: {1: 6, 2: 90, 3: 684, 4: 10706, 5: 87215, 6: 1415117}

  - name: A double step blocks a check, colours reversed
    fen: 8/2p1p3/8/k6R/8/8/8/7K b - - 0 1
    tags: [check]
    counts: {1: 6, 2: 90, 3: 684, 4: 10706, 5: 87215, 6: 1415117}

  - name: A pawn cannot jump a piece
    fen: 7k/8/8/8/4n3/2n3N1/2P1P1P1/K7 w - - 0 1
    tags: [pawn]
    counts: {1: 7, 2: 111, 3: 1162, 4: 17957, 5: 197943}

  - name: A pawn cannot jump a piece, colours reversed
    fen: k7/2p1p1p1/2N3n1/4N3/8/8/8/7K b - - 0 1
    tags: [pawn]
    counts: {1: 7, 2: 111, 3: 1162, 4: 17957, 5: 197943}

  - name: Checkmate has no moves
    fen: 7k/8/8/8/8/8/5PPP/2r3K1 w - - 0 1
    tags: [ending]
    counts: {1: 0}

  - name: Checkmate has no moves, colours reversed
    fen: 2R3k1/5ppp/8/8/8/8/8/7K b - - 0 1
    tags: [ending]
    counts: {1: 0}

  - name: Stalemate has no moves
    fen: 8/8/8/8/8/1k6/8/KB5r w - - 0 1
    tags: [ending, pin]
    counts: {1: 0}

  - name: Stalemate has no moves, colours reversed
    fen: kb5R/8/1K6/8/8/8/8/8 b - - 0 1
    tags: [ending, pin]
    counts: {1: 0}

  - name: The move counters end nothing
    fen: 4k3/7p/8/8/8/8/P7/R3K3 w Q - 99 300
    tags: [counters]
    counts: {1: 11, 2: 73, 3: 1061, 4: 7770, 5: 133604}

  - name: The move counters end nothing, colours reversed
    fen: r3k3/p7/8/8/8/8/7P/4K3 b q - 99 300
    tags: [counters]
    counts: {1: 11, 2: 73, 3: 1061, 4: 7770, 5: 133604}

  - name: Nine queens
    fen: 6rk/6pp/Q1Q5/4Q3/1Q4Q1/3Q4/Q4Q2/K1Q5 w - - 0 1
    tags: [crowded]
    counts: {1: 178, 2: 1406, 3: 233096}

  - name: Nine queens, colours reversed
    fen: k1q5/q4q2/3q4/1q4q1/4q3/q1q5/6PP/6RK b - - 0 1
    tags: [crowded]
    counts: {1: 178, 2: 1406, 3: 233096}

  - name: Ten knights against ten bishops
    fen: bbbbbbbk/3bbb2/8/8/8/8/1NNN4/KNNNNNNN w - - 0 1
    tags: [crowded]
    counts: {1: 31, 2: 1376, 3: 45048, 4: 2138489}

  - name: Ten knights against ten bishops, colours reversed
    fen: knnnnnnn/1nnn4/8/8/8/8/3BBB2/BBBBBBBK b - - 0 1
    tags: [crowded]
    counts: {1: 31, 2: 1376, 3: 45048, 4: 2138489}
