//! What a player can type.

pub(super) const HELP: &str = "\
Nf3, g1f3, 0-0   make a move, in any usual notation
Nf3 draw         make a move and offer a draw; so does Nf3 (=)
draw             offer a draw, or accept the one on offer
accept, decline  answer an offer; a move declines it too
claim            claim a draw by repetition or by the 50-move rule
claim Nf3        claim it for the position that this move would bring about
undo             take back your last move
resign           give up
moves            list the legal moves
board, flip      show the board again, or from the other side
Enter            show the clocks
quit             leave the game unfinished, and save it; so does Ctrl-C";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Request<'a> {
    Move {
        text: &'a str,
        offers_draw: bool,
    },
    Draw,
    Accept,
    Decline,
    /// With the announced move, if there is one.
    Claim(Option<&'a str>),
    Undo,
    Resign,
    Moves,
    Board,
    Flip,
    Help,
    Quit,
    Nothing,
}

impl<'a> Request<'a> {
    pub(super) fn read(line: &'a str) -> Self {
        match line.to_lowercase().as_str() {
            "" | "clock" | "time" => Self::Nothing,
            "draw" | "offer" | "offer draw" | "(=)" => Self::Draw,
            "accept" => Self::Accept,
            "decline" => Self::Decline,
            "claim" | "claim draw" => Self::Claim(None),
            "undo" | "takeback" | "take back" | "take-back" | "back" => Self::Undo,
            "resign" => Self::Resign,
            "moves" => Self::Moves,
            "board" => Self::Board,
            "flip" => Self::Flip,
            "help" | "?" => Self::Help,
            "quit" | "exit" => Self::Quit,
            _ => Self::with_move(line),
        }
    }

    fn with_move(line: &'a str) -> Self {
        let words = line.split_once(char::is_whitespace);
        if let Some((_, text)) = words.filter(|(word, _)| word.eq_ignore_ascii_case("claim")) {
            return Self::Claim(Some(text.trim()));
        }
        let offered = ["(=)", " draw"].into_iter().find_map(|offer| line.strip_suffix(offer));
        Self::Move { text: offered.unwrap_or(line).trim(), offers_draw: offered.is_some() }
    }
}
