//! Finds the problems in a table.

use cfg_core::files::without_byte_order_mark;
use csv::{ReaderBuilder, StringRecord};

use super::score::Gold;

const DELIMITERS: [u8; 4] = *b"\t,;|";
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
    /// A field opens with a quotation mark that does not close at its end.
    #[error(
        "a quotation mark is not closed at the end of its field, in the row that ends on line \
         {last_line}; quote the whole field, and double the marks inside it"
    )]
    Quotation {
        /// The last line that the row takes up.
        last_line: usize,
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
/// and empty rows are skipped. Fields are quoted as in RFC 4180, but between tabs a quotation
/// mark is text, unless the header too is quoted.
///
/// # Errors
/// If the header is missing or ambiguous, or a label is unknown.
pub fn read(text: &str) -> Result<Vec<Row>, TableError> {
    let text = without_byte_order_mark(text).replace("\r\n", "\n").replace('\r', "\n");
    let (header, body) = find_header(&text)?;
    let is_header_again =
        |record: &Record| record.fields.iter().map(|field| plain(field)).eq(header.names.clone());
    records(body, header.line + 1, header.dialect)
        .filter(|record| record.fields.iter().any(|field| !field.is_empty()))
        .filter(|record| !is_header_again(record))
        .map(|record| header.row(&record))
        .collect()
}

#[derive(Clone, Copy)]
struct Dialect {
    delimiter: u8,
    has_quoting: bool,
}

struct Record {
    line: usize,
    last_line: usize,
    /// Trimmed.
    fields: Vec<String>,
    is_well_quoted: bool,
}

/// The records of `text`, which begins on `line`.
fn records(text: &str, mut line: usize, dialect: Dialect) -> impl Iterator<Item = Record> {
    let mut reader = (ReaderBuilder::new().has_headers(false).flexible(true))
        .delimiter(dialect.delimiter)
        .quoting(dialect.has_quoting)
        .from_reader(text.as_bytes());
    let (mut record, mut start) = (StringRecord::new(), 0);
    std::iter::from_fn(move || {
        // A flexible reader of UTF-8 in memory has no way to fail.
        reader.read_record(&mut record).ok().filter(|&is_read| is_read)?;
        let end = reader.position().byte() as usize;
        let source = &text[std::mem::replace(&mut start, end)..end];
        let first = line + source.bytes().take_while(|&byte| byte == b'\n').count();
        let last_line = line + source.trim_end_matches('\n').matches('\n').count();
        line += source.matches('\n').count();
        // The reader forgives a stray quotation mark by dropping it, or by reading on into the
        // rows below. The field then does not stand in the source as it would be written.
        let is_faithful = |field: &str| {
            let is_bare = !field.contains(['\n', dialect.delimiter.into()]);
            (is_bare && source.contains(field.trim()))
                || source.contains(&format!("\"{}\"", field.trim_end().replace('"', "\"\"")))
                || source.contains(&format!("\"{}\"", field.replace('"', "\"\"")))
        };
        Some(Record {
            line: first,
            last_line,
            fields: record.iter().map(|field| field.trim().to_owned()).collect(),
            is_well_quoted: record.iter().all(is_faithful),
        })
    })
}

struct Header {
    line: usize,
    names: Vec<String>,
    dialect: Dialect,
    premises: Vec<usize>,
    hypothesis: usize,
    label: Option<usize>,
    id: Option<usize>,
}

/// The header, and the text below it.
fn find_header(text: &str) -> Result<(Header, &str), TableError> {
    let (mut missing, mut body) = ("premise", text);
    for (line, source) in (1..=HEADER_LINES).zip(text.split_inclusive('\n')) {
        body = &body[source.len()..];
        for delimiter in DELIMITERS {
            let has_quoting = delimiter != b'\t' || source.starts_with('"');
            let dialect = Dialect { delimiter, has_quoting };
            let fields = records(source, line, dialect).flat_map(|record| record.fields);
            let names: Vec<String> = fields.map(|field| plain(&field)).collect();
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
            return Ok((Header { line, names, dialect, premises, hypothesis, label, id }, body));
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

    fn row(&self, record: &Record) -> Result<Row, TableError> {
        let Record { line, last_line, ref fields, is_well_quoted } = *record;
        let refuse = |error| Ok(Row { line, item: Err(error) });
        if !is_well_quoted || (last_line > line && !self.fits(fields)) {
            return refuse(RowError::Quotation { last_line });
        }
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
