//! A simple grammar as a pushdown automaton with one state, laid out for writing tests.
//!
//! A configuration's stack is the rest of a leftmost derivation. Every word that is made here is
//! the plainest of its kind, whatever the nonterminals' numbers, so that a test stays the same from
//! one hypothesis to the next and the cache answers it.
//!
//! A *state* is a nonterminal on top of the stack, and a *place* is a position before a nonterminal
//! in a rule. Each comes with an *access word* that leads to it.

use cfg_core::{
    Grammar, GrammarBuilder, Lead, Nonterminal, Partition, RangeSet, SimpleGrammar, Terminal,
};
use rand::Rng;
use rand::seq::IndexedRandom;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use crate::error::Error;
use crate::letters::{self, Category};
use crate::protocol::Hypothesis;
use crate::word::Word;

/// Shortest words can be exponentially long, and no oracle would be asked a longer one.
const LONGEST_WORD: u64 = 1 << 20;
/// Rules are found in a table for letters below this, and by search for the others.
const TABULATED: usize = 128;
/// A class has every letter tested if it has at most this many, as all of ASCII has.
const MOST_LETTERS: usize = 160;

/// The most letters, or blocks of letters, that can be tried in every combination.
pub(super) const SMALL_ALPHABET: usize = 8;
/// The most letters in a small class: the hexadecimal digits of one case.
pub(super) const SMALL_CLASS: u64 = 16;
/// A class of this many letters, more than the hexadecimal digits, belongs to a name or to text.
pub(super) const NAME_CLASS: u64 = 24;

/// The nonterminals still to be read, the next one last.
pub(crate) type Stack = SmallVec<[Nonterminal; 8]>;

/// The number of a rule among all those of the grammar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct TransitionId(u32);

/// A rule that reads a letter.
pub(super) struct Transition {
    pub(super) id: TransitionId,
    pub(super) class: RangeSet,
    /// How many letters the class has. A class of Unicode's is slow to count.
    pub(super) size: u64,
    /// The class, plainest first; of a huge one, the least letters and the ends of some ranges.
    pub(super) letters: Word,
    /// One letter for each block of the class: letters of one block share every rule.
    pub(super) representatives: Word,
    /// Those, and the letters that are likeliest to be in the class by mistake: all of a small
    /// class that does not loop, and else the ends of its ranges. Of too many, one of each
    /// category.
    pub(super) boundary_letters: Word,
    /// The rule's tail, as a stack.
    pub(super) pushes: Stack,
}

impl Transition {
    /// The plainest letter of the class.
    pub(super) fn letter(&self) -> Terminal {
        self.letters[0]
    }

    /// How many letters of ASCII the class has.
    pub(super) fn ascii_letters(&self) -> u64 {
        self.letters.iter().filter(|&&letter| (letter as usize) < TABULATED).count() as u64
    }

    /// Whether it leaves the stack as it was, with `head` on top.
    pub(super) fn is_loop(&self, head: Nonterminal) -> bool {
        self.pushes[..] == [head]
    }
}

/// A prefix, and the stack after reading it, which is not empty.
#[derive(Clone)]
pub(super) struct Configuration {
    pub(super) prefix: Word,
    pub(super) stack: Stack,
}

impl Configuration {
    pub(super) fn top(&self) -> Nonterminal {
        self.stack[self.stack.len() - 1]
    }

    pub(super) fn below(&self) -> &[Nonterminal] {
        &self.stack[..self.stack.len() - 1]
    }
}

/// The rules of one nonterminal.
struct NonterminalRow {
    /// The plainest first.
    transitions: Vec<Transition>,
    by_letter: [Option<u8>; TABULATED],
    can_end: bool,
    shortest: Word,
    /// Its position in [`Automaton::states`].
    state: usize,
}

