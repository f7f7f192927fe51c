//! Searching for constructs that no seed shows.
//!
//! Such a construct is mostly a small edit of a known one. Each search lists one kind of edit of
//! the rules' kernels; the few that the oracle accepts and the rules lack are counterexamples.

use std::cmp::Reverse;

use cfg_core::Terminal;
use indexmap::IndexSet;

use super::ids::{Member, SlotId};
use super::inventory::{Inventory, Representative, kernel, sentences};
use super::learner::GeneralLearner;
use super::ngrams::NGrams;
use super::rules::SlotGrammar;
use crate::context::Context;
use crate::word::Word;

/// One kind of edit.
#[derive(Clone, Copy, Debug)]
pub(super) enum EditKind {
    Crossover,
    Substitution,
    Nesting,
    Group,
    Clause,
    Analogy,
    Statement,
    Affix,
    Repetition,
    Ternary,
    Mixfix,
    Insertion,
    /// With the order of the n-grams that must be familiar.
    Splice(usize),
}

/// Two rounds of searches, the most fruitful for each query first. Those that come again cost
/// little, since they ask only about the rules that are new.
pub(super) const SEARCHES: [&[EditKind]; 2] = {
    use EditKind::*;
    [
        &[
            Nesting,
            Crossover,
            Substitution,
            Ternary,
            Group,
            Clause,
            Analogy,
            Statement,
            Repetition,
            Affix,
            Mixfix,
            Crossover,
            Splice(3),
        ],
        &[
            Nesting,
            Substitution,
            Group,
            Clause,
            Analogy,
            Repetition,
            Affix,
            Insertion,
            Statement,
            Mixfix,
            Splice(3),
            Splice(2),
            Splice(1),
            Substitution,
            Crossover,
        ],
    ]
};

/// The most words of one search. No budget reaches further, and each must be held and parsed.
const MOST_WORDS: usize = 200_000;
/// In how many slots new operators are tried, constructs of two keywords or marks, and statements.
const AFFIX_SLOTS: usize = 40;
const MIXFIX_SLOTS: usize = 8;
const TERNARY_SLOTS: usize = 4;
const STATEMENT_SLOTS: usize = 3;
/// How many members of a slot are repeated: the newest, which set its nonterminal apart.
const REPEATED: usize = 10;
/// How many unused keywords may begin a construct of two keywords.
const OPENING_KEYWORDS: usize = 16;
/// How many of the shortest ways to go on after a keyword are tried: after a first, and a second.
const TAILS: [usize; 2] = [24, 10];
/// How many of the shortest whole sentences are tried inside rules.
const NESTED: usize = 3;
/// The longest piece of a kernel that is tried in other kernels.
const LONGEST_FRAGMENT: usize = 6;

impl EditKind {
    /// The sentences that this kind of edit makes of what `learner` has.
    pub(super) fn words(self, learner: &GeneralLearner) -> Vec<Word> {
        let GeneralLearner { rules, grams, .. } = learner;
        let inventory = Inventory::new(rules);
        let mut words = match self {
            Self::Crossover => learner.crossovers(),
            Self::Substitution => substitutions(rules),
            Self::Nesting => nestings(&inventory),
            Self::Group => groups(&inventory),
            Self::Clause => clauses(&inventory),
            Self::Analogy => analogies(&inventory),
            Self::Statement => statements(&inventory),
            Self::Affix => affixes(&inventory),
            Self::Repetition => repetitions(&inventory),
            Self::Ternary => ternaries(&inventory),
            Self::Mixfix => mixfixes(&inventory),
            Self::Insertion => insertions(&inventory),
            Self::Splice(order) => splices(&inventory, grams, order),
        };
        // A search may be cut short, and what stands near the top is likelier to be used.
        words.sort_by_key(Vec::len);
        words
    }
}

