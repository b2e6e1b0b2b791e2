//! Alpha-beta on material, a few plies deep. Further iterations only repeat the last.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};
use std::{hint, process, thread};

use plyforge_movegen::{Bitboard, Color, Move, PieceKind, Position};
use plyforge_system::CpuClock;
use plyforge_uci::protocol::Go;

use crate::faults::has;

const MATE: i32 = 30_000;
const REAL_DEPTH: u32 = 4;
const VALUES: [i32; 6] = [100, 300, 300, 500, 900, 0];

#[derive(Default)]
pub(crate) struct Signals {
    pub(crate) stop: AtomicBool,
    pub(crate) ponder: AtomicBool,
    pub(crate) is_searching: AtomicBool,
}

/// Each position so far, with its halfmove clock.
#[derive(Clone)]
pub(crate) struct Game(Vec<(Position, u32)>);

pub(crate) struct Search {
    game: Game,
    go: Go,
    signals: Arc<Signals>,
    began: Instant,
    time: Option<Duration>,
    pub(crate) lines: usize,
    pub(crate) nodes: u64,
}

type Line = (i32, Vec<Move>);

impl Default for Game {
    fn default() -> Self {
        Self::new(Position::START)
    }
}

impl Game {
    pub(crate) fn new(start: Position) -> Self {
        Self(vec![(start, if has("fen-clock-ignored") { 0 } else { start.halfmove_clock() })])
    }

    pub(crate) fn position(&self) -> &Position {
        &self.0[self.0.len() - 1].0
    }

    pub(crate) fn play(&mut self, mv: Move) {
        let (position, clock) = self.0[self.0.len() - 1];
        let resets =
            position.is_capture(mv) || mv.kind() == PieceKind::Pawn && !has("pawn-keeps-clock");
        self.0.push((position.after(mv), if resets { 0 } else { clock + 1 }));
    }

    fn is_fifty_moves(&self) -> bool {
        self.0[self.0.len() - 1].1 >= 100 + u32::from(has("fifty-one-moves"))
    }

    fn is_repetition(&self, ply: usize) -> bool {
        let (now, clock) = &self.0[self.0.len() - 1];
        let reach =
            if has("history-forgotten") { ply.min(*clock as usize) } else { *clock as usize };
        let earlier = self.0.iter().rev().take(reach + 1).skip(2).step_by(2).map(|it| &it.0);
        if has("repeats-board-only") {
            return earlier.into_iter().any(|earlier| earlier.board() == now.board());
        }
        // These two wait for the third time, or a fault of one occurrence could not show.
        let same = earlier.filter(|earlier| earlier.repeats(now));
        if has("repeats-double-step") {
            return same.filter(|it| it.skipped_square() == now.skipped_square()).count() > 1;
        }
        if has("repeats-only-at-root") {
            return ply == 1 && same.count() > 1;
        }
        same.count() > 0
    }

    fn is_dead(&self) -> bool {
        let board = self.position().board();
        let minors = board.by_kind(PieceKind::Knight) | board.by_kind(PieceKind::Bishop);
        board.occupied().len() == 2 + minors.len() && minors.len() < 2 && !has("bishop-wins")
    }
}

impl Search {
    pub(crate) fn new(game: Game, mut go: Go, signals: Arc<Signals>) -> Self {
        go.depth = go.depth.map(|depth| match () {
            () if has("depth-ignored") => 20,
            () => depth + u32::from(has("depth-one-more")),
        });
        go.nodes = go.nodes.map(|nodes| if has("nodes-ignored") { 100 * nodes } else { nodes });
        go.depth = go.depth.or(go.nodes.and(has("nodes-end-at-once").then_some(1)));
        go.mate = go.mate.filter(|_| !has("mate-ignored"));
        let time = budget(&go, game.position().side_to_move());
        Self { game, go, signals, began: Instant::now(), time, lines: 1, nodes: 0 }
    }

