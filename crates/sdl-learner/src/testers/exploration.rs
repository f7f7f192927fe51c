//! Exploration: the letters that a state has no rule for, among them those that no seed shows.
//!
//! A conformance suite knows only the hypothesis's letters, and could not afford more. Here a
//! *sweep* puts each of some letters into one place of a sentence: before the rest, in place of its
//! first letter, or between two of a kind. There are far too many sweeps, so each has a rank. It
//! rises for an unlikely kind of edit, and for a place that looks like an earlier one: a simple
//! grammar has many copies of a token, and substitution carries a find to the others.
//!
//! **Guarantee.** Every sign has been tried between each two kinds of letter that the states'
//! shortest sentences have side by side. Every letter that shares a small class with one of a
//! rule's has been tried in that rule.

use std::hash::BuildHasher;

use cfg_core::{Nonterminal, RangeSet, Terminal};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::alphabet::{Alphabet, FREE_TEXT, scouts};
use super::automaton::{Automaton, Configuration, NAME_CLASS, SMALL_CLASS, Stack, Transition};
use super::suite::Suite;
use crate::letters::{self, BRACKETS, Category, DIVIDERS, SEPARATORS, plainest};
use crate::protocol::Hypothesis;
use crate::word::{self, END, Word, word_of};

/// Control characters that some readers skip, besides the ends of their series.
const SKIPPED_CONTROLS: &str = "\u{C}\u{1A}\u{1B}";
/// The signs that bring two hexadecimal digits into a name, as in an address or a mail header.
const ESCAPES: &str = "%=\\";
/// Free text lacks its quote and its escape. One that lacks many more signs is unlikely to have any.
const MOST_ESCAPES: usize = 8;
/// How many letters past a side road the hypothesis's own signs are tried.
const LONGEST_SEQUEL: usize = 2;

/// How unlikely a sweep is to find a rule. Those of rank 0 are made in any case.
type Rank = usize;

/// The words `prefix · letter · rest`, for each of `letters`.
struct Sweep<'a> {
    rank: Rank,
    host: &'a Configuration,
    letters: Word,
    rest: Word,
}

impl Sweep<'_> {
    fn words(&self) -> impl Iterator<Item = Word> {
        self.letters.iter().map(|&letter| [&self.host.prefix[..], &[letter], &self.rest].concat())
    }

    /// A hash that a wide sweep shares with those that only have other digits around them.
    fn shape(&self) -> u64 {
        let is_wide = self.letters.len() as u64 > SMALL_CLASS;
        let blurred =
            |&letter: &Terminal| match letters::is_digit(letter) && letter != Terminal::from('0') {
                true if is_wide => plainest(letter),
                _ => letter,
            };
        let sides =
            [&self.host.prefix, &self.rest].map(|side| Word::from_iter(side.iter().map(blurred)));
        FxBuildHasher.hash_one((sides, &self.letters))
    }
}

/// The first sweep of each shape. The plainest number changes as its bounds are learned, which is
/// no reason to sweep around it again.
#[derive(Default)]
pub(super) struct History(FxHashMap<u64, u64>);

impl History {
    /// Whether `sweep` is the first of its `shape`.
    fn claim(&mut self, shape: u64, sweep: &Sweep) -> bool {
        let place = FxBuildHasher.hash_one((&sweep.host.prefix, &sweep.rest));
        *self.0.entry(shape).or_insert(place) == place
    }
}

/// The ways in which places have been seen.
#[derive(Default)]
struct Novelty(FxHashSet<Word>);

impl Novelty {
    /// 0 for a new pair of neighbours, 1 for a new set of rules between them, and else 2.
    fn rank(&mut self, neighbours: &[Terminal], rules: &[Terminal]) -> Rank {
        let are_rules_new = self.0.insert([neighbours, &[END], rules].concat());
        let are_neighbours_new = self.0.insert(neighbours.to_vec());
        // Each part of a number has its own suffixes and exponents.
        let is_in_number = letters::is_digit(neighbours[0]) && !is_closing(neighbours[1]);
        let is_new = are_neighbours_new || (are_rules_new && is_in_number);
        usize::from(!is_new) + usize::from(!are_rules_new)
    }
}

