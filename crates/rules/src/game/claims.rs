//! Draws that the player to move may claim (Articles 9.2 and 9.3).

use plyforge_movegen::{Move, Position};

use crate::{Game, GameError, Outcome, Reason};

/// A claim of a draw by the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Claim {
    /// Its grounds.
    pub kind: ClaimKind,
    /// The move that would bring the grounds about; `None` if they are on the board.
    pub announced: Option<Move>,
}

/// The grounds of a [`Claim`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ClaimKind {
    /// The same position for the third time.
    Threefold,
    /// Fifty moves each with no capture or pawn move.
    FiftyMoves,
}

impl Game {
    /// The grounds on which a draw can be claimed for the position on the board, if there are any.
    pub fn claimable(&self) -> Option<ClaimKind> {
        let mut grounds = ClaimKind::grounds(self.position(), self.occurrences());
        grounds.next().filter(|_| self.outcome.is_none())
    }

    /// Every claim that would succeed: those on the board, then those by an announced move.
    pub fn claims(&self) -> Vec<Claim> {
        if self.outcome.is_some() {
            return Vec::new();
        }
        let position = self.position();
        let mut claims: Vec<_> =
            ClaimKind::grounds(position, self.occurrences()).map(Claim::from).collect();
        for mv in position.legal_moves() {
            let next = position.after(mv);
            let grounds = ClaimKind::grounds(&next, self.occurrences_of_next(&next));
            claims.extend(grounds.map(|kind| Claim { kind, announced: Some(mv) }));
        }
        claims
    }

    /// Ends the game as a draw if the claim is correct. An announced move is never played, so it
    /// supports the claim even if it would mate.
    pub fn claim(&mut self, claim: Claim) -> Result<Outcome, GameError> {
        self.ensure_in_play()?;
        if let Some(mv) = claim.announced {
            self.position_after(mv)?;
        }
        if !self.claims().contains(&claim) {
            return Err(GameError::WrongClaim(claim.kind));
        }
        self.end(Outcome::draw(claim.kind.into()))
    }
}

impl ClaimKind {
    fn grounds(position: &Position, occurrences: u32) -> impl Iterator<Item = Self> + use<> {
        let threefold = (occurrences >= 3).then_some(Self::Threefold);
        let fifty_moves = (position.halfmove_clock() >= 100).then_some(Self::FiftyMoves);
        threefold.into_iter().chain(fifty_moves)
    }
}

impl From<ClaimKind> for Claim {
    /// The claim for the position on the board.
    fn from(kind: ClaimKind) -> Self {
        Self { kind, announced: None }
    }
}

impl From<ClaimKind> for Reason {
    fn from(kind: ClaimKind) -> Self {
        match kind {
            ClaimKind::Threefold => Self::Threefold,
            ClaimKind::FiftyMoves => Self::FiftyMoves,
        }
    }
}
