//! The tree that every notation is read into. It keeps names and places, and means nothing yet.

use rustc_hash::{FxHashMap, FxHashSet};

use super::error::Fault;
use crate::ranges::RangeSet;
use crate::run::LimitExceeded;
use crate::terminals::Terminals;

/// Reading and lowering recurse, so this bounds the stack.
const MAX_NESTING: usize = 200;
/// The most nodes in an expression that a reader writes out twice. Copies of copies would
/// otherwise grow exponentially.
const MAX_COPIED: usize = 10_000;

/// The name of the end of the input, among tokens and inside them, unless a rule has it.
pub(super) const END: &str = "EOF";

/// Stands for the name of a rule that says what is skipped and has none. No text can spell it.
pub(super) const SKIPPED: &str = "\n";

/// A name or a literal, with its offset in the sources.
pub(super) type Located = (usize, String);

pub(super) type Alternatives = Vec<Vec<Expression>>;

/// All that the text of a grammar says.
#[derive(Default)]
pub(super) struct Document {
    /// Of the rules, if they are not over tokens.
    pub(super) terminals: Terminals,
    pub(super) rules: Vec<Definition>,
    /// The first rule, unless it is named here.
    pub(super) start: Option<String>,
    /// Present if the rules are over tokens.
    pub(super) lexicon: Option<LexerSettings>,
    /// Whether the rules that spell tokens are marked as such.
    pub(super) names_its_tokens: bool,
    pub(super) conditions: Vec<NamedCondition>,
    pub(super) has_caseless_names: bool,
}

/// What a document says of its lexer, beyond the lexical rules.
#[derive(Default)]
pub(super) struct LexerSettings {
    pub(super) is_caseless: bool,
    pub(super) is_contextual: bool,
    /// Whether the user said what is skipped, and not the grammar's author.
    pub(super) has_added_skips: bool,
    /// Literals that the lexer must know, whether or not a rule uses them.
    pub(super) reserved: Vec<Expression>,
    /// The modes beside the default one.
    pub(super) modes: Vec<String>,
    pub(super) soft: Vec<Located>,
    pub(super) bullets: Vec<Expression>,
    /// The inserted token, and those before which it needs no line break.
    pub(super) inserted: Vec<Expression>,
    pub(super) layout: Option<LineSettings>,
}

/// Significant line breaks.
pub(super) struct LineSettings {
    pub(super) has_indentation: bool,
    /// Each opening token, then its closing one.
    pub(super) brackets: Vec<Expression>,
}

/// A [`crate::Condition`] whose nonterminals are still names.
pub(super) enum NamedCondition {
    Same(Located, Located),
    Distinct(Located, Located),
    Declared(Located, Located),
    Within { subject: Located, allowed: Vec<Located>, forbidden: Vec<Located> },
}

#[derive(Clone)]
pub(super) struct Definition {
    pub(super) offset: usize,
    pub(super) name: String,
    pub(super) alternatives: Alternatives,
    /// Whether it adds alternatives to another definition of the name.
    pub(super) extends: bool,
    /// Whether it is marked `ws: explicit`, so that nothing is skipped inside it.
    pub(super) is_explicit: bool,
    /// Present if the rule spells a token, or part of one, in characters.
    pub(super) lexical: Option<Lexical>,
}

/// What the lexer does with a rule. One with no commands that no syntax rule names is a fragment.
#[derive(Clone, Default)]
pub(super) struct Lexical {
    /// The modes in which it is tried. None means the default mode.
    pub(super) modes: Vec<String>,
    pub(super) commands: Vec<LexerCommand>,
}

#[derive(Clone)]
pub(super) enum LexerCommand {
    /// Compete for the longest match, even if no syntax rule takes the token.
    Token,
    Skip,
    /// Keep the text as the beginning of the next token.
    More,
    /// Give this other token.
    Type(Box<Expression>),
    Push(Located),
    Pop,
    Mode(Located),
}

/// The `usize` in a variant is its offset in the sources.
#[derive(Clone)]
pub(super) enum Expression {
    Name(usize, String),
    /// A literal: its characters in turn, or one token.
    Text(usize, String),
    /// A token that nothing skipped may precede.
    Immediate(usize, Box<Self>),
    /// One terminal of each set in turn.
    Terminals(usize, Vec<RangeSet>),
    Choice(Alternatives),
    Repeat {
        offset: usize,
        item: Box<Self>,
        min: u64,
        max: Option<u64>,
        /// Whether a lexer leaves the loop as soon as the rest of the token matches.
        is_lazy: bool,
    },
    /// The words of the first operand that are not in the second.
    Except(usize, Box<[Self; 2]>),
    /// Words for people, with the name of the rule that they cite, if any.
    Prose(usize, String),
}

impl Definition {
    pub(super) fn new(offset: usize, name: &str, alternatives: Alternatives) -> Self {
        let name = name.to_owned();
        Self { offset, name, alternatives, extends: false, is_explicit: false, lexical: None }
    }

    /// The whole right-hand side, if it is one expression.
    pub(super) fn sole(&self) -> Option<&Expression> {
        match &self.alternatives[..] {
            [only] if only.len() == 1 => only.first(),
            _ => None,
        }
    }

