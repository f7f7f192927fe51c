//! What the neighbours of a constituent say about it, before any states are compared.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;

use cfg_core::Terminal;
use rustc_hash::FxBuildHasher;

use super::states::Binding;
use crate::syntax::keywords::{could_be_fixed_word, is_fixed_word};
use crate::syntax::lexical::Family;
use crate::syntax::phrases::{ClauseKind, Constituent, Field, Label, Lead, Neighbour, Phrase};
use crate::syntax::tally::{Tallies, counts};

/// How many constituents ahead the `=` of several targets is looked for.
const LOOKAHEAD: usize = 16;
/// From this many statements, it is no chance that a keyword seldom leads one.
const ENOUGH: usize = 20;

/// A keyword, and the first token of the group or expression that follows it.
pub(super) type Heading = [Terminal; 2];

/// What the whole treebank shows about keywords and fields.
pub(super) struct Features {
    /// The tokens after which an expression hardly ever has a literal, as after `fn` or `int`.
    declarers: BTreeSet<Terminal>,
    /// The headings after which there is a syntax of its own.
    special: BTreeSet<Heading>,
    /// `None` where there are expressions.
    records: Option<Records>,
}

/// How examples without expressions, such as the lines of a log, fall into fields.
struct Records {
    /// The spaces that nearly all of them have, if those are several.
    spaces: u8,
    /// The marks that most of them have, and hardly any twice.
    dividers: BTreeSet<Terminal>,
}

/// How far a frame has come.
#[derive(Clone, Copy, Default)]
pub(super) struct FramePosition {
    /// The last keyword or, where there are no expressions, the last mark.
    landmark: Option<Terminal>,
    field: Field,
}

impl Features {
    pub(super) fn new(examples: &[Phrase], has_expressions: bool) -> Self {
        let records = (!has_expressions).then(|| Records::new(examples));
        Self { declarers: declarers(examples), special: special_headings(examples), records }
    }

    /// The binding of the constituent at `at` in `phrase`, which has the binding `outer`.
    pub(super) fn binding(&self, phrase: &[Constituent], at: usize, outer: Binding) -> Binding {
        let (before, child, after) = (phrase[..at].last(), &phrase[at], &phrase[at + 1..]);
        let opens = |text| child.label.bracket().is_some() && child.token.text == text;
        let declares = |before: &Constituent| match before.label {
            Label::Token(terminal) => self.declarers.contains(&terminal),
            label => before.is_expression() || matches!(label, Label::Specifiers(_)),
        };
        // Where no token parts two expressions, a wider one could run into the other.
        let is_declared = child.label == Label::Operation(Neighbour::AfterDeclarator)
            || child.is_expression()
                && (before.is_some_and(declares)
                    || after.first().is_some_and(Constituent::is_expression));
        let is_target = |next: &&Constituent| next.is_expression() || next.token.text == ",";
        let is_assigned_to = (child.is_expression() || matches!(child.label, Label::Group(_)))
            && after
                .iter()
                .take(LOOKAHEAD)
                .find(|next| !is_target(next))
                .is_some_and(Constituent::is_binder);
        let is_last = after.first().is_none_or(|next| next.inside.is_empty() && !next.is_keyword());
        match before.filter(|before| before.is_binder()) {
            _ if matches!(child.label, Label::Body | Label::Statement) => Binding::Free,
            _ if is_declared || opens("<") => Binding::Declared,
            _ if is_assigned_to => Binding::Target,
            Some(binder) if binder.token.is_assignment() && is_last => Binding::Assigned,
            Some(_) => Binding::Free,
            // An index holds any expression, also in a target.
            None if outer == Binding::Target && child.label.is_suffix() && opens("[") => {
                Binding::Free
            }
            None if outer == Binding::Assigned => Binding::Free,
            None => outer,
        }
    }

    /// The heading of the constituent at `at`, if that makes it a constituent like no other.
    pub(super) fn special_heading(&self, phrase: &[Constituent], at: usize) -> Option<Heading> {
        heading(phrase, at).filter(|heading| self.special.contains(heading))
    }

    /// Notes that a frame has passed `constituent`.
    pub(super) fn pass(&self, so_far: &mut FramePosition, child: &Constituent) {
        let is_mark =
            matches!(child.label, Label::Token(_) | Label::Group(_)) && child.token.text != ",";
        if child.is_keyword() || self.records.is_some() && is_mark {
            so_far.landmark = Some(child.token.terminal);
        }
        let (Some(records), field) = (&self.records, &mut so_far.field) else { return };
        match child.label {
            Label::Any(Family::Space) if field.spaces < records.spaces => field.spaces += 1,
            Label::Token(mark) if records.dividers.contains(&mark) => field.after = Some(mark),
            _ => {}
        }
    }

