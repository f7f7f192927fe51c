//! Splitting word classes by the places that the grammar puts their words in.
//!
//! Neighbouring words cannot tell a verb that takes one object from a verb that takes two. A
//! parse can.

use std::collections::BTreeMap;

use index_vec::{IndexVec, index_vec};

use super::beam::Searcher;
use super::classes::WordClasses;
use super::code::adaptive_bits;
use super::curriculum::LONGEST_STUDIED;
use super::draft::{Draft, Slot, SymbolId};
use super::tokenisation::Tokenisation;
use crate::exchange::Unit;

/// The most sentences that are parsed for evidence.
const SAMPLE: usize = 20_000;
/// The most occurrences of a rare word.
const RARE: u32 = 6;
/// More than any sentence that the draft derives can cost.
const UNDERIVED_BITS: f64 = 2000.0;
/// The count that each context of a class starts with.
const PRIOR: f64 = 0.2;

/// What a derivation says about a word: its slot, and at most one slot nearby.
type ParseContext = (Option<Slot>, Option<Slot>);
/// How often a word has each context.
type ParseContexts = BTreeMap<ParseContext, f64>;

/// A finer set of classes, if the places of its words justify one.
pub(super) fn split_classes(
    text: &Tokenisation,
    classes: &WordClasses,
    draft: &Draft,
    searcher: &mut Searcher,
) -> Option<WordClasses> {
    let mut views = vec![index_vec![ParseContexts::new(); text.counts.len()]; 3];
    searcher.chart.load(draft);
    for sentence in text.sentences.iter().filter(|s| s.len() <= LONGEST_STUDIED).take(SAMPLE) {
        if searcher.is_out_of_budget() {
            return None;
        }
        let chart = &mut searcher.chart;
        let Some(root) = chart.parse(&classes.encode(sentence), draft.start) else { continue };
        // For each word: its place, its phrase's place, and the rule of the phrase after it.
        let mut words: Vec<[Option<Slot>; 3]> = Vec::new();
        let mut open: Vec<ParseContext> = Vec::new();
        chart.walk(&root, draft, |step| {
            open.truncate(step.depth);
            let (parent, grandparent) = open.last().copied().unwrap_or_default();
            // A unit rule only passes its own place on.
            let is_unit =
                step.slot.is_some_and(|Slot { rule, .. }| draft.rules[rule].body.len() == 1);
            let (slot, above) = if is_unit { (parent, grandparent) } else { (step.slot, parent) };
            open.push((slot, above));
            match (step.rule, words.last_mut()) {
                (None, _) => words.push([slot, above, None]),
                (Some(rule), Some([_, _, next @ None])) => *next = Some(Slot { rule, at: 0 }),
                _ => {}
            }
        });
        for (&unit, [slot, above, next]) in sentence.iter().zip(words) {
            for (view, other) in views.iter_mut().zip([None, above, next]) {
                *view[unit].entry((slot, other)).or_default() += 1.0;
            }
        }
    }
    let mut finer = classes.clone();
    for members in classes.members() {
        let splits = views.iter().filter_map(|view| best_split(&members, view));
        if let Some((_, apart)) = splits.max_by(|a, b| a.0.total_cmp(&b.0))
            && finer.count < WordClasses::MAX_CLASSES
        {
            apart.into_iter().for_each(|unit| finer.class_of[unit] = SymbolId::new(finer.count));
            finer.count += 1;
        }
    }
    (finer.count > classes.count).then_some(finer)
}

