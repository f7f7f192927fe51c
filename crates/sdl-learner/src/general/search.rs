//! Searching for constructs that no seed shows.
//!
//! Such a construct is mostly a small edit of a known one. Each search lists one kind of edit of
//! the rules' kernels; the few that the oracle accepts and the rules lack are counterexamples.

use cfg_core::Terminal;
use indexmap::IndexSet;

use super::learner::GeneralLearner;
use super::rules::{Member, RuleId, Rules, SlotId};
use super::vocabulary::Bracket;
use crate::context::Context;
use crate::word::Word;

/// The searches, the most fruitful for each query first. Those that come again cost little, since
/// they ask only about the rules that are new.
pub(super) const SEARCHES: [fn(&GeneralLearner) -> Vec<Word>; 15] = [
    GeneralLearner::substitutions,
    GeneralLearner::analogies,
    GeneralLearner::mixfixes,
    GeneralLearner::repetitions,
    GeneralLearner::insertions,
    GeneralLearner::affixes,
    GeneralLearner::splices::<3>,
    GeneralLearner::substitutions,
    GeneralLearner::repetitions,
    GeneralLearner::analogies,
    GeneralLearner::insertions,
    GeneralLearner::affixes,
    GeneralLearner::splices::<2>,
    GeneralLearner::splices::<1>,
    GeneralLearner::substitutions,
];

/// The most words of one search. No budget reaches further, and each must be held and parsed.
const MOST_WORDS: usize = 200_000;
/// In how many nonterminals new operators are tried, and new constructs of two keywords.
const AFFIX_HOSTS: usize = 40;
const MIXFIX_HOSTS: usize = 8;
/// Up to this many unused keywords, the soft ones are tried like the reserved.
const FEW_KEYWORDS: usize = 16;
/// The longest piece of a kernel that is tried in other kernels.
const LONGEST_FRAGMENT: usize = 6;

impl GeneralLearner {
    /// Each slot with each member that it has not been tested with: the empty word, the terminals,
    /// and if it is open the rules. Open slots with equal members count once.
    fn substitutions(&self) -> Vec<Word> {
        let rules = &self.rules;
        let phrases =
            Vec::from_iter(rules.live_rules().into_iter().map(|rule| rules.member_of(rule)));
        let terminals = Vec::from_iter(
            rules.vocabulary.terminals().filter(|&token| !rules.vocabulary.entry(token).is_twin),
        );
        let sort = |terminal: Terminal| {
            let entry = rules.vocabulary.entry(terminal);
            (entry.is_value, entry.is_keyword, entry.bracket.is_some())
        };
        let mut words = Vec::new();
        for (members, slots) in &rules.groups(rules.live_slots()) {
            for (index, &slot) in slots.iter().enumerate() {
                // Slots that hold only a name are alike by accident.
                let (is_open, is_first) =
                    (rules[slot].is_open, index == 0 || members.count_ones(..) == 1);
                let own = rules.as_token(rules[slot].default).map(sort);
                // Half a pair of brackets fits nowhere, and a word can stand for a mark but hardly the reverse.
                let fits = |&&terminal: &&Terminal| match (sort(terminal), own) {
                    ((.., true), _) => false,
                    _ if is_open => is_first,
                    ((false, is_keyword, _), Some((_, is_for_keyword, false))) => {
                        is_keyword || !is_for_keyword
                    }
                    _ => false,
                };
                let tokens = terminals.iter().filter(fits).map(|&terminal| Member::token(terminal));
                let phrases = phrases.iter().filter(|_| is_open && is_first);
                let members = [Member::EMPTY].into_iter().chain(tokens.chain(phrases.copied()));
                let untested = members.filter(|&member| !rules[slot].has_tested(member));
                words.extend(untested.map(|member| rules.sentence(slot, member)));
            }
        }
        words
    }

    /// Each member of each nonterminal twice and three times in a row, with and without separators.
    fn repetitions(&self) -> Vec<Word> {
        let rules = &self.rules;
        let is_separator = |&t: &Terminal| rules.vocabulary.entry(t).is_separator;
        let separators = rules.vocabulary.terminals().filter(is_separator).map(|t| vec![t]);
        let separators = Vec::from_iter(separators.chain([Word::new()]));
        let mut words = Vec::new();
        for slot in hosts(rules) {
            let members =
                Vec::from_iter(rules[slot].members().filter(|&member| member != Member::EMPTY));
            let first = plainest(rules, slot).unwrap_or_default();
            // The newest are those that set this nonterminal apart.
            for item in
                members.iter().rev().take(AFFIX_HOSTS / 4).map(|&member| rules.kernel(member))
            {
                for separator in &separators {
                    let lists: [&[&[Terminal]]; 4] =
                        [&[item, item], &[first, item], &[item, first], &[item, &[]]];
                    words.extend(
                        lists.map(|list| rules[slot].context().around(&list.join(&separator[..]))),
                    );
                }
            }
        }
        words
    }

