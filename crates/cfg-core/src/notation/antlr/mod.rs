//! Reading ANTLR 4.
//!
//! Files are parsed, their imports and token vocabularies are gathered, and the rules are then put
//! in the terms that every notation shares. The language is that of the rules as a context-free
//! grammar over the tokens of ANTLR's lexer, with the whole input to be matched.

mod assemble;
mod end;
mod literals;
mod parse;
mod precedence;
mod words;

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use self::parse::{AntlrFile, GrammarKind};
use super::error::Fault;
use super::sources::Sources;
use super::syntax::{Document, Located};

/// Gives the text and the path of the grammar with some name, or says why it cannot.
type Find<'a> = &'a dyn Fn(&str) -> Result<(String, PathBuf), String>;

pub(super) struct AntlrOptions<'a> {
    pub(super) start: Option<&'a str>,
    pub(super) is_caseless: bool,
    pub(super) ignores_code: bool,
    pub(super) find: Find<'a>,
}

pub(super) fn read(
    path: Option<&Path>,
    text: &str,
    options: &AntlrOptions,
    sources: &mut Sources,
) -> Result<Document, Fault> {
    let given = parse::file(sources.add(path.map(Path::to_owned), text), options.ignores_code)?;
    let mut loader = Loader { options, sources };
    let (offset, name) = given.name.clone();
    let partner = |own, other| {
        let name = format!("{}{other}", name.trim_end_matches(own));
        (options.find)(&name).is_ok().then_some((offset, name))
    };
    let (syntax, lexer) = match given.kind {
        GrammarKind::Combined => (given, None),
        GrammarKind::Parser => {
            let vocabulary = given.vocabulary.clone().or_else(|| partner("Parser", "Lexer"));
            (given, vocabulary.map(|name| loader.open(&name)).transpose()?)
        }
        GrammarKind::Lexer => {
            let alone =
                Fault::new(offset, "a lexer grammar has no syntax; read its parser grammar");
            (loader.open(&partner("Lexer", "Parser").ok_or(alone)?)?, Some(given))
        }
    };
    let mut whole = loader.with_imports(syntax)?;
    if let Some(lexer) = lexer {
        let lexer = loader.with_imports(lexer)?;
        whole.is_caseless = lexer.is_caseless;
        // A combined grammar can serve as a vocabulary too.
        whole
            .rules
            .extend(lexer.rules.into_iter().filter(|rule| rule.definition.lexical.is_some()));
    }
    if whole.kind == GrammarKind::Parser
        && whole.rules.iter().all(|rule| rule.definition.lexical.is_none())
    {
        return Err(Fault::new(offset, "a parser grammar needs a lexer; name it as `tokenVocab`"));
    }
    assemble::document(whole, options.start, options.is_caseless)
}

struct Loader<'a> {
    options: &'a AntlrOptions<'a>,
    sources: &'a mut Sources,
}

impl Loader<'_> {
    fn open(&mut self, (offset, name): &Located) -> Result<AntlrFile, Fault> {
        let missing = |cause| Fault::new(*offset, format!("the grammar {name} is needed: {cause}"));
        let (text, path) = (self.options.find)(name).map_err(missing)?;
        parse::file(self.sources.add(Some(path), &text), self.options.ignores_code)
    }

    /// `root` with the rules that it inherits. Depth first, the first rule of a name wins.
    fn with_imports(&mut self, mut root: AntlrFile) -> Result<AntlrFile, Fault> {
        let mut seen = FxHashSet::from_iter([root.name.1.clone()]);
        let mut defined: FxHashSet<String> =
            root.rules.iter().map(|r| r.definition.name.clone()).collect();
        let mut agenda = Vec::from_iter(root.imports.drain(..).rev());
        while let Some(import) = agenda.pop() {
            if seen.insert(import.1.clone()) {
                let AntlrFile { rules, imports, .. } = self.open(&import)?;
                let inherited =
                    rules.into_iter().filter(|r| defined.insert(r.definition.name.clone()));
                root.rules.extend(inherited);
                agenda.extend(imports.into_iter().rev());
            }
        }
        Ok(root)
    }
}