/// Each slot with each member that it lacks: the empty word, the terminals,
/// and if it is open the rules. Open slots with equal members count once.
fn substitutions(rules: &SlotGrammar) -> Vec<Word> {
    let vocabulary = &rules.vocabulary;
    let phrases = Vec::from_iter(rules.live_rules().into_iter().map(|rule| rules.member_of(rule)));
    let mut words = Vec::new();
    for (members, slots) in &rules.groups(rules.live_slots()) {
        for (index, &slot) in slots.iter().enumerate() {
            // Slots that hold only a name are alike by accident.
            let is_first = rules[slot].is_open && (index == 0 || members.count_ones(..) == 1);
            // So are lists of names, of which only those in brackets may end in `...`.
            let takes_tokens = is_first
                || (rules[slot].is_open
                    && rules.is_in_brackets(slot)
                    && members.count_ones(..) <= 3);
            // Half a pair of brackets fits nowhere, and a mark can hardly stand for a word.
            let fits =
                |&terminal: &Terminal| match (vocabulary.entry(terminal), rules.literal(slot)) {
                    (new, Some(old)) if old.bracket.is_some() => new.bracket == old.bracket,
                    (new, _) if new.is_fixed_name || new.bracket.is_some() => false,
                    (new, Some(old)) => !new.is_value && (new.is_keyword || !old.is_keyword),
                    (_, None) => takes_tokens,
                };
            let tokens = vocabulary.terminals().filter(fits).map(Member::token);
            let phrases = phrases.iter().copied().filter(|_| is_first);
            let members = [Member::EMPTY].into_iter().chain(tokens).chain(phrases);
            // A member may have been refused for some of its words, and yet have a use here.
            let absent = members.filter(|&member| !rules[slot].takes(member));
            words.extend(absent.map(|member| rules.sentence(slot, member)));
        }
    }
    words
}

/// A whole sentence inside each rule that has a keyword. The seeds may show a block only empty.
fn nestings(inventory: &Inventory) -> Vec<Word> {
    let rules = inventory.rules;
    let sentences = rules[SlotId::START].members().map(|member| rules.kernel(member).to_vec());
    let mut sentences = Vec::from_iter(sentences.filter(|sentence| !sentence.is_empty()));
    sentences.sort_by_key(Vec::len);
    let has_keyword = |kernel: &[Terminal]| kernel.iter().any(|&t| inventory.is_keyword(t));
    let is_inside = |kernel: &[Terminal], after| (1..kernel.len()).contains(&after);
    let places = inventory.gaps(|kernel, after| is_inside(kernel, after) && has_keyword(kernel));
    each_in_each(sentences.iter().take(NESTED), &places)
}

/// A bracketed group in place of a phrase, after one, and in place of the group that ends a rule.
fn groups(inventory: &Inventory) -> Vec<Word> {
    let rules = inventory.rules;
    let mut places =
        IndexSet::from_iter(inventory.representatives.iter().map(|place| place.context.clone()));
    places.extend(
        inventory.representatives.iter().map(|place| place.context.narrow(place.phrase, &[])),
    );
    let open = rules.live_slots().into_iter().filter(|&slot| rules[slot].is_open);
    let is_after_keyword =
        |place: &&Context| place.left.last().is_some_and(|&t| inventory.is_keyword(t));
    places.extend(open.map(|slot| rules[slot].context()).filter(is_after_keyword).cloned());
    let mut words = each_in_each(&inventory.groups, &places);
    let values =
        inventory.tokens.iter().filter(|&&t| rules.vocabulary.is_value(t)).map(|&t| vec![t]);
    let others = Vec::from_iter(inventory.brackets.iter().cloned().chain(values));
    for rule in rules.live_rules() {
        let kernel = kernel(rules, rule);
        let units = rules.vocabulary.units(kernel);
        let last = (1..kernel.len() - 1).find(|&at| units[at] == Some(kernel.len()));
        let places = last.map(|at| rules[rule].context.narrow(&kernel[..at], &[]));
        words.extend(each_in_each(&others, &places.into_iter().collect()));
    }
    // Slots that hold only a name are alike by accident.
    let names = rules.live_slots().into_iter().filter(|&slot| rules[slot].members().count() == 1);
    let names = names.filter(|&slot| rules[slot].is_open).map(|slot| rules[slot].context().clone());
    words.extend(each_in_each(&inventory.brackets, &names.collect()));
    words
}

