//! Tokens that are restricted to certain statements, as `break` is to loops.
//!
//! No small context-free grammar says this, so it becomes a side condition. A jump is a keyword
//! that is mostly a whole statement. It is restricted if a few kinds of statement surround all its
//! `n` uses, though they hold only a share `p` of all statements, and `pⁿ` is too small for chance.

use std::collections::{BTreeMap, BTreeSet};

use cfg_core::Terminal;

use super::declarations::Declarations;
use super::phrases::{Bracket, ClauseKind, Constituent, Label, Lead, Phrase};
use super::tally::{Tallies, counts};

/// The greatest `pⁿ` that is not taken for chance.
const SIGNIFICANCE: f64 = 0.001;
/// The most kinds of statement that allow one jump: three loops and a `switch`.
const MAX_ALLOWED: usize = 4;

/// What can surround a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Scope {
    Example,
    /// A statement that starts with this keyword.
    Statement(Terminal),
    KeywordPair(Bracket),
    /// An expression, in which a function may stand.
    Value,
}

/// A token, and the scopes in which it may stand.
#[derive(Debug)]
pub(super) struct ScopeRestriction {
    pub(super) subject: Terminal,
    pub(super) allowed: Vec<Scope>,
    /// The scopes that never stand between the token and the allowed one around it.
    pub(super) forbidden: Vec<Scope>,
}

/// A statement of the treebank, with what surrounds it.
struct ScopedStatement {
    /// The keyword that leads it, if one does.
    keyword: Option<Terminal>,
    /// Whether it has only tokens, and no expression or group, as `break;` has.
    is_bare: bool,
    /// Outermost first.
    around: Vec<Scope>,
}

/// The restrictions on declared marks, and then those on jumps.
pub(super) fn restrictions(
    examples: &[Phrase],
    declarations: &Declarations,
) -> Vec<ScopeRestriction> {
    let on_marks = declarations.iter().map(|(open, subject)| {
        let [marked, plain] =
            [true, false].map(|is_marked| Scope::KeywordPair(Bracket { open, is_marked }));
        ScopeRestriction { subject, allowed: vec![marked, Scope::Example], forbidden: vec![plain] }
    });
    let mut statements = Vec::new();
    examples.iter().for_each(|example| collect(example, &mut Vec::new(), &mut statements));
    let sizes = counts(statements.iter().flat_map(|own| BTreeSet::from_iter(&own.around)).copied());
    let mut bare = Tallies::default();
    for statement in &statements {
        statement.keyword.inspect(|&keyword| bare.add(keyword, statement.is_bare));
    }
    let jumps =
        bare.keys_with(1, 0.5).into_iter().filter(|&keyword| bare.get(keyword).share() > 0.5);
    on_marks.chain(jumps.filter_map(|jump| restriction(jump, &statements, &sizes))).collect()
}

/// The restriction on the jump `subject`, if it has one. `sizes` counts the statements in each
/// scope.
fn restriction(
    subject: Terminal,
    statements: &[ScopedStatement],
    sizes: &BTreeMap<Scope, usize>,
) -> Option<ScopeRestriction> {
    let uses = Vec::from_iter(statements.iter().filter(|own| own.keyword == Some(subject)));
    let share = |count: usize| count as f64 / statements.len() as f64;
    // A greedy set cover, by the scopes that hold the most uses for their size.
    let (mut allowed, mut left) = (Vec::new(), uses.clone());
    while !left.is_empty() && allowed.len() < MAX_ALLOWED {
        let held = |scope| left.iter().filter(|own| own.around.contains(scope)).count() as f64;
        let densities = sizes.iter().map(|(scope, &size)| (held(scope) / share(size), *scope));
        let (_, best) = densities.max_by(|a, b| a.0.total_cmp(&b.0))?;
        left.retain(|own| !own.around.contains(&best));
        allowed.push(best);
    }
    let is_allowed = |scope: &Scope| allowed.contains(scope);
    let inside = statements.iter().filter(|own| own.around.iter().any(is_allowed)).count();
    if !left.is_empty() || share(inside).powi(uses.len() as i32) >= SIGNIFICANCE {
        return None;
    }
    let between =
        uses.iter().flat_map(|own| own.around.iter().rev().take_while(|scope| !is_allowed(scope)));
    let seen = BTreeSet::from_iter(between.chain(&allowed));
    let forbidden = sizes.keys().filter(|scope| !seen.contains(scope)).copied().collect();
    Some(ScopeRestriction { subject, allowed, forbidden })
}

/// Gathers the statements of `phrase` with the scopes around them, outermost first.
fn collect(phrase: &[Constituent], around: &mut Vec<Scope>, all: &mut Vec<ScopedStatement>) {
    for child in phrase {
        if let Label::Body | Label::Statement = child.label {
            for statement in child.inside.iter().filter(|own| own.label != Label::Separator) {
                let is_bare = statement.inside.iter().all(|own| own.inside.is_empty());
                let keyword = match statement.label {
                    Label::Clause(ClauseKind { lead: Lead::Keyword(keyword), .. }) => Some(keyword),
                    _ => None,
                };
                all.push(ScopedStatement { keyword, is_bare, around: around.clone() });
                let depth = around.len();
                around.extend(keyword.map(Scope::Statement));
                collect(&statement.inside, around, all);
                around.truncate(depth);
            }
            continue;
        }
        let depth = around.len();
        if matches!(child.label, Label::Value(_)) && around.last() != Some(&Scope::Value) {
            around.push(Scope::Value);
        }
        collect(&child.inside, around, all);
        around.truncate(depth);
    }
}
