//! What each flag means.

use anyhow::{Context, Result, bail, ensure};
use plyforge_stats::{Model, Sprt};
use plyforge_tournament::{DrawRule, ResignRule};

use super::words::{Words, is_flag, unknown_key};
use super::{Request, milliseconds};
use crate::options::threads::cores;

const MAX_CONCURRENCY: usize = 4096;

impl Request {
    pub(super) fn take_flags(&mut self, mut words: Words<'_>) -> Result<()> {
        while let Some(word) = words.next()? {
            if is_flag(word) {
                self.take_flag(word, &mut words).with_context(|| word.to_owned())?;
            } else {
                self.engines.add_rival(word)?;
            }
        }
        Ok(())
    }

    fn take_flag(&mut self, flag: &str, words: &mut Words<'_>) -> Result<()> {
        let (plan, length) = (&mut self.plan, &mut self.length);
        match flag {
            "-engine" => self.engines.add(words)?,
            "-each" => words.pairs(|key, value| self.engines.set_for_each(key, value))?,
            "--tc" | "--nodes" | "--depth" | "--dir" => {
                self.engines.set_for_each(&flag[2..], words.value()?)?;
            }
            "--option" => self.engines.set_option_for_each(words.value()?)?,
            "-quick" => self.take_quick(words)?,
            "-startup-ms" => self.engines.startup = Some(milliseconds(words.value()?.positive()?)),
            "-ucinewgame-ms" => plan.timeouts.new_game = milliseconds(words.value()?.positive()?),
            "-ping-ms" => plan.timeouts.silence = Some(milliseconds(words.value()?.positive()?)),

            "-rounds" => length.rounds = Some(words.value()?.positive()?),
            "-games" => length.games = Some(words.value()?.positive()?),
            "-repeat" => length.games = Some(repeat(words)?.max(length.games.unwrap_or(1))),
            "-noswap" => length.keeps_colors = true,
            "-reverse" => length.is_reversed = true,
            "-seeds" => length.seeds = Some(words.value()?.positive()?),
            "-tournament" => {
                let kinds = [("roundrobin", false), ("round-robin", false), ("gauntlet", true)];
                length.is_gauntlet = words.value()?.choice(&kinds)?;
            }
            "-concurrency" | "--threads" => {
                plan.concurrency = concurrency(words.value()?.number()?)?;
            }
            "-force-concurrency" => self.forces_concurrency = true,
            "-recover" => plan.recover = true,
            "-wait" => plan.pause = milliseconds(words.value()?.number()?),

            "-openings" => words.pairs(|key, value| self.openings.set(key, value))?,
            "-srand" | "--seed" => self.given_seed = Some(words.value()?.number()?),
            "-variant" => {
                let variants = [("standard", false), ("fischerandom", true), ("chess960", true)];
                self.openings.is_chess960 = words.value()?.choice(&variants)?;
            }
            "--chess960" => self.openings.is_chess960 = true,
            "--strict" => self.openings.is_strict = true,

            "-sprt" => plan.sprt = Some(sprt(words)?),
            "-draw" => plan.adjudication.draw = Some(draw_rule(words)?),
            "-resign" => plan.adjudication.resign = Some(resign_rule(words)?),
            "-maxmoves" => {
                plan.adjudication.max_moves = Some(words.value()?.number()?).filter(|&n| n > 0);
            }
            "-check-mate-pvs" => plan.checks_mate_pvs = true,
            "-tb" | "-tbpieces" | "-tbignore50" | "-tbadjudicate" => {
                bail!("tablebase adjudication is not supported; use -resign and -draw instead")
            }
            "-debug" => bail!("this flag is not supported; --log FILE records the whole exchange"),
            _ => self.take_output_flag(flag, words)?,
        }
        Ok(())
    }

    /// fastchess's shorthand, spelt out.
    fn take_quick(&mut self, words: &mut Words<'_>) -> Result<()> {
        let mut spelt = Vec::new();
        words.pairs(|key, value| {
            let (flag, key, more) = match key {
                "cmd" => ("-engine", "cmd", "tc=10+0.1"),
                "book" => ("-openings", "file", "order=random"),
                _ => return Err(unknown_key(key, "cmd and book")),
            };
            spelt.extend([flag.to_owned(), format!("{key}={}", value.0), more.to_owned()]);
            Ok(())
        })?;
        let rest = "-rounds 25000 -concurrency -2 -recover -output format=cutechess \
                    -draw movenumber=30 movecount=8 score=8";
        spelt.extend(rest.split(' ').map(String::from));
        self.take_flags(Words::new(&spelt))
    }
}

fn repeat(words: &mut Words<'_>) -> Result<u32> {
    let count = words.value_if(|word| word.parse::<u32>().is_ok());
    count.map_or(Ok(2), |count| count.choice(&[("1", 1), ("2", 2)]))
}

/// Zero or less counts back from the number of cores.
fn concurrency(number: isize) -> Result<usize> {
    let games = if number > 0 { number as usize } else { cores().saturating_add_signed(number) };
    ensure!(games <= MAX_CONCURRENCY, "at most {MAX_CONCURRENCY} games are played at once");
    Ok(games.max(1))
}

fn sprt(words: &mut Words<'_>) -> Result<Sprt> {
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

fn draw_rule(words: &mut Words<'_>) -> Result<DrawRule> {
    let mut rule = DrawRule::new(0, 1, 0);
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

fn resign_rule(words: &mut Words<'_>) -> Result<ResignRule> {
    let mut rule = ResignRule::new(1, 0, false);
    words.pairs(|key, value| {
        match key {
            "movecount" => rule.move_count = value.positive()?,
            "score" => rule.score = value.number()?,
            "twosided" => rule.is_two_sided = value.switch()?,
            _ => return Err(unknown_key(key, "movecount, score and twosided")),
        }
        Ok(())
    })?;
    Ok(rule)
}
