//! What the neighbours of an item say about it, before any states are compared.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;

use cfg_core::Terminal;
use rustc_hash::FxBuildHasher;

use super::states::Binding;
use crate::syntax::keywords::{is_fixed_word, is_plain};
use crate::syntax::lexical::Family;
use crate::syntax::phrases::{Field, Item, Kind, Label, Lead, Neighbour, Phrase};
use crate::syntax::tally::Tallies;

/// How many items ahead the `=` of several targets is looked for.
const REACH: usize = 16;
/// From this many statements, it is no chance that a keyword seldom leads one.
const ENOUGH: usize = 20;

/// A keyword, and the first token of the group or expression that follows it.
pub(super) type Heading = [Terminal; 2];

pub(super) struct Places {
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
pub(super) struct Progress {
    /// The last keyword or, where there are no expressions, the last mark.
    landmark: Option<Terminal>,
    field: Field,
}

impl Places {
    pub(super) fn new(examples: &[Phrase], has_expressions: bool) -> Self {
        let records = (!has_expressions).then(|| Records::new(examples));
        Self { declarers: declarers(examples), special: special_headings(examples), records }
    }

    /// The binding of the item at `at` in `phrase`, which has the binding `outer`.
    pub(super) fn binding(&self, phrase: &[Item], at: usize, outer: Binding) -> Binding {
        let (before, item, after) = (phrase[..at].last(), &phrase[at], &phrase[at + 1..]);
        let opens = |text| item.label.bracket().is_some() && item.token.text == text;
        let declares = |before: &Item| match before.label {
            Label::Token(terminal) => self.declarers.contains(&terminal),
            label => before.is_expression() || matches!(label, Label::Specifiers(_)),
        };
        // Where no token parts two expressions, a wider one could run into the other.
        let is_declared = item.label == Label::Operation(Neighbour::AfterDeclarator)
            || item.is_expression()
                && (before.is_some_and(declares) || after.first().is_some_and(Item::is_expression));
        let is_target = |next: &&Item| next.is_expression() || next.token.text == ",";
        let is_assigned_to = (item.is_expression() || matches!(item.label, Label::Group(_)))
            && after.iter().take(REACH).find(|next| !is_target(next)).is_some_and(Item::is_binder);
        let is_last = after.first().is_none_or(|next| next.inside.is_empty() && !next.is_keyword());
        match before.filter(|before| before.is_binder()) {
            _ if matches!(item.label, Label::Body | Label::Statement) => Binding::Free,
            _ if is_declared || opens("<") => Binding::Declared,
            _ if is_assigned_to => Binding::Target,
            Some(binder) if binder.token.is_assignment() && is_last => Binding::Assigned,
            Some(_) => Binding::Free,
            // An index holds any expression, also in a target.
            None if outer == Binding::Target && item.label.is_suffix() && opens("[") => {
                Binding::Free
            }
            None if outer == Binding::Assigned => Binding::Free,
            None => outer,
        }
    }

    /// The heading of the item at `at`, if that makes it an item like no other.
    pub(super) fn special_heading(&self, phrase: &[Item], at: usize) -> Option<Heading> {
        heading(phrase, at).filter(|heading| self.special.contains(heading))
    }

    /// Notes that a frame has passed `item`.
    pub(super) fn pass(&self, progress: &mut Progress, item: &Item) {
        let is_mark =
            matches!(item.label, Label::Token(_) | Label::Group(_)) && item.token.text != ",";
        if item.is_keyword() || self.records.is_some() && is_mark {
            progress.landmark = Some(item.token.terminal);
        }
        let (Some(records), field) = (&self.records, &mut progress.field) else { return };
        match item.label {
            Label::Any(Family::Space) if field.spaces < records.spaces => field.spaces += 1,
            Label::Token(mark) if records.dividers.contains(&mark) => field.after = Some(mark),
            _ => {}
        }
    }