    pub(crate) fn run(&mut self, remembered: &mut HashMap<Bitboard, Move>) {
        let root = *self.game.position();
        let mut pv = self.deepen();
        let found_mate = pv.iter().fold(root, |position, &mv| position.after(mv)).is_checkmate();
        let must_wait = self.go.infinite && !(found_mate && has("infinite-ends-on-mate"));
        let is_limited =
            self.go.depth.is_some() || self.go.nodes.is_some() || self.go.mate.is_some();
        let is_unlimited = !self.go.infinite && !is_limited && self.time.is_none();
        while !self.is_stopped() && (must_wait || is_unlimited || self.signals.ponder.load(SeqCst))
        {
            thread::sleep(Duration::from_millis(2));
        }
        while self.time.is_some() && !self.is_over() {
            thread::sleep(Duration::from_millis(1));
        }
        let allowed = self.go.move_time.or(self.go.time[root.side_to_move().index()]);
        if allowed.is_some_and(|allowed| self.time > Some(allowed)) {
            work_overtime();
        }
        if let (Some(best), true) = (pv.first_mut(), has("table-move-trusted")) {
            *best = *remembered.entry(root.board().occupied()).or_insert(*best);
            pv.truncate(1);
        }
        if has("no-move-in-a-hurry") && self.time == Some(Duration::ZERO) {
            pv.clear();
        }
        self.signals.is_searching.store(false, SeqCst);
        self.signals.stop.store(false, SeqCst);
        let reply = match pv[..] {
            [] if has("silent-when-mated") => return,
            [] => "0000".to_owned(),
            [best, ..] if has("promotion-unspelt") => self.spell(best)[..4].to_owned(),
            [best] => self.spell(best),
            [best, _, ..] if has("ponders-own-move") => format!("{0} ponder {0}", self.spell(best)),
            [best, answer, ..] => format!("{} ponder {}", self.spell(best), self.spell(answer)),
        };
        println!(
            "{}",
            vec![format!("bestmove {reply}"); 1 + usize::from(has("bestmove-twice"))].join("\n")
        );
    }

    fn deepen(&mut self) -> Vec<Move> {
        let root = *self.game.position();
        let mut moves = moves(&root);
        if !self.go.search_moves.is_empty() && !has("searchmoves-ignored") {
            moves.retain(|&mv| self.go.search_moves.contains(&root.uci(mv)));
        }
        let mut lines: Vec<Line> = moves.iter().map(|&mv| (0, vec![mv])).collect();
        let last = self.go.depth.unwrap_or(if self.go.nodes.is_some() { 99 } else { REAL_DEPTH });
        for depth in (1..=last).take_while(|_| !moves.is_empty()) {
            if depth <= REAL_DEPTH || self.go.nodes.is_some() {
                let Some(deeper) = self.iterate(&lines, depth) else { break };
                lines = deeper;
            }
            for rank in 0..self.lines.min(lines.len()) {
                self.report(depth, rank, &lines[if has("multipv-repeats") { 0 } else { rank }]);
            }
        }
        if self.go.nodes.is_some() {
            println!("info nodes {}", self.nodes);
        }
        lines.into_iter().next().unwrap_or_default().1
    }

    fn iterate(&mut self, lines: &[Line], depth: u32) -> Option<Vec<Line>> {
        let mut deeper: Vec<Line> = Vec::new();
        for (_, pv) in lines {
            let alpha = deeper.get(self.lines - 1).map_or(-MATE, |line| line.0);
            let line = self.try_move(pv[0], depth, 0, alpha, MATE)?;
            deeper.insert(deeper.partition_point(|better| better.0 >= line.0), line);
        }
        Some(deeper)
    }

    fn try_move(
        &mut self,
        mv: Move,
        depth: u32,
        ply: usize,
        alpha: i32,
        beta: i32,
    ) -> Option<Line> {
        self.game.play(mv);
        let line = self.node(depth - 1, ply + 1, -beta, -alpha);
        self.game.0.pop();
        let (score, mut pv) = line?;
        pv.insert(0, mv);
        Some((-score, pv))
    }

    fn node(&mut self, depth: u32, ply: usize, mut alpha: i32, beta: i32) -> Option<Line> {
        self.nodes += 1;
        if ply > 1 && self.nodes.is_multiple_of(64) && self.is_over() {
            return None;
        }
        let position = *self.game.position();
        let is_stuck = match has("no-en-passant-evasion") && position.is_check() {
            true => position.legal_moves().iter().all(|mv| mv.is_en_passant()),
            false => !position.has_legal_move(),
        };
        let is_fifty = self.game.is_fifty_moves();
        if is_stuck
            && (position.is_check() || has("stalemate-wins"))
            && !(is_fifty && has("draw-before-mate"))
        {
            return Some((ply as i32 - MATE, Vec::new()));
        }
        if is_stuck || is_fifty || self.game.is_dead() || self.game.is_repetition(ply) {
            return Some((0, Vec::new()));
        }
        if depth == 0 {
            return Some((material(&position), Vec::new()));
        }
        let mut best = (-MATE, Vec::new());
        for mv in moves(&position) {
            let line = self.try_move(mv, depth, ply, alpha, beta)?;
            if line.0 > best.0 {
                (alpha, best) = (alpha.max(line.0), line);
            }
            if alpha >= beta {
                break;
            }
        }
        Some(best)
    }

