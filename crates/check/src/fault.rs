//! What an engine does wrong, before it has been confirmed.

use plyforge_movegen::Move;

use crate::Severity;

/// How a fault shows. A shrunk script must keep its symptom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Symptom {
    Crash,
    Flood,
    /// An answer that is owed does not come.
    Silence,
    /// A move comes after its time.
    Late,
    /// A `bestmove` answers no search.
    Stray,
    /// A search that must wait ends by itself.
    Early,
    IllegalMove,
    /// An answer is not what its script expects.
    Wrong,
    // The rest spoil no dialogue, so they are noted wherever they show, for checks of their own.
    Malformed,
    IllegalPv,
    IllegalPonder,
    FalseMate,
}

#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub(crate) symptom: Symptom,
    pub(crate) severity: Severity,
    pub(crate) explanation: String,
    pub(crate) played: Option<Move>,
    pub(crate) right: Option<Move>,
}

impl Fault {
    pub(crate) fn new(symptom: Symptom, explanation: impl Into<String>) -> Self {
        let explanation = explanation.into();
        Self { symptom, severity: Severity::Fail, explanation, played: None, right: None }
    }

    pub(crate) fn wrong(explanation: impl Into<String>) -> Self {
        Self::new(Symptom::Wrong, explanation)
    }

    pub(crate) fn unusual(explanation: impl Into<String>) -> Self {
        Self::wrong(explanation).warning()
    }

    pub(crate) fn warning(self) -> Self {
        Self { severity: Severity::Warn, ..self }
    }

    pub(crate) fn with_moves(self, played: Option<Move>, right: Option<Move>) -> Self {
        Self { played, right, ..self }
    }
}
