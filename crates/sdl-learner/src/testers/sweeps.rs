//! The sweeps of the [exploration](super::exploration) tester: which letters are tried where, and
//! how likely each is to find a rule.
//!
//! The ranks are sums of small penalties. Only their order matters.

use cfg_core::{Nonterminal, RangeSet, Terminal};
use rustc_hash::FxHashSet;

use super::alphabet::{Alphabet, FREE_TEXT, probes};
use super::automaton::{Automaton, Configuration, NAME_CLASS, SMALL_CLASS, Stack, Transition};
use crate::letters::{self, BRACKETS, Category, DIVIDERS, SEPARATORS, plainest};
use crate::word::{self, END, Word, word_of};

/// Control characters that some readers skip, besides the ends of their series.
const SKIPPED_CONTROLS: &str = "\u{C}\u{1A}\u{1B}";
/// The signs that bring two hexadecimal digits into a name, as in an address or a mail header.
const ESCAPES: &str = "%=\\";
/// Free text lacks its quote and its escape. One that lacks many more signs is unlikely to have
/// any.
const MOST_ESCAPES: usize = 8;
/// How many letters past another access word the hypothesis's own signs are tried.
const LONGEST_SEQUEL: usize = 2;

/// How unlikely a sweep is to find a rule. Those of rank 0 are made in any case.
pub(super) type Rank = usize;

/// The words `prefix · letter · rest`, for each of `letters`.
pub(super) struct Sweep<'a> {
    pub(super) rank: Rank,
    pub(super) from: &'a Configuration,
    pub(super) letters: Word,
    pub(super) rest: Word,
}

/// The configurations that sweeps start from besides the states, each with its least rank.
#[derive(Default)]
pub(super) struct Starts {
    accesses: Vec<(Configuration, Rank)>,
    sequels: Vec<(Configuration, Rank)>,
}

impl Starts {
    pub(super) fn of(automaton: &Automaton) -> Self {
        let accesses = other_accesses(automaton);
        Self {
            sequels: accesses.iter().flat_map(|access| sequels(automaton, access)).collect(),
            accesses,
        }
    }
}

/// The sweeps, the likeliest first. Unless it `is_thorough`, those are the ones of rank 0.
pub(super) fn plan<'a>(
    automaton: &'a Automaton,
    alphabet: &'a Alphabet,
    starts: &'a Starts,
    is_thorough: bool,
) -> Vec<Sweep<'a>> {
    let mut seen = FxHashSet::default();
    let narrow = automaton
        .rules()
        .filter(|rule| rule.ascii_letters() < FREE_TEXT && seen.insert(&rule.class));
    let mut planner = SweepPlanner {
        automaton,
        alphabet,
        classes: narrow.collect(),
        insertions: SeenNeighbours::default(),
        suffixes: SeenNeighbours::default(),
        detours: SeenNeighbours::default(),
        replacements: SeenNeighbours::default(),
        last_rank: if is_thorough { Rank::MAX } else { 0 },
        sweeps: Vec::new(),
    };
    for state in &automaton.states {
        planner.insert_at(state, 0);
        planner.replace_at(state);
    }
    starts.accesses.iter().for_each(|(from, rank)| planner.insert_at(from, *rank));
    starts.sequels.iter().for_each(|(from, rank)| planner.insert_known_signs(from, *rank));
    planner.sweeps.sort_by_key(|sweep| (sweep.rank, sweep.letters.len() as u64 > SMALL_CLASS));
    planner.sweeps
}

/// The pairs of neighbouring letters that one kind of sweep has been planned between, alone and
/// with the rules of the state there.
#[derive(Default)]
struct SeenNeighbours(FxHashSet<Word>);

impl SeenNeighbours {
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

struct SweepPlanner<'a> {
    automaton: &'a Automaton,
    alphabet: &'a Alphabet,
    /// A rule for each distinct class of the hypothesis other than free text.
    classes: Vec<&'a Transition>,
    insertions: SeenNeighbours,
    suffixes: SeenNeighbours,
    detours: SeenNeighbours,
    replacements: SeenNeighbours,
    last_rank: Rank,
    sweeps: Vec<Sweep<'a>>,
}

