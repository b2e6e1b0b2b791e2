//! A match game as PGN, with the tags and comments that fastchess writes.

use std::collections::BTreeSet;
use std::fmt::{self, Write};
use std::time::Duration;

use jiff::Zoned;
use plyforge_notation::pgn::{GameResult, Visitor, Writer};
use plyforge_rules::Game;
use plyforge_uci::protocol::Score;
use regex_lite::Regex;
use serde::{Deserialize, Serialize};

use crate::config::as_text;
use crate::player::Player;
use crate::search_info::SearchInfo;
use crate::{Fixture, GameSummary, MatchConfig};

/// How games are written. A move's comment reads `+0.68/7 0.004s, n=2001, sd=6`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct PgnStyle {
    /// The Event tag.
    pub event: Option<String>,
    /// The Site tag.
    pub site: Option<String>,
    /// How moves are written.
    pub notation: Notation,
    /// Whether to leave out the comments, and the tags that a reader can do without.
    pub is_minimal: bool,
    /// What a comment holds after the score, the depth and the time.
    pub details: BTreeSet<Detail>,
    /// For each of these, a comment quotes the last line of the search that matches.
    pub line_patterns: Vec<LinePattern>,
}

/// A regular expression for an engine's lines.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LinePattern(#[serde(with = "as_text")] pub(crate) Regex);

/// A way to write moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Notation {
    /// `Nf3`
    #[default]
    San,
    /// `Ng1-f3`
    Long,
    /// `g1f3`
    Uci,
}

/// A field of a move's comment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Detail {
    /// `tl=`: the clock after the move.
    TimeLeft,
    /// `latency=`: the time measured, less the time that the engine reported.
    Latency,
    /// `n=`
    Nodes,
    /// `sd=`
    SelDepth,
    /// `nps=`
    Nps,
    /// `hashfull=`
    HashFull,
    /// `tbhits=`
    TbHits,
    /// `pv=`
    Pv,
}

pub(crate) struct PlayedGame<'a> {
    pub(crate) config: &'a MatchConfig,
    pub(crate) fixture: Fixture,
    pub(crate) summary: GameSummary,
    pub(crate) reason: &'a str,
    pub(crate) players: &'a [Player; 2],
    pub(crate) game: &'a Game,
    /// One for each move after the opening.
    pub(crate) infos: &'a [SearchInfo],
    pub(crate) began: Zoned,
}

impl PlayedGame<'_> {
    pub(crate) fn to_pgn(&self) -> String {
        let style = &self.config.pgn_style;
        let mut writer = Writer::default()
            .engine_style(true)
            .long(style.notation == Notation::Long)
            .uci(style.notation == Notation::Uci);
        writer.begin();
        let mut tag = |name: &str, value: &dyn fmt::Display| writer.tag(name, &value.to_string());
        self.main_tags(style, &mut tag);
        if !style.is_minimal {
            self.further_tags(&mut tag);
        }
        writer.start(self.game.start());
        self.movetext(style, &mut writer);
        writer.finish(GameResult::from_text(&self.summary.result.to_string()).unwrap_or_default());
        writer.text().to_owned()
    }

    fn main_tags(&self, style: &PgnStyle, mut tag: impl FnMut(&str, &dyn fmt::Display)) {
        tag("Event", &style.event.as_deref().unwrap_or("Plyforge match"));
        tag("Site", &style.site.as_deref().unwrap_or("?"));
        tag("Date", &self.began.strftime("%Y.%m.%d"));
        tag("Round", &(self.fixture.encounter + 1));
        tag("White", &self.config.engines[self.fixture.players[0]].name);
        tag("Black", &self.config.engines[self.fixture.players[1]].name);
    }

    fn further_tags(&self, mut tag: impl FnMut(&str, &dyn fmt::Display)) {
        const TIME: &str = "%Y-%m-%dT%H:%M:%S %z";
        let ended = Zoned::now();
        let seconds = ended.duration_since(&self.began).as_secs().max(0);
        let (hours, minutes) = (seconds / 3600, seconds / 60 % 60);
        tag("GameNumber", &self.fixture.game);
        tag("GameDuration", &format_args!("{hours:02}:{minutes:02}:{:02}", seconds % 60));
        tag("GameStartTime", &self.began.strftime(TIME));
        tag("GameEndTime", &ended.strftime(TIME));
        tag("PlyCount", &self.game.moves().len());
        tag("Termination", &self.summary.ending.termination());
        for (name, player) in ["EngineWhiteName", "EngineBlackName"].into_iter().zip(self.players) {
            player.engine.name().inspect(|value| tag(name, value));
        }
        let [white, black] =
            self.fixture.players.map(|index| &self.config.engines[index].time_control);
        if white == black {
            tag("TimeControl", white);
        } else {
            tag("WhiteTimeControl", white);
            tag("BlackTimeControl", black);
        }
    }

    fn movetext(&self, style: &PgnStyle, writer: &mut Writer) {
        let (moves, mut comment) = (self.game.moves(), String::new());
        let book_plies = moves.len() - self.infos.len();
        for (ply, (position, &mv)) in self.game.positions().iter().zip(moves).enumerate() {
            writer.play(position, Some(mv));
            if style.is_minimal {
                continue;
            }
            comment.clear();
            let _ = match ply.checked_sub(book_plies).map(|index| &self.infos[index]) {
                Some(info) if !info.is_book => describe(info, style, &mut comment),
                _ => comment.write_str("book"),
            };
            if ply + 1 == moves.len() {
                comment.extend([", ", self.reason]);
            }
            writer.comment(&comment);
        }
        if moves.is_empty() && !style.is_minimal {
            writer.comment(self.reason);
        }
    }
}

fn describe(info: &SearchInfo, style: &PgnStyle, text: &mut String) -> fmt::Result {
    match info.score {
        Some(Score::Centipawns(score)) => {
            let (sign, size) = (if score < 0 { '-' } else { '+' }, score.unsigned_abs());
            write!(text, "{sign}{}.{:02}", size / 100, size % 100)?;
        }
        // A mate is counted in plies.
        Some(Score::Mate(moves @ 1..)) => write!(text, "+M{}", 2 * i64::from(moves) - 1)?,
        Some(Score::Mate(moves)) => write!(text, "-M{}", -2 * i64::from(moves))?,
        None => {}
    }
    write!(text, "/{} {}", info.depth, Seconds(info.elapsed))?;
    for detail in &style.details {
        let latency = Seconds(info.elapsed.saturating_sub(info.reported_time));
        match detail {
            Detail::TimeLeft => write!(text, ", tl={}", Seconds(info.time_left)),
            Detail::Latency => write!(text, ", latency={latency}"),
            Detail::Nodes => write!(text, ", n={}", info.nodes),
            Detail::SelDepth => write!(text, ", sd={}", info.seldepth),
            Detail::Nps => write!(text, ", nps={}", info.nps),
            Detail::HashFull => write!(text, ", hashfull={}", info.hashfull),
            Detail::TbHits => write!(text, ", tbhits={}", info.tbhits),
            Detail::Pv => write!(text, ", pv=\"{}\"", info.pv),
        }?;
    }
    info.matched_lines.iter().flatten().try_for_each(|line| write!(text, ", line=\"{line}\""))
}

struct Seconds(Duration);

impl fmt::Display for Seconds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{:03}s", self.0.as_secs(), self.0.subsec_millis())
    }
}
