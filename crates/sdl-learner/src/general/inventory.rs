//! The parts that the [searches](super::search) combine, and the places that they try them in.

use std::cmp::Reverse;

use cfg_core::Terminal;
use indexmap::IndexSet;

use super::ids::{Member, RuleId, SlotId};
use super::rules::SlotGrammar;
use super::vocabulary::Bracket;
use crate::context::Context;
use crate::word::Word;

/// The most unused keywords that are combined with others. Soft ones can be hundreds.
const UNUSED_KEYWORDS: usize = 40;
/// The most bracketed groups that are taken from kernels, the shortest first.
const GROUPS: usize = 8;

pub(super) struct Inventory<'r> {
    pub(super) rules: &'r SlotGrammar,
    /// The likeliest phrase of all, which is mostly a name.
    pub(super) atom: &'r [Terminal],
    /// The start, then the enclosed slots, and among those the nonterminals that are larger.
    pub(super) representatives: Vec<Representative<'r>>,
    /// One terminal of each group that the rules treat alike, then those that they do not have.
    pub(super) tokens: Vec<Terminal>,
    pub(super) keywords: Vec<Terminal>,
    /// The keywords that no rule is built on. The reserved come first.
    pub(super) unused_keywords: Vec<Terminal>,
    /// Each pair of brackets with an atom in it.
    pub(super) brackets: Vec<Word>,
    /// Those, each pair with nothing in it, and the groups that kernels have.
    pub(super) groups: IndexSet<Word>,
}

/// An open slot that stands for its nonterminal in the searches.
pub(super) struct Representative<'r> {
    pub(super) slot: SlotId,
    pub(super) context: &'r Context,
    /// Of its members, the empty word left aside.
    pub(super) kernels: Vec<&'r [Terminal]>,
    /// The shortest of them with an atom in it.
    pub(super) phrase: &'r [Terminal],
    /// The mark that ends several of them, and which a new one may need too. It may be none.
    pub(super) ending: &'r [Terminal],
}

impl<'r> Inventory<'r> {
    pub(super) fn new(rules: &'r SlotGrammar) -> Self {
        let (vocabulary, slots) = (&rules.vocabulary, rules.live_slots());
        let atom = vocabulary.atoms.get(..1).unwrap_or_default();

        let classes = rules.terminal_groups();
        let absent = vocabulary.terminals().filter(|t| !classes.iter().any(|c| c.contains(t)));
        let mut tokens = Vec::from_iter(classes.iter().map(|class| class[0]).chain(absent));
        tokens.retain(|&t| {
            !vocabulary.entry(t).is_fixed_name && vocabulary.entry(t).bracket.is_none()
        });

        let keywords = Vec::from_iter(vocabulary.terminals().filter(|&t| vocabulary.is_keyword(t)));
        let is_used = |keyword: Terminal| {
            slots.iter().any(|&s| !rules[s].is_open && rules[s].takes(Member::token(keyword)))
        };
        let mut unused_keywords = Vec::from_iter(keywords.iter().copied().filter(|&t| !is_used(t)));
        let live = rules.live_members();
        unused_keywords.sort_by_key(|&keyword| {
            let is_phrase = live.contains(Member::token(keyword).index());
            (is_phrase, vocabulary.entry(keyword).fallback.is_some())
        });
        unused_keywords.truncate(UNUSED_KEYWORDS);

        let mut brackets = Vec::new();
        let mut groups = IndexSet::new();
        for [open, close] in vocabulary.bracket_pairs() {
            brackets.push([&[open], atom, &[close]].concat());
            groups.insert(vec![open, close]);
        }
        groups.extend(brackets.iter().cloned());
        let mut shown = Vec::from_iter(sentences(rules).flat_map(|sentence| {
            let units = vocabulary.units(&sentence).into_iter().enumerate();
            let spans = units.filter_map(|(start, end)| Some(start..end?));
            Vec::from_iter(spans.filter(|span| span.len() > 2).map(|span| sentence[span].to_vec()))
        }));
        shown.sort_by_key(Vec::len);
        shown.retain(|group| {
            !groups.contains(group) && vocabulary.entry(group[0]).bracket != Some(Bracket::INDENT)
        });
        groups.extend(IndexSet::<Word>::from_iter(shown).into_iter().take(GROUPS));

        let representatives = representative_slots(rules)
            .into_iter()
            .map(|slot| Representative::new(rules, slot, atom))
            .collect();
        Self { rules, atom, representatives, tokens, keywords, unused_keywords, brackets, groups }
    }