impl<'a> SweepPlanner<'a> {
    /// Adds a sweep of those `letters` that `from` has no rule for.
    fn add(
        &mut self,
        rank: Rank,
        from: &'a Configuration,
        letters: impl IntoIterator<Item = Terminal>,
        rest: &[&[Terminal]],
    ) {
        if rank <= self.last_rank {
            let is_free =
                |&letter: &Terminal| self.automaton.transition(&from.stack, letter).is_none();
            let (letters, rest) = (letters.into_iter().filter(is_free).collect(), rest.concat());
            self.sweeps.push(Sweep { rank, from, letters, rest });
        }
    }

    /// Adds a sweep of one word.
    fn add_phrase(&mut self, rank: Rank, from: &'a Configuration, parts: &[&[Terminal]]) {
        if let Some((&first, rest)) = parts.concat().split_first() {
            self.add(rank, from, [first], &[rest]);
        }
    }

    /// The kinds of letter around `from` when `rest` follows, and those of its rules.
    fn signature(&self, from: &Configuration, rest: &[Terminal]) -> ([Terminal; 2], Word) {
        let kind = |letter: Option<&Terminal>| match letter.copied() {
            Some(letter) if is_closing(letter) => ')'.into(),
            letter => letter.map_or(END, plainest),
        };
        let rules = match self.automaton.transitions(from.top()) {
            [only] => vec![only.letter()],
            rules => RangeSet::from_iter(rules.iter().map(|rule| plainest(rule.letter())))
                .iter()
                .collect(),
        };
        ([kind(from.prefix.last()), kind(rest.first())], rules)
    }

    fn is_inside_keyword(&self, from: &Configuration, rest: &[Terminal]) -> bool {
        !self.automaton.has_choice(from.top())
            && [from.prefix.last(), rest.first()]
                .iter()
                .all(|letter| letter.is_some_and(|&letter| letters::is_keyword_letter(letter)))
    }

    /// Sweeps for something that may be left out at `from`: white space, a sign, a suffix.
    fn insert_at(&mut self, from: &'a Configuration, least: Rank) {
        let (automaton, alphabet) = (self.automaton, self.alphabet);
        let shortest = automaton.completion(&from.stack);
        let previous = from.prefix.last().copied();
        let follows_digit = previous.is_some_and(letters::is_digit);
        let usual = match (least, follows_digit) {
            (0, true) => "zZ 1234567890",
            (0, false) => "zZ 1",
            _ => " ",
        };
        self.add(least, from, word_of(usual), &[&shortest]);
        // Signs that stand for each other also combine, as in `<=` and `**`.
        if let Some(sign) = previous.filter(|&sign| Category::of(sign) == Category::Punctuation) {
            let overlapping = Word::from_iter(
                self.overlapping(&RangeSet::single(sign), false)
                    .flat_map(|rule| &rule.letters)
                    .copied(),
            );
            self.add(1, from, overlapping.into_iter().chain([sign]), &[&shortest]);
        }
        if self.is_inside_keyword(from, &shortest) {
            return self.add(least + 4, from, alphabet.letters_and_signs(), &[&shortest]);
        }

        let (neighbours, rules) = self.signature(from, &shortest);
        let rank = least + self.insertions.rank(&neighbours, &rules);
        self.add(rank, from, alphabet.signs.iter().copied(), &[&shortest]);
        let probes = alphabet.series.iter().flat_map(|series| probes(series));
        self.add(rank, from, probes, &[&shortest]);
        let is_at_edge = previous.is_none() || shortest.is_empty();
        self.add(rank + usize::from(!is_at_edge), from, word_of(SKIPPED_CONTROLS), &[&shortest]);
        self.add(rank, from, previous.is_none().then_some('\u{FEFF}'.into()), &[&shortest]);

        // After a lone digit in a row of other things, a suffix or an exponent is not to be
        // expected.
        let ends_number = follows_digit
            && (!automaton.has_choice(from.top())
                || automaton.transition(&from.stack, '1'.into()).is_some());
        let starts_number = previous.is_none() && letters::is_digit(neighbours[1]);
        // Suffixes go with the part of a number, whichever bracket it stands in.
        let goes_on = Word::from_iter(
            rules.iter().copied().map(plainest).filter(|&letter| !is_closing(letter)),
        );
        let next = if is_closing(neighbours[1]) { END } else { neighbours[1] };
        let letter_rank = least
            + self.suffixes.rank(&[neighbours[0], next], &goes_on)
            + if ends_number || starts_number { 0 } else { 3 };
        self.add(letter_rank, from, alphabet.letters_and_signs(), &[&shortest]);
        // Something between two of a kind: `1.1`, `1e1`, `z-z`.
        if let Some(previous) = previous.filter(|&letter| letters::is_alphanumeric(letter)) {
            let is_inside = plainest(previous) == neighbours[1];
            let rank = rank + if is_inside { 2 } else { 0 };
            self.add(rank, from, alphabet.of(Category::Punctuation), &[&[previous], &shortest]);
            let dividers = word_of(DIVIDERS).into_iter().filter(|_| follows_digit && !is_inside);
            self.add(rank.max(1), from, dividers.clone(), &[&[previous; 2], &shortest]);
            self.add(rank.max(1), from, dividers, &[&word_of("0"), &shortest]);
            self.add(
                letter_rank.max(rank),
                from,
                alphabet.letters_and_signs(),
                &[&[previous], &shortest],
            );
        }
        // A sign may go with only one of the things that can follow.
        if self.last_rank > 0 {
            for rest in automaton.completions(&from.stack).iter().filter(|&rest| *rest != shortest)
            {
                let (neighbours, _) = self.signature(from, rest);
                let rank = least + 1 + self.detours.rank(&neighbours, &rules);
                self.add(rank, from, alphabet.signs.iter().copied(), &[rest]);
            }
        }
        // A sign or letter may be a whole input, as a wildcard is.
        if previous.is_none() {
            self.add(1, from, alphabet.letters_and_signs(), &[]);
        }
        self.insert_phrases(from, rank, &shortest);
    }

