//! The tokens of a language, and how a word of them is spelt for the oracle.
//!
//! A word is in the language of tokens if it is well-formed and the oracle accepts its spelling.
//! Each value in it is spelt differently from the others, so that no two keys clash by accident.

use cfg_core::Terminal;
use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::pattern::Class;
use super::seed::{Occurrence, Seed};
use super::spacing::Spacing;
use crate::general::{Bracket, Entry, Vocabulary};
use crate::word::Word;

/// How many kinds of value the general learner tries in place of a phrase.
const ATOMS: usize = 2;
const INDENT: &str = "  ";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct ClassId(usize);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Form {
    Literal(String),
    Value(ClassId),
    /// A value that is spelt alike wherever it stands.
    Twin(ClassId),
    Newline,
    Indent,
    Dedent,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Token {
    pub(super) form: Form,
    pub(super) is_immediate: bool,
}

impl Token {
    pub(super) fn plain(form: Form) -> Self {
        Self { form, is_immediate: false }
    }
}

/// Where free text stands. Nothing but the tokens that end it is a token there.
#[derive(Clone, Debug)]
struct FreeText {
    terminal: Terminal,
    is_at_start: bool,
    after: FxHashSet<Terminal>,
    before: FxHashSet<Terminal>,
}

/// A learned lexer.
#[derive(Clone, Debug)]
pub(crate) struct Lexicon {
    pub(super) tokens: IndexSet<Token>,
    pub(super) spacing: Spacing,
    pub(super) is_caseless: bool,
    pub(super) comments: Vec<ClassId>,
    /// The class that each soft keyword can also be read in.
    pub(super) soft: FxHashMap<Terminal, ClassId>,
    pub(super) reserved: Vec<Terminal>,
    pub(super) classes: Vec<Class>,
    /// The pairs of an immediate token and one that it was seen to follow.
    attachments: FxHashSet<(Terminal, Terminal)>,
    text: Option<FreeText>,
}

impl Lexicon {
    pub(super) fn new(spacing: Spacing, is_caseless: bool) -> Self {
        let (tokens, comments, soft, reserved, classes, attachments) = Default::default();
        Self {
            tokens,
            spacing,
            is_caseless,
            comments,
            soft,
            reserved,
            classes,
            attachments,
            text: None,
        }
    }

    pub(super) fn class(&self, class: ClassId) -> &Class {
        &self.classes[class.0]
    }

    pub(super) fn example(&self, class: ClassId, number: usize) -> &str {
        // The last example is kept for twins.
        let examples = &self.class(class).examples;
        &examples[number % (examples.len() - 1).max(1)]
    }

    pub(super) fn token(&self, terminal: Terminal) -> &Token {
        &self.tokens[terminal as usize]
    }

    pub(super) fn has_text(&self) -> bool {
        self.text.is_some()
    }

    pub(super) fn add_class(&mut self, new: Class) -> ClassId {
        let is_same = |old: &Class| {
            (old.stem, &old.prefix, &old.pattern) == (new.stem, &new.prefix, &new.pattern)
        };
        ClassId(self.classes.iter().position(is_same).unwrap_or_else(|| {
            self.classes.push(new);
            self.classes.len() - 1
        }))
    }

    pub(super) fn intern(&mut self, token: Token) -> Terminal {
        // Any name can be tried as a twin, to see whether names may repeat.
        if let Form::Twin(class) | Form::Value(class) = token.form
            && self.class(class).stem.ends_with("NAME")
        {
            self.tokens.insert(Token { form: Form::Value(class), ..token });
            self.tokens.insert(Token { form: Form::Twin(class), ..token });
        }
        self.tokens.insert_full(token).0 as Terminal
    }

    pub(super) fn set_text(&mut self, class: ClassId, is_at_start: bool) {
        let terminal = self.intern(Token::plain(Form::Value(class)));
        self.text = Some(FreeText {
            terminal,
            is_at_start,
            after: Default::default(),
            before: Default::default(),
        });
    }

    /// Adds a keyword, which is reserved unless it can also be read in a `class`.
    pub(super) fn add_keyword(&mut self, word: &str, class: Option<ClassId>) {
        let terminal = self.intern(Token::plain(Form::Literal(word.to_owned())));
        match class {
            Some(class) => drop(self.soft.insert(terminal, class)),
            None => self.reserved.push(terminal),
        }
    }

    /// Adds an operator that passed in the place of `model`.
    pub(super) fn add_like(&mut self, operator: &str, model: &str) {
        let [new, model] =
            [operator, model].map(|text| self.intern(Token::plain(Form::Literal(text.to_owned()))));
        for side in self.text.iter_mut().flat_map(|text| [&mut text.after, &mut text.before]) {
            if side.contains(&model) {
                side.insert(new);
            }
        }
    }

    pub(super) fn add_marks(&mut self, marks: impl Iterator<Item = char>) {
        for mark in Vec::from_iter(marks.filter(|&mark| !self.spacing.blanks.contains(mark.into())))
        {
            self.intern(Token::plain(Form::Literal(mark.into())));
        }
    }

    /// The word of `seed`, whose lexemes have `forms`. It teaches which tokens can be neighbours.
    pub(super) fn read(&mut self, seed: &Seed, forms: &[Form]) -> Word {
        let (mut word, mut blocks, mut depth) = (Word::new(), vec![0], 0);
        let mut is_after_text = false;
        for (at, form) in seed.occurrences().zip(forms) {
            let terminal =
                self.intern(Token { form: form.clone(), is_immediate: at.lexeme().is_immediate });
            let previous = word.last().map(|&previous| self.untwinned(previous));
            if let Some(text) = &mut self.text {
                if terminal == text.terminal {
                    text.after.extend(previous);
                    is_after_text = true;
                    if at.text().trim().is_empty() {
                        continue;
                    }
                } else if std::mem::take(&mut is_after_text) {
                    text.before.insert(terminal);
                }
            }
            if at.lexeme().is_immediate {
                self.attachments.extend(previous.zip(Some(self.untwinned(terminal))));
            }
            if let Some(column) = self.line_start(at).filter(|_| depth == 0 && !word.is_empty()) {
                self.break_line(column, &mut blocks, &mut word);
            }
            depth = (depth + self.nesting(terminal)).max(0);
            word.push(terminal);
        }
        if self.spacing.lines.is_some() && !word.is_empty() {
            self.break_line(0, &mut blocks, &mut word);
        }
        word
    }

    /// The column of `at`, if it begins a line that counts.
    fn line_start(&self, at: Occurrence) -> Option<usize> {
        let lines = self.spacing.lines.as_ref()?;
        let gap = at.seed.text[at.gap()].replace("\\\n", "");
        let (_, indentation) = gap.rsplit_once('\n')?;
        let step = |column: usize, blank| {
            if blank == '\t' { (column + 1).next_multiple_of(8) } else { column + 1 }
        };
        Some(if lines.has_indentation { indentation.chars().fold(0, step) } else { 0 })
    }

    fn break_line(&mut self, column: usize, blocks: &mut Vec<usize>, word: &mut Word) {
        let mut forms = vec![Form::Newline];
        while blocks.pop_if(|block| *block > column).is_some() {
            forms.push(Form::Dedent);
        }
        if blocks.last().is_some_and(|&block| block < column) {
            blocks.push(column);
            forms.push(Form::Indent);
        }
        word.extend(forms.into_iter().map(|form| self.intern(Token::plain(form))));
    }

    /// How `terminal` changes the depth of the brackets in which line breaks do not count.
    pub(super) fn nesting(&self, terminal: Terminal) -> i32 {
        match (&self.spacing.lines, self.bracket(terminal)) {
            (Some(lines), Some(bracket @ (Bracket::Open(pair) | Bracket::Close(pair))))
                if Bracket::PAIRS.get(pair).is_some_and(|[open, _]| {
                    lines.brackets.iter().any(|b| b.starts_with(*open))
                }) =>
            {
                if bracket == Bracket::Open(pair) {
                    1
                } else {
                    -1
                }
            }
            _ => 0,
        }
    }

    pub(super) fn bracket(&self, terminal: Terminal) -> Option<Bracket> {
        match &self.token(terminal).form {
            Form::Indent => Some(Bracket::Open(Bracket::PAIRS.len())),
            Form::Dedent => Some(Bracket::Close(Bracket::PAIRS.len())),
            Form::Literal(text) if !self.soft.contains_key(&terminal) => Bracket::of(text),
            _ => None,
        }
    }

    /// The ordinary value, if `terminal` is a twin.
    pub(super) fn untwinned(&self, terminal: Terminal) -> Terminal {
        terminal - Terminal::from(matches!(self.token(terminal).form, Form::Twin(_)))
    }

    /// The letters of `word` for the oracle, unless a lexer would read other tokens from them.
    pub(crate) fn spell(&self, word: &[Terminal]) -> Option<Word> {
        let mut letters = Word::with_capacity(4 * word.len());
        let mut push = |text: &str| letters.extend(text.chars().map(Terminal::from));
        let (mut values, mut blocks, mut depth) = (0, 0_usize, 0);
        let mut is_in_text = self.text.as_ref().is_some_and(|text| text.is_at_start);
        let mut previous: Option<Terminal> = None;
        for &terminal in word {
            let (token, before) = (self.token(terminal), previous.map(|p| &self.token(p).form));
            let is_line_start =
                matches!(before, None | Some(Form::Newline | Form::Indent | Form::Dedent));
            let text = match (&token.form, before) {
                (Form::Newline, _) if !is_line_start && depth == 0 => "\n",
                (Form::Indent, Some(Form::Newline)) => {
                    blocks += 1;
                    ""
                }
                (Form::Dedent, Some(Form::Newline | Form::Dedent)) => {
                    blocks = blocks.checked_sub(1)?;
                    ""
                }
                (Form::Newline | Form::Indent | Form::Dedent, _) => return None,
                (form, _) => {
                    if token.is_immediate {
                        let pair = (self.untwinned(previous?), self.untwinned(terminal));
                        // A mark cannot fuse with a name before it, so it may follow any.
                        let is_name = matches!(before, Some(Form::Value(class)) if self.class(*class).stem == "NAME");
                        let is_mark =
                            matches!(form, Form::Literal(text) if Bracket::of(text).is_some());
                        ((is_name && is_mark) || self.attachments.contains(&pair)).then_some(())?;
                    } else if is_line_start {
                        (0..blocks).for_each(|_| push(INDENT));
                    } else {
                        push(" ");
                    }
                    match form {
                        Form::Literal(text) => text,
                        Form::Twin(class) => self.class(*class).examples.last()?,
                        Form::Value(class) => {
                            values += 1;
                            self.example(*class, values - 1)
                        }
                        _ => "",
                    }
                }
            };
            push(text);
            if let Some(free) = &self.text {
                let stays = terminal == free.terminal || self.is_section(terminal);
                let is_layout = matches!(token.form, Form::Newline | Form::Indent | Form::Dedent);
                let fits = if is_in_text {
                    stays || is_layout || free.before.contains(&terminal)
                } else {
                    terminal != free.terminal
                };
                is_in_text =
                    fits.then(|| (is_in_text && stays) || free.after.contains(&terminal))?;
            }
            depth = (depth + self.nesting(terminal)).max(0);
            previous = Some(terminal);
        }
        let ends_line = previous
            .is_none_or(|last| matches!(self.token(last).form, Form::Newline | Form::Dedent));
        (blocks == 0 && (ends_line || self.spacing.lines.is_none())).then_some(letters)
    }

    /// Whether `terminal` is a delimited region that can interrupt free text, as a comment can.
    fn is_section(&self, terminal: Terminal) -> bool {
        matches!(self.token(terminal).form, Form::Value(class) if self.class(class).stem == "SECTION")
    }

    /// What the general learner needs to know of the tokens, given the words of the `seeds`.
    pub(crate) fn vocabulary(&self, seeds: &[Word]) -> Vocabulary {
        let find = |token: Token| self.tokens.get_index_of(&token).map(|index| index as Terminal);
        let entry = |terminal: Terminal| {
            let token = self.token(terminal);
            let in_class = |class: ClassId| find(Token::plain(Form::Value(class)));
            let fallback = match &token.form {
                Form::Literal(_) => self.soft.get(&terminal).copied().and_then(in_class),
                Form::Twin(_) => Some(self.untwinned(terminal)),
                // A number that is spelt like a name would seem to pass wherever names do.
                Form::Value(class) if self.class(*class).stem == "NUMBER" => {
                    let matches = |name: &Class| {
                        name.stem == "NAME"
                            && name.pattern.missed([self.example(*class, 0)]).is_empty()
                    };
                    self.classes.iter().position(matches).map(ClassId).and_then(in_class)
                }
                _ => None,
            };
            let plain = find(Token::plain(token.form.clone())).filter(|_| token.is_immediate);
            Entry {
                is_value: matches!(token.form, Form::Value(_)),
                is_keyword: matches!(&token.form, Form::Literal(text) if text.contains(char::is_alphabetic)),
                is_separator: matches!(&token.form, Form::Literal(text) if text == "," || text == ";"),
                is_twin: matches!(token.form, Form::Twin(_)),
                fallback: fallback.or(plain),
                bracket: self.bracket(terminal),
            }
        };
        let mut vocabulary =
            Vocabulary::new((0..self.tokens.len() as Terminal).map(entry).collect(), seeds);
        vocabulary.atoms.retain(|&atom| !self.token(atom).is_immediate);
        vocabulary.atoms.truncate(ATOMS);
        vocabulary
    }
}