    /// The tokens that are no values.
    pub(super) fn literals(&self) -> impl Iterator<Item = Terminal> + Clone {
        self.tokens.iter().copied().filter(|&token| !self.rules.vocabulary.is_value(token))
    }

    pub(super) fn is_keyword(&self, terminal: Terminal) -> bool {
        self.rules.vocabulary.is_keyword(terminal)
    }

    /// The contexts between, before and after the slots of the rules. `is_wanted` is told the
    /// rule's kernel, and how many slots that are not optional follow the gap.
    pub(super) fn gaps(&self, is_wanted: impl Fn(&[Terminal], usize) -> bool) -> IndexSet<Context> {
        let (rules, mut gaps) = (self.rules, IndexSet::new());
        for rule in rules.live_rules() {
            let slots = &rules[rule].slots;
            for gap in 0..=slots.len() {
                let nonempty = slots[gap..].iter().filter(|&&s| rules[s].default != Member::EMPTY);
                if is_wanted(kernel(rules, rule), nonempty.count()) {
                    gaps.insert(rules.gap_context(rule, gap));
                }
            }
        }
        gaps
    }
}

impl<'r> Representative<'r> {
    fn new(rules: &'r SlotGrammar, slot: SlotId, atom: &'r [Terminal]) -> Self {
        let kernels = rules[slot].members().map(|member| rules.kernel(member));
        let kernels = Vec::from_iter(kernels.filter(|kernel| !kernel.is_empty()));
        let lacks_atom = |kernel: &[Terminal]| !kernel.iter().any(|t| atom.contains(t));
        let phrase =
            kernels.iter().copied().min_by_key(|kernel| (lacks_atom(kernel), kernel.len()));

        let lasts = kernels.iter().filter(|k| k.len() > 1).map(|k| &k[k.len() - 1..]);
        let marks = Vec::from_iter(lasts.filter(|last| {
            let entry = rules.vocabulary.entry(last[0]);
            !entry.is_value && !entry.is_keyword && entry.bracket.is_none()
        }));
        let count = |mark: &&[Terminal]| marks.iter().filter(|&other| other == mark).count();
        let ending = marks.iter().copied().max_by_key(count).filter(|mark| count(mark) > 1);
        let (phrase, ending) = (phrase.unwrap_or(atom), ending.unwrap_or_default());
        Self { slot, context: rules[slot].context(), kernels, phrase, ending }
    }

    /// The sentence that has `parts` here, one after another.
    pub(super) fn around(&self, parts: &[&[Terminal]]) -> Word {
        self.context.around(&parts.concat())
    }
}

pub(super) fn kernel(rules: &SlotGrammar, rule: RuleId) -> &[Terminal] {
    rules.kernel(rules.member_of(rule))
}

/// The sentence that each rule was made for.
pub(super) fn sentences(rules: &SlotGrammar) -> impl Iterator<Item = Word> {
    rules.live_rules().into_iter().map(|rule| rules[rule].context.around(kernel(rules, rule)))
}

/// One open slot of each nonterminal, and then the others that stand between brackets: what `( a )`
/// and `f ( a )` can hold may be alike only so far.
fn representative_slots(rules: &SlotGrammar) -> Vec<SlotId> {
    let groups = rules.groups(rules.live_slots().into_iter().filter(|&slot| rules[slot].is_open));
    let mut ranked = Vec::new();
    for (members, slots) in &groups {
        let enclosed = slots.iter().copied().find(|&slot| rules.is_enclosed(slot));
        let first = enclosed.unwrap_or(slots[0]);
        let is_distinct = |slot| rules.is_in_brackets(slot) && rules.list_around(slot).is_none();
        for &slot in slots.iter().filter(|&&slot| slot == first || is_distinct(slot)) {
            let weight = Reverse(members.count_ones(..) * slots.len());
            ranked.push((slot != SlotId::START, enclosed.is_none(), slot != first, weight, slot));
        }
    }
    ranked.sort_unstable();
    ranked.into_iter().map(|(.., slot)| slot).collect()
}