/// A simple grammar, laid out for writing tests. Its words never hold the end marker.
///
/// Unlike [`cfg_core::parse::SimpleRecognizer`], it can be started on any stack, shows the rule of
/// each step, and completes a prefix to a word.
pub(crate) struct Automaton {
    pub(crate) grammar: SimpleGrammar,
    rows: Vec<NonterminalRow>,
    pub(super) blocks: Partition,
    /// Whether its classes hold so few letters that blind tests are likely to hit.
    pub(super) has_small_alphabet: bool,
    /// For each nonterminal, the nearest configuration with it on top: a state cover.
    pub(super) states: Vec<Configuration>,
    /// The start, and one configuration for each nonterminal in each rule: a transition cover.
    pub(super) places: Vec<Configuration>,
}

impl Automaton {
    pub(crate) fn new(grammar: &SimpleGrammar) -> Result<Self, Error> {
        let grammar = grammar.trimmed();
        let rules = grammar.nonterminals().flat_map(|head| grammar.rules_of(head));
        let blocks = Partition::new(rules.filter_map(|rule| match &rule.lead {
            Lead::Class(class) => Some(class),
            Lead::End => None,
        }));
        let mut ids = (0..).map(TransitionId);
        let rows =
            grammar.nonterminals().map(|head| row(&grammar, head, &blocks, &mut ids)).collect();
        let has_small_alphabet =
            blocks.blocks().iter().map(RangeSet::len).sum::<u64>() <= SMALL_ALPHABET as u64;
        let mut automaton = Self {
            grammar,
            rows,
            blocks,
            has_small_alphabet,
            states: Vec::new(),
            places: Vec::new(),
        };
        automaton.find_covers()?;
        Ok(automaton)
    }

    fn find_covers(&mut self) -> Result<(), Error> {
        let plain = self.plainest_grammar();
        let shortest = plain.shortest();
        if shortest.length(SimpleGrammar::START).is_none() {
            return Ok(());
        }
        for head in self.grammar.nonterminals() {
            self.rows[head.index()].shortest =
                shortest.word(head, LONGEST_WORD)?.unwrap_or_default();
        }
        let contexts = shortest.contexts();
        for head in contexts.nonterminals() {
            let [prefix, _] = contexts.around(head, LONGEST_WORD)?.unwrap_or_default();
            let stack = self.after(&Self::start(), &prefix).expect("the prefix is the grammar's");
            debug_assert_eq!(stack.last(), Some(&head));
            self.rows[head.index()].state = self.states.len();
            self.states.push(Configuration { prefix, stack });
        }
        let inner = self.states.iter().flat_map(|state| {
            self.transitions(state.top()).iter().flat_map(|rule| self.places_in(state, rule))
        });
        self.places = self.states.iter().take(1).cloned().chain(inner).collect();
        Ok(())
    }

    /// The grammar with each class cut to its plainest letter, and the plainest rules first.
    fn plainest_grammar(&self) -> Grammar {
        let mut builder = GrammarBuilder::new(self.grammar.terminals().clone());
        let heads: Vec<_> =
            (0..self.rows.len()).map(|index| builder.nonterminal(&format!("n{index}"))).collect();
        for (&head, row) in heads.iter().zip(&self.rows) {
            if row.can_end {
                builder.add(head, []);
            }
            for rule in &row.transitions {
                let lead = builder.class(RangeSet::single(rule.letter()));
                builder.add(
                    head,
                    [lead].into_iter().chain(rule.pushes.iter().rev().map(|&n| n.into())),
                );
            }
        }
        builder.build(SimpleGrammar::START).expect("the symbols are the builder's")
    }

    pub(crate) fn start() -> Stack {
        smallvec![SimpleGrammar::START]
    }

    pub(super) fn transitions(&self, head: Nonterminal) -> &[Transition] {
        &self.rows[head.index()].transitions
    }

    /// The rules of all states.
    pub(super) fn rules(&self) -> impl Iterator<Item = &Transition> + Clone {
        self.states.iter().flat_map(|state| self.transitions(state.top()))
    }

    pub(super) fn state_of(&self, head: Nonterminal) -> &Configuration {
        &self.states[self.rows[head.index()].state]
    }

    /// Whether `head` has more than one rule.
    pub(super) fn has_choice(&self, head: Nonterminal) -> bool {
        self.grammar.rules_of(head).len() > 1
    }

