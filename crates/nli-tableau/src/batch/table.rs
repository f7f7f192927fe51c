//! Finds the problems in a table.

use super::records::{Quoting, Records};
use super::score::Gold;

const DELIMITERS: [char; 4] = ['\t', ',', ';', '|'];
/// The header is sought in this many lines, below any titles and notes.
const HEADER_LINES: usize = 100;

// After our own name for each column come those of SNLI, MultiNLI and SICK.
const PREMISE: &[&str] = &["premise", "premises", "sentence1", "sentencea"];
const HYPOTHESIS: &[&str] = &["hypothesis", "sentence2", "sentenceb"];
const LABEL: &[&str] = &["label", "goldlabel", "entailmentjudgment", "entailmentlabel"];
const ID: &[&str] = &["id", "pairid"];

/// One row of a table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    /// The line on which it starts, from 1.
    pub line: usize,
    /// What it holds. One bad row does not spoil the others.
    pub item: Result<Item, RowError>,
}

/// A problem as a table gives it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Item {
    /// The `id` column.
    pub id: Option<String>,
    /// The premise columns that are not empty. Each may hold several sentences.
    pub premises: Vec<String>,
    /// The `hypothesis` column.
    pub hypothesis: String,
    /// The `label` column, unless it is empty or `-`.
    pub gold: Option<Gold>,
}

/// Why a row holds no problem.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RowError {
    /// The fields do not line up with the header's.
    #[error(
        "the header has {expected} fields and this row {found}; look for a stray separator or quotation mark"
    )]
    Width {
        /// The fields in the header.
        expected: usize,
        /// The fields in the row.
        found: usize,
    },
    /// A field that is needed has no text.
    #[error("the {0} is empty")]
    Empty(&'static str),
}

/// Why a table cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TableError {
    /// No line names a column that is needed.
    #[error("no header names a {0} column; a table needs the columns premise and hypothesis")]
    MissingColumn(&'static str),
    /// The header names a column twice.
    #[error("line {line}: more than one column could be the {column}")]
    AmbiguousColumn {
        /// The header's line.
        line: usize,
        /// The column.
        column: &'static str,
    },
    /// A label has no known meaning. Numbers have none, since corpora order them differently.
    #[error(
        "line {line}: unknown label {label:?}; use entailment, neutral, contradiction, non-entailment or inconsistent"
    )]
    Label {
        /// The row's line.
        line: usize,
        /// The label.
        label: String,
    },
}

/// Reads a table whose header names the columns `premise` and `hypothesis`, and perhaps `label`
/// and `id`, in any order and letter case. `premise1`, `premise2` and so on are further premises.
///
/// The header shows whether tabs, commas, semicolons or bars separate the fields. Lines above it
/// and empty rows are skipped. Between tabs, quotation marks never hide a tab or a line break.
///
/// # Errors
/// If the header is missing or ambiguous, or a label is unknown.
pub fn read(text: &str) -> Result<Vec<Row>, TableError> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let (header, mut records) = find_header(&text)?;
    let mut rows = Vec::new();
    loop {
        let (start, line) = (records, records.line);
        let Some(mut fields) = records.read(header.quoting) else { return Ok(rows) };
        if records.line > line + 1 && header.joins_rows(&fields, start, records.line) {
            records = start;
            fields = records.read(Quoting::Line).unwrap_or_default();
        }
        let is_header_again =
            fields.iter().map(|field| plain(field)).eq(header.names.iter().cloned());
        if fields.iter().any(|field| !field.is_empty()) && !is_header_again {
            rows.push(header.row(line, &fields)?);
        }
    }
}

struct Header {
    names: Vec<String>,
    quoting: Quoting,
    premises: Vec<usize>,
    hypothesis: usize,
    label: Option<usize>,
    id: Option<usize>,
}

fn find_header(text: &str) -> Result<(Header, Records<'_>), TableError> {
    let mut readers = DELIMITERS.map(|delimiter| (delimiter, Records::new(text, delimiter)));
    let mut missing = "premise";
    for line in 1..=HEADER_LINES {
        for (delimiter, records) in &mut readers {
            let fields = records.read(Quoting::Line).unwrap_or_default();
            let names: Vec<String> = fields.iter().map(|field| plain(field)).collect();
            let is_premise = |name: &str| {
                PREMISE.contains(&name) || name.trim_end_matches(char::is_numeric) == PREMISE[0]
            };
            let premises: Vec<usize> =
                (0..names.len()).filter(|&at| is_premise(&names[at])).collect();
            if premises.is_empty() {
                continue;
            }
            let Some(hypothesis) = column(&names, HYPOTHESIS, line)? else {
                missing = "hypothesis";
                continue;
            };
            let (label, id) =
                (column(&names, LABEL, line)?, column(&names, ID, line).unwrap_or(None));
            let quoting = if *delimiter == '\t' { Quoting::Cell } else { Quoting::Lines };
            return Ok((Header { names, quoting, premises, hypothesis, label, id }, *records));
        }
    }
    Err(TableError::MissingColumn(missing))
}

/// The place of the column with the first of `aliases` that the header has.
fn column(
    names: &[String],
    aliases: &[&'static str],
    line: usize,
) -> Result<Option<usize>, TableError> {
    for alias in aliases {
        match (0..names.len()).filter(|&at| names[at] == *alias).collect::<Vec<_>>()[..] {
            [] => {}
            [at] => return Ok(Some(at)),
            _ => return Err(TableError::AmbiguousColumn { line, column: aliases[0] }),
        }
    }
    Ok(None)
}

impl Header {
    /// Whether the fields line up. Spreadsheets add and drop empty fields at the end of a row.
    fn fits(&self, fields: &[String]) -> bool {
        let named = self.names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        let needed = self.premises[0].max(self.hypothesis);
        fields.len() > needed && fields.iter().skip(named).all(String::is_empty)
    }

    /// Whether a record of several lines is rather two stray quotation marks that met across
    /// rows: it does not line up, or each of its lines, up to `end`, makes a full row alone.
    fn joins_rows(&self, fields: &[String], mut lines: Records<'_>, end: usize) -> bool {
        let mut rows =
            std::iter::from_fn(|| (lines.line < end).then(|| lines.read(Quoting::Line))?);
        // In prose a space follows a comma, and a separator has none after it.
        let has_prose_comma =
            fields.iter().any(|field| field.contains('\n') && field.contains(", "));
        !self.fits(fields) || (!has_prose_comma && rows.all(|row| row.len() == self.names.len()))
    }

    fn row(&self, line: usize, fields: &[String]) -> Result<Row, TableError> {
        let refuse = |error| Ok(Row { line, item: Err(error) });
        if !self.fits(fields) {
            return refuse(RowError::Width { expected: self.names.len(), found: fields.len() });
        }
        let field = |at: usize| fields.get(at).filter(|field| !field.is_empty()).cloned();
        let premises: Vec<String> = self.premises.iter().copied().filter_map(field).collect();
        if premises.is_empty() {
            return refuse(RowError::Empty("premise"));
        }
        let Some(hypothesis) = field(self.hypothesis) else {
            return refuse(RowError::Empty("hypothesis"));
        };
        let label = self.label.and_then(field).filter(|label| label != "-");
        let gold =
            label.map(|label| Gold::named(&plain(&label)).ok_or(TableError::Label { line, label }));
        let item =
            Item { id: self.id.and_then(field), premises, hypothesis, gold: gold.transpose()? };
        Ok(Row { line, item: Ok(item) })
    }
}

/// A name's letters and digits, in lower case.
fn plain(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