struct Plan<'a> {
    automaton: &'a Automaton,
    alphabet: &'a Alphabet,
    /// A rule for each distinct class of the hypothesis other than free text.
    classes: Vec<&'a Transition>,
    insertions: Novelty,
    suffixes: Novelty,
    detours: Novelty,
    replacements: Novelty,
    last_rank: Rank,
    sweeps: Vec<Sweep<'a>>,
}

/// The likely words, and then up to `more` of the others.
pub(super) fn suite(
    automaton: &Automaton,
    alphabet: &Alphabet,
    history: &mut History,
    more: usize,
) -> Suite {
    let side_roads = if more > 0 { side_roads(automaton) } else { Vec::new() };
    let sequels = Vec::from_iter(side_roads.iter().flat_map(|road| sequels(automaton, road)));
    let mut seen = FxHashSet::default();
    let narrow = automaton
        .rules()
        .filter(|rule| rule.ascii_letters() < FREE_TEXT && seen.insert(&rule.class));
    let mut plan = Plan {
        automaton,
        alphabet,
        classes: narrow.collect(),
        insertions: Novelty::default(),
        suffixes: Novelty::default(),
        detours: Novelty::default(),
        replacements: Novelty::default(),
        last_rank: if more > 0 { Rank::MAX } else { 0 },
        sweeps: Vec::new(),
    };
    for state in &automaton.states {
        plan.insert_at(state, 0);
        plan.replace_at(state);
    }
    side_roads.iter().for_each(|(host, rank)| plan.insert_at(host, *rank));
    sequels.iter().for_each(|(host, rank)| plan.insert_known_signs(host, *rank));
    plan.sweeps.sort_by_key(|sweep| (sweep.rank, sweep.letters.len() as u64 > SMALL_CLASS));

    let mut words = IndexSet::<Word, FxBuildHasher>::default();
    let (mut shapes, mut left) = (FxHashSet::default(), more);
    for sweep in plan.sweeps {
        if sweep.rank > 0 && left == 0 {
            break;
        }
        let (shape, before) = (sweep.shape(), words.len());
        if !shapes.insert(shape) {
            continue;
        }
        let cost = if history.claim(shape, &sweep) {
            words.extend(
                sweep.words().filter(|word| alphabet.spells(word) && !automaton.accepts(word)),
            );
            words.len() - before
        } else {
            sweep.letters.len()
        };
        left = left.saturating_sub(if sweep.rank > 0 { cost } else { 0 });
    }
    let mut suite = Suite::default();
    words.into_iter().for_each(|word| suite.guess(word));
    // What one sweep finds makes the others no less likely.
    suite.patience = usize::MAX;
    suite
}

fn is_closing(letter: Terminal) -> bool {
    [')', ']', '}'].map(Terminal::from).contains(&letter)
}

/// Other ways into the states, each with its least rank. A state that stands for two of the
/// language's differs from itself after another rule, or after another letter of a class.
fn side_roads(automaton: &Automaton) -> Vec<(Configuration, Rank)> {
    let mut roads = Vec::from_iter(automaton.places.iter().map(|place| (place.clone(), 1)));
    for state in &automaton.states {
        let rules = automaton.transitions(state.top()).iter();
        for &letter in rules.filter(|rule| rule.size <= SMALL_CLASS).flat_map(|rule| &rule.letters)
        {
            let stack = automaton.after(&state.stack, &[letter]).unwrap_or_default();
            let prefix = [&state.prefix[..], &[letter]].concat();
            let rank = if letters::is_alphanumeric(letter) { 3 } else { 1 };
            roads.extend((!stack.is_empty()).then_some((Configuration { prefix, stack }, rank)));
        }
    }
    let entrance = |host: &Configuration| (host.top(), host.prefix.last().copied());
    let mut seen = FxHashSet::from_iter(automaton.states.iter().map(entrance));
    roads.retain(|(host, _)| seen.insert(entrance(host)));
    roads
}

