//! The hypothesis, with the evidence for each of its parts.

use std::ops::{Index, IndexMut, Range};
use std::sync::OnceLock;

use cfg_core::{
    Grammar, Lead, Nonterminal, RangeSet, SimpleGrammar, SimpleRule, Terminal, Terminals,
};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;
use smallvec::{SmallVec, smallvec};

use super::tree::NodeId;
use crate::context::Context;
use crate::letters::Category;
use crate::protocol::Hypothesis;
use crate::word::{END, Word};

pub(super) const START: Nonterminal = SimpleGrammar::START;

/// Every nonterminal made so far. Those that the start reaches are the hypothesis.
#[derive(Clone, Debug)]
pub(super) struct WitnessedGrammar {
    pub(super) terminals: Terminals,
    nonterminals: Vec<Definition>,
    /// The hypothesis as a grammar, until a nonterminal is changed.
    simple: OnceLock<SimpleGrammar>,
}

/// What is known of a nonterminal, which stands for the model of its context.
#[derive(Clone, Debug)]
pub(super) struct Definition {
    pub(super) context: Context,
    pub(super) leaf: NodeId,
    /// Their classes are disjoint, which keeps every hypothesis simple.
    pub(super) rules: Vec<WitnessedRule>,
}

/// `class · factors`, learned from the one word `letter · witness` of the head's model.
#[derive(Clone, Debug)]
pub(super) struct WitnessedRule {
    pub(super) letter: Terminal,
    /// The letters that are taken to behave as `letter` does.
    pub(super) class: RangeSet,
    /// Letters that were found not to.
    pub(super) excluded: RangeSet,
    /// Suffixes that showed it, each with the category of the letter that it excluded.
    pub(super) discriminators: Vec<(Word, Category)>,
    /// No interval can be deleted from it, which makes the models of true factors exact.
    pub(super) witness: Word,
    pub(super) factors: Vec<Factor>,
    /// Whether the class has been tried against the alphabet since the last discriminator.
    pub(super) widened: bool,
}

/// A stretch of a witness between two cuts, and the nonterminal that derives it.
#[derive(Clone, Debug)]
pub(super) struct Factor {
    pub(super) span: Range<usize>,
    /// How far down the tree it has been sifted.
    pub(super) node: NodeId,
    /// Whether it skipped a test on the way.
    pub(super) guessed: bool,
    /// Whether skipping has once led it astray, so that it skips no test again.
    pub(super) takes_every_test: bool,
    pub(super) target: Option<Nonterminal>,
}

/// The address of a factor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct FactorId {
    pub(super) head: Nonterminal,
    pub(super) rule: usize,
    pub(super) factor: usize,
}

impl Definition {
    pub(super) fn new(context: Context, leaf: NodeId) -> Self {
        Self { context, leaf, rules: Vec::new() }
    }

    /// Whether no letter has two rules.
    pub(super) fn is_deterministic(&self) -> bool {
        self.rules.iter().enumerate().all(|(index, rule)| {
            self.rules[..index].iter().all(|earlier| earlier.class.is_disjoint(&rule.class))
        })
    }

    /// The position of the rule whose class has `letter`.
    pub(super) fn rule_for(&self, letter: Terminal) -> Option<usize> {
        self.rules.iter().position(|rule| rule.class.contains(letter))
    }
}

impl WitnessedRule {
    /// The word that the rule was learned from.
    pub(super) fn word(&self) -> Word {
        [&[self.letter], &self.witness[..]].concat()
    }

    /// The context of `span` of the witness, given the head's.
    pub(super) fn context_of(&self, head: &Context, span: Range<usize>) -> Context {
        let before = [&[self.letter], &self.witness[..span.start]].concat();
        head.narrow(&before, &self.witness[span.end..])
    }

    /// Whether the factors cover the witness, in order and without a gap.
    pub(super) fn is_factored(&self) -> bool {
        let follow = |end: usize, Factor { span, .. }: &Factor| {
            (span.start == end && !span.is_empty()).then_some(span.end)
        };
        self.factors.iter().try_fold(0, follow) == Some(self.witness.len())
    }

    /// The nonterminals of the factors that have been sifted.
    pub(super) fn tail(&self) -> impl DoubleEndedIterator<Item = Nonterminal> {
        self.factors.iter().filter_map(|factor| factor.target)
    }
}

impl Index<Nonterminal> for WitnessedGrammar {
    type Output = Definition;

    fn index(&self, nonterminal: Nonterminal) -> &Definition {
        &self.nonterminals[nonterminal.index()]
    }
}

impl IndexMut<Nonterminal> for WitnessedGrammar {
    fn index_mut(&mut self, nonterminal: Nonterminal) -> &mut Definition {
        self.simple.take();
        &mut self.nonterminals[nonterminal.index()]
    }
}

impl WitnessedGrammar {
    pub(super) fn new(terminals: Terminals, start: Definition) -> Self {
        Self { terminals, nonterminals: vec![start], simple: OnceLock::new() }
    }

    /// Adds a nonterminal, which nothing reaches yet.
    pub(super) fn add(&mut self, entry: Definition) -> Nonterminal {
        self.nonterminals.push(entry);
        Nonterminal::new(self.nonterminals.len() - 1)
    }