    /// The part of a cue that says how far a frame has come.
    pub(super) fn landmark(&self, progress: Progress, is_example: bool) -> Neighbour {
        match progress.landmark {
            mark if is_example && self.records.is_some() => {
                Neighbour::InField(progress.field, mark)
            }
            mark => mark.map_or(Neighbour::Edge, Neighbour::Token),
        }
    }
}

impl Records {
    fn new(examples: &[Phrase]) -> Self {
        let (mut spaces, mut once) = (Vec::new(), Tallies::default());
        for example in examples {
            let of = |family| example.iter().filter(move |item| item.token.family == family);
            spaces.push(of(Family::Space).count());
            let mut marks = Tallies::default();
            of(Family::Mark).for_each(|item| marks.add(item.token.terminal, true));
            marks.0.into_iter().for_each(|(mark, uses)| once.add(mark, uses.all == 1));
        }
        spaces.sort_unstable();
        let (few, usual) = (spaces[spaces.len() / 20], spaces[spaces.len() / 2]);
        let spaces = if few >= 2 { usual.min(few + 2).try_into().unwrap_or(u8::MAX) } else { 0 };
        Self { spaces, dividers: once.keys_with(examples.len().div_ceil(2), 0.98) }
    }
}

fn declarers(examples: &[Phrase]) -> BTreeSet<Terminal> {
    let (mut plain, mut pending) = (Tallies::default(), Vec::from_iter(examples));
    while let Some(phrase) = pending.pop() {
        for two in phrase.windows(2).filter(|two| two[1].is_expression()) {
            if two[0].is_keyword() || two[0].token.text == "->" {
                plain.add(two[0].token.terminal, !has_literal(&two[1]));
            }
        }
        pending.extend(phrase.iter().map(|item| &item.inside));
    }
    plain.keys_with(4, 0.97)
}

fn heading(phrase: &[Item], at: usize) -> Option<Heading> {
    let before = phrase[..at].last()?;
    let specifier = before.inside.last().filter(|_| matches!(before.label, Label::Specifiers(_)));
    let keyword = Some(specifier.unwrap_or(before)).filter(|own| own.is_keyword())?;
    (matches!(phrase[at].label, Label::Group(_)) || phrase[at].is_expression())
        .then_some([keyword.token.terminal, phrase[at].token.terminal])
}

/// The headings whose groups hold one fixed word, or members. Those stand as statements do, as
/// after `struct`, but a keyword hardly ever leads one.
fn special_headings(examples: &[Phrase]) -> BTreeSet<Heading> {
    let mut words = BTreeMap::<Heading, Tallies<_>>::new();
    let (mut members, mut pending) = (Tallies::default(), Vec::from_iter(examples));
    while let Some(phrase) = pending.pop() {
        for (at, item) in phrase.iter().enumerate() {
            let Some(heading) = heading(phrase, at) else { continue };
            words.entry(heading).or_default().add(sole_word(&item.inside), true);
            let bodies = item.inside.iter().filter(|own| own.label == Label::Body);
            for statement in bodies.flat_map(|body| &body.inside) {
                if let Label::Clause(Kind { lead, .. }) = statement.label {
                    members.add(heading, !matches!(lead, Lead::Keyword(_)));
                }
            }
        }
        pending.extend(phrase.iter().map(|item| &item.inside));
    }
    let has_fixed_word = |(heading, own): (Heading, Tallies<Option<u64>>)| {
        let all = own.0.values().map(|uses| uses.all).sum();
        own.0
            .iter()
            .any(|(word, uses)| word.is_some() && is_fixed_word(uses.all, all))
            .then_some(heading)
    };
    let fixed = words.into_iter().filter_map(has_fixed_word);
    members.keys_with(ENOUGH, 0.9).into_iter().chain(fixed).collect()
}

/// A hash of the name that is all of `phrase`, if it looks like a keyword.
pub(super) fn sole_word(mut phrase: &[Item]) -> Option<u64> {
    while let [item] = phrase {
        if item.label == Label::Any(Family::Name) {
            let text = item.token.text;
            return (is_plain(text) && text.len() > 2).then(|| FxBuildHasher.hash_one(text));
        }
        phrase = &item.inside;
    }
    None
}

/// Whether `item` has a literal, apart from sizes and defaults.
fn has_literal(item: &Item) -> bool {
    let is_index = item.label.bracket().is_some() && item.token.text == "[";
    let mut inside = item.inside.iter().take_while(|own| !own.is_binder());
    item.label.is_literal() || !is_index && inside.any(has_literal)
}