    /// The part of a context that says how far a frame has come.
    pub(super) fn landmark(&self, so_far: FramePosition, is_example: bool) -> Neighbour {
        match so_far.landmark {
            mark if is_example && self.records.is_some() => Neighbour::InField(so_far.field, mark),
            mark => mark.map_or(Neighbour::Edge, Neighbour::Token),
        }
    }
}

impl Records {
    fn new(examples: &[Phrase]) -> Self {
        let (mut spaces, mut once) = (Vec::new(), Tallies::default());
        for example in examples {
            let of = |family| example.iter().filter(move |child| child.token.family == family);
            spaces.push(of(Family::Space).count());
            let marks = counts(of(Family::Mark).map(|child| child.token.terminal));
            marks.into_iter().for_each(|(mark, uses)| once.add(mark, uses == 1));
        }
        spaces.sort_unstable();
        let (few, usual) = (spaces[spaces.len() / 20], spaces[spaces.len() / 2]);
        let spaces = if few >= 2 { usual.min(few + 2).try_into().unwrap_or(u8::MAX) } else { 0 };
        Self { spaces, dividers: once.keys_with(examples.len().div_ceil(2), 0.98) }
    }
}

/// Every phrase of the treebank, at any depth.
fn phrases<'a, 't>(examples: &'a [Phrase<'t>]) -> impl Iterator<Item = &'a Phrase<'t>> {
    let mut pending = Vec::from_iter(examples);
    std::iter::from_fn(move || {
        pending.pop().inspect(|phrase| pending.extend(phrase.iter().map(|child| &child.inside)))
    })
}

fn declarers(examples: &[Phrase]) -> BTreeSet<Terminal> {
    let mut lacks_literal = Tallies::default();
    for two in phrases(examples).flat_map(|phrase| phrase.windows(2)) {
        if two[1].is_expression() && (two[0].is_keyword() || two[0].token.text == "->") {
            lacks_literal.add(two[0].token.terminal, !has_literal(&two[1]));
        }
    }
    lacks_literal.keys_with(4, 0.97)
}

fn heading(phrase: &[Constituent], at: usize) -> Option<Heading> {
    let before = phrase[..at].last()?;
    let specifier = before.inside.last().filter(|_| matches!(before.label, Label::Specifiers(_)));
    let keyword = Some(specifier.unwrap_or(before)).filter(|own| own.is_keyword())?;
    (matches!(phrase[at].label, Label::Group(_)) || phrase[at].is_expression())
        .then_some([keyword.token.terminal, phrase[at].token.terminal])
}

/// The headings whose groups hold one fixed word, as in `pub(crate)`, or hold members, as after
/// `struct`. Members are laid out as statements are, but a keyword hardly ever leads one.
fn special_headings(examples: &[Phrase]) -> BTreeSet<Heading> {
    let mut words = BTreeMap::<Heading, Vec<_>>::new();
    let mut members = Tallies::default();
    for phrase in phrases(examples) {
        for (at, child) in phrase.iter().enumerate() {
            let Some(heading) = heading(phrase, at) else { continue };
            words.entry(heading).or_default().push(sole_word(&child.inside));
            let bodies = child.inside.iter().filter(|own| own.label == Label::Body);
            for statement in bodies.flat_map(|body| &body.inside) {
                if let Label::Clause(ClauseKind { lead, .. }) = statement.label {
                    members.add(heading, !matches!(lead, Lead::Keyword(_)));
                }
            }
        }
    }
    words.retain(|_, words| {
        counts(words.iter().flatten()).into_values().any(|uses| is_fixed_word(uses, words.len()))
    });
    members.keys_with(ENOUGH, 0.9).into_iter().chain(words.into_keys()).collect()
}

/// A hash of the name that is all of `phrase`, if it looks like a keyword.
pub(super) fn sole_word(mut phrase: &[Constituent]) -> Option<u64> {
    while let [child] = phrase {
        if child.label == Label::Any(Family::Name) {
            let text = child.token.text;
            return could_be_fixed_word(text).then(|| FxBuildHasher.hash_one(text));
        }
        phrase = &child.inside;
    }
    None
}

/// Whether `constituent` has a literal, apart from sizes and defaults.
fn has_literal(child: &Constituent) -> bool {
    let is_index = child.label.bracket().is_some() && child.token.text == "[";
    let mut inside = child.inside.iter().take_while(|own| !own.is_binder());
    child.label.is_literal() || !is_index && inside.any(has_literal)
}