    /// Sweeps of the signs that the hypothesis has, at the end of a name or number.
    fn insert_known_signs(&mut self, from: &'a Configuration, rank: Rank) {
        let Some(&previous) =
            from.prefix.last().filter(|&&letter| letters::is_alphanumeric(letter))
        else {
            return;
        };
        let shortest = self.automaton.completion(&from.stack);
        if self.automaton.has_choice(from.top()) {
            let known = self.classes.iter().flat_map(|rule| &rule.representatives).copied();
            let signs =
                RangeSet::from_iter(known.filter(|&letter| !letters::is_alphanumeric(letter)));
            self.add(rank, from, signs.iter(), &[&[previous], &shortest]);
            self.add(rank + 1, from, signs.iter(), &[&shortest]);
        }
    }

    /// Sweeps for the constructs that one letter cannot show: lists, brackets and escapes.
    fn insert_phrases(&mut self, from: &'a Configuration, rank: Rank, shortest: &[Terminal]) {
        let (automaton, alphabet) = (self.automaton, self.alphabet);
        let (prefix, rules) = (&from.prefix, automaton.transitions(from.top()));
        // One more member of a list, which began at the start or after a bracket.
        if automaton.has_choice(from.top()) && automaton.completion(&[from.top()]).len() <= 1 {
            let openings = RangeSet::from_iter(['(', '[', '{']);
            let starts =
                (0..prefix.len()).rev().filter(|&at| at == 0 || openings.contains(prefix[at - 1]));
            for start in starts.take(2) {
                for separator in SEPARATORS.map(word_of) {
                    self.add_phrase(rank, from, &[&separator, &prefix[start..], shortest]);
                }
            }
        }
        // Brackets or quotes, in place of a name or number or around one.
        let is_atom = |rule: &&Transition| {
            Category::of(rule.letter()).plainest() == Some(rule.letter())
                && !(rule.is_loop(from.top())
                    && prefix.last().is_some_and(|&last| rule.class.contains(last)))
        };
        if let Some(atom) = rules.iter().find(is_atom) {
            let rest = automaton.completion(&[from.below(), &atom.pushes].concat());
            for [open, close] in BRACKETS.map(|pair| pair.map(Terminal::from)) {
                self.add(rank, from, [open], &[&[close], &rest]);
                for inside in word_of("zZ1").into_iter().filter(|&plain| atom.class.contains(plain))
                {
                    self.add(rank, from, [open], &[&[inside, close], &rest]);
                }
            }
        }
        // An escape from free text, and an escape that takes digits.
        let rank = rank.saturating_sub(1);
        if rules.iter().any(|rule| rule.ascii_letters() >= FREE_TEXT) {
            let is_hole = |&sign: &Terminal| automaton.transition(&from.stack, sign).is_none();
            for hole in alphabet.of(Category::Punctuation).filter(is_hole).take(MOST_ESCAPES) {
                for escaped in [vec![hole], word_of("n"), word_of("00")] {
                    self.add(rank, from, [hole], &[&escaped, shortest]);
                }
            }
        } else if rules.iter().any(|rule| rule.size >= NAME_CLASS && rule.is_loop(from.top())) {
            self.add(rank + 1, from, word_of(ESCAPES), &[&word_of("00"), shortest]);
        } else if prefix.last() == Some(&'\\'.into()) && !shortest.is_empty() {
            for digits in ["00", "0000", "00000000"].map(word_of) {
                let names = alphabet.of(Category::Lower).chain(alphabet.of(Category::Upper));
                self.add(rank, from, names, &[&digits, &shortest[1..]]);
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
            let overlapping =
                self.overlapping(&rule.class, is_name).flat_map(|rule| &rule.representatives);
            let mut overlapping = Word::from_iter(overlapping.copied());
            // Keywords cut the class of a name into many blocks.
            overlapping.dedup_by(|&mut a, &mut b| is_name && plainest(a) == plainest(b));
            self.add(usize::from(is_fixed), state, overlapping, &[&shortest]);
            if self.last_rank == 0 || rule.ascii_letters() >= FREE_TEXT {
                continue;
            }
            let ([before, after], rules) = self.signature(state, &shortest);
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
                    self.sweeps.push(Sweep { rank, from: state, letters: letters.clone(), rest });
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
                self.sweeps.push(Sweep { rank: 1, from: state, letters: members.clone(), rest });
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
    fn overlapping(
        &self,
        class: &RangeSet,
        of_names: bool,
    ) -> impl Iterator<Item = &'a Transition> {
        self.classes.iter().copied().filter(move |rule| {
            (of_names || rule.size < NAME_CLASS)
                && rule.letters.iter().any(|&letter| class.contains(letter))
        })
    }
}

fn is_closing(letter: Terminal) -> bool {
    [')', ']', '}'].map(Terminal::from).contains(&letter)
}

/// Other access words of the states, each with its least rank. A state that stands for two of the
/// language's differs from itself after another rule, or after another letter of a class.
fn other_accesses(automaton: &Automaton) -> Vec<(Configuration, Rank)> {
    let mut accesses = Vec::from_iter(automaton.places.iter().map(|place| (place.clone(), 1)));
    for state in &automaton.states {
        let rules = automaton.transitions(state.top()).iter();
        for &letter in rules.filter(|rule| rule.size <= SMALL_CLASS).flat_map(|rule| &rule.letters)
        {
            let stack = automaton.after(&state.stack, &[letter]).unwrap_or_default();
            let prefix = [&state.prefix[..], &[letter]].concat();
            let rank = if letters::is_alphanumeric(letter) { 3 } else { 1 };
            accesses.extend((!stack.is_empty()).then_some((Configuration { prefix, stack }, rank)));
        }
    }
    let entrance = |from: &Configuration| (from.top(), from.prefix.last().copied());
    let mut seen = FxHashSet::from_iter(automaton.states.iter().map(entrance));
    accesses.retain(|(from, _)| seen.insert(entrance(from)));
    accesses
}

/// Where the next few letters lead after another access word, since two states may differ only
/// later.
fn sequels(
    automaton: &Automaton,
    (access, rank): &(Configuration, Rank),
) -> impl Iterator<Item = (Configuration, Rank)> {
    let mut from = access.clone();
    let letters = automaton.completion(&access.stack).into_iter().take(LONGEST_SEQUEL);
    letters.map_while(move |letter| {
        from.prefix.push(letter);
        automaton.step(&mut from.stack, letter);
        (!from.stack.is_empty()).then(|| (from.clone(), *rank))
    })
}