/// The members that have been seen in some context, if setting them apart saves any bits.
fn best_split(
    members: &[Unit],
    contexts: &IndexVec<Unit, ParseContexts>,
) -> Option<(f64, Vec<Unit>)> {
    let total = |units: &[Unit]| {
        let mut total = ParseContexts::new();
        for (&context, count) in units.iter().flat_map(|&unit| &contexts[unit]) {
            *total.entry(context).or_default() += count;
        }
        total
    };
    let all = total(members);
    let bits = |units: &[Unit]| adaptive_bits(total(units).into_values(), all.len(), PRIOR);
    let whole = bits(members);
    let splits = all.keys().map(|context| {
        let (seen, unseen): (Vec<Unit>, Vec<Unit>) =
            members.iter().partition(|&&unit| contexts[unit].contains_key(context));
        // The split is chosen for its zeros, so it must pay well over the bit a word that it costs.
        (whole - bits(&seen) - bits(&unseen) - 2.0 * members.len() as f64 - 10.0, seen)
    });
    splits.filter(|&(saved, _)| saved > 0.0).max_by(|a, b| a.0.total_cmp(&b.0))
}

/// Moves each rare word to the class in which the draft finds its sentences likeliest, and says
/// whether any moved. Its few neighbours may have fitted several classes.
pub(super) fn reassign_rare_words(
    text: &Tokenisation,
    classes: &mut WordClasses,
    draft: &Draft,
    searcher: &mut Searcher,
) -> bool {
    let mut sentences_of: BTreeMap<Unit, Vec<&[Unit]>> = BTreeMap::new();
    for sentence in text.sentences.iter().filter(|sentence| sentence.len() <= LONGEST_STUDIED) {
        for &unit in sentence.iter().filter(|&&unit| text.counts[unit] <= RARE) {
            sentences_of.entry(unit).or_default().push(sentence);
        }
    }
    let sizes: Vec<(f64, f64)> = (classes.members().iter())
        .map(|units| (units.len() as f64, units.iter().map(|&u| f64::from(text.counts[u])).sum()))
        .collect();
    searcher.chart.load(draft);
    let mut has_moved = false;
    for (unit, sentences) in sentences_of.into_iter().take(SAMPLE) {
        if searcher.is_out_of_budget() {
            break;
        }
        let old = classes.class_of[unit];
        let mut best = (UNDERIVED_BITS * sentences.len() as f64, old);
        for (class, &(words, tokens)) in (0..).map(SymbolId::new).zip(&sizes) {
            let own = f64::from(class == old);
            let (words, tokens) = (words - own, tokens - own * sentences.len() as f64);
            classes.class_of[unit] = class;
            let mut bits =
                sentences.len() as f64 * (tokens + words + 1.0).log2() - 2.0 * (words + 0.1).log2();
            for sentence in &sentences {
                let root = searcher.chart.parse(&classes.encode(sentence), draft.start);
                bits += root.map_or(UNDERIVED_BITS + 50.0, |root| {
                    -root.inside.max(f64::MIN_POSITIVE).log2()
                });
            }
            if bits < best.0 {
                best = (bits, class);
            }
        }
        classes.class_of[unit] = best.1;
        has_moved |= best.1 != old;
    }
    has_moved
}

/// A draft with the same language over the classes of `fine`, each of which lies in one of
/// `coarse`.
pub(super) fn translate(draft: &Draft, coarse: &WordClasses, fine: &WordClasses) -> Option<Draft> {
    let mut parts = vec![Vec::new(); coarse.count];
    for (class, members) in fine.members().iter().enumerate() {
        parts[usize::from(coarse.class_of[members[0]])].push(SymbolId::new(class));
    }
    let mut result = Draft::new(fine.count);
    let mut names = Vec::new();
    for classes in parts {
        if let [only] = classes[..] {
            names.push(only);
        } else {
            let head = result.fresh()?;
            classes.into_iter().for_each(|class| result.add(head, &[class], 1.0));
            names.push(head);
        }
    }
    for symbol in draft.nonterminals() {
        names.push(if symbol == draft.start { result.start } else { result.fresh()? });
    }
    for rule in &draft.rules {
        let body: Vec<SymbolId> =
            rule.body.iter().map(|&symbol| names[usize::from(symbol)]).collect();
        result.add(names[usize::from(rule.head)], &body, rule.uses);
    }
    result.tidy()
}
