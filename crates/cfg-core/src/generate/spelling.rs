//! Spelling the tokens of a sample, and the space and comments between them.

use std::ops::Range;
use std::sync::OnceLock;

use fixedbitset::FixedBitSet;

use super::choices::{BudgetShare, Choices};
use super::derivation::{Derivation, DerivationScratch, Plan};
use super::generator::Generator;
use crate::grammar::Grammar;
use crate::lexer::{
    Action, Lexer, Mode, Pattern, Printer, PrinterMark, Spacing, TokenKind, TokenRule,
};
use crate::ranges::{END_MARKER, RangeSet, Terminal};

/// The width of a token that no text spells. No bound on length lets it be chosen.
const UNSPELLABLE: u64 = 1 << 32;
/// How many random spellings may lose to another rule before the plainest is taken.
const TRIES: usize = 4;
/// The most characters that a spelling of letters and digits has beyond the shortest.
const PLAIN_EXTRA: u64 = 8;
/// The same for a spelling that may use any character.
const ANY_EXTRA: u64 = 64;

/// What is known of each token of a lexer.
#[derive(Debug)]
pub(super) struct Spellings {
    lexer: Lexer,
    entries: Vec<TokenSpelling>,
    /// What the lexer skips without a change of mode.
    gaps: Vec<(Pattern, OnceLock<Generator>)>,
    /// The modes in which a space is skipped.
    spaced_modes: Vec<Mode>,
}

#[derive(Debug)]
struct TokenSpelling {
    /// The length of its shortest spelling and of a space, if the lexer skips any.
    width: u64,
    /// Its text, if it has only one, letter case aside.
    fixed: Option<Box<str>>,
    /// Whether no space is printed before it.
    is_tight: bool,
    /// Whether none is printed after it.
    is_opener: bool,
    /// If the lexer is contextual, the tokens that may compete after it.
    followers: Option<FixedBitSet>,
    spellings: OnceLock<Generator>,
}

impl Spellings {
    pub(super) fn new(grammar: &Grammar, lexer: &Lexer) -> Self {
        let skips = lexer.rules().iter().filter(|rule| rule.action == Action::Skip);
        let gaps = Vec::from_iter(
            (skips.filter(|rule| rule.mode_changes.is_empty()))
                .map(|rule| (rule.pattern.clone(), OnceLock::new())),
        );
        let mut patterns = vec![Vec::new(); lexer.token_count()];
        for rule in lexer.rules() {
            rule.terminal().into_iter().for_each(|t| patterns[t as usize].push(&rule.pattern));
        }
        let (shortest, space) = (lexer.fragments().shortest(), u64::from(!gaps.is_empty()));
        let has_prefixes = lexer.rules().iter().any(|rule| rule.action == Action::More);
        let first = lexer.fragments().first();
        let begins_with_space = |rule: &&TokenRule| match &rule.pattern {
            Pattern::Literal(text) => text.starts_with(' '),
            Pattern::Fragment(fragment) => first[fragment.index()].contains(' '.into()),
        };
        let spaced = || lexer.rules().iter().filter(begins_with_space);
        let spaced_modes = spaced().filter(|rule| rule.action == Action::Skip);
        let spaced_modes = spaced_modes.flat_map(|rule| rule.modes.iter().copied()).collect();
        let (free_text, followers): (RangeSet, _) =
            (spaced().filter_map(TokenRule::terminal).collect(), followers(grammar, lexer));
        let entry = |terminal: Terminal| {
            let patterns = &patterns[lexer.base(terminal) as usize];
            let is_supplied = lexer.kind(terminal).is_supplied();
            let fixed: Option<Box<str>> = match patterns[..] {
                _ if is_supplied => Some("".into()),
                [Pattern::Literal(text)] if !has_prefixes => Some(text.as_str().into()),
                _ => None,
            };
            let lengths = patterns.iter().filter_map(|pattern| match pattern {
                Pattern::Literal(text) => Some(text.chars().count() as u64),
                Pattern::Fragment(fragment) => shortest.length(*fragment),
            });
            let length = lengths.min().or(is_supplied.then_some(0)).unwrap_or(UNSPELLABLE);
            let is_among =
                |marks: &str| fixed.as_deref().is_some_and(|t| t.len() < 2 && marks.contains(t));
            let is_tight = is_among(")]},;") || lexer.base(terminal) != terminal;
            let followers = followers.get(terminal as usize).cloned();
            // Where free text can come, a contextual lexer takes a space for the beginning of that.
            let is_opener = is_among("([{")
                || followers.as_ref().is_some_and(|all| free_text.iter().any(|t| all[t as usize]));
            let width = length.saturating_add(space).clamp(1, UNSPELLABLE);
            TokenSpelling {
                width,
                fixed,
                is_tight,
                is_opener,
                followers,
                spellings: OnceLock::new(),
            }
        };
        let entries = lexer.terminals().map(entry).collect();
        Self { lexer: lexer.clone(), entries, gaps, spaced_modes }
    }