/// A literal and an atom near the end of a rule that has a keyword, or after a mark that stands
/// alone: `raise a from b`, `? extends a`.
fn clauses(inventory: &Inventory) -> Vec<Word> {
    let clauses = Vec::from_iter(inventory.literals().map(|t| [&[t], inventory.atom].concat()));
    let has_keyword = |kernel: &[Terminal]| kernel.iter().any(|&t| inventory.is_keyword(t));
    let mut places = inventory.gaps(|kernel, after| after <= 2 && has_keyword(kernel));
    let is_mark = |kernel: &&[Terminal]| match **kernel {
        [only] => !inventory.is_keyword(only) && !inventory.rules.vocabulary.is_value(only),
        _ => false,
    };
    for place in &inventory.representatives {
        places.extend(
            place
                .kernels
                .iter()
                .copied()
                .filter(is_mark)
                .map(|mark| place.context.narrow(mark, &[])),
        );
    }
    let mut words = each_in_each(&clauses, &places);
    // Brackets after a keyword may hold more than their phrases suggest: `for ( a in b )`.
    let is_header = |place: &&Representative| {
        inventory.rules.is_in_brackets(place.slot)
            && place.context.left.iter().nth_back(1).is_some_and(|&t| inventory.is_keyword(t))
    };
    for (place, keyword) in
        pairs(inventory.representatives.iter().filter(is_header), inventory.keywords.chunks(1))
    {
        words.push(place.around(&[inventory.atom, keyword, inventory.atom]));
    }
    words
}

/// The beginnings of rules, under a keyword that no rule has: `elif` in place of `if`.
fn analogies(inventory: &Inventory) -> Vec<Word> {
    let rules = inventory.rules;
    let kernels = rules.live_rules().into_iter().map(|rule| kernel(rules, rule));
    let mut tails = IndexSet::<&[Terminal]>::new();
    for kernel in kernels.filter(|kernel| inventory.is_keyword(kernel[0])) {
        let first_unit = rules.vocabulary.units(kernel).get(1).copied().flatten();
        let ends = [kernel.len(), kernel.len().max(2) - 1].into_iter().chain(first_unit);
        tails.extend(
            ends.map(|end| &kernel[1..end]).filter(|tail| rules.vocabulary.is_balanced(tail)),
        );
    }
    let mut tails = Vec::from_iter(tails);
    tails.sort_by_key(|tail| tail.len());
    tails.truncate(TAILS[0]);
    let keywords = inventory.unused_keywords.iter();
    let fragments = keywords.flat_map(|&t| tails.iter().map(move |&tail| [&[t], tail].concat()));
    let mut places = inventory.gaps(|kernel, after| after <= 1 && inventory.is_keyword(kernel[0]));
    places.extend(
        inventory.representatives.iter().take(MIXFIX_SLOTS).map(|place| place.context.clone()),
    );
    each_in_each(&Vec::from_iter(fragments), &places)
}

/// Where many phrases begin with a keyword: any keyword before a statement or before what follows
/// the keyword of one, and two such parts in a row, as in `do { } while ( a ) ;`.
fn statements(inventory: &Inventory) -> Vec<Word> {
    let (vocabulary, atom) = (&inventory.rules.vocabulary, inventory.atom);
    let is_statement = |kernel: &&[Terminal]| kernel.len() > 2 && inventory.is_keyword(kernel[0]);
    let count = |place: &Representative| place.kernels.iter().copied().filter(is_statement).count();
    let mut representatives =
        Vec::from_iter(inventory.representatives.iter().filter(|place| count(place) > 1));
    representatives
        .sort_by_key(|place| (!inventory.rules.is_enclosed(place.slot), Reverse(count(place))));

    let mut words = Vec::new();
    for place in representatives.into_iter().take(STATEMENT_SLOTS) {
        let is_block = |kernel: &&[Terminal]| {
            kernel.len() > 1 && vocabulary.units(kernel)[0] == Some(kernel.len())
        };
        let block = place.kernels.iter().copied().filter(is_block).min_by_key(|block| block.len());
        let known = Vec::from_iter(place.kernels.iter().copied().filter(is_statement));
        let mut tails = Vec::from_iter(known.iter().map(|kernel| kernel[1..].to_vec()));
        tails.sort_by_key(Vec::len);
        let round = inventory
            .brackets
            .iter()
            .take(1)
            .flat_map(|group| [group.clone(), [&group[..1], atom, &group[1..]].concat()]);
        let heads = [Word::new(), atom.to_vec()].into_iter().chain(round);
        let ends = block.into_iter().chain(Some(place.ending).filter(|ending| !ending.is_empty()));
        let with_block = pairs(ends, heads).map(|(end, head)| [&head, end].concat());
        let tails = IndexSet::<Word>::from_iter(with_block.chain(tails));

        for keyword in inventory.keywords.chunks(1) {
            let after = tails.iter().take(TAILS[0]).map(Vec::as_slice);
            let after = after.chain(place.kernels.iter().copied().take(TAILS[0]));
            words.extend(after.map(|after| place.around(&[keyword, after])));
        }
        let unused = || inventory.unused_keywords.chunks(1).take(OPENING_KEYWORDS);
        let openers = IndexSet::<_>::from_iter(known.iter().map(|k| &k[..1]).chain(unused()));
        for (first, block) in unused().filter_map(|first| Some((first, block?))) {
            for second in &openers {
                let tails = tails.iter().take(TAILS[1]);
                words.extend(tails.map(|tail| place.around(&[first, block, second, tail])));
            }
        }
        for first in openers.iter().filter(|_| block.is_none()) {
            let seconds = inventory.keywords.chunks(1);
            words.extend(seconds.map(|second| place.around(&[first, second, atom, place.ending])));
        }
    }
    words
}