/// Where the next few letters lead after a side road, since two states may differ only later.
fn sequels(
    automaton: &Automaton,
    (road, rank): &(Configuration, Rank),
) -> impl Iterator<Item = (Configuration, Rank)> {
    let mut host = road.clone();
    let letters = automaton.completion(&road.stack).into_iter().take(LONGEST_SEQUEL);
    letters.map_while(move |letter| {
        host.prefix.push(letter);
        automaton.step(&mut host.stack, letter);
        (!host.stack.is_empty()).then(|| (host.clone(), *rank))
    })
}

impl<'a> Plan<'a> {
    /// Adds a sweep of those `letters` that `host` has no rule for.
    fn add(
        &mut self,
        rank: Rank,
        host: &'a Configuration,
        letters: impl IntoIterator<Item = Terminal>,
        rest: &[&[Terminal]],
    ) {
        if rank <= self.last_rank {
            let is_free =
                |&letter: &Terminal| self.automaton.transition(&host.stack, letter).is_none();
            let (letters, rest) = (letters.into_iter().filter(is_free).collect(), rest.concat());
            self.sweeps.push(Sweep { rank, host, letters, rest });
        }
    }

    /// Adds a sweep of one word.
    fn add_phrase(&mut self, rank: Rank, host: &'a Configuration, parts: &[&[Terminal]]) {
        if let Some((&first, rest)) = parts.concat().split_first() {
            self.add(rank, host, [first], &[rest]);
        }
    }

    /// The kinds of letter around `host` when `rest` follows, and those of its rules.
    fn look(&self, host: &Configuration, rest: &[Terminal]) -> ([Terminal; 2], Word) {
        let kind = |letter: Option<&Terminal>| match letter.copied() {
            Some(letter) if is_closing(letter) => ')'.into(),
            letter => letter.map_or(END, plainest),
        };
        let rules = match self.automaton.transitions(host.top()) {
            [only] => vec![only.letter()],
            rules => RangeSet::from_iter(rules.iter().map(|rule| plainest(rule.letter())))
                .iter()
                .collect(),
        };
        ([kind(host.prefix.last()), kind(rest.first())], rules)
    }

    fn is_inside_keyword(&self, host: &Configuration, rest: &[Terminal]) -> bool {
        !self.automaton.has_choice(host.top())
            && [host.prefix.last(), rest.first()]
                .iter()
                .all(|letter| letter.is_some_and(|&letter| letters::is_keyword_letter(letter)))
    }