    pub(super) fn width(&self, terminal: Terminal) -> u64 {
        self.entries[terminal as usize].width
    }

    pub(super) fn least_width(&self, class: &RangeSet) -> Option<u64> {
        class.iter().map(|terminal| self.width(terminal)).min().filter(|&least| least < UNSPELLABLE)
    }

    /// The tokens that some text spells.
    pub(super) fn usable(&self) -> RangeSet {
        self.lexer.terminals().filter(|&terminal| self.width(terminal) < UNSPELLABLE).collect()
    }

    /// The texts of a token that has more than one.
    pub(super) fn spellings(&self, terminal: Terminal) -> Option<&Generator> {
        self.entries[terminal as usize].fixed.is_none().then(|| self.generator(terminal))
    }

    pub(super) fn has_gaps(&self) -> bool {
        !self.gaps.is_empty()
    }

    /// The texts of each rule that skips.
    pub(super) fn gaps(&self) -> impl ExactSizeIterator<Item = &Generator> {
        (0..self.gaps.len()).map(|index| self.gap(index))
    }

    fn gap(&self, index: usize) -> &Generator {
        let (pattern, generator) = &self.gaps[index];
        generator.get_or_init(|| Generator::new(self.lexer.pattern_grammar(pattern), None))
    }

    fn generator(&self, terminal: Terminal) -> &Generator {
        let spellings = &self.entries[terminal as usize].spellings;
        spellings.get_or_init(|| Generator::new(self.lexer.spelling(terminal), None))
    }
}

/// For each token of a contextual lexer, those that can follow it somewhere.
fn followers(grammar: &Grammar, lexer: &Lexer) -> Vec<FixedBitSet> {
    if !lexer.is_contextual() {
        return Vec::new();
    }
    let mut followers = vec![FixedBitSet::with_capacity(lexer.token_count()); lexer.token_count()];
    for (class, after) in grammar.classes().zip(grammar.class_follow()) {
        let after = after.iter().filter(|&token| token != END_MARKER).map(|token| token as usize);
        class.iter().for_each(|token| followers[token as usize].extend(after.clone()));
    }
    followers
}

/// How one sample's tokens look.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Style {
    /// Whether some spellings use all that their rules allow, and not just letters and digits.
    pub(super) uses_any_character: bool,
    /// Whether some tokens have a comment or unusual space before them.
    pub(super) has_gaps: bool,
    /// Whether tokens are separated only where they would fuse.
    pub(super) is_tight: bool,
}

impl Style {
    fn spacing(self) -> Spacing {
        if self.is_tight { Spacing::Tight } else { Spacing::Spaced }
    }

    pub(super) fn draw(choices: &mut impl Choices) -> Self {
        Self { uses_any_character: choices.one_in(4), has_gaps: choices.one_in(8), is_tight: false }
    }
}

/// The tokens of one sample so far.
#[derive(Debug)]
pub(super) struct Speller<'m> {
    lexicon: &'m Spellings,
    style: Style,
    printer: Printer<'m>,
    /// The characters of every token, end to end, and where each token begins and the last ends.
    letters: Vec<u32>,
    offsets: Vec<usize>,
    last: Option<Terminal>,
    text: String,
    scratch: DerivationScratch,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct SpellerMark {
    printer: PrinterMark,
    tokens: usize,
    last: Option<Terminal>,
}

impl<'m> Speller<'m> {
    pub(super) fn new(lexicon: &'m Spellings, style: Style) -> Self {
        Self {
            lexicon,
            style,
            printer: lexicon.lexer.printer().spacing(style.spacing()),
            letters: Vec::new(),
            offsets: vec![0],
            last: None,
            text: String::new(),
            scratch: DerivationScratch::default(),
        }
    }

    pub(super) fn width(&self, terminal: Terminal) -> u64 {
        self.lexicon.width(terminal)
    }

    /// The number of tokens.
    pub(super) fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    /// The characters of a run of tokens.
    pub(super) fn letters(&self, tokens: Range<usize>) -> &[u32] {
        &self.letters[self.offsets[tokens.start]..self.offsets[tokens.end]]
    }

    pub(super) fn text_of(&self, tokens: Range<usize>) -> String {
        self.letters(tokens).iter().copied().filter_map(char::from_u32).collect()
    }

