//! Looking for rules that no seed shows, by trying the letters that have none.

use cfg_core::{RangeSet, Terminal};

use super::alphabet::{Alphabet, scouts};
use super::state::PracticalLearner;
use super::widen::FREE_TEXT;
use crate::letters::{self, Category, plainest};

use crate::error::Error;
use crate::session::Session;
use crate::word::{END, Word};

const BRACKETS: [&str; 6] = ["()", "[]", "{}", "<>", "\"\"", "''"];
/// What commonly stands between the members of a list.
const SEPARATORS: [&str; 6] = ["", ",", ", ", ";", " ", "\n"];

impl PracticalLearner {
    /// Tries a few continuations after each letter that a nonterminal has no rule for.
    pub(super) fn explore(
        &mut self,
        alphabet: &Alphabet,
        session: &mut Session,
    ) -> Result<(), Error> {
        let live = self.rules.live();
        for &head in &live {
            if !self.rules.nonterminals[head].explored {
                session.announce("trying new letters", live.len());
                self.explore_one(head, alphabet, session).inspect_err(|_| self.tried.clear())?;
            }
        }
        self.close(session)
    }

    fn explore_one(
        &mut self,
        head: usize,
        alphabet: &Alphabet,
        session: &mut Session,
    ) -> Result<(), Error> {
        let is_thorough = self.is_novel(head, &[]);
        for mut guesses in self.guesses(head, is_thorough, alphabet) {
            let owner = &self.rules.nonterminals[head];
            guesses.retain(|word| owner.rule_for(word[0]).is_none());
            let admitted = owner.context.admits_each(&guesses, session)?;
            for (word, _) in guesses.iter().zip(admitted).filter(|(_, admitted)| *admitted) {
                if self.rules.nonterminals[head].rule_for(word[0]).is_none() {
                    self.place(head, word[0], &word[1..], session)?;
                }
            }
        }
        self.rules.nonterminals[head].explored = true;
        Ok(())
    }

    /// Whether `task` is new to nonterminals that look like `head`.
    ///
    /// A simple grammar copies a token's states for each thing that can follow it, and splits
    /// them for each keyword. The look is what the copies share.
    pub(super) fn is_novel(&mut self, head: usize, task: &[Terminal]) -> bool {
        let owner = &self.rules.nonterminals[head];

        let previous = owner.context.left.last().copied();
        let is_marker = owner.rules.len() == 1 && previous.is_some_and(letters::is_digit);
        let seen_as = |letter| {
            if is_marker && letters::is_alphabetic(letter) { letter } else { plainest(letter) }
        };
        let mut look: Word = owner.rules.iter().map(|rule| seen_as(rule.letter)).collect();
        look.sort_unstable();
        look.dedup();
        look.push(previous.map_or(0, plainest));
        self.tried.insert([&[END], &look[..], &[END], task].concat())
    }

    /// Batches of words that would each give `head` a new rule, the likeliest first.
    fn guesses(&self, head: usize, is_thorough: bool, alphabet: &Alphabet) -> Vec<Vec<Word>> {
        let owner = &self.rules.nonterminals[head];
        let Some(shortest) = owner.rules.iter().map(|rule| rule.word()).min_by_key(Vec::len) else {
            return Vec::new();
        };
        let text = |text: &str| -> Word { text.chars().map(Terminal::from).collect() };
        let before = |firsts: &[Terminal], rest: &[&[Terminal]]| -> Vec<Word> {
            firsts.iter().map(|&first| [&[first], &rest.concat()[..]].concat()).collect()
        };
        let of = |wanted: fn(Category) -> bool| -> Word {
            alphabet.listed().filter(|&letter| wanted(Category::of(letter))).collect()
        };
        let previous = owner.context.left.last().copied();
        let follows = |category| previous.is_some_and(|letter| Category::of(letter) == category);
        let is_inside_keyword = owner.rules.len() == 1
            && previous.is_some_and(letters::is_spelled)
            && letters::is_spelled(shortest[0]);
        if !is_thorough || is_inside_keyword {
            let usual = if follows(Category::Digit) { "zZ 1234567890" } else { "zZ 1" };
            return vec![before(&text(usual), &[&shortest])];
        }

        // Something that may be left out: white space, a sign, a suffix.
        let printable = of(|category| category != Category::Control);
        // After a lone digit in a row of other things, a suffix or an exponent is not to be expected.
        let is_open_number = follows(Category::Digit)
            && (owner.rules.len() == 1 || owner.rule_for('1'.into()).is_some());
        let is_by_number = is_open_number || (previous.is_none() && letters::is_digit(shortest[0]));
        let optional = match is_by_number {
            true => printable.clone(),
            false => alphabet
                .series
                .iter()
                .flat_map(|series| scouts(series))
                .chain(alphabet.signs.iter().copied())
                .collect(),
        };
        let mut batches = vec![
            before(&optional, &[&shortest]),
            before(&text("\0\u{C}\u{1A}\u{1B}"), &[&shortest]),
        ];
        if previous.is_none() {
            batches.push(before(&text("\u{FEFF}"), &[&shortest]));
        }
        // Something between two of a kind: `1.1`, `1e1`, `z-z`.
        if let Some(previous) = previous.filter(|&letter| letters::is_alphanumeric(letter))
            && !letters::is_alphanumeric(shortest[0])
        {
            let joints =
                if is_open_number { printable.clone() } else { of(|c| c == Category::Punctuation) };
            batches.push(before(&joints, &[&[previous], &shortest]));
        }
        // One more member of a list, which began at the start or after a bracket.
        let left = &owner.context.left;
        if owner.rules.len() > 1 && shortest.len() == 1 {
            let openings = RangeSet::from_iter(['(', '[', '{']);
            let starts =
                (0..left.len()).rev().filter(|&at| at == 0 || openings.contains(left[at - 1]));
            let again = |start| {
                SEPARATORS.map(|separator| [&text(separator), &left[start..], &shortest].concat())
            };
            batches.push(starts.take(2).flat_map(again).collect());
        }
        // Brackets or quotes, in place of a name or number or around one.
        if let Some(atom) = owner
            .rules
            .iter()
            .find(|rule| Category::of(rule.letter).plainest() == Some(rule.letter))
        {
            let pairs = BRACKETS.map(text).into_iter();
            let words = pairs
                .flat_map(|pair| [vec![pair[0], pair[1]], vec![pair[0], atom.letter, pair[1]]]);
            batches.push(words.map(|word| [word, atom.witness.clone()].concat()).collect());
        }
        // An escape from free text, and an escape that takes digits.
        let is_escape = previous == Some('\\'.into());
        if owner.rules.iter().any(|rule| rule.class.len() >= FREE_TEXT) {
            let holes = of(|category| category == Category::Punctuation);
            batches.extend(
                holes.iter().filter(|&&hole| owner.rule_for(hole).is_none()).take(8).map(|&hole| {
                    let rests = [vec![hole], text("n"), text("00")].into_iter();
                    rests.map(|rest| [&[hole], &rest[..], &shortest].concat()).collect()
                }),
            );
        } else if is_escape {
            let names = of(Category::is_alphabetic);
            batches.extend(
                ["00", "0000", "00000000"]
                    .map(|digits| before(&names, &[&text(digits), &shortest[1..]])),
            );
        }
        batches
    }
}