    /// Sweeps for something that may be left out at `host`: white space, a sign, a suffix.
    fn insert_at(&mut self, host: &'a Configuration, least: Rank) {
        let (automaton, alphabet) = (self.automaton, self.alphabet);
        let shortest = automaton.completion(&host.stack);
        let previous = host.prefix.last().copied();
        let follows_digit = previous.is_some_and(letters::is_digit);
        let usual = match (least, follows_digit) {
            (0, true) => "zZ 1234567890",
            (0, false) => "zZ 1",
            _ => " ",
        };
        self.add(least, host, word_of(usual), &[&shortest]);
        // Signs that stand for each other also combine, as in `<=` and `**`.
        if let Some(sign) = previous.filter(|&sign| Category::of(sign) == Category::Punctuation) {
            let kin = Word::from_iter(
                self.kin(&RangeSet::single(sign), false).flat_map(|rule| &rule.letters).copied(),
            );
            self.add(1, host, kin.into_iter().chain([sign]), &[&shortest]);
        }
        if self.is_inside_keyword(host, &shortest) {
            return self.add(least + 4, host, alphabet.letters_and_signs(), &[&shortest]);
        }

        let (neighbours, rules) = self.look(host, &shortest);
        let rank = least + self.insertions.rank(&neighbours, &rules);
        self.add(rank, host, alphabet.signs.iter().copied(), &[&shortest]);
        let scouts = alphabet.series.iter().flat_map(|series| scouts(series));
        self.add(rank, host, scouts, &[&shortest]);
        let is_at_edge = previous.is_none() || shortest.is_empty();
        self.add(rank + usize::from(!is_at_edge), host, word_of(SKIPPED_CONTROLS), &[&shortest]);
        self.add(rank, host, previous.is_none().then_some('\u{FEFF}'.into()), &[&shortest]);

        // After a lone digit in a row of other things, a suffix or an exponent is not to be expected.
        let ends_number = follows_digit
            && (!automaton.has_choice(host.top())
                || automaton.transition(&host.stack, '1'.into()).is_some());
        let starts_number = previous.is_none() && letters::is_digit(neighbours[1]);
        // Suffixes go with the part of a number, whichever bracket it stands in.
        let goes_on = Word::from_iter(
            rules.iter().copied().map(plainest).filter(|&letter| !is_closing(letter)),
        );
        let next = if is_closing(neighbours[1]) { END } else { neighbours[1] };
        let wordy = least
            + self.suffixes.rank(&[neighbours[0], next], &goes_on)
            + if ends_number || starts_number { 0 } else { 3 };
        self.add(wordy, host, alphabet.letters_and_signs(), &[&shortest]);
        // Something between two of a kind: `1.1`, `1e1`, `z-z`.
        if let Some(previous) = previous.filter(|&letter| letters::is_alphanumeric(letter)) {
            let is_inside = plainest(previous) == neighbours[1];
            let rank = rank + if is_inside { 2 } else { 0 };
            self.add(rank, host, alphabet.of(Category::Punctuation), &[&[previous], &shortest]);
            let dividers = word_of(DIVIDERS).into_iter().filter(|_| follows_digit && !is_inside);
            self.add(rank.max(1), host, dividers.clone(), &[&[previous; 2], &shortest]);
            self.add(rank.max(1), host, dividers, &[&word_of("0"), &shortest]);
            self.add(
                wordy.max(rank),
                host,
                alphabet.letters_and_signs(),
                &[&[previous], &shortest],
            );
        }
        // A sign may go with only one of the things that can follow.
        if self.last_rank > 0 {
            for rest in automaton.completions(&host.stack).iter().filter(|&rest| *rest != shortest)
            {
                let (neighbours, _) = self.look(host, rest);
                let rank = least + 1 + self.detours.rank(&neighbours, &rules);
                self.add(rank, host, alphabet.signs.iter().copied(), &[rest]);
            }
        }
        // A sign or letter may be a whole input, as a wildcard is.
        if previous.is_none() {
            self.add(1, host, alphabet.letters_and_signs(), &[]);
        }
        self.insert_phrases(host, rank, &shortest);
    }

    /// Sweeps of the signs that the hypothesis has, at the end of a name or number.
    fn insert_known_signs(&mut self, host: &'a Configuration, rank: Rank) {
        let Some(&previous) =
            host.prefix.last().filter(|&&letter| letters::is_alphanumeric(letter))
        else {
            return;
        };
        let shortest = self.automaton.completion(&host.stack);
        if self.automaton.has_choice(host.top()) {
            let known = self.classes.iter().flat_map(|rule| &rule.representatives).copied();
            let signs =
                RangeSet::from_iter(known.filter(|&letter| !letters::is_alphanumeric(letter)));
            self.add(rank, host, signs.iter(), &[&[previous], &shortest]);
            self.add(rank + 1, host, signs.iter(), &[&shortest]);
        }
    }

