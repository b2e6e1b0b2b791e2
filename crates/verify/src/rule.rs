use std::fmt;

use plyforge_movegen::PieceKind;

macro_rules! rules {
    ($($variant:ident $name:literal $doc:literal,)*) => {
        /// The rule that a fault breaks, or the part of the engine that it lies in. As text, it is
        /// its name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Rule { $(#[doc = $doc] $variant,)* }

        impl Rule {
            /// Its name in reports, such as `en-passant-evasion`.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }
        }
    };
}

// From the most particular to the most general, which is the order of a guess.
rules! {
    EnPassantEvasion "en-passant-evasion" "En passant answers a check only by the captured pawn.",
    EnPassantDiscovery "en-passant-discovered-check" "Both pawns leave the king's line at once.",
    EnPassantPin "en-passant-pin" "A pinned pawn captures en passant only along its pin.",
    EnPassant "en-passant" "A pawn that has just made a double step may be taken in passing.",
    CastlingOutOfCheck "castling-out-of-check" "A king in check may not castle.",
    CastlingThroughCheck "castling-through-check" "The king may not cross an attacked square.",
    CastlingIntoCheck "castling-into-check" "The king may not land on an attacked square.",
    CastlingRookAttacked "castling-rook-attacked" "Attacks on the rook and its path do not matter.",
    CastlingBlocked "castling-blocked" "The paths of king and rook must be empty.",
    CastlingRights "castling-rights" "A right ends when king or rook moves, or the rook is taken.",
    CastlingNotation "castling-notation" "In Chess960, castling is written as king takes rook.",
    Castling "castling" "With the right, and an empty and safe path, the king may castle.",
    DoubleCheck "double-check" "Only a king's move answers a double check.",
    Pin "pin" "A pinned piece may not leave the line of its pin.",
    MoveAlongPin "move-along-pin" "A pinned piece may move along its pin, or take the pinner.",
    CheckXRay "check-x-ray" "A slider's check goes on through the king's own square.",
    CheckBlock "check-block" "A piece may step between the king and a checking slider.",
    CheckCapture "check-capture" "The checking piece may be captured.",
    CheckEvasion "check-evasion" "A check must be answered, and the king may step away.",
    Underpromotion "underpromotion" "A pawn may become a rook, a bishop or a knight.",
    PromotionCapture "promotion-capture" "A pawn promotes by a capture too.",
    Promotion "promotion" "A pawn that reaches the last rank, and no other piece, promotes.",
    AdjacentKings "adjacent-kings" "Kings may not stand side by side.",
    KingIntoCheck "king-into-check" "The king may not move to an attacked square.",
    DoubleStep "pawn-double-step" "From its own rank a pawn may advance over two empty squares.",
    PawnCapture "pawn-capture" "A pawn captures one square diagonally forward.",
    PawnMove "pawn-move" "A pawn advances to the empty square before it.",
    KnightMove "knight-move" "How a knight moves.",
    BishopMove "bishop-move" "How a bishop moves.",
    RookMove "rook-move" "How a rook moves.",
    QueenMove "queen-move" "How a queen moves.",
    KingMove "king-move" "How a king moves.",
    NoPiece "no-such-piece" "A move begins on a piece of the side to move.",
    PseudoLegal "pseudo-legal" "No move may leave the king in check.",
    DuplicateMove "duplicate-move" "Each move is listed once.",
    ManyMoves "many-moves" "A position may have up to 218 legal moves.",
    ManyMovers "many-movers" "Sixteen pieces may be able to move, and two to take en passant too.",
    ManyPieces "many-pieces" "Promotions give a side more pieces of a kind than it starts with.",
    NoMoves "no-legal-moves" "In checkmate and stalemate there is no move.",
    MoveCounters "move-counters" "The move counters never change which moves are legal.",
    EnPassantSquare "en-passant-square" "A double step allows en passant for one move only.",
    MakeCastling "make-castling" "Making a castling move.",
    MakeEnPassant "make-en-passant" "Making a capture en passant.",
    MakePromotion "make-promotion" "Making a promotion.",
    MakeCapture "make-capture" "Making a capture.",
    MakeMove "make-move" "Making a quiet move.",
    Repetition "repetition" "A position that repeats still has its moves.",
    LongGame "long-game" "Making very many moves.",
    UnmakeCastling "unmake-or-hash-castling" "Taking back or hashing castling and its rights.",
    UnmakeEnPassant "unmake-or-hash-en-passant" "Taking back or hashing en passant.",
    UnmakePromotion "unmake-or-hash-promotion" "Taking back or hashing a promotion.",
    Unmake "unmake-or-hash" "Taking back or hashing any other move.",
    EarlierPosition "earlier-position" "An answer does not depend on the questions before it.",
    Unrepeatable "unrepeatable" "The same question gets the same answer.",
    MoveNotApplied "move-not-applied" "Each move of a `position` command is made.",
    Total "total" "The total is the sum of the moves' counts.",
    Other "other" "Nothing in the position points to a rule.",
}

/// A rule, and how it applies.
#[derive(Clone, Debug)]
pub(crate) struct Reason {
    pub(crate) rule: Rule,
    pub(crate) text: String,
}

impl Rule {
    pub(crate) fn because(self, text: impl Into<String>) -> Reason {
        Reason { rule: self, text: text.into() }
    }

    pub(crate) fn of_piece(kind: PieceKind) -> Self {
        use Rule::*;
        [PawnMove, KnightMove, BishopMove, RookMove, QueenMove, KingMove][kind.index()]
    }

    /// Whether one wrong make or unmake accounts for both: what goes wrong for any move does so for
    /// a special one too.
    pub(crate) fn has_the_cause_of(self, other: Self) -> bool {
        use Rule::*;
        match (self.min(other), self.max(other)) {
            (MakeCastling | MakeEnPassant | MakePromotion | MakeCapture, MakeMove)
            | (MakePromotion, MakeCapture)
            | (UnmakeCastling | UnmakeEnPassant | UnmakePromotion, Unmake) => true,
            (one, other) => one == other && matches!(one, LongGame | ManyPieces),
        }
    }

    /// Whether a pseudo-legal generator leaves this rule to a later test.
    pub(crate) fn guards_the_king(self) -> bool {
        use Rule::*;
        matches!(self, EnPassantEvasion | EnPassantDiscovery | EnPassantPin)
            || matches!(self, CastlingOutOfCheck | CastlingThroughCheck | CastlingIntoCheck)
            || matches!(self, DoubleCheck | Pin | CheckXRay | CheckEvasion)
            || matches!(self, AdjacentKings | KingIntoCheck)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