    /// The rule that reads `letter` on `stack`.
    #[inline]
    pub(super) fn transition(
        &self,
        stack: &[Nonterminal],
        letter: Terminal,
    ) -> Option<&Transition> {
        let row = &self.rows[stack.last()?.index()];
        match row.by_letter.get(letter as usize) {
            Some(&index) if row.transitions.len() <= TABULATED => {
                Some(&row.transitions[usize::from(index?)])
            }
            _ => row.transitions.iter().find(|rule| rule.class.contains(letter)),
        }
    }

    /// Reads one letter, if a rule allows it.
    #[inline]
    pub(super) fn step(&self, stack: &mut Stack, letter: Terminal) -> Option<&Transition> {
        let rule = self.transition(stack, letter)?;
        stack.pop();
        rule.pushes.iter().for_each(|&pushed| stack.push(pushed));
        Some(rule)
    }

    /// Reads as much of `word` as the rules allow, and returns how much that is.
    pub(super) fn read(&self, stack: &mut Stack, word: &[Terminal]) -> usize {
        word.iter().take_while(|&&letter| self.step(stack, letter).is_some()).count()
    }

    /// The stack after all of `word`, if the rules allow it.
    pub(crate) fn after(&self, stack: &[Nonterminal], word: &[Terminal]) -> Option<Stack> {
        // Most words fail at once, and then need no copy of the stack.
        if let Some(&first) = word.first() {
            self.transition(stack, first)?;
        }
        let mut stack = Stack::from_slice(stack);
        (self.read(&mut stack, word) == word.len()).then_some(stack)
    }

    /// Whether the input can end with `stack` left.
    pub(crate) fn is_final(&self, stack: &[Nonterminal]) -> bool {
        match stack {
            [last] => self.rows[last.index()].can_end,
            _ => stack.is_empty(),
        }
    }

    pub(super) fn accepts_from(&self, stack: &[Nonterminal], word: &[Terminal]) -> bool {
        self.after(stack, word).is_some_and(|stack| self.is_final(&stack))
    }

    /// The shortest word that empties `stack`.
    pub(crate) fn completion(&self, stack: &[Nonterminal]) -> Word {
        stack.iter().rev().flat_map(|n| &self.rows[n.index()].shortest).copied().collect()
    }

    /// The shortest completion through each rule of the top nonterminal, the shortest first.
    pub(super) fn completions(&self, stack: &[Nonterminal]) -> Vec<Word> {
        let Some((&top, below)) = stack.split_last() else { return vec![Word::new()] };
        let rest = self.completion(below);
        let through = |rule: &Transition| {
            [&[rule.letter()], &self.completion(&rule.pushes)[..], &rest].concat()
        };
        let ended = self.is_final(stack).then(Word::new);
        let mut words: Vec<Word> =
            ended.into_iter().chain(self.transitions(top).iter().map(through)).collect();
        words.sort_by_key(Vec::len);
        words
    }

    /// The configurations before each nonterminal of `rule`, when it is applied at `from`.
    pub(super) fn places_in(
        &self,
        from: &Configuration,
        rule: &Transition,
    ) -> impl Iterator<Item = Configuration> {
        (1..=rule.pushes.len()).rev().map(move |kept| Configuration {
            prefix: [&from.prefix[..], &[rule.letter()], &self.completion(&rule.pushes[kept..])]
                .concat(),
            stack: from.below().iter().chain(&rule.pushes[..kept]).copied().collect(),
        })
    }

    /// A word of the hypothesis that takes `steps` random rules at `from`, then the shortest way
    /// out.
    pub(super) fn walk(&self, from: &Configuration, steps: usize, rng: &mut impl Rng) -> Word {
        let (mut word, mut stack) = (from.prefix.clone(), from.stack.clone());
        for _ in 0..steps {
            // Or the steps would all go to the leftmost phrases.
            while stack.len() > 1 && rng.random_ratio(1, 3) {
                word.extend(stack.pop().iter().flat_map(|top| &self.rows[top.index()].shortest));
            }
            let Some(rule) = stack.last().and_then(|&top| self.transitions(top).choose(rng)) else {
                break;
            };
            let among = if rng.random() { &rule.letters } else { &rule.representatives };
            let letter = among[rng.random_range(0..among.len())];
            word.push(letter);
            self.step(&mut stack, letter);
        }
        [word, self.completion(&stack)].concat()
    }