/// Each literal as a prefix, postfix or infix operator of each nonterminal.
fn affixes(inventory: &Inventory) -> Vec<Word> {
    let (atom, mut words) = (inventory.atom, Vec::new());
    for place in inventory.representatives.iter().take(AFFIX_SLOTS) {
        let Representative { phrase, ending, .. } = *place;
        for literal in inventory.literals() {
            let literal = &[literal][..];
            let shapes: [&[&[Terminal]]; 5] = [
                &[literal, phrase],
                &[phrase, literal],
                &[phrase, literal, atom],
                &[literal, ending],
                &[literal, atom, ending],
            ];
            words.extend(shapes.map(|shape| place.around(shape)));
        }
    }
    for place in inventory.representatives.iter().take(MIXFIX_SLOTS) {
        for (literal, group) in pairs(inventory.literals(), inventory.brackets.iter()) {
            words.push(place.around(&[group, &[literal], atom]));
            words.push(place.around(&[&[literal], group]));
        }
    }
    words
}

/// Members of each nonterminal twice in a row, with and without separators.
fn repetitions(inventory: &Inventory) -> Vec<Word> {
    let vocabulary = &inventory.rules.vocabulary;
    let separators = vocabulary.terminals().filter(|&t| vocabulary.entry(t).separator.is_some());
    let separators = Vec::from_iter(separators.map(|t| vec![t]).chain([Word::new()]));
    let (mut words, mut values) = (Vec::new(), IndexSet::new());
    for place in &inventory.representatives {
        let is_new_value = |kernel: &&&[Terminal]| match ***kernel {
            [only] => vocabulary.is_value(only) && values.insert(only),
            _ => false,
        };
        words.extend(place.kernels.iter().filter(is_new_value).map(|v| place.around(&[v, v])));
        for (&item, separator) in
            pairs(place.kernels.iter().rev().take(REPEATED), separators.iter())
        {
            let lists = [[item, item], [place.phrase, item], [item, place.phrase], [item, &[]]];
            words.extend(lists.map(|[first, second]| place.around(&[first, separator, second])));
        }
    }
    words
}

/// Operators of two marks, as in `a ? b : c`. The first is in no rule, or stands alone as a
/// wildcard.
fn ternaries(inventory: &Inventory) -> Vec<Word> {
    let (live, atom) = (inventory.rules.live_members(), inventory.atom);
    let marks = Vec::from_iter(inventory.literals().filter(|&t| !inventory.is_keyword(t)));
    let is_free = |mark: &&[Terminal]| {
        !live.contains(Member::token(mark[0]).index())
            || inventory.representatives.iter().any(|place| place.kernels.contains(mark))
    };
    let representatives =
        inventory.representatives.iter().filter(|place| place.phrase == atom).take(TERNARY_SLOTS);
    let operators = Vec::from_iter(pairs(marks.chunks(1).filter(is_free), marks.chunks(1)));
    pairs(representatives, operators.into_iter())
        .map(|(place, (first, second))| {
            place.around(&[atom, first, atom, second, atom, place.ending])
        })
        .collect()
}

