//! The faults that can be switched on.

use std::sync::OnceLock;

/// Each fault, the check that must find it, its status, and words that must be in the explanation.
#[rustfmt::skip]
pub(crate) const FAULTS: &[[&str; 4]] = &[
    ["no-author",             "handshake",             "fail", "id author"],
    ["default-out-of-bounds", "option-syntax",         "fail", "outside its bounds"],
    ["crash-on-debug",        "ready",                 "fail", "exited with code 70"],
    ["fen-drops-moves",       "search",                "fail", "not a legal move"],
    ["bestmove-twice",        "one-bestmove",          "fail", "no search is running"],
    ["no-score",              "score",                 "warn", "no `info` line"],
    ["fractional-time",       "info",                  "fail", "`time` must be"],
    ["torn-lines",            "info",                  "fail", "two replies"],
    ["deaf-to-stop",          "stop",                  "fail", "of `stop`"],
    ["early-stop-lost",       "stop-at-once",          "fail", "of `stop`"],
    ["crash-on-second-stop",  "stop-twice",            "fail", "exited with code 70"],
    ["idle-stop-moves",       "stop-idle",             "fail", "no search is running"],
    ["idle-stop-lingers",     "stop-idle",             "fail", "without waiting"],
    ["ready-waits",           "ready-in-search",       "fail", "no `readyok`"],
    ["ready-stops",           "ready-in-search",       "fail", "without waiting"],
    ["infinite-ends-on-mate", "infinite",              "fail", "without waiting for `stop`"],
    ["clock-lingers",         "infinite",              "fail", "without waiting for `stop`"],
    ["ponder-ends",           "ponder",                "fail", "without waiting for `ponderhit`"],
    ["ponderhit-ignored",     "ponderhit",             "fail", "no `bestmove`"],
    ["crash-on-empty-line",   "unknown-words",         "fail", "exited with code 70"],
    ["crash-on-tab",          "white-space",           "warn", "exited with code 70"],
    ["crash-on-bad-fen",      "bad-input",             "warn", "exited with code 70"],
    ["short-history",         "long-game",             "fail", "exited with code 70"],
    ["silent-when-mated",     "game-over",             "fail", "no `bestmove`"],
    ["quit-ignored",          "quit",                  "fail", "no exit"],
    ["quit-waits",            "quit-in-search",        "fail", "no exit"],
    ["outlives-input",        "end-of-input",          "warn", "no exit"],
    ["crash-on-least-hash",   "option-bounds",         "fail", "exited with code 70"],
    ["ready-after-stop",      "storm",                 "fail", "exited with code 70"],
    ["depth-ignored",         "depth",                 "fail", "Asked for depth 1"],
    ["depth-one-more",        "depth",                 "warn", "reaches depth 2"],
    ["nodes-ignored",         "nodes",                 "fail", "Asked for 10000 nodes"],
    ["nodes-end-at-once",     "nodes",                 "fail", "it ends after"],
    ["movetime-tripled",      "movetime",              "fail", "ms late"],
    ["mate-ignored",          "mate",                  "warn", "until it is stopped"],
    ["searchmoves-ignored",   "searchmoves",           "fail", "Kept to"],
    ["searchmoves-linger",    "searchmoves",           "fail", "still bind"],
    ["multipv-repeats",       "multipv",               "fail", "1 different first moves"],
    ["hash-doubled",          "hash-memory",           "warn", "MiB more"],
    ["new-game-remembers",    "new-game",              "warn", "differs"],
    ["no-move-in-a-hurry",    "sudden-death",          "fail", "`0000` is not a legal move"],
    ["opponents-clock",       "sudden-death",          "fail", "ms late"],
    ["increment-in-advance",  "increment",             "fail", "ms late"],
    ["last-move-overspends",  "moves-to-go",           "fail", "ms late"],
    ["needs-both-clocks",     "own-clock",             "fail", "no `bestmove`"],
    ["score-for-white",       "score-sign",            "fail", "three pieces"],
    ["mate-in-plies",         "mate-distance",         "fail", "says `score mate 3`"],
    ["mated-is-positive",     "mate-distance",         "fail", "is mated in 1"],
    ["draw-before-mate",      "hundredth-ply-mate",    "fail", "Ra8# (a1a8) forces mate"],
    ["fen-clock-ignored",     "fifty-moves",           "fail", "as a win"],
    ["fifty-one-moves",       "fifty-moves",           "fail", "the game is drawn"],
    ["pawn-keeps-clock",      "fifty-moves-reset",     "fail", "forces mate"],
    ["history-forgotten",     "repetition",            "fail", "forces a draw"],
    ["repeats-board-only",    "repetition-rights",     "fail", "mated by force"],
    ["repeats-double-step",   "repetition-en-passant", "fail", "forces a draw"],
    ["repeats-only-at-root",  "perpetual-check",       "fail", "Qe8+ (h5e8) forces a draw"],
    ["stalemate-wins",        "stalemate",             "fail", "only draws"],
    ["reads-queen-always",    "under-promotion",       "fail", "`0000` is not a legal move"],
    ["bishop-wins",           "dead-position",         "warn", "as a win"],
    ["promotion-unspelt",     "best-move",             "fail", "not a legal move"],
    ["table-move-trusted",    "warm-table",            "fail", "not a legal move"],
    ["never-castles",         "special-moves",         "fail", "O-O# (e1g1) mates in 1"],
    ["never-en-passant",      "special-moves",         "fail", "xg6#"],
    ["only-queens",           "special-moves",         "fail", "f8=N#"],
    ["standard-castling",     "chess960-castling",     "fail", "Its move"],
    ["pv-runs-on",            "pv",                    "fail", "of its PV"],
    ["ponders-own-move",      "ponder-move",           "fail", "ponder move"],
    ["no-en-passant-evasion", "mating-pv",             "fail", "no such mate"],
    ["key-keeps-captured",    "key-moves",             "fail", "two keys"],
    ["key-of-path",           "key-transpositions",    "fail", "two keys"],
    ["key-without-rights",    "key-differences",       "fail", "castling right"],
    ["key-of-double-step",    "key-en-passant",        "warn", "two keys"],
    ["perft-only-queens",     "perft",                 "fail", "missing"],
];

pub(crate) static CHOSEN: OnceLock<String> = OnceLock::new();

pub(crate) fn has(fault: &str) -> bool {
    CHOSEN.get().is_some_and(|chosen| chosen == fault)
}

pub(crate) fn crash_if(fault: &str, is_met: bool) {
    if is_met && has(fault) {
        std::process::exit(70);
    }
}
