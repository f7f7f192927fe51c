//! Reading a grammar with options, and with the other files that it needs.

use std::fmt;
use std::path::{Path, PathBuf};

use super::error::{Fault, ReadError};
use super::format::Format;
use super::infer_tokens::infer_tokens;
use super::lower::lower;
use super::sources::Sources;
use super::syntax::{Document, Expression};
use super::{abnf, antlr, bnf, ebnf, json};
use crate::grammar::Grammar;
use crate::terminals::TerminalKind;

/// Reads grammars as their authors published them.
///
/// ```
/// use cfg_core::{Format, GrammarReader, Parser};
///
/// let text = "[1] query ::= 'SELECT' NAME ( ',' NAME )*   @terminals   [2] NAME ::= [a-z]+";
/// let grammar = GrammarReader::new().skip("' '").caseless().read(Format::Ebnf, text)?;
/// assert!(Parser::new(&grammar).accepts("select a , b")?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct GrammarReader<'a> {
    start: Option<String>,
    skipped: Vec<String>,
    is_caseless: bool,
    ignores_code: bool,
    values: Option<TerminalKind>,
    imports: Vec<PathBuf>,
    open: OpenFile<'a>,
}

/// Gives the text of a file, or a message that names the file and says why not.
type OpenFile<'a> = &'a dyn Fn(&Path) -> Result<String, String>;

impl Default for GrammarReader<'_> {
    fn default() -> Self {
        Self {
            start: None,
            skipped: Vec::new(),
            is_caseless: false,
            ignores_code: false,
            values: None,
            imports: Vec::new(),
            open: &|path| {
                std::fs::read_to_string(path)
                    .map_err(|e| format!("cannot read {}: {e}", path.display()))
            },
        }
    }
}

impl fmt::Debug for GrammarReader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GrammarReader").field("start", &self.start).finish_non_exhaustive()
    }
}

impl<'a> GrammarReader<'a> {
    /// A reader that takes a grammar as it stands.
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts at the rule called `name`.
    pub fn start(mut self, name: impl Into<String>) -> Self {
        self.start = Some(name.into());
        self
    }

    /// Lets any number of words of `expression`, which is in `ebnf`, stand between tokens.
    pub fn skip(mut self, expression: impl Into<String>) -> Self {
        self.skipped.push(expression.into());
        self
    }

    /// Lets keywords match in either letter case.
    pub fn caseless(mut self) -> Self {
        self.is_caseless = true;
        self
    }

    /// Reads an ANTLR grammar as if its predicates were true and its lexer's actions did nothing.
    /// The language may then differ from that of ANTLR's parser.
    pub fn ignore_code(mut self) -> Self {
        self.ignores_code = true;
        self
    }

    /// Takes the values of ABNF as [`Bytes`](TerminalKind::Bytes) or
    /// [`Chars`](TerminalKind::Chars), whichever they look like.
    pub fn values(mut self, kind: TerminalKind) -> Self {
        self.values = Some(kind);
        self
    }

    /// Takes from the file at `path` the rules that the grammar uses, cites or extends without
    /// defining them. An ANTLR grammar finds the files that it names in its own folder, or here.
    pub fn import(mut self, path: impl Into<PathBuf>) -> Self {
        self.imports.push(path.into());
        self
    }

    /// Gets the text of every file from `open`, and not from [`std::fs::read_to_string`]. Its
    /// message for a failure should name the file.
    pub fn opening_with(self, open: &'a dyn Fn(&Path) -> Result<String, String>) -> Self {
        Self { open, ..self }
    }

    /// The grammar that `text` describes. Only files given to [`import`](Self::import) are opened.
    ///
    /// # Errors
    /// With the line and column, if `text` is not a grammar in this format.
    pub fn read(&self, format: Format, text: &str) -> Result<Grammar, ReadError> {
        let mut sources = Sources::default();
        self.grammar(format, None, text, &mut sources).map_err(|fault| sources.locate(fault))
    }

    /// The grammar in a file, whose extension names its format. Without one, it is `ebnf`.
    ///
    /// # Errors
    /// If a file cannot be read or is not a grammar.
    pub fn read_file(&self, path: impl AsRef<Path>) -> Result<Grammar, ReadError> {
        let (path, mut sources) = (path.as_ref(), Sources::default());
        let grammar = self
            .load(path)
            .and_then(|(format, text)| self.grammar(format, Some(path), &text, &mut sources));
        grammar.map_err(|fault| sources.locate(fault))
    }