    /// Each gap of each rule, with each terminal and with a phrase of each kind.
    fn insertions(&self) -> Vec<Word> {
        let rules = &self.rules;
        let mut fragments = IndexSet::<Word>::new();
        fragments.extend(
            hosts(rules).into_iter().filter_map(|slot| plainest(rules, slot)).map(<[_]>::to_vec),
        );
        fragments.extend(self.tokens().into_iter().map(|token| vec![token]));
        fragments.extend(self.bracket_groups());
        each_in_each(&fragments, &gaps(rules, |_, _| true))
    }

    /// Each literal as a prefix, postfix or infix operator of each nonterminal, and as the keyword
    /// of a clause at the end of each rule.
    fn affixes(&self) -> Vec<Word> {
        let (rules, Some(&atom)) = (&self.rules, self.rules.vocabulary.atoms.first()) else {
            return Vec::new();
        };
        let literals = Vec::from_iter(
            self.tokens().into_iter().filter(|&t| !rules.vocabulary.entry(t).is_value),
        );
        let brackets = self.bracket_groups();

        let mut words = Vec::new();
        for slot in hosts(rules).into_iter().take(AFFIX_HOSTS) {
            let (context, Some(phrase)) = (rules[slot].context(), plainest(rules, slot)) else {
                continue;
            };
            words.extend(brackets.iter().map(|group| context.around(&[phrase, group].concat())));
            let ending = terminator(rules, slot);
            for &literal in &literals {
                let shapes: [&[&[Terminal]]; 5] = [
                    &[&[literal], phrase],
                    &[phrase, &[literal]],
                    &[phrase, &[literal, atom]],
                    &[&[literal], ending],
                    &[&[literal, atom], ending],
                ];
                words.extend(shapes.map(|shape| context.around(&shape.concat())));
                let groups = brackets.iter().filter(|_| rules.is_enclosed(slot));
                words.extend(
                    groups
                        .flat_map(|group| {
                            [
                                [group, &[literal, atom][..]].concat(),
                                [&[literal], &group[..]].concat(),
                            ]
                        })
                        .map(|shape| context.around(&shape)),
                );
            }
        }
        let clauses = Vec::from_iter(literals.iter().map(|&literal| vec![literal, atom]));
        let has_keyword =
            |rule: RuleId| rules.kernel(rules.member_of(rule)).iter().any(|&t| self.is_keyword(t));
        words.extend(each_in_each(
            &clauses,
            &gaps(rules, |rule, from_end| from_end <= 1 && has_keyword(rule)),
        ));
        words
    }

    /// The beginnings of rules, under a reserved word that no rule has: `elif` in place of `if`.
    fn analogies(&self) -> Vec<Word> {
        let rules = &self.rules;
        let keywords = self.unused_keywords();
        let mut tails = IndexSet::<&[Terminal]>::new();
        for kernel in rules.live_rules().into_iter().map(|rule| rules.kernel(rules.member_of(rule)))
        {
            if self.is_keyword(kernel[0]) {
                tails.extend([&kernel[1..], &kernel[1..kernel.len().max(2) - 1]]);
            }
        }
        let fragments = tails
            .iter()
            .flat_map(|&tail| keywords.iter().map(move |&keyword| [&[keyword], tail].concat()));
        let has_keyword = |rule: RuleId| self.is_keyword(rules.kernel(rules.member_of(rule))[0]);
        let mut places = gaps(rules, |rule, from_end| from_end <= 1 && has_keyword(rule));
        places.extend(
            hosts(rules).into_iter().take(MIXFIX_HOSTS).map(|slot| rules[slot].context().clone()),
        );
        each_in_each(&Vec::from_iter(fragments), &places)
    }

