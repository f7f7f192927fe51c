//! Saying in common terms what ANTLR's rules leave unsaid.

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::parse::{AntlrFile, AntlrRule};
use super::{end, precedence};
use crate::notation::error::Fault;
use crate::notation::names::FreeNames;
use crate::notation::syntax::{
    Definition, Document, END, Expression, LexerCommand, LexerSettings, Lexical,
};

pub(super) fn document(
    file: AntlrFile,
    start: Option<&str>,
    is_caseless: bool,
) -> Result<Document, Fault> {
    let is_caseless = is_caseless || file.is_caseless;
    let mut names = FreeNames::new(file.rules.iter().map(|rule| &*rule.definition.name));
    let (mut lexical, mut syntax): (Vec<AntlrRule>, Vec<AntlrRule>) =
        file.rules.into_iter().partition(|rule| rule.definition.lexical.is_some());
    if syntax.is_empty() {
        return Err(Fault::new(file.name.0, "the grammar has no parser rules"));
    }
    let aliases = aliases(&lexical);
    let mut literals = IndexSet::new();
    for rule in &mut syntax {
        rule.definition.rewrite(&mut |leaf| {
            let Expression::Text(offset, text) = leaf else { return };
            match aliases.get(text) {
                Some(name) => *leaf = Expression::Name(*offset, name.clone()),
                None => _ = literals.insert(text.clone()),
            }
        });
    }
    for rule in lexical.iter_mut().filter(|rule| rule.is_caseless.unwrap_or(is_caseless)) {
        fold_case(&mut rule.definition);
    }
    let mut lexical: Vec<Definition> = lexical.into_iter().map(|rule| rule.definition).collect();
    declare_tokens(&syntax, &mut lexical);
    let wildcard = wildcard(file.name.0, &literals, &lexical, &mut names);

    let mut document = Document { names_its_tokens: true, ..Document::default() };
    let mut has_wildcard = false;
    for AntlrRule { mut definition, associates_right, .. } in syntax {
        definition.rewrite(&mut |leaf| match leaf {
            Expression::Terminals(offset, sets) if sets.iter().any(|set| !set.is_empty()) => {
                *leaf = Expression::Name(*offset, wildcard.name.clone());
                has_wildcard = true;
            }
            _ => {}
        });
        document.rules.extend(precedence::stratify(definition, &associates_right, &mut names)?);
    }
    let start = start.unwrap_or_else(|| &likely_start(&document).name).to_owned();
    document.start = Some(end::eliminate(&mut document.rules, start, &mut names));
    document.rules.extend(has_wildcard.then_some(wildcard).into_iter().chain(lexical));
    document.lexicon = Some(LexerSettings { is_caseless, ..LexerSettings::default() });
    Ok(document)
}

/// ANTLR names no start rule. Authors end theirs with `EOF`, and mostly put it first.
fn likely_start(document: &Document) -> &Definition {
    document.entries().find(|rule| rule.names().contains(&END)).unwrap_or(&document.rules[0])
}

/// For each literal that is the whole of a token's rule, the token. The first such rule wins.
fn aliases(lexical: &[AntlrRule]) -> FxHashMap<String, String> {
    let tokens =
        lexical.iter().map(|rule| &rule.definition).filter(|rule| !commands(rule).is_empty());
    let aliases = tokens.rev().filter_map(|rule| match rule.sole()? {
        Expression::Text(_, text) if !text.is_empty() => Some((text.clone(), rule.name.clone())),
        _ => None,
    });
    aliases.collect()
}

fn commands(rule: &Definition) -> &[LexerCommand] {
    rule.lexical.as_ref().map_or(&[], |lexical| &lexical.commands)
}

/// The token that the parser gets from `rule`, if any.
fn emitted(rule: &Definition) -> Option<&str> {
    commands(rule).iter().fold(None, |token, command| match command {
        LexerCommand::Token => Some(&*rule.name),
        LexerCommand::Type(other) => other.as_name(),
        LexerCommand::Skip | LexerCommand::More => None,
        _ => token,
    })
}

/// The inside of `~[a]` is folded before it is taken away, as in ANTLR.
fn fold_case(rule: &mut Definition) {
    rule.rewrite(&mut |leaf| match leaf {
        Expression::Text(offset, text) => *leaf = Expression::caseless(*offset, text),
        Expression::Terminals(_, sets) => {
            sets.iter_mut().for_each(|set| *set = set.in_either_case())
        }
        _ => {}
    });
}

/// A token that is named and has no rule exists, and is never read. So does one that only has a
/// fragment's rule, which must not become a token's by being named.
fn declare_tokens(syntax: &[AntlrRule], lexical: &mut Vec<Definition>) {
    let used = syntax.iter().flat_map(|rule| rule.definition.names());
    let retyped = lexical.iter().flat_map(commands).filter_map(|command| match command {
        LexerCommand::Type(token) => token.as_name(),
        _ => None,
    });
    let tokens = lexical.iter().filter(|rule| !commands(rule).is_empty());
    let tokens: FxHashSet<&str> = tokens.map(|rule| &*rule.name).chain([END]).collect();
    let lacks_rule = |name: &&str| name.starts_with(char::is_uppercase) && !tokens.contains(name);
    let lacking: IndexSet<String> =
        used.chain(retyped).filter(lacks_rule).map(str::to_owned).collect();
    // No name of ANTLR's has a hyphen.
    let rename = |name: &mut String| name.extend(lacking.contains(name).then_some("-fragment"));
    for rule in lexical.iter_mut() {
        rename(&mut rule.name);
        rule.rewrite(&mut |leaf| {
            if let Expression::Name(_, name) = leaf {
                rename(name);
            }
        });
    }
    let declare = |name: &String| Definition {
        lexical: Some(Lexical::default()),
        ..Definition::new(0, name, Vec::new())
    };
    lexical.extend(lacking.iter().map(declare));
}

/// The rule for `.` in a parser: any token that the lexer can give.
fn wildcard(
    offset: usize,
    literals: &IndexSet<String>,
    lexical: &[Definition],
    names: &mut FreeNames,
) -> Definition {
    let named: IndexSet<&str> =
        lexical.iter().filter_map(emitted).filter(|&name| name != END).collect();
    let tokens = (literals.iter().filter(|text| !text.is_empty()))
        .map(|text| vec![Expression::Text(offset, text.clone())])
        .chain(named.into_iter().map(|name| vec![Expression::Name(offset, name.to_owned())]));
    Definition::new(
        offset,
        &names.fresh("any_token"),
        vec![vec![Expression::Choice(tokens.collect())]],
    )
}