    /// A number for the stack before each letter that can be read and after the last. Equal stacks
    /// get equal numbers, in time that does not grow with their height.
    pub(super) fn stack_numbers(&self, word: &[Terminal]) -> Vec<usize> {
        let mut interned = FxHashMap::default();
        let (mut stack, mut path) = (Self::start(), vec![0]);
        let mut numbers = Vec::new();
        for at in 0..=word.len() {
            // `path[n]` is the number of the lowest `n` symbols.
            for &symbol in &stack[path.len() - 1..] {
                let next = interned.len() + 1;
                path.push(*interned.entry((path[path.len() - 1], symbol)).or_insert(next));
            }
            numbers.extend(path.last());
            if at == word.len() || self.step(&mut stack, word[at]).is_none() {
                break;
            }
            path.pop();
        }
        numbers
    }
}

fn row(
    grammar: &SimpleGrammar,
    head: Nonterminal,
    blocks: &Partition,
    ids: &mut impl Iterator<Item = TransitionId>,
) -> NonterminalRow {
    let mut transitions = Vec::new();
    for (rule, id) in grammar.rules_of(head).iter().zip(ids) {
        let Lead::Class(class) = &rule.lead else { continue };
        let letters = tested_letters(class);
        let mut seen = FxHashSet::default();
        let representatives: Word = letters
            .iter()
            .copied()
            .filter(|&letter| seen.insert(blocks.block_of(letter)))
            .collect();
        let pushes = rule.tail.iter().rev().copied().collect();
        let is_small = class.len() <= SMALL_CLASS && rule.tail[..] != [head];
        let is_inner = |letter: Terminal| {
            letter > 0 && class.contains(letter - 1) && class.contains(letter + 1)
        };
        let is_boundary =
            |letter: &Terminal| is_small || !is_inner(*letter) || representatives.contains(letter);
        let mut boundary_letters: Word = letters.iter().copied().filter(is_boundary).collect();
        if boundary_letters.len() > SMALL_CLASS as usize {
            boundary_letters.dedup_by_key(|letter| Category::of(*letter));
        }
        transitions.push(Transition {
            id,
            class: class.clone(),
            size: class.len(),
            letters,
            representatives,
            boundary_letters,
            pushes,
        });
    }
    transitions.sort_by_key(|rule| letters::rank(rule.letter()));
    let mut by_letter = [None; TABULATED];
    for (rule, index) in transitions.iter().zip(0..=u8::MAX) {
        for letter in rule.class.iter().take_while(|&letter| (letter as usize) < TABULATED) {
            by_letter[letter as usize] = Some(index);
        }
    }
    let can_end = transitions.len() < grammar.rules_of(head).len();
    NonterminalRow { transitions, by_letter, can_end, shortest: Word::new(), state: 0 }
}

fn tested_letters(class: &RangeSet) -> Word {
    let mut tested: Word = class.iter().take(MOST_LETTERS + 1).collect();
    if tested.len() > MOST_LETTERS {
        tested.retain(|&letter| (letter as usize) < TABULATED);
        let wide = class.ranges().filter(|range| *range.end() as usize >= TABULATED);
        let spread = wide.step_by(class.ranges().len().div_ceil(4));
        tested.extend(spread.flat_map(|range| [*range.start(), *range.end()]));
    }
    tested.sort_by_key(|&letter| letters::rank(letter));
    tested.dedup();
    tested
}

impl Hypothesis for Automaton {
    fn accepts(&self, word: &[Terminal]) -> bool {
        self.accepts_from(&Self::start(), word)
    }

    fn grammar(&self) -> Grammar {
        self.grammar.to_grammar()
    }

    fn simple(&self) -> Option<SimpleGrammar> {
        Some(self.grammar.clone())
    }

    fn size(&self) -> usize {
        self.rows.len()
    }
}