    /// Constructs of two literals, of which the first is in no rule, or both are keywords.
    fn mixfixes(&self) -> Vec<Word> {
        let (rules, Some(&atom)) = (&self.rules, self.rules.vocabulary.atoms.first()) else {
            return Vec::new();
        };
        let live = rules.live_members();
        let is_used = |&terminal: &Terminal| live.contains(Member::token(terminal).index());
        let (used, unused): (Vec<_>, Vec<_>) = self
            .tokens()
            .into_iter()
            .filter(|&t| !rules.vocabulary.entry(t).is_value)
            .partition(is_used);
        let keywords = Vec::from_iter(
            rules.vocabulary.terminals().filter(|&t| self.is_keyword(t) && is_used(&t)),
        );
        let new_keywords = self.unused_keywords();
        let pairs = |firsts: &[Terminal], seconds: &[Terminal]| {
            Vec::from_iter(firsts.iter().flat_map(|&t| seconds.iter().map(move |&u| (t, u))))
        };
        let all_keywords = [&new_keywords[..], &keywords].concat();

        let mut words = Vec::new();
        for (rank, slot) in hosts(rules).into_iter().take(MIXFIX_HOSTS).enumerate() {
            let (context, Some(phrase)) = (rules[slot].context(), plainest(rules, slot)) else {
                continue;
            };
            let ending = terminator(rules, slot);
            let mut add =
                |shape: &[Terminal]| words.push(context.around(&[shape, ending].concat()));
            for (t, u) in pairs(&new_keywords, &all_keywords) {
                match phrase == [atom] {
                    true => add(&[atom, t, atom, u, atom]),
                    false => [&[t, u, atom][..], &[t, atom, u], &[t, atom, u, atom]]
                        .into_iter()
                        .for_each(&mut add),
                }
            }
            if phrase == [atom] && rank < MIXFIX_HOSTS / 2 {
                pairs(&keywords, &all_keywords)
                    .into_iter()
                    .for_each(|(t, u)| add(&[atom, t, u, atom]));
                let marks = |tokens: &[Terminal]| {
                    Vec::from_iter(tokens.iter().copied().filter(|&t| !self.is_keyword(t)))
                };
                pairs(&marks(&unused), &marks(&used))
                    .into_iter()
                    .for_each(|(t, u)| add(&[atom, t, atom, u, atom]));
            }
        }
        words
    }

    /// Pieces of kernels in the gaps and slots of other kernels, where the n-grams of this `ORDER`
    /// that arise at the seams are familiar. With order 1, the pair at one of the seams must be.
    fn splices<const ORDER: usize>(&self) -> Vec<Word> {
        let rules = &self.rules;
        let sentences = Vec::from_iter(
            rules
                .live_rules()
                .into_iter()
                .map(|rule| rules[rule].context.around(rules.kernel(rules.member_of(rule)))),
        );
        let is_balanced = |piece: &&[Terminal]| {
            let units = rules.vocabulary.units(piece);
            (0..piece.len()).all(|at| {
                rules.vocabulary.entry(piece[at]).bracket.is_none() || units[at] != Some(at + 1)
            })
        };
        let pieces = (2..=LONGEST_FRAGMENT)
            .flat_map(|length| sentences.iter().flat_map(move |sentence| sentence.windows(length)));
        let fragments = IndexSet::<&[Terminal]>::from_iter(pieces.filter(is_balanced));
        let mut places = gaps(rules, |_, _| true);
        places.extend(rules.live_slots().into_iter().map(|slot| rules[slot].context().clone()));
        let places = Vec::from_iter(places.iter().map(|place| (place, place.around(&[]))));
        let is_familiar = |fragment: &[Terminal], bare: &[Terminal], at: usize| match ORDER {
            1 => {
                self.grams.has_pair(bare[..at].last(), fragment.first())
                    || self.grams.has_pair(fragment.last(), bare.get(at))
            }
            _ => self.grams.allow(ORDER, bare, at..at, fragment),
        };
        let pairs =
            fragments.iter().flat_map(|fragment| places.iter().map(move |place| (fragment, place)));
        let familiar =
            pairs.filter(|(fragment, (place, bare))| is_familiar(fragment, bare, place.left.len()));
        familiar.map(|(fragment, (place, _))| place.around(fragment)).take(MOST_WORDS).collect()
    }

    /// One terminal of each group that the rules treat alike, then those that they do not have.
    fn tokens(&self) -> Vec<Terminal> {
        let (vocabulary, groups) = (&self.rules.vocabulary, self.terminal_groups());
        let unused = vocabulary
            .terminals()
            .filter(|token| !groups.iter().any(|group| group.contains(token)));
        let tokens = groups.iter().map(|group| group[0]).chain(unused);
        tokens
            .filter(|&token| {
                !vocabulary.entry(token).is_twin && vocabulary.entry(token).bracket.is_none()
            })
            .collect()
    }

