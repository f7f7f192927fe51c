//! Lowering the lexical rules of a document to a [`Lexer`].

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::rules::{Lowering, LoweringState};
use crate::grammar::Nonterminal;
use crate::lexer::{
    Action, Layout, Lexer, LexerBuilder, LexerError, Mode, ModeChange, Pattern, TokenRule,
};
use crate::notation::error::Fault;
use crate::notation::names::FreeNames;
use crate::notation::syntax::{
    Definition, Document, END, Expression, LexerCommand, LexerSettings, Lexical, Located,
};
use crate::ranges::{RangeSet, Terminal};
use crate::terminals::{TerminalKind, Terminals};

/// A class in a syntax rule with at most this many members is a choice of literals.
const MAX_LITERALS: u64 = 32;

/// The lexer of `document`. Its syntax rules are left with no terminals but tokens.
pub(super) fn lower(
    document: &mut Document,
    lexicon: LexerSettings,
    shared: &mut LoweringState,
) -> Result<Lexer, Fault> {
    if document.terminals.kind() != TerminalKind::Chars {
        return Err(Fault::unplaced("tokens are made of characters, not of bytes or words"));
    }
    name_classes(document);
    let (lexical, syntax): (Vec<_>, Vec<_>) =
        document.rules.iter().partition(|rule| rule.lexical.is_some());
    let mut tokens = TokenLowering::new(&lexical, &lexicon);
    let fragments = spell(&lexical, &mut tokens.lexer, shared)?;

    if let Some(lines) = &lexicon.layout {
        let mut layout = if lines.has_indentation { Layout::indented() } else { Layout::lines() };
        for pair in lines.brackets.chunks(2) {
            layout.brackets.push((tokens.required(&pair[0])?, tokens.required(&pair[1])?));
        }
        for bullet in &lexicon.bullets {
            layout.bullets.push(tokens.required(bullet)?);
        }
        tokens.lexer.layout(layout);
    }
    let inserted = lexicon.inserted.iter().map(|token| tokens.required(token));
    if let [terminal, ref closers @ ..] = inserted.collect::<Result<Vec<_>, _>>()?[..] {
        tokens.lexer.inserted(terminal, closers.iter().copied());
    }
    for rule in &syntax {
        rule.visit(&mut |leaf| _ = tokens.of(leaf));
    }
    if syntax.iter().all(|rule| rule.name != END)
        && !tokens.defined.contains(END)
        && syntax.iter().any(|rule| rule.names().contains(&END))
    {
        tokens.lexer.end();
    }
    let retyped = lexical.iter().filter_map(|rule| new_type(rule));
    for leaf in lexicon.reserved.iter().chain(retyped) {
        tokens.required(leaf)?;
    }
    lexicon.soft.iter().for_each(|(_, text)| _ = tokens.lexer.soft_keyword(text));
    for (rule, fragment) in lexical.iter().zip(fragments) {
        tokens.add_rule(rule, fragment)?;
    }
    let lexer = tokens.lexer.build().and_then(|lexer| {
        // A line break may be both a token and white space. It is a token where one can come.
        if !lexicon.has_added_skips || !lexer.can_skip_a_token() {
            return Ok(lexer);
        }
        let mut builder = lexer.to_builder();
        builder.contextual();
        builder.build()
    });
    lexer.map_err(|error| {
        let name = match &error {
            LexerError::Supplied(name) | LexerError::LeftRecursion(name) => Some(name),
            _ => None,
        };
        let at_fault = lexical.iter().find(|rule| Some(&rule.name) == name);
        Fault { offset: at_fault.map(|rule| rule.offset), message: error.to_string() }
    })
}

/// Gives the lexer the spellings of `rules`, and returns the fragment of each.
fn spell(
    rules: &[&Definition],
    lexer: &mut LexerBuilder,
    shared: &mut LoweringState,
) -> Result<Vec<Nonterminal>, Fault> {
    if rules.is_empty() {
        return Ok(Vec::new());
    }
    let mut lowering = Lowering::new(Terminals::default(), rules.to_vec(), shared);
    lowering.is_lexical = true;
    lowering.add_rules()?;
    let Lowering { builder, lazy, end, .. } = lowering;
    let copies = lexer.fragments(&builder.build(Nonterminal::new(0)).map_err(Fault::unplaced)?);
    lazy.iter().for_each(|fragment| _ = lexer.non_greedy(copies[fragment.index()]));
    end.iter().for_each(|fragment| _ = lexer.only_at_end(copies[fragment.index()]));
    Ok(copies)
}

struct TokenLowering<'d> {
    lexer: LexerBuilder,
    /// The names of the lexical rules, and those of them that are used as tokens.
    defined: FxHashSet<&'d str>,
    used: FxHashSet<&'d str>,
    /// The literals that have rules of their own, and so need no other.
    with_rules: FxHashSet<&'d str>,
    modes: FxHashMap<&'d str, Mode>,
}

