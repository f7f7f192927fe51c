//! The graph's file format, which `docs/concepts.md` describes.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::builder::GraphError;
use super::model::{
    Comparison, Concept, ConceptGraph, ConceptId, Connectives, Measures, Negations,
};

const VERSION: u64 = 1;

/// Why text is not a concept graph.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct ReadError {
    line: usize,
    message: String,
}

impl ReadError {
    /// The line of the fault, from 1.
    pub fn line(&self) -> usize {
        self.line
    }
}

/// Read first and alone, since the rest of a later version may look different.
#[derive(Deserialize)]
#[serde(expecting = "an object with a list of \"concepts\"")]
struct Header<'a> {
    #[serde(borrow)]
    version: Option<&'a RawValue>,
}

/// Concepts and links stay unparsed at first, so that each can be traced to its line.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File<'a> {
    #[serde(default, rename = "version")]
    _version: serde::de::IgnoredAny,
    #[serde(default, rename = "description")]
    _description: serde::de::IgnoredAny,
    #[serde(borrow)]
    concepts: Vec<&'a RawValue>,
    #[serde(borrow, default)]
    is_a: Vec<&'a RawValue>,
    #[serde(borrow, default)]
    associations: Vec<&'a RawValue>,
    #[serde(borrow)]
    units: Option<&'a RawValue>,
    #[serde(default)]
    comparisons: IndexMap<Comparison, Vec<String>>,
    #[serde(default)]
    decimal_comma: bool,
    #[serde(default)]
    negations: Negations,
    #[serde(default)]
    alternatives: Vec<String>,
    #[serde(default)]
    conjunctions: Vec<String>,
    #[serde(default)]
    function_words: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a concept, such as {\"name\": \"temple\"}")]
struct Entry {
    id: Option<Key>,
    name: String,
    #[serde(default)]
    aliases: Vec<String>,
    #[serde(default)]
    members: Vec<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected an id: a whole number or a string")]
enum Key {
    Number(i64),
    Text(String),
}

impl Key {
    fn into_text(self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Text(text) => text,
        }
    }
}

#[derive(Deserialize)]
#[serde(expecting = "an IS-A link: [child, parent]")]
struct IsA(Key, Key);

#[derive(Deserialize)]
#[serde(expecting = "an association: [id, id] or [id, id, weight]")]
struct Association(Key, Key, #[serde(default)] Option<f64>);

/// The text of a file. Every part given to its methods is a slice of it.
struct Source<'a>(&'a str);

impl<'a> Source<'a> {
    fn error(&self, part: &str, message: impl ToString) -> ReadError {
        let offset = part.as_ptr().addr() - self.0.as_ptr().addr();
        ReadError { line: self.0[..offset].matches('\n').count() + 1, message: message.to_string() }
    }

    fn parse<T: Deserialize<'a>>(&self, part: &'a str) -> Result<T, ReadError> {
        serde_json::from_str(part).map_err(|error| {
            let place = format!(" at line {} column {}", error.line(), error.column());
            let at_start = self.error(part, error.to_string().trim_end_matches(&place));
            ReadError { line: at_start.line + error.line().saturating_sub(1), ..at_start }
        })
    }
}