    /// Adds a token, spelt as `given` or else at random with at most `slack` extra characters.
    /// Returns how far it exceeds its width, or `None` if it cannot stand here.
    pub(super) fn push(
        &mut self,
        terminal: Terminal,
        given: Option<&str>,
        slack: u64,
        choices: &mut impl Choices,
    ) -> Option<i64> {
        let (lexicon, entry) = (self.lexicon, &self.lexicon.entries[terminal as usize]);
        let mut length = 0;
        if self.style.has_gaps && !lexicon.gaps.is_empty() && slack >= 8 && choices.one_in(6) {
            let gap = lexicon.gap(choices.below(lexicon.gaps.len()));
            self.draw(gap, slack / 2, !self.style.uses_any_character, choices);
            // A line comment is skipped only if its line ends.
            self.text.extend(choices.one_in(2).then_some('\n'));
            self.printer.separate(&self.text);
            length += self.text.len() as i64;
        }
        let uses_any_character = self.style.uses_any_character && choices.one_in(3);
        let is_fixed = entry.fixed.as_deref().filter(|text| {
            !(uses_any_character
                && lexicon.lexer.is_caseless()
                && text.contains(char::is_alphabetic))
        });
        match given.or(is_fixed) {
            Some(text) => {
                text.clone_into(&mut self.text);
                let needs_check = given.is_some() || lexicon.lexer.modes().len() > 1;
                (!needs_check || self.printer.fits(terminal, text)).then_some(())?;
            }
            None => {
                // The best spelling wins against all that may compete, as `1.5` does against an
                // integer. Fewer may really compete, so one that wins alone has a chance too.
                let followers =
                    self.last.and_then(|t| lexicon.entries[t as usize].followers.as_ref());
                let competitors = followers.into_iter().flat_map(|all| [Some(all); 2 * TRIES]);
                let is_spelt = competitors.chain([None; TRIES]).any(|rivals| {
                    self.draw(lexicon.generator(terminal), slack, !uses_any_character, choices);
                    rivals.is_none_or(|all| self.printer.fits_among(all, terminal, &self.text))
                        && self.fits(terminal)
                });
                if !is_spelt {
                    self.text = self.printer.plain(terminal)?;
                }
            }
        }
        let follows_opener = self.last.is_none_or(|last| lexicon.entries[last as usize].is_opener);
        let is_spaced = !(entry.is_tight || follows_opener || self.style.is_tight)
            && lexicon.spaced_modes.contains(&self.printer.mode());
        self.printer.push(terminal, &self.text);
        // The whole text is checked in the end, but a long one would nearly always fail then.
        self.printer.can_separate_last().then_some(())?;
        let before = self.letters.len();
        self.letters.extend(self.text.chars().map(u32::from));
        self.offsets.push(self.letters.len());

        self.last = Some(terminal);
        length += (self.letters.len() - before) as i64
            + i64::from(is_spaced)
            + i64::from(lexicon.lexer.kind(terminal).is_supplied());
        Some(length - entry.width as i64)
    }

    /// The text of `sentence`, whose tokens were pushed, if `generator` reads it back as those.
    pub(super) fn finish(self, generator: &Generator, sentence: &[Terminal]) -> Option<String> {
        if !self.lexicon.lexer.is_contextual() {
            return self.printer.finish_checked();
        }
        // Which tokens compete here is known only to the parser, whose printer adds no comments.
        let texts = Vec::from_iter((0..self.len()).map(|token| self.text_of(token..token + 1)));
        let tokens = Vec::from_iter(sentence.iter().copied().zip(texts.iter().map(String::as_str)));
        let reads_back = |text: &String| {
            let read = generator.parser().tokens(text).unwrap_or_default();
            read.iter().map(|token| token.terminal).eq(sentence.iter().copied())
        };
        let commented = self.style.has_gaps.then(|| self.printer.finish()).filter(reads_back);
        commented.or_else(|| generator.parser().print(&tokens, self.style.spacing()))
    }

    pub(super) fn mark(&self) -> SpellerMark {
        SpellerMark { printer: self.printer.mark(), tokens: self.len(), last: self.last }
    }

    pub(super) fn rewind(&mut self, mark: SpellerMark) {
        self.printer.rewind(mark.printer);
        self.offsets.truncate(mark.tokens + 1);
        self.letters.truncate(self.offsets[mark.tokens]);
        self.last = mark.last;
    }

    /// A soft keyword would pass as a name, but the real parser may not be so sure.
    fn fits(&mut self, terminal: Terminal) -> bool {
        let lexer = &self.lexicon.lexer;
        let is_soft =
            |literal| literal != terminal && lexer.kind(literal) == TokenKind::SoftKeyword;
        !lexer.literal(&self.text).is_some_and(is_soft) && self.printer.fits(terminal, &self.text)
    }

    /// Makes `text` a word of `generator`. The caller is charged for its length, not the budget
    /// here.
    fn draw(
        &mut self,
        generator: &Generator,
        slack: u64,
        is_plain: bool,
        choices: &mut impl Choices,
    ) {
        let extra = if is_plain { PLAIN_EXTRA } else { ANY_EXTRA };
        let plan = Plan { is_plain, ..Plan::new(generator.grammar.start(), slack.min(extra)) };
        let outer = choices.enter(&BudgetShare::Spelling);
        let is_derived =
            Derivation::new(generator, &plan, &mut self.scratch, choices).run().is_some();
        choices.leave(outer);
        let word = if is_derived { &self.scratch.sentence[..] } else { &[] };
        let shortest = generator.tables.heads[plan.root.index()].length;
        choices.spend(-((word.len() as u64).saturating_sub(shortest) as i64));
        self.text.clear();
        self.text.extend(word.iter().copied().filter_map(char::from_u32));
    }
}
