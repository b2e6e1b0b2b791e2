use super::*;

/// An answer in which `{move}`, `{count}` and `{total}` stand for what they say.
fn answer(form: [&str; 2], moves: &[(&str, &str)], total: &str) -> Vec<String> {
    let [move_line, ending] = form;
    let lines =
        moves.iter().map(|(mv, count)| move_line.replace("{move}", mv).replace("{count}", count));
    let text = lines.chain([ending.replace("{total}", total)]).collect::<Vec<_>>().join("\n");
    text.lines().map(str::to_owned).collect()
}

fn read(form: [&str; 2], moves: &[(&str, &str)], total: &str) -> (u128, Option<Vec<String>>) {
    let sample = answer(form, &[("e2e4", "200"), ("g1f3", "200")], "400");
    let layout = Layout::learn(&sample, None).unwrap_or_else(|| panic!("{form:?}"));
    let mut reading = Reading::new(&layout, Position::START);
    answer(form, moves, total).iter().for_each(|line| reading.take(line));
    let count = reading.finish().unwrap();
    let spell = |(mv, count)| format!("{mv} {count}");
    (count.total, count.moves.map(|moves| moves.into_iter().map(spell).collect()))
}

#[test]
fn totals_are_found_among_other_numbers() {
    for ending in [
        "\nNodes searched: {total}",
        "{total}",
        "total: {total}",
        "Moves: 20\nTotal nodes: {total}\nTotal time: 3 ms\nNodes/second: 7",
        "info depth 2 time 0 nodes {total} nps 9",
        "perft(2)={total} (0.01 s)",
        "{total} nodes in 3 ms\n17 knps",
        "depth 1 nodes 20\ndepth 2 nodes {total}",
        "\x1b[1mNodes\x1b[0m \x1b[32m{total}\x1b[0m",
    ] {
        assert_eq!(read(["", ending], &[], "4,865,609"), (4_865_609, None), "{ending}");
    }
}

#[test]
fn moves_are_read_in_any_spelling() {
    let moves = [("d7d8B", "351,079"), ("Ng1-f3", "2"), ("b7xa8=Q+", "3"), ("O-O", "0")];
    let expected = ["d7d8b 351079", "g1f3 2", "b7a8q 3", "e1g1 0"].map(str::to_owned).to_vec();
    for line in [
        "{move}: {count}",
        "{move} {count}",
        "7 {move} {count}",
        " 7. {move} - {count} (3 ms)",
        "info string move {move} nodes {count}",
        "{count} {move}",
    ] {
        for ending in ["nodes {total}", ""] {
            assert_eq!(read([line, ending], &moves, "351084"), (351_084, Some(expected.clone())));
        }
    }
}

#[test]
fn a_wrong_sample_is_still_an_answer_but_a_refusal_is_not() {
    let learn = |line: &str, label| Layout::learn(&[line.to_owned()], label).is_some();
    assert!(learn("Nodes: 380", None) && learn("380", None) && learn("sum 7", Some("Sum:")));
    assert!(!learn("Unknown command: perft 2", None) && !learn("2", None) && !learn("sum 7", None));
}

#[test]
fn promotions_that_are_printed_alike_leave_only_the_total() {
    let form = ["{move}: {count}", "nodes {total}"];
    let layout = Layout::learn(&answer(form, &[("e2e4", "200"), ("g1f3", "200")], "400"), None);
    let (layout, position) = (layout.unwrap(), "8/P7/8/8/8/8/8/K1k5 w - - 0 1".parse().unwrap());
    let mut reading = Reading::new(&layout, position);
    answer(form, &[("a7a8", "1"); 4], "4").iter().for_each(|line| reading.take(line));
    assert_eq!(reading.finish(), Some(Count { total: 4, moves: None }));
}
