//! A rating list's crosstable, and its part of a page. `match` and `elo` show the same.

use anyhow::Result;
use minijinja::context;
use plyforge_tournament::{RatingList, Standing};

use crate::report::html;
use crate::report::output::safe;
use crate::report::table::{Left, Right, Table, grouped};

/// A wider crosstable fits no terminal and no page. The JSON holds it whatever its size.
const MAX_CROSSTABLE: usize = 24;

/// A rating or its error, and never `-0.0`.
pub(crate) fn rating(number: Option<f64>, decimals: usize) -> String {
    let scale = 10_f64.powi(decimals as i32);
    number.map_or("-".to_owned(), |it| format!("{:.decimals$}", (it * scale).round() / scale + 0.0))
}

/// What the ratings are measured from.
pub(crate) fn scale(list: &RatingList) -> String {
    let origin = match list.anchor() {
        Some(player) => format!("are counted from {}", safe(&player.name)),
        None => "average 0".to_owned(),
    };
    let mut text = format!("The ratings {origin}, and the errors are 95% intervals.\n");
    if list.players().iter().any(|player| player.rating.is_none()) {
        text += "A rating needs points both won from and lost to the rated players.\n";
    }
    text
}

/// Each player's points and games against each other, who are headed by their ranks.
pub(crate) fn crosstable(list: &RatingList) -> String {
    let rows = crosstable_rows(list);
    if rows.is_empty() {
        return String::new();
    }
    let ranks = Vec::from_iter((1..=rows.len()).map(|rank| rank.to_string()));
    let columns = [("Rank", Right), ("Against", Left)].into_iter();
    let mut table = Table::new(columns.chain(ranks.iter().map(|rank| (rank.as_str(), Right))));
    for (rank, row) in ranks.iter().zip(&rows) {
        table.row([rank].into_iter().chain(row).map(|cell| safe(cell)));
    }
    table.to_string()
}

pub(crate) fn html_section(list: &RatingList, decimals: usize) -> Result<String> {
    let ratings = Vec::from_iter(list.ranked().into_iter().map(|player| {
        let [elo, error] = [player.rating, player.rating_error].map(|it| rating(it, decimals));
        let (games, percent) = (grouped(player.score.games()), player.score.percent());
        [player.name.clone(), elo, error, games, format!("{percent:.1}%")]
    }));
    let values = context! { ratings, scale => scale(list), crosstable => crosstable_rows(list) };
    html::fragment(include_str!("ratings.html"), values)
}

fn crosstable_rows(list: &RatingList) -> Vec<Vec<String>> {
    let players = list.ranked();
    let row = |player: &&Standing| {
        let cells = players.iter().map(|opponent| match list.score(player, opponent) {
            Some(score) => format!("{}/{}", score.points(), score.games()),
            None => "-".to_owned(),
        });
        [player.name.clone()].into_iter().chain(cells).collect()
    };
    players.iter().filter(|_| (3..=MAX_CROSSTABLE).contains(&players.len())).map(row).collect()
}