/// Constructs of two keywords.
fn mixfixes(inventory: &Inventory) -> Vec<Word> {
    let (live, &[atom]) = (inventory.rules.live_members(), inventory.atom) else {
        return Vec::new();
    };
    let is_used = |&terminal: &Terminal| live.contains(Member::token(terminal).index());
    let unused = inventory.unused_keywords.iter().copied().take(OPENING_KEYWORDS);
    let used = inventory.keywords.iter().copied().filter(is_used).take(2 * OPENING_KEYWORDS);
    let keywords = unused.clone().chain(used.clone());

    let mut words = Vec::new();
    for (rank, place) in inventory.representatives.iter().take(MIXFIX_SLOTS).enumerate() {
        let mut add = |shape: &[Terminal]| words.push(place.around(&[shape, place.ending]));
        let is_operand = place.phrase == [atom];
        for (t, u) in pairs(unused.clone(), keywords.clone()) {
            if is_operand {
                add(&[atom, t, atom, u, atom]);
            } else {
                [&[t, u, atom][..], &[t, atom, u], &[t, atom, u, atom]]
                    .into_iter()
                    .for_each(&mut add);
            }
        }
        if is_operand && rank < MIXFIX_SLOTS / 2 {
            pairs(used.clone(), keywords.clone()).for_each(|(t, u)| add(&[atom, t, u, atom]));
        }
    }
    words
}

/// Each gap of each rule, with each terminal and with a phrase of each kind.
fn insertions(inventory: &Inventory) -> Vec<Word> {
    let phrases = inventory.representatives.iter().map(|place| place.phrase.to_vec());
    let tokens = inventory.tokens.iter().map(|&token| vec![token]);
    let fragments = phrases.chain(inventory.brackets.iter().cloned()).chain(tokens);
    each_in_each(&IndexSet::<Word>::from_iter(fragments), &inventory.gaps(|_, _| true))
}

/// Pieces of kernels in the gaps and slots of other kernels, where the n-grams of this `order`
/// that arise at the seams are familiar. With order 1, the pair at one of the seams must be.
fn splices(inventory: &Inventory, grams: &NGrams, order: usize) -> Vec<Word> {
    let rules = inventory.rules;
    let sentences = Vec::from_iter(sentences(rules));
    let pieces = pairs(2..=LONGEST_FRAGMENT, sentences.iter());
    let pieces = pieces.flat_map(|(length, sentence)| sentence.windows(length));
    let mut fragments = IndexSet::<&[Terminal]>::from_iter(pieces);
    fragments.retain(|piece| rules.vocabulary.is_balanced(piece));

    let mut places = inventory.gaps(|_, _| true);
    places.extend(rules.live_slots().into_iter().map(|slot| rules[slot].context().clone()));
    let places = Vec::from_iter(places.iter().map(|place| (place, place.around(&[]))));
    let is_familiar = |fragment: &[Terminal], bare: &[Terminal], at: usize| match order {
        1 => {
            grams.has_pair(bare[..at].last(), fragment.first())
                || grams.has_pair(fragment.last(), bare.get(at))
        }
        _ => grams.allow(order, bare, at..at, fragment),
    };
    pairs(fragments.iter(), places.iter())
        .filter(|(fragment, (place, bare))| is_familiar(fragment, bare, place.left.len()))
        .map(|(fragment, (place, _))| place.around(fragment))
        .take(MOST_WORDS)
        .collect()
}

fn each_in_each<'f>(
    fragments: impl IntoIterator<Item = &'f Word>,
    places: &IndexSet<Context>,
) -> Vec<Word> {
    let pairs = pairs(fragments.into_iter(), places.iter());
    pairs.map(|(fragment, place)| place.around(fragment)).take(MOST_WORDS).collect()
}

fn pairs<A: Copy, B>(
    firsts: impl Iterator<Item = A>,
    seconds: impl Iterator<Item = B> + Clone,
) -> impl Iterator<Item = (A, B)> {
    firsts.flat_map(move |first| seconds.clone().map(move |second| (first, second)))
}