    fn report(&self, depth: u32, rank: usize, (score, pv): &Line) {
        let is_black = self.game.position().side_to_move() == Color::Black;
        let score = if is_black && has("score-for-white") { -score } else { *score };
        let sign = if has("mated-is-positive") { 1 } else { score.signum() };
        let score = match MATE - score.abs() {
            _ if has("no-score") => String::new(),
            plies @ ..100 if has("mate-in-plies") => format!("score mate {}", sign * plies),
            plies @ ..100 => format!("score mate {}", sign * ((plies + 1) / 2)),
            _ => format!("score cp {score}"),
        };
        let stale = pv.last().filter(|_| has("pv-runs-on") && pv.len() < depth as usize);
        let pv: Vec<_> = pv.iter().chain(stale).map(|&mv| self.spell(mv)).collect();
        let time = format!(
            "{}{}",
            self.began.elapsed().as_millis(),
            if has("fractional-time") { ".5" } else { "" }
        );
        if has("torn-lines") && depth == 2 {
            print!("info depth {depth} ");
        }
        let (rank, nodes, pv) = (rank + 1, self.nodes, pv.join(" "));
        println!("info depth {depth} multipv {rank} {score} nodes {nodes} time {time} pv {pv}");
    }

    fn spell(&self, mv: Move) -> String {
        mv.to_uci(self.game.position().is_chess960() && !has("standard-castling")).to_string()
    }

    fn is_stopped(&self) -> bool {
        self.signals.stop.load(SeqCst)
    }

    fn is_over(&self) -> bool {
        let is_late = self.time.is_some_and(|time| self.began.elapsed() >= time);
        self.is_stopped()
            || is_late && !self.signals.ponder.load(SeqCst)
            || self.go.nodes.is_some_and(|most| self.nodes >= most)
    }
}

/// On a busy machine, only processor time proves that lateness is the engine's own.
fn work_overtime() {
    let clock = CpuClock::of_group(process::id());
    let (began, time) = (clock.now(), Duration::from_millis(200));
    if began.is_zero() {
        return thread::sleep(2 * time);
    }
    while clock.now() < began + time {
        hint::spin_loop();
    }
}

fn budget(go: &Go, side: Color) -> Option<Duration> {
    if let Some(time) = go.move_time {
        return Some(if has("movetime-tripled") { 3 * time } else { time });
    }
    if has("needs-both-clocks") && go.time.contains(&None) {
        return None;
    }
    let clock = go.time[if has("opponents-clock") { !side } else { side }.index()]?;
    let increment = go.increment[side.index()].unwrap_or_default();
    Some(match go.moves_to_go {
        Some(1) if has("last-move-overspends") => 2 * clock,
        _ if has("increment-in-advance") => clock / 100 + increment / 2,
        _ => Duration::from_millis(clock.as_millis() as u64 / 100),
    })
}

/// Captures of the greatest pieces first.
fn moves(position: &Position) -> Vec<Move> {
    let mut moves = position.legal_moves().to_vec();
    moves.retain(|&mv| {
        !(mv.castling().is_some() && has("never-castles")
            || mv.is_en_passant() && has("never-en-passant")
            || is_under_promotion(mv) && has("only-queens"))
    });
    moves.sort_by_key(|&mv| position.captured(mv).map_or(0, |kind| -VALUES[kind.index()]));
    moves
}

pub(crate) fn is_under_promotion(mv: Move) -> bool {
    mv.promotion().is_some_and(|kind| kind != PieceKind::Queen)
}

fn material(position: &Position) -> i32 {
    let (board, us) = (position.board(), position.side_to_move());
    let lead = |kind| board.pieces(us, kind).len() as i32 - board.pieces(!us, kind).len() as i32;
    PieceKind::ALL.into_iter().map(|kind| VALUES[kind.index()] * lead(kind)).sum()
}