    /// The names that it uses, in order.
    pub(super) fn names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        self.visit(&mut |expression| names.extend(expression.as_name()));
        names
    }

    /// The least set of names that has each of `rules` for which `belongs` holds, given the set.
    pub(super) fn least_set<'a>(
        rules: impl IntoIterator<Item = &'a Self>,
        belongs: impl Fn(&Self, &FxHashSet<String>) -> bool,
    ) -> FxHashSet<String> {
        let mut agenda = Vec::from_iter(rules);
        let mut users: FxHashMap<&str, Vec<&Self>> = FxHashMap::default();
        for &rule in &agenda {
            rule.names().into_iter().for_each(|name| users.entry(name).or_default().push(rule));
        }
        users.values_mut().for_each(|all| all.dedup_by_key(|rule| std::ptr::from_ref(*rule)));
        let mut set = FxHashSet::default();
        while let Some(rule) = agenda.pop() {
            if !set.contains(&rule.name) && belongs(rule, &set) {
                set.insert(rule.name.clone());
                agenda.extend(users.remove(&*rule.name).into_iter().flatten());
            }
        }
        set
    }

    /// Whether `holds` is true of any of its expressions.
    pub(super) fn any(&self, holds: impl Fn(&Expression) -> bool) -> bool {
        let mut is_found = false;
        self.visit(&mut |expression| is_found |= holds(expression));
        is_found
    }

    /// Visits each expression, after those inside it.
    pub(super) fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a Expression)) {
        self.alternatives.iter().flatten().for_each(|item| item.visit(visit));
    }

    /// Lets `change` replace each expression, after those inside it.
    pub(super) fn rewrite(&mut self, change: &mut impl FnMut(&mut Expression)) {
        self.alternatives.iter_mut().flatten().for_each(|item| item.rewrite(change));
    }
}

impl Expression {
    /// The empty word.
    pub(super) fn empty(offset: usize) -> Self {
        Self::Terminals(offset, Vec::new())
    }

    /// `text`, with each letter in either case.
    pub(super) fn caseless(offset: usize, text: &str) -> Self {
        if !text.contains(char::is_alphabetic) {
            return Self::Text(offset, text.to_owned());
        }
        Self::Terminals(offset, text.chars().map(|c| RangeSet::from(c).in_either_case()).collect())
    }

    pub(super) fn repeated(self, offset: usize, min: u64, max: Option<u64>) -> Self {
        Self::Repeat { offset, item: Box::new(self), min, max, is_lazy: false }
    }

    /// The least and the most copies that the postfix operator `c` allows.
    pub(super) fn bounds(c: char) -> Option<(u64, Option<u64>)> {
        match c {
            '?' => Some((0, Some(1))),
            '*' => Some((0, None)),
            '+' => Some((1, None)),
            _ => None,
        }
    }

    /// The complaint about a repetition such as `x{3,2}`.
    pub(super) fn backwards(offset: usize) -> Fault {
        Fault::new(offset, "this repetition's minimum is above its maximum")
    }

    pub(super) fn as_name(&self) -> Option<&str> {
        if let Self::Name(_, name) = self { Some(name) } else { None }
    }

    /// Where it begins, or where its operator stands.
    pub(super) fn offset(&self) -> Option<usize> {
        match self {
            Self::Choice(alternatives) => alternatives.iter().flatten().find_map(Self::offset),
            Self::Name(offset, _)
            | Self::Text(offset, _)
            | Self::Immediate(offset, _)
            | Self::Terminals(offset, _)
            | Self::Repeat { offset, .. }
            | Self::Except(offset, _)
            | Self::Prose(offset, _) => Some(*offset),
        }
    }

    /// Whether it matches the empty word, given which names do.
    pub(super) fn is_nullable(&self, vanishes: &impl Fn(&str) -> bool) -> bool {
        match self {
            Self::Name(_, name) => vanishes(name),
            Self::Text(_, text) => text.is_empty(),
            Self::Terminals(_, sets) => sets.is_empty(),
            Self::Choice(all) => {
                all.iter().any(|items| items.iter().all(|i| i.is_nullable(vanishes)))
            }
            Self::Repeat { item, min, .. } => *min == 0 || item.is_nullable(vanishes),
            Self::Except(_, sides) => {
                sides[0].is_nullable(vanishes) && !sides[1].is_nullable(vanishes)
            }
            Self::Immediate(..) | Self::Prose(..) => false,
        }
    }

    /// A clone, unless it would be huge.
    pub(super) fn copy(&self, offset: usize) -> Result<Self, Fault> {
        let mut size = 0;
        self.visit(&mut |_| size += 1);
        if size > MAX_COPIED {
            let what = "symbols in an expression that is written twice";
            return Err(Fault::new(offset, LimitExceeded { what, limit: MAX_COPIED as u64 }));
        }
        Ok(self.clone())
    }

    pub(super) fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        match self {
            Self::Choice(all) => all.iter().flatten().for_each(|item| item.visit(visit)),
            Self::Repeat { item, .. } | Self::Immediate(_, item) => item.visit(visit),
            Self::Except(_, operands) => operands.iter().for_each(|item| item.visit(visit)),
            _ => {}
        }
        visit(self);
    }

    fn rewrite(&mut self, change: &mut impl FnMut(&mut Self)) {
        match self {
            Self::Choice(all) => all.iter_mut().flatten().for_each(|item| item.rewrite(change)),
            Self::Repeat { item, .. } | Self::Immediate(_, item) => item.rewrite(change),
            Self::Except(_, operands) => operands.iter_mut().for_each(|item| item.rewrite(change)),
            _ => {}
        }
        change(self);
    }
}

/// The depth inside one more bracket or operator.
pub(super) fn nest(depth: usize, offset: usize) -> Result<usize, Fault> {
    if depth < MAX_NESTING {
        return Ok(depth + 1);
    }
    Err(Fault::new(offset, LimitExceeded { what: "levels of nesting", limit: MAX_NESTING as u64 }))
}