    /// An atom in each pair of brackets.
    fn bracket_groups(&self) -> Vec<Word> {
        let vocabulary = &self.rules.vocabulary;
        let sides = || {
            vocabulary
                .terminals()
                .filter_map(|terminal| Some((terminal, vocabulary.entry(terminal).bracket?)))
        };
        let pairs = sides().flat_map(|(open, side)| sides().filter(move |&(_, other)| matches!((side, other), (Bracket::Open(a), Bracket::Close(b)) if a == b)).map(move |(close, _)| (open, close)));
        pairs
            .flat_map(|(open, close)| vocabulary.atoms.first().map(|&atom| vec![open, atom, close]))
            .collect()
    }

    fn is_keyword(&self, terminal: Terminal) -> bool {
        self.rules.vocabulary.entry(terminal).is_keyword
    }

    fn unused_keywords(&self) -> Vec<Terminal> {
        let (vocabulary, live) = (&self.rules.vocabulary, self.rules.live_members());
        let mut unused = Vec::from_iter(
            vocabulary
                .terminals()
                .filter(|&t| self.is_keyword(t) && !live.contains(Member::token(t).index())),
        );
        // Soft keywords can be hundreds, and few of them begin a construct.
        if unused.len() > FEW_KEYWORDS {
            unused.retain(|&keyword| vocabulary.entry(keyword).fallback.is_none());
        }
        unused
    }
}

/// One open slot of each nonterminal, enclosed if possible. The start is first, then the enclosed
/// ones, and among those the nonterminals that are larger and used more.
fn hosts(rules: &Rules) -> Vec<SlotId> {
    let groups = rules.groups(rules.live_slots().into_iter().filter(|&slot| rules[slot].is_open));
    let host = |(members, slots): (&fixedbitset::FixedBitSet, &Vec<SlotId>)| {
        let enclosed = slots.iter().copied().find(|&slot| rules.is_enclosed(slot));
        let weight = std::cmp::Reverse(members.count_ones(..) * slots.len());
        (slots[0] != SlotId::START, enclosed.is_none(), weight, enclosed.unwrap_or(slots[0]))
    };
    let mut hosts = Vec::from_iter(groups.iter().map(host));
    hosts.sort_unstable();
    hosts.into_iter().map(|(.., slot)| slot).collect()
}

/// The kernel of a member of `slot`: an atom if it takes one, and else the shortest with one in it.
fn plainest(rules: &Rules, slot: SlotId) -> Option<&[Terminal]> {
    let kernels = rules[slot]
        .members()
        .filter(|&member| member != Member::EMPTY)
        .map(|member| rules.kernel(member));
    kernels.min_by_key(|kernel| {
        (!rules.vocabulary.atoms.first().is_some_and(|atom| kernel.contains(atom)), kernel.len())
    })
}

/// The mark that ends several phrases of `slot`, and which a new one may need too. It may be none.
fn terminator(rules: &Rules, slot: SlotId) -> &[Terminal] {
    let kernels = rules[slot].members().map(|member| rules.kernel(member));
    let lasts = kernels.filter(|kernel| kernel.len() > 1).map(|kernel| &kernel[kernel.len() - 1..]);
    let marks = Vec::from_iter(lasts.filter(|last| {
        let entry = rules.vocabulary.entry(last[0]);
        !entry.is_value && !entry.is_keyword && entry.bracket.is_none()
    }));
    let count = |mark: &[Terminal]| marks.iter().filter(|&&other| other == mark).count();
    marks
        .iter()
        .copied()
        .max_by_key(|mark| count(mark))
        .filter(|mark| count(mark) > 1)
        .unwrap_or_default()
}

/// The contexts between, before and after the slots of the rules. `is_wanted` is told the rule,
/// and how many slots that are not optional follow the gap.
fn gaps(rules: &Rules, is_wanted: impl Fn(RuleId, usize) -> bool) -> IndexSet<Context> {
    let mut gaps = IndexSet::new();
    for rule in rules.live_rules() {
        let slots = &rules[rule].slots;
        let solid_after = |gap: usize| {
            slots[gap..].iter().filter(|&&slot| rules[slot].default != Member::EMPTY).count()
        };
        gaps.extend(
            (0..=slots.len())
                .filter(|&gap| is_wanted(rule, solid_after(gap)))
                .map(|gap| rules.gap_context(rule, gap)),
        );
    }
    gaps
}

fn each_in_each<'f>(
    fragments: impl IntoIterator<Item = &'f Word>,
    places: &IndexSet<Context>,
) -> Vec<Word> {
    fragments
        .into_iter()
        .flat_map(|fragment| places.iter().map(|place| place.around(fragment)))
        .take(MOST_WORDS)
        .collect()
}