impl ConceptGraph {
    /// Reads a graph that [`to_json`](Self::to_json) or a person wrote.
    ///
    /// # Errors
    /// If the text is not in the format, or does not make a graph. The error has the line.
    pub fn from_json(text: &str) -> Result<Self, ReadError> {
        let source = Source(cfg_core::files::without_byte_order_mark(text));
        if let Some(version) = source.parse::<Header>(source.0)?.version.map(RawValue::get)
            && source.parse::<u64>(version)? != VERSION
        {
            let message =
                format!("the file is of version {version}, and this release reads {VERSION}");
            return Err(source.error(version, message));
        }
        let file: File = source.parse(source.0)?;

        let mut builder = Self::builder();
        let mut ids = FxHashMap::default();
        for part in file.concepts.iter().map(|raw| raw.get()) {
            let Entry { id, name, aliases, members } = source.parse(part)?;
            let key = id.map_or_else(|| name.clone(), Key::into_text);
            if ids.contains_key(&key) {
                return Err(source.error(part, format!("an earlier concept has the id {key:?}")));
            }
            ids.insert(key, builder.concept(Concept { name, aliases, members }));
        }
        let resolve = |part: &str, key: Key| -> Result<ConceptId, ReadError> {
            let key = key.into_text();
            let unknown = || source.error(part, format!("no concept has the id {key:?}"));
            ids.get(&key).copied().ok_or_else(unknown)
        };
        for part in file.is_a.iter().map(|raw| raw.get()) {
            let IsA(child, parent) = source.parse(part)?;
            builder.is_a(resolve(part, child)?, resolve(part, parent)?);
        }
        for part in file.associations.iter().map(|raw| raw.get()) {
            let Association(one, other, weight) = source.parse(part)?;
            builder.associate(resolve(part, one)?, resolve(part, other)?, weight.unwrap_or(1.0));
        }
        let units = file.units.map(|raw| source.parse(raw.get())).transpose()?.unwrap_or_default();
        let (comparisons, decimal_comma) = (file.comparisons, file.decimal_comma);
        *builder.measures() = Measures { units, comparisons, decimal_comma };
        let File { negations, alternatives, conjunctions, function_words, .. } = file;
        *builder.connectives() =
            Connectives { negations, alternatives, conjunctions, function_words };

        builder.build().map_err(|error| {
            let culprit = match error {
                GraphError::Cycle { link, .. } => Some(file.is_a[link]),
                GraphError::Weight { link, .. } => Some(file.associations[link]),
                GraphError::Unit(_) => file.units,
                _ => None,
            };
            source.error(culprit.map_or(source.0, RawValue::get), error)
        })
    }

    /// The graph as JSON, with one concept or link on each line. The ids are the concepts' numbers.
    pub fn to_json(&self) -> String {
        let mut fields = vec![("version", VERSION.to_string())];
        let Measures { units, comparisons, decimal_comma } = self.measures();
        fields.extend((!units.is_empty()).then(|| ("units", json!(units).to_string())));
        fields.extend(
            (!comparisons.is_empty()).then(|| ("comparisons", json!(comparisons).to_string())),
        );
        fields.extend(decimal_comma.then(|| ("decimal_comma", true.to_string())));
        let Connectives { negations, alternatives, conjunctions, function_words } =
            self.connectives();
        if *negations != Negations::default() {
            fields.push(("negations", json!(negations).to_string()));
        }
        let lists = [
            ("alternatives", alternatives),
            ("conjunctions", conjunctions),
            ("function_words", function_words),
        ];
        let given = lists.into_iter().filter(|(_, words)| !words.is_empty());
        fields.extend(given.map(|(name, words)| (name, json!(words).to_string())));

        let concepts = self.concepts().map(|id| {
            let Concept { name, aliases, members } = self.concept(id);
            let mut entry = json!({"id": id.index(), "name": name, "members": members});
            if !aliases.is_empty() {
                entry["aliases"] = json!(aliases);
            }
            entry
        });
        let is_a = self.is_a().map(|(child, parent)| json!([child.index(), parent.index()]));
        let associations =
            self.associations().map(|(a, b, weight)| json!([a.index(), b.index(), weight]));
        fields.push(("concepts", list(concepts)));
        fields.push(("is_a", list(is_a)));
        fields.push(("associations", list(associations)));

        let lines: Vec<String> =
            fields.iter().map(|(name, value)| format!("  \"{name}\": {value}")).collect();
        format!("{{\n{}\n}}\n", lines.join(",\n"))
    }
}

fn list(items: impl Iterator<Item = Value>) -> String {
    let lines: Vec<String> = items.map(|item| format!("\n    {item}")).collect();
    if lines.is_empty() { "[]".to_owned() } else { format!("[{}\n  ]", lines.join(",")) }
}
