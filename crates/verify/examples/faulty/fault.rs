//! The faults that can be planted.

macro_rules! faults {
    ($($variant:ident $name:literal $kind:literal $rule:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Fault { $($variant,)* }

        /// Each fault with its name, and the kind and rule that a finding should give it.
        pub(crate) const FAULTS: &[(Fault, &str, &str, &str)] =
            &[$((Fault::$variant, $name, $kind, $rule),)*];
    };
}

faults! {
    KnightWraps "knight-wraps" "moves" "knight-move",
    NoLongDiagonal "no-h1-a8" "moves" "bishop-move",
    RookJumps "rook-jumps-g7" "moves" "rook-move",
    OneQueenCapture "no-black-queen-b2-takes-g7" "moves" "queen-move",
    OneKingStep "no-king-h8-g7" "moves" "king-move",
    DoubleStepJumps "double-step-jumps" "moves" "pawn-double-step",
    NoDoubleStep "no-double-step" "moves" "pawn-double-step",
    OneDoubleStep "no-h7-h5" "moves" "pawn-double-step",
    PawnCaptureWraps "pawn-capture-wraps" "moves" "pawn-capture",
    NoBishopPromotion "no-bishop-promotion" "moves" "underpromotion",
    CapturesOnlyQueen "capture-promotes-to-queen-only" "moves" "underpromotion",
    NoCornerPromotion "no-promotion-capture-on-a1" "moves" "promotion-capture",
    NoEdgeEnPassant "no-en-passant-on-a-file" "moves" "en-passant",
    OneEnPassant "one-en-passant-only" "moves" "en-passant",
    NoEnPassantInCheck "no-en-passant-in-check" "moves" "en-passant-evasion",
    AnyEnPassantInCheck "en-passant-answers-any-check" "moves" "en-passant-evasion",
    RankPinUnseen "en-passant-rank-pin-unseen" "moves" "en-passant-discovered-check",
    NoPinnedEnPassant "no-en-passant-along-pin" "moves" "en-passant-pin",
    CastlesOutOfCheck "castles-out-of-check" "moves" "castling-out-of-check",
    CastlesThroughCheck "castles-through-check" "moves" "castling-through-check",
    CastlesPastKing "castles-past-enemy-king" "moves" "castling-through-check",
    CastlesIntoPawn "castles-into-pawn-check" "moves" "castling-into-check",
    CrashWithoutKing "pinned-knight-moves-and-lost-king-crashes" "moves" "pin",
    RookPathMustBeSafe "b1-must-be-safe" "moves" "castling-rook-attacked",
    CastlesOverKnight "b1-need-not-be-empty" "moves" "castling-blocked",
    CastlesWithoutRight "castles-without-right" "moves" "castling-rights",
    NoAdjacentCastling "chess960-rook-beside-king-never-castles" "moves" "castling",
    NoSafety "never-looks-at-the-king" "moves" "pseudo-legal",
    PinnedKnightMoves "pinned-knight-moves" "moves" "pin",
    LongPinUnseen "corner-to-corner-pin-unseen" "moves" "pin",
    PinnedPawnFrozen "pinned-pawn-never-captures" "moves" "move-along-pin",
    KingShieldsItself "king-shields-itself" "moves" "check-x-ray",
    KingsTouch "kings-touch" "moves" "adjacent-kings",
    PawnsDoNotDefend "pawns-do-not-defend" "moves" "king-into-check",
    CaptureInDoubleCheck "capture-in-double-check" "moves" "double-check",
    NoDoubleStepBlock "double-step-never-blocks" "moves" "check-block",
    NoPromotionEvasion "promotion-never-takes-checker" "moves" "check-capture",
    RepeatedEvasion "knight-evasion-listed-twice" "moves" "duplicate-move",
    ShortList "list-of-200" "moves" "many-moves",
    SixteenMovers "list-of-16-pieces-and-en-passant" "moves" "many-movers",
    NineKnights "tenth-knight-forgotten" "moves" "many-pieces",
    FiftyMoveStop "stops-at-fifty-moves" "moves" "move-counters",
    CapturedRookKeepsRight "captured-rook-keeps-right" "state" "castling-rights",
    PromotionLeavesRight "rook-taken-by-promotion-keeps-right" "state" "castling-rights",
    KingKeepsRight "king-move-keeps-right" "state" "castling-rights",
    RookEndsBothRights "rook-move-ends-both-rights" "state" "castling-rights",
    StaleEnPassant "king-move-keeps-en-passant-square" "state" "en-passant-square",
    NoEdgeSquare "h-pawn-sets-no-en-passant-square" "state" "en-passant-square",
    VictimStays "en-passant-leaves-pawn" "state" "make-en-passant",
    RookStays "long-castling-leaves-rook" "state" "make-castling",
    RookBecomesQueen "rook-promotion-makes-queen" "state" "make-promotion",
    UnmakeLosesRights "unmake-loses-rights" "state" "unmake-or-hash-castling",
    UnmakeLosesVictim "unmake-loses-en-passant-pawn" "state" "unmake-or-hash-en-passant",
    UnmakeLosesCapture "unmake-loses-piece-taken-by-promotion" "state" "unmake-or-hash-promotion",
    HashLacksEnPassant "hash-lacks-en-passant" "state" "unmake-or-hash-en-passant",
    HashLacksRights "hash-lacks-rights" "state" "unmake-or-hash-castling",
    FenKeepsRights "fen-keeps-old-rights" "state" "earlier-position",
    CrashInDoubleCheck "crash-in-double-check" "crash" "double-check",
    SmashedStack "crash-after-answering-193-moves" "crash" "many-moves",
    CrashAtHighNumber "crash-at-move-1000" "crash" "move-counters",
    CrashInLongGame "crash-after-256-plies" "crash" "long-game",
    HangInStalemate "hang-in-stalemate" "hang" "no-legal-moves",
    UnreadPromotion "cannot-read-knight-promotion" "protocol" "move-not-applied",
    ShortTotal "total-of-twelve-bits" "protocol" "total",
}
