//! The grammar of fastchess's command line: `-flag`, `-flag VALUE` and `-flag key=value…`.

use std::fmt::Display;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Error, Result, anyhow, bail};

/// The words that are still to be read.
#[derive(Debug)]
pub(super) struct Words<'a> {
    rest: &'a [String],
    /// What followed the `=` of `--flag=value`.
    attached: Option<&'a str>,
}

/// A word that is a flag's value, or the value of one of its keys.
#[derive(Clone, Copy, Debug)]
pub(super) struct Value<'a>(pub(super) &'a str);

impl<'a> Words<'a> {
    pub(super) fn new(words: &'a [String]) -> Self {
        Self { rest: words, attached: None }
    }

    /// The next flag, or a word that belongs to none.
    pub(super) fn next(&mut self) -> Option<&'a str> {
        let word = self.rest.split_off_first()?;
        let split = word.split_once('=').filter(|_| word.starts_with("--"));
        self.attached = split.map(|(_, value)| value);
        Some(split.map_or(word, |(flag, _)| flag))
    }

    /// Refuses a value that the flag has left attached.
    pub(super) fn end(&self) -> Result<()> {
        self.attached.map_or(Ok(()), |_| bail!("it takes no value"))
    }

    /// The number of words before the next flag.
    pub(super) fn count_values(&self) -> usize {
        self.rest.iter().take_while(|word| !is_flag(word)).count()
    }

    pub(super) fn skip_values(&mut self) {
        self.rest = &self.rest[self.count_values()..];
    }

    pub(super) fn value(&mut self) -> Result<Value<'a>> {
        self.value_if(|_| true).context("it needs a value")
    }

    /// The next word, if it is no flag and passes the test.
    pub(super) fn value_if(&mut self, test: impl Fn(&str) -> bool) -> Option<Value<'a>> {
        self.attached.take().map(Value).or_else(|| {
            let word = self.rest.first().filter(|word| !is_flag(word) && test(word))?;
            self.rest = &self.rest[1..];
            Some(Value(word))
        })
    }

    /// Every word up to the next flag, joined by spaces.
    pub(super) fn phrase(&mut self) -> Result<String> {
        let mut words = vec![self.value()?.0];
        words.extend(std::iter::from_fn(|| self.value_if(|_| true)).map(|word| word.0));
        Ok(words.join(" "))
    }

    /// Hands each `key=value` that comes next to `take`.
    pub(super) fn pairs(
        &mut self,
        mut take: impl FnMut(&'a str, Value<'a>) -> Result<()>,
    ) -> Result<()> {
        while let Some(Value(word)) = self.value_if(|word| word.contains('=')) {
            let (key, value) = word.split_once('=').unwrap_or((word, ""));
            take(key, Value(value)).with_context(|| word.to_owned())?;
        }
        Ok(())
    }

    /// The value of a flag's one key.
    pub(super) fn only_key(&mut self, wanted: &str) -> Result<Value<'a>> {
        let mut found = None;
        self.pairs(|key, value| {
            found = Some(value);
            if key == wanted { Ok(()) } else { Err(unknown_key(key, format!("only {wanted}"))) }
        })?;
        found.with_context(|| format!("it needs {wanted}="))
    }
}

impl Value<'_> {
    pub(super) fn number<T: FromStr>(self) -> Result<T> {
        self.0.parse().map_err(|_| anyhow!("`{}` is not a number that fits here", self.0))
    }

    pub(super) fn positive<T: FromStr + PartialOrd + From<u8>>(self) -> Result<T> {
        let number = self.number().ok().filter(|number| *number >= T::from(1));
        number.with_context(|| format!("`{}` is not a whole number above 0, in range", self.0))
    }

    /// Zero is no limit.
    pub(super) fn limit<T: FromStr + PartialEq + Default>(self) -> Result<Option<T>> {
        Ok(Some(self.number()?).filter(|number| *number != T::default()))
    }

    pub(super) fn milliseconds(self) -> Result<Duration> {
        Ok(Duration::from_millis(self.number::<u32>()?.into()))
    }

    pub(super) fn timeout(self) -> Result<Duration> {
        self.positive::<u32>().and(self.milliseconds())
    }

    pub(super) fn switch(self) -> Result<bool> {
        self.choice(&[("true", true), ("false", false)])
    }

    pub(super) fn choice<T: Copy>(self, choices: &[(&str, T)]) -> Result<T> {
        let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(self.0));
        chosen.map(|(_, value)| *value).with_context(|| {
            let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
            format!("`{}` is not supported; use {}", self.0, names.join(" or "))
        })
    }

    pub(super) fn text<T: for<'t> From<&'t str>>(self) -> Result<T> {
        if self.0.is_empty() { Err(anyhow!("the value is empty")) } else { Ok(self.0.into()) }
    }
}

pub(super) fn unknown_key(key: &str, known: impl Display) -> Error {
    anyhow!("`{key}` is not supported; the keys are {known}")
}

/// `-` and negative numbers are values.
pub(super) fn is_flag(word: &str) -> bool {
    word.strip_prefix('-').is_some_and(|rest| rest.starts_with(|c: char| !c.is_ascii_digit()))
}
