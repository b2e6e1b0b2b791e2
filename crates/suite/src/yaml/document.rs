//! The shape of a suite file, with every value still as text.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::bounds;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a suite, with `version` and `cases`")]
pub(super) struct Document<'a> {
    #[serde(borrow)]
    pub(super) version: Scalar<'a>,
    pub(super) name: Option<Scalar<'a>>,
    pub(super) description: Option<Scalar<'a>>,
    pub(super) source: Option<Scalar<'a>>,
    pub(super) depth: Option<Scalar<'a>>,
    pub(super) cases: Vec<CaseEntry<'a>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a case, with `fen` and `counts`")]
pub(super) struct CaseEntry<'a> {
    pub(super) name: Option<Scalar<'a>>,
    #[serde(borrow)]
    pub(super) fen: Scalar<'a>,
    #[serde(default)]
    pub(super) chess960: bool,
    #[serde(default)]
    pub(super) tags: Vec<Scalar<'a>>,
    pub(super) source: Option<Scalar<'a>>,
    pub(super) note: Option<Scalar<'a>>,
    pub(super) depth: Option<Scalar<'a>>,
    #[serde(default)]
    pub(super) counts: Pairs<'a, Scalar<'a>>,
    #[serde(default)]
    pub(super) breakdown: Pairs<'a, Pairs<'a, Scalar<'a>>>,
}

/// Any single value. Wherever it can be, it is a slice of the file, which tells its line.
pub(super) struct Scalar<'a>(Cow<'a, str>);

/// A mapping that keeps a repeated key, so that it can be refused and is not lost.
pub(super) struct Pairs<'a, Value>(pub(super) Vec<(Scalar<'a>, Value)>);

impl Deref for Scalar<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl From<Scalar<'_>> for String {
    fn from(scalar: Scalar<'_>) -> Self {
        scalar.0.into_owned()
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Scalar<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = deserializer.deserialize_str(ScalarVisitor)?;
        bounds::spend(&text).map_err(D::Error::custom)?;
        Ok(Self(text))
    }
}

struct ScalarVisitor;

impl<'de> Visitor<'de> for ScalarVisitor {
    type Value = Cow<'de, str>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a single value")
    }

    fn visit_borrowed_str<E: Error>(self, text: &'de str) -> Result<Self::Value, E> {
        Ok(text.into())
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
        Ok(text.to_owned().into())
    }
}

impl<Value> Default for Pairs<'_, Value> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de: 'a, 'a, Value: Deserialize<'de>> Deserialize<'de> for Pairs<'a, Value> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(PairsVisitor(PhantomData)).map(Self)
    }
}

struct PairsVisitor<Value>(PhantomData<Value>);

impl<'de, Value: Deserialize<'de>> Visitor<'de> for PairsVisitor<Value> {
    type Value = Vec<(Scalar<'de>, Value)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a mapping such as {1: 20, 2: 400}")
    }

    fn visit_map<Map: MapAccess<'de>>(self, mut map: Map) -> Result<Self::Value, Map::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}
