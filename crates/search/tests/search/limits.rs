//! Limits, threads and repeatability.

use std::time::Duration;

use plyforge_movegen::Backend;
use plyforge_search::{Clock, Control, Depth, Request, Searcher};

use crate::{KIWIPETE, START, find, play_out, search, to_depth};

#[test]
fn one_thread_repeats_itself_on_every_back_end_with_or_without_statistics() {
    let mut by_nodes = Request::new(START.parse().unwrap());
    by_nodes.limits.nodes = Some(20_001);
    let mut searcher = Searcher::new(2).unwrap();
    for mut request in [to_depth(KIWIPETE, 8), by_nodes] {
        let first = search(&request);
        for backend in Backend::available() {
            searcher.set_backend(backend);
            request.statistics = !request.statistics;
            let again = searcher.search(&request, &Control::new(), |_| {});
            assert_eq!((again.nodes, &again.lines), (first.nodes, &first.lines), "{backend}");
            assert_eq!(again.statistics.is_some(), request.statistics);
        }
    }
}

#[test]
fn a_node_limit_is_met_exactly() {
    let mut request = Request::new(KIWIPETE.parse().unwrap());
    for nodes in [1000, 4097, 12_345] {
        request.limits.nodes = Some(nodes);
        assert_eq!(search(&request).nodes, nodes);
    }
}

#[test]
fn each_iteration_is_reported_up_to_the_depth_limit() {
    let mut depths = Vec::new();
    let note_depth =
        |result: &plyforge_search::SearchResult| depths.push(result.lines[0].depth.plies());
    Searcher::new(1).unwrap().search(&to_depth(START, 5), &Control::new(), note_depth);
    assert_eq!(depths, [1, 2, 3, 4, 5]);
}

#[test]
fn the_statistics_fit_together() {
    let mut request = to_depth(KIWIPETE, 8);
    request.statistics = true;
    let result = search(&request);
    let counts = result.statistics.unwrap();
    assert_eq!(counts.nodes, result.nodes);
    for (part, whole) in [
        (counts.quiescence_nodes, counts.nodes),
        (counts.table_hits, counts.table_probes),
        (counts.first_move_cutoffs, counts.cutoffs),
        (counts.last_iteration_nodes + counts.previous_iteration_nodes, counts.nodes),
    ] {
        assert!(0 < part && part < whole, "{counts:?}");
    }
}

#[test]
fn the_earliest_stop_still_gives_a_legal_move() {
    let captures_without_end =
        "qqqqkqqq/qqqqqqqq/qqqqqqqq/8/8/QQQQQQQQ/QQQQQQQQ/QQQQKQQQ w - - 0 1";
    for fen in [KIWIPETE, captures_without_end] {
        for way in 0..4 {
            let (mut request, control) = (Request::new(fen.parse().unwrap()), Control::new());
            match way {
                0 => control.stop(),
                1 => request.limits.nodes = Some(0),
                2 => request.limits.time = Some(Duration::ZERO),
                _ => request.limits.clock = Some(Clock::default()),
            }
            let result = Searcher::new(1).unwrap().search(&request, &control, |_| {});
            assert!(request.position().is_legal(result.best_move().unwrap()));
            assert!(result.nodes <= 5000, "{fen}");
        }
    }
}

#[test]
fn the_clock_runs_only_after_a_ponder_hit() {
    let (mut request, control) = (Request::new(START.parse().unwrap()), Control::pondering());
    request.limits.clock = Some(Clock::default());
    let result = Searcher::new(1).unwrap().search(&request, &control, |result| {
        if result.lines[0].depth == Depth::new(9) {
            control.ponder_hit();
        }
    });
    assert_eq!(result.lines[0].depth, Depth::new(9));
}

#[test]
fn several_lines_are_distinct_legal_and_in_order() {
    let mut request = to_depth(START, 5);
    for (asked, expected) in [(4, 4), (99, 20)] {
        request.lines = asked;
        let lines = search(&request).lines;
        assert!(lines.is_sorted_by_key(|line| -line.score));
        let mut firsts: Vec<_> = lines.iter().map(|line| line.moves[0]).collect();
        firsts.sort();
        firsts.dedup();
        assert_eq!((lines.len(), firsts.len()), (expected, expected));
        for line in lines {
            play_out(*request.position(), &line.moves);
        }
    }
}

#[test]
fn only_the_given_moves_are_considered() {
    let mut request = to_depth("6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1", 6);
    request.moves = ["a1b1", "g1f1"].map(|uci| find(request.position(), uci)).into();
    request.lines = 5;
    let lines = search(&request).lines;
    assert_eq!(lines.len(), 2);
    assert!(lines.iter().all(|line| request.moves.contains(&line.moves[0])));
}

#[test]
fn several_threads_find_a_mate_and_share_a_node_limit() {
    let mut searcher = Searcher::new(2).unwrap();
    searcher.set_threads(3);
    let ladder = to_depth("8/8/7k/R7/1R6/8/8/K7 w - - 0 1", 12);
    let result = searcher.search(&ladder, &Control::new(), |_| {});
    assert!(play_out(*ladder.position(), &result.lines[0].moves).is_checkmate());

    let mut request = Request::new(KIWIPETE.parse().unwrap());
    request.limits.nodes = Some(50_000);
    let nodes = searcher.search(&request, &Control::new(), |_| {}).nodes;
    assert!((50_000..52_000).contains(&nodes), "{nodes}");
}

#[test]
fn a_table_that_cannot_be_had_is_an_error() {
    let mut searcher = Searcher::new(1).unwrap();
    for mib in [1 << 31, usize::MAX] {
        assert!(searcher.resize_table(mib).unwrap_err().to_string().contains("cannot allocate"));
    }
    assert!(searcher.search(&to_depth(START, 3), &Control::new(), |_| {}).best_move().is_some());
}