    /// Sweeps for the constructs that one letter cannot show: lists, brackets and escapes.
    fn insert_phrases(&mut self, host: &'a Configuration, rank: Rank, shortest: &[Terminal]) {
        let (automaton, alphabet) = (self.automaton, self.alphabet);
        let (prefix, rules) = (&host.prefix, automaton.transitions(host.top()));
        // One more member of a list, which began at the start or after a bracket.
        if automaton.has_choice(host.top()) && automaton.completion(&[host.top()]).len() <= 1 {
            let openings = RangeSet::from_iter(['(', '[', '{']);
            let starts =
                (0..prefix.len()).rev().filter(|&at| at == 0 || openings.contains(prefix[at - 1]));
            for start in starts.take(2) {
                for separator in SEPARATORS.map(word_of) {
                    self.add_phrase(rank, host, &[&separator, &prefix[start..], shortest]);
                }
            }
        }
        // Brackets or quotes, in place of a name or number or around one.
        let is_atom = |rule: &&Transition| {
            Category::of(rule.letter()).plainest() == Some(rule.letter())
                && !(rule.is_loop(host.top())
                    && prefix.last().is_some_and(|&last| rule.class.contains(last)))
        };
        if let Some(atom) = rules.iter().find(is_atom) {
            let rest = automaton.completion(&[host.below(), &atom.pushes].concat());
            for [open, close] in BRACKETS.map(|pair| pair.map(Terminal::from)) {
                self.add(rank, host, [open], &[&[close], &rest]);
                for inside in word_of("zZ1").into_iter().filter(|&plain| atom.class.contains(plain))
                {
                    self.add(rank, host, [open], &[&[inside, close], &rest]);
                }
            }
        }
        // An escape from free text, and an escape that takes digits.
        let rank = rank.saturating_sub(1);
        if rules.iter().any(|rule| rule.ascii_letters() >= FREE_TEXT) {
            let is_hole = |&sign: &Terminal| automaton.transition(&host.stack, sign).is_none();
            for hole in alphabet.of(Category::Punctuation).filter(is_hole).take(MOST_ESCAPES) {
                for escaped in [vec![hole], word_of("n"), word_of("00")] {
                    self.add(rank, host, [hole], &[&escaped, shortest]);
                }
            }
        } else if rules.iter().any(|rule| rule.size >= NAME_CLASS && rule.is_loop(host.top())) {
            self.add(rank + 1, host, word_of(ESCAPES), &[&word_of("00"), shortest]);
        } else if prefix.last() == Some(&'\\'.into()) && !shortest.is_empty() {
            for digits in ["00", "0000", "00000000"].map(word_of) {
                let names = alphabet.of(Category::Lower).chain(alphabet.of(Category::Upper));
                self.add(rank, host, names, &[&digits, &shortest[1..]]);
            }
        }
    }