    /// The rules of every nonterminal, whether or not the start reaches it.
    pub(super) fn all(&self) -> impl Iterator<Item = &WitnessedRule> {
        self.nonterminals.iter().flat_map(|entry| &entry.rules)
    }

    pub(super) fn rule(&self, site: FactorId) -> &WitnessedRule {
        &self[site.head].rules[site.rule]
    }

    pub(super) fn rule_mut(&mut self, site: FactorId) -> &mut WitnessedRule {
        &mut self[site.head].rules[site.rule]
    }

    pub(super) fn factor(&self, site: FactorId) -> &Factor {
        &self.rule(site).factors[site.factor]
    }

    pub(super) fn factor_mut(&mut self, site: FactorId) -> &mut Factor {
        &mut self.rule_mut(site).factors[site.factor]
    }

    /// The factor's stretch of its witness.
    pub(super) fn piece(&self, site: FactorId) -> &[Terminal] {
        &self.rule(site).witness[self.factor(site).span.clone()]
    }

    pub(super) fn context(&self, site: FactorId) -> Context {
        let head = &self[site.head].context;
        self.rule(site).context_of(head, self.factor(site).span.clone())
    }

    pub(super) fn sites(&self, head: Nonterminal) -> impl Iterator<Item = FactorId> {
        (self[head].rules.iter().enumerate()).flat_map(move |(rule, r)| {
            (0..r.factors.len()).map(move |factor| FactorId { head, rule, factor })
        })
    }

    /// The nonterminals that the start reaches, breadth first.
    pub(super) fn live(&self) -> Vec<Nonterminal> {
        let mut seen = vec![false; self.nonterminals.len()];
        seen[START.index()] = true;
        let (mut live, mut next) = (vec![START], 0);
        while let Some(&head) = live.get(next) {
            let targets = self[head].rules.iter().flat_map(WitnessedRule::tail);
            live.extend(
                targets.filter(|&target| !std::mem::replace(&mut seen[target.index()], true)),
            );
            next += 1;
        }
        live
    }

    /// The length of the prefix of `word` that `nonterminal` derives, if it derives one.
    pub(super) fn prefix(&self, nonterminal: Nonterminal, word: &[Terminal]) -> Option<usize> {
        self.read(smallvec![nonterminal], word.iter().copied())
    }

    pub(super) fn derives(&self, nonterminal: Nonterminal, word: &[Terminal]) -> bool {
        self.prefix(nonterminal, word) == Some(word.len())
    }

    /// How many of `letters` it takes to empty `stack`, whose top is last.
    ///
    /// The rules change between most reads, and compiling a `SimpleRecognizer` takes as
    /// long as a hundred of them: the example `query_counts` measures that.
    pub(super) fn read(
        &self,
        mut stack: SmallVec<[Nonterminal; 16]>,
        mut letters: impl Iterator<Item = Terminal>,
    ) -> Option<usize> {
        let mut length = 0;
        while let Some(top) = stack.pop() {
            let head = &self[top];
            for factor in head.rules[head.rule_for(letters.next()?)?].factors.iter().rev() {
                stack.push(factor.target?);
            }
            length += 1;
        }
        Some(length)
    }

    /// The hypothesis, with one rule for all the letters that have the same tail.
    pub(super) fn to_simple(&self) -> SimpleGrammar {
        self.simple.get_or_init(|| self.compile()).clone()
    }

    fn compile(&self) -> SimpleGrammar {
        let live: IndexSet<Nonterminal, FxBuildHasher> = self.live().into_iter().collect();
        let number = |target| live.get_index_of(&target).map(Nonterminal::new);
        let rules_of = |&head: &Nonterminal| {
            let mut classes: IndexMap<_, RangeSet, FxBuildHasher> = IndexMap::default();
            // An interrupted refinement can leave a factor unsifted; such a rule derives nothing.
            let whole =
                |rule: &&WitnessedRule| rule.factors.iter().all(|factor| factor.target.is_some());
            for rule in self[head].rules.iter().filter(whole) {
                let tail: cfg_core::Tail = rule.tail().filter_map(number).collect();
                (classes.entry((rule.letter == END, tail)))
                    .and_modify(|class| *class = class.union(&rule.class))
                    .or_insert_with(|| rule.class.clone());
            }
            let rules = classes.into_iter().map(|((is_end, tail), class)| SimpleRule {
                lead: if is_end { Lead::End } else { Lead::Class(class) },
                tail,
            });
            rules.collect()
        };
        SimpleGrammar::new(self.terminals.clone(), live.iter().map(rules_of).collect())
            .expect("classes are disjoint, and only the last factor of a witness holds the marker")
    }
}

impl Hypothesis for WitnessedGrammar {
    fn accepts(&self, word: &[Terminal]) -> bool {
        self.read(smallvec![START], word.iter().copied().chain([END])) == Some(word.len() + 1)
    }

    fn grammar(&self) -> Grammar {
        self.to_simple().to_grammar()
    }

    fn size(&self) -> usize {
        self.live().len()
    }

    fn simple(&self) -> Option<SimpleGrammar> {
        Some(self.to_simple())
    }
}
