//! The values of flags that are more than a word or a number.

use std::path::Path;

use anyhow::{Result, ensure};
use plyforge_stats::{Model, Sprt};

use super::words::{Value, Words, unknown_key};
use crate::{Column, DrawRule, LogFile, LogLevel, OutputFile, ResignRule};

const MAX_CONCURRENCY: usize = 4096;

/// `3,5,7-11`, or nothing for all.
pub(super) fn core_list(words: &mut Words<'_>) -> Result<Vec<usize>> {
    let list = words.value_if(|word| word.starts_with(|letter: char| letter.is_ascii_digit()));
    let mut cores = Vec::new();
    for range in list.iter().flat_map(|list| list.0.split(',')) {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let [first, last]: [u16; 2] = [Value(first).number()?, Value(last).number()?];
        ensure!(first <= last, "`{range}` runs backwards");
        cores.extend(usize::from(first)..=last.into());
    }
    Ok(cores)
}

/// A named format of cutechess-cli's, less its columns by colour and by ending, or a list.
pub(super) fn columns(Value(format): Value<'_>) -> Result<Vec<Column>> {
    use Column::{DrawRatio, Draws, Elo, Error, Games, Losses, Name, Points, Rank, Score, Wins};
    let list = match format {
        "minimal" => "Rank,Name",
        "small" => "Rank,Name,Games,Points",
        "short" => "Rank,Name,Elo,Games",
        "concise" => "Rank,Name,Elo,Error,Games",
        "default" => "Rank,Name,Elo,Error,Games,Score,DScore",
        "with-points" => "Rank,Name,Elo,Error,Games,Points,Score,DScore",
        "ordo" => "Rank,Name,Elo,Points,Games,Score",
        "wide" | "wide2" | "wide3" | "per-color" | "term" | "draws" => {
            "Rank,Name,Elo,Error,Games,W,L,D,Points,Score,DScore"
        }
        list => list,
    };
    let names = "Rank Name Elo Error Games W L D Points Score DScore".split(' ');
    let all = [Rank, Name, Elo, Error, Games, Wins, Losses, Draws, Points, Score, DrawRatio];
    let choices: Vec<_> = names.zip(all).collect();
    list.split(',').map(|name| Value(name.trim()).choice(&choices)).collect()
}

/// Zero or less counts back from the number of cores.
pub(super) fn concurrency(value: Value<'_>) -> Result<usize> {
    let number: isize = value.number()?;
    let games = if number > 0 {
        number as usize
    } else {
        plyforge_system::cores().saturating_add_signed(number)
    };
    ensure!(games <= MAX_CONCURRENCY, "at most {MAX_CONCURRENCY} games are played at once");
    Ok(games.max(1))
}

pub(super) fn sprt(words: &mut Words<'_>) -> Result<Sprt> {
    let (mut elos, mut alpha, mut beta, mut model) = ([0.0; 2], 0.05, 0.05, Model::default());
    words.pairs(|key, value| {
        match key {
            "elo0" => elos[0] = value.number()?,
            "elo1" => elos[1] = value.number()?,
            "alpha" => alpha = value.number()?,
            "beta" => beta = value.number()?,
            "model" => model = value.0.parse()?,
            _ => return Err(unknown_key(key, "elo0, elo1, alpha, beta and model")),
        }
        Ok(())
    })?;
    Ok(Sprt::new(model, elos, alpha, beta)?)
}

pub(super) fn draw_rule(words: &mut Words<'_>) -> Result<DrawRule> {
    let mut rule = DrawRule { move_number: 0, move_count: 1, score: 0 };
    words.pairs(|key, value| {
        match key {
            "movenumber" => rule.move_number = value.number()?,
            "movecount" => rule.move_count = value.number()?,
            "score" => rule.score = value.number()?,
            _ => return Err(unknown_key(key, "movenumber, movecount and score")),
        }
        Ok(())
    })?;
    Ok(rule)
}

/// A count of zero turns it off, as in cutechess-cli.
pub(super) fn resign_rule(words: &mut Words<'_>) -> Result<Option<ResignRule>> {
    let mut rule = ResignRule { move_count: 1, score: 0, is_two_sided: false };
    words.pairs(|key, value| {
        match key {
            "movecount" => rule.move_count = value.number()?,
            "score" => rule.score = value.number()?,
            "twosided" => rule.is_two_sided = value.switch()?,
            _ => return Err(unknown_key(key, "movecount, score and twosided")),
        }
        Ok(())
    })?;
    Ok((rule.move_count > 0).then_some(rule))
}

/// `file=FILE append=…` and other keys, or cutechess-cli's bare `FILE`. The path may stay empty.
pub(super) fn game_file(
    words: &mut Words<'_>,
    mut other_key: impl FnMut(&str, Value<'_>) -> Result<()>,
) -> Result<OutputFile> {
    let bare = words.value_if(|word| !word.contains('=')).map(Value::text).transpose()?;
    let mut file = OutputFile { path: bare.unwrap_or_default(), overwrites: false };
    words.pairs(|key, value| {
        match key {
            "file" => file.path = value.text()?,
            "append" => file.overwrites = !value.switch()?,
            _ => other_key(key, value)?,
        }
        Ok(())
    })?;
    ensure!(file.path != Path::new("-"), "standard output holds the results; name a file");
    Ok(file)
}

pub(super) fn log_file(words: &mut Words<'_>) -> Result<LogFile> {
    use LogLevel::{Errors, Games, Warnings};
    let levels =
        [("trace", Games), ("info", Games), ("warn", Warnings), ("err", Errors), ("fatal", Errors)];
    let mut log = LogFile::default();
    words.pairs(|key, value| {
        match key {
            "file" => log.file.path = value.text()?,
            "append" => log.file.overwrites = !value.switch()?,
            "level" => log.level = value.choice(&levels)?,
            "engine" => log.has_exchange = value.switch()?,
            // `false` only allows a delay, and there never is one.
            "realtime" => _ = value.switch()?,
            "compress" => log.is_compressed = value.switch()?,
            _ => {
                return Err(unknown_key(key, "file, level, engine, append, compress and realtime"));
            }
        }
        Ok(())
    })?;
    ensure!(log.file.path != Path::new(""), "it needs file=");
    Ok(log)
}