    fn load(&self, path: &Path) -> Result<(Format, String), Fault> {
        let format = match Format::from_path(path) {
            Some(format) if format.is_readable() => format,
            None if path.extension().is_none() => Format::Ebnf,
            _ => {
                let known = Format::ALL.iter().filter(|format| format.is_readable());
                let known: Vec<&str> =
                    known.flat_map(|format| format.extensions()).copied().collect();
                let (path, known) = (path.display(), known.join(", ."));
                return Err(Fault::unplaced(format!(
                    "{path}: a grammar is read from .{known} files"
                )));
            }
        };
        Ok((format, (self.open)(path).map_err(Fault::unplaced)?))
    }

    fn grammar(
        &self,
        format: Format,
        path: Option<&Path>,
        text: &str,
        sources: &mut Sources,
    ) -> Result<Grammar, Fault> {
        let mut document = match format {
            Format::Antlr => self.antlr(path, text, sources)?,
            _ => self.linked(format, path, text, sources)?,
        };
        for expression in &self.skipped {
            document
                .rules
                .push(ebnf::read_skipped(sources.add(Some("--skip".into()), expression))?);
        }
        document.merge_definitions()?;
        document.drop_incomplete_rules();
        if format == Format::Abnf {
            let guessed = || abnf::kind_of_values(&document);
            let kind = self.values.or_else(|| self.skipped.is_empty().then(guessed));
            document.terminals = kind.unwrap_or_default().into();
        }
        if document.rules.iter().any(|rule| rule.lexical.is_some()) && !document.names_its_tokens {
            infer_tokens(&mut document);
        }
        if let Some(lexicon) = &mut document.lexicon {
            lexicon.has_added_skips = !self.skipped.is_empty();
        }
        document.lift_lexical_start();
        if self.is_caseless {
            fold_case(&mut document)?;
        }
        lower(document)
    }

    fn antlr(
        &self,
        path: Option<&Path>,
        text: &str,
        sources: &mut Sources,
    ) -> Result<Document, Fault> {
        // A file is looked for by the grammar's name, as ANTLR does.
        let find = |name: &str| {
            let given =
                self.imports.iter().find(|path| path.file_stem().is_some_and(|stem| stem == name));
            let beside = || Some(path?.with_file_name(name).with_added_extension("g4"));
            let file = given.cloned().or_else(beside).ok_or("its file was not given")?;
            Ok((self.load(&file).map_err(|fault| fault.message)?.1, file))
        };
        let Self { is_caseless, ignores_code, .. } = *self;
        let options = antlr::AntlrOptions {
            start: self.start.as_deref(),
            is_caseless,
            ignores_code,
            find: &find,
        };
        antlr::read(path, text, &options, sources)
    }

    /// The document of `text`, with what it needs from the imported files.
    fn linked(
        &self,
        format: Format,
        path: Option<&Path>,
        text: &str,
        sources: &mut Sources,
    ) -> Result<Document, Fault> {
        let mut document = parse(format, path, text, sources)?;
        let first = document.rules.iter().find(|rule| rule.lexical.is_none());
        let first = first.map(|rule| rule.name.clone());
        document.start = self.start.clone().or(document.start).or(first);
        for path in &self.imports {
            let (format, text) = self.load(path)?;
            document.import(parse(format, Some(path), &text, sources)?);
        }
        if format == Format::Abnf {
            document.import(parse(format, None, abnf::CORE, sources)?);
        }
        Ok(document)
    }
}

fn parse(
    format: Format,
    path: Option<&Path>,
    text: &str,
    sources: &mut Sources,
) -> Result<Document, Fault> {
    let at = sources.add(path.map(Path::to_owned), text);
    let document = match format {
        Format::Bnf if bnf::is_plain(at) => bnf::read(at)?,
        Format::Ebnf | Format::Bnf => ebnf::read(at)?,
        Format::Json => json::read(at)?,
        Format::Abnf => abnf::read(at)?,
        Format::Antlr => return Err(Fault::new(at.offset, "only ANTLR grammars import ANTLR's")),
        _ => return Err(Fault::new(at.offset, format!("{format} is only written"))),
    };
    if document.rules.is_empty() {
        return Err(Fault::new(at.offset, "the grammar has no rules"));
    }
    Ok(document)
}

/// With a lexer, only the literals of the syntax are keywords. Without one, all are.
fn fold_case(document: &mut Document) -> Result<(), Fault> {
    if let Some(lexicon) = &mut document.lexicon {
        lexicon.is_caseless = true;
        return Ok(());
    }
    if let TerminalKind::Words(_) = document.terminals.kind() {
        return Err(Fault::unplaced("a grammar of words cannot be made caseless"));
    }
    let is_bytes = document.terminals.kind() == TerminalKind::Bytes;
    for rule in &mut document.rules {
        rule.rewrite(&mut |leaf| match leaf {
            Expression::Text(offset, text) if !is_bytes || text.is_ascii() => {
                *leaf = Expression::caseless(*offset, text);
            }
            _ => {}
        });
    }
    Ok(())
}