impl<'d> TokenLowering<'d> {
    fn new(rules: &[&'d Definition], lexicon: &'d LexerSettings) -> Self {
        let mut lexer = Lexer::builder();
        if lexicon.is_caseless {
            lexer.caseless();
        }
        if lexicon.is_contextual {
            lexer.contextual();
        }
        let modes = rules.iter().flat_map(|rule| &rule.lexical).flat_map(|lexical| &lexical.modes);
        let modes = modes.chain(&lexicon.modes).map(String::as_str).chain(["DEFAULT_MODE"]);
        let modes = modes.map(|name| (name, lexer.mode(name))).collect();
        let with_rules = rules.iter().filter_map(|rule| match new_type(rule)? {
            Expression::Text(_, text) => Some(&**text),
            _ => None,
        });
        let defined = rules.iter().map(|rule| &*rule.name).collect();
        Self { lexer, defined, used: FxHashSet::default(), with_rules: with_rules.collect(), modes }
    }

    /// The token that `leaf` stands for, which the lexer now has.
    fn of(&mut self, leaf: &'d Expression) -> Option<Terminal> {
        Some(match leaf {
            Expression::Text(_, text) if self.with_rules.contains(&**text) => {
                self.lexer.declare_literal(text)
            }
            Expression::Text(_, text) if !text.is_empty() => self.lexer.literal(text),
            Expression::Immediate(_, token) => {
                let base = self.of(token)?;
                self.lexer.immediate(base)
            }
            Expression::Name(_, name) if self.defined.contains(&**name) => {
                self.used.insert(name);
                self.lexer.declare(name)
            }
            _ => return None,
        })
    }

    fn required(&mut self, leaf: &'d Expression) -> Result<Terminal, Fault> {
        let message = "expected a literal, or the name of a rule among the terminals";
        self.of(leaf).ok_or_else(|| Fault { offset: leaf.offset(), message: message.to_owned() })
    }

    /// Adds the lexer's rule for `definition`, unless it is only a fragment.
    fn add_rule(&mut self, definition: &'d Definition, fragment: Nonterminal) -> Result<(), Fault> {
        let Some(Lexical { modes, commands }) = &definition.lexical else { return Ok(()) };
        let is_fragment = commands.is_empty() && !self.used.contains(&*definition.name);
        if is_fragment || definition.alternatives.is_empty() {
            return Ok(());
        }
        let (mut action, mut changes) = (None, Vec::new());
        for command in commands {
            match command {
                LexerCommand::Token => {}
                LexerCommand::Skip => action = Some(Action::Skip),
                LexerCommand::More => action = Some(Action::More),
                LexerCommand::Type(token) => action = Some(Action::Emit(self.required(token)?)),
                LexerCommand::Push(mode) => changes.push(ModeChange::Push(self.mode(mode)?)),
                LexerCommand::Mode(mode) => changes.push(ModeChange::Set(self.mode(mode)?)),
                LexerCommand::Pop => changes.push(ModeChange::Pop),
            }
        }
        let action = action.unwrap_or_else(|| Action::Emit(self.lexer.declare(&definition.name)));
        let pattern = match (new_type(definition), definition.sole()) {
            (Some(Expression::Text(_, literal)), Some(Expression::Text(_, text)))
                if literal == text =>
            {
                Pattern::Literal(text.clone())
            }
            _ => Pattern::Fragment(fragment),
        };
        let mut rule = TokenRule::new(&definition.name, pattern, action);
        if !modes.is_empty() {
            rule = rule.in_modes(modes.iter().map(|name| self.modes[&**name]));
        }
        rule.mode_changes = changes;
        self.lexer.rule(rule);
        Ok(())
    }

    fn mode(&self, (offset, name): &Located) -> Result<Mode, Fault> {
        let unknown = || Fault::new(*offset, format!("there is no mode called {name:?}"));
        self.modes.get(&**name).copied().ok_or_else(unknown)
    }
}

/// The token that `rule` gives in place of its own.
fn new_type(rule: &Definition) -> Option<&Expression> {
    rule.lexical.as_ref()?.commands.iter().rev().find_map(|command| match command {
        LexerCommand::Type(token) => Some(&**token),
        _ => None,
    })
}

/// Turns the classes that stand in syntax rules into literals, or into tokens of their own.
fn name_classes(document: &mut Document) {
    let mut names = FreeNames::new(document.rules.iter().map(|rule| &*rule.name));
    let mut named = IndexMap::<Vec<RangeSet>, Definition>::new();
    for rule in document.rules.iter_mut().filter(|rule| rule.lexical.is_none()) {
        rule.rewrite(&mut |leaf| {
            let Expression::Terminals(offset, sets) = &*leaf else { return };
            *leaf = match &sets[..] {
                [] => return,
                [set] if set.len() <= MAX_LITERALS => {
                    let literal = |c: char| vec![Expression::Text(*offset, c.into())];
                    Expression::Choice(set.iter().filter_map(char::from_u32).map(literal).collect())
                }
                _ => {
                    let token = named.entry(sets.clone()).or_insert_with(|| {
                        let name = names.fresh("TOKEN");
                        let rule = Definition::new(*offset, &name, vec![vec![leaf.clone()]]);
                        Definition { lexical: Some(Lexical::default()), ..rule }
                    });
                    Expression::Name(*offset, token.name.clone())
                }
            };
        });
    }
    document.rules.splice(..0, named.into_values());
}