    /// Sweeps for letters that a rule's class lacks, or that start a rule much like it.
    fn replace_at(&mut self, state: &'a Configuration) {
        let (automaton, alphabet) = (self.automaton, self.alphabet);
        for rule in automaton.transitions(state.top()) {
            let stack = [state.below(), &rule.pushes].concat();
            let (letter, shortest) = (rule.letter(), automaton.completion(&stack));
            let is_fixed = rule.size == 1 && !automaton.has_choice(state.top());
            let is_name = rule.size >= NAME_CLASS;
            let kin = self.kin(&rule.class, is_name).flat_map(|rule| &rule.representatives);
            let mut kin = Word::from_iter(kin.copied());
            // Keywords cut the class of a name into many blocks.
            kin.dedup_by(|&mut a, &mut b| is_name && plainest(a) == plainest(b));
            self.add(usize::from(is_fixed), state, kin, &[&shortest]);
            if self.last_rank == 0 || rule.ascii_letters() >= FREE_TEXT {
                continue;
            }
            let ([before, after], rules) = self.look(state, &shortest);
            let is_spelling = is_fixed && self.is_inside_keyword(state, &[letter]);
            let rank = 1
                + self.replacements.rank(&[plainest(letter), before, after], &rules)
                + if is_spelling { 3 } else { 0 };
            let category = Category::of(letter);
            self.add(rank, state, alphabet.of(category), &[&shortest]);
            self.add(rank + usize::from(!is_name), state, alphabet.signs.clone(), &[&shortest]);
            self.add(rank + 2, state, alphabet.letters_and_signs(), &[&shortest]);
            self.add(rank + 1, state, word_of("10"), &[&shortest]);
            if !is_name {
                self.replace_before_others(state, rule, rank);
            }
            // One letter of a class may also begin something longer, as `F` does `F1`.
            if rule.size > SMALL_CLASS && !rule.is_loop(state.top()) {
                let letters = Word::from_iter(rule.letters.iter().copied().take(0x80));
                for next in word_of("zZ1") {
                    let rest = [&[next], &shortest[..]].concat();
                    self.sweeps.push(Sweep { rank, host: state, letters: letters.clone(), rest });
                }
            }
        }
    }

    /// Sweeps in place of the first letter of each word of `rule`. Units and operators often differ
    /// only in that: `ms` and `ns`, `0x1` and `0b1`.
    fn replace_before_others(&mut self, state: &'a Configuration, rule: &Transition, rank: Rank) {
        let (automaton, category) = (self.automaton, Category::of(rule.letter()));
        let stack = [state.below(), &rule.pushes].concat();
        // A letter may fit the class of another rule by chance, and also allow what this one does.
        let siblings = automaton.transitions(state.top()).iter();
        let siblings =
            siblings.filter(|other| other.id != rule.id && (2..=SMALL_CLASS).contains(&other.size));
        let is_alike =
            |&letter: &Terminal| Category::of(letter) == category && category != Category::Digit;
        let members =
            Word::from_iter(siblings.flat_map(|other| &other.letters).copied().filter(is_alike));
        for rest in automaton.completions(&stack) {
            let is_one_token = rest.first().is_some_and(|&next| Category::of(next) == category);
            self.add(
                rank + if is_one_token { 0 } else { 3 },
                state,
                self.alphabet.of(category),
                &[&rest],
            );
            for rest in self.spellings(&stack, &rest).into_iter().filter(|_| !members.is_empty()) {
                self.sweeps.push(Sweep { rank: 1, host: state, letters: members.clone(), rest });
            }
        }
        let one = ['1'.into()];
        if let Some(after) = automaton.after(&stack, &one).filter(|_| category.is_alphabetic()) {
            self.add(
                rank,
                state,
                self.alphabet.of(category),
                &[&one, &automaton.completion(&after)],
            );
        }
    }

    /// `rest`, and the same with one letter changed within a small class other than digits.
    fn spellings(&self, stack: &[Nonterminal], rest: &[Terminal]) -> Vec<Word> {
        let (mut stack, mut words) = (Stack::from_slice(stack), vec![rest.to_vec()]);
        for (at, &letter) in rest.iter().enumerate() {
            let rule = self.automaton.step(&mut stack, letter);
            if let Some(rule) =
                rule.filter(|rule| rule.size <= SMALL_CLASS && !letters::is_digit(letter))
            {
                let others = rule.representatives.iter().chain(rule.letters.last());
                words.extend(others.map(|&other| word::replace(rest, at..at + 1, &[other])));
            }
        }
        words
    }

    /// The classes that meet `class`. They are small, unless they may be those `of_names`.
    fn kin(&self, class: &RangeSet, of_names: bool) -> impl Iterator<Item = &'a Transition> {
        self.classes.iter().copied().filter(move |rule| {
            (of_names || rule.size < NAME_CLASS)
                && rule.letters.iter().any(|&letter| class.contains(letter))
        })
    }
}
