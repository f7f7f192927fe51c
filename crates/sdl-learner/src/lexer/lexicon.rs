//! The tokens of a language, and the seeds as words of them.

use cfg_core::Terminal;
use index_vec::{IndexVec, define_index_type};
use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::outline::TokenOrder;
use super::pattern::{Stem, TokenClass};
use super::seed::{Occurrence, Seed, column};
use super::semicolons::Block;
use super::spacing::{CONTINUATIONS, Spacing};
use crate::general::{Bracket, Separator, TerminalInfo, Vocabulary};
use crate::word::Word;

/// How many kinds of value the general learner tries in place of a phrase.
const ATOMS: usize = 2;

define_index_type! {
    /// A class of tokens, numbered in the order in which they were added.
    pub(super) struct ClassId = u32;
}

/// How a token is spelt.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Form {
    Literal(String),
    Value(ClassId),
    /// A value that is spelt alike wherever it stands.
    FixedName(ClassId),
    Newline,
    Indent,
    Dedent,
}

impl Form {
    /// The text of a keyword or mark.
    pub(super) fn literal(&self) -> Option<&str> {
        if let Self::Literal(text) = self { Some(text) } else { None }
    }

    /// Whether the layout supplies it, and no text spells it.
    pub(super) fn is_layout(&self) -> bool {
        matches!(self, Self::Newline | Self::Indent | Self::Dedent)
    }
}

/// A terminal of the general learner. An immediate one can have no space before it.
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
pub(super) struct FreeText {
    pub(super) terminal: Terminal,
    pub(super) is_at_start: bool,
    pub(super) after: FxHashSet<Terminal>,
    pub(super) before: FxHashSet<Terminal>,
}

/// A learned lexer.
#[derive(Clone, Debug)]
pub(crate) struct Lexicon {
    pub(super) tokens: IndexSet<Token>,
    pub(super) spacing: Spacing,
    pub(super) is_caseless: bool,
    /// Whether letters run together into a word that is an error, though no name has so many.
    pub(super) has_long_words: bool,
    pub(super) comments: Vec<ClassId>,
    /// What makes a comment of the first line, so that no word can begin with it.
    pub(super) shebang: Option<&'static str>,
    /// The class that each soft keyword can also be read in.
    pub(super) soft: FxHashMap<Terminal, ClassId>,
    pub(super) reserved: Vec<Terminal>,
    pub(super) classes: IndexVec<ClassId, TokenClass>,
    /// Classes that have no terminal, each with the class that stands for it.
    pub(super) merged_classes: Vec<(ClassId, ClassId)>,
    /// The pairs of an immediate token and one that it was seen to follow.
    pub(super) attachments: FxHashSet<(Terminal, Terminal)>,
    pub(super) text: Option<FreeText>,
    /// Where a last semicolon may be left out of a text, and so not out of a word.
    pub(super) blocks: Vec<Block>,
    /// For an outline.
    pub(super) order: Option<TokenOrder>,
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
            has_long_words: false,
            shebang: None,
            merged_classes: Vec::new(),
            attachments,
            text: None,
            blocks: Vec::new(),
            order: None,
        }
    }

    pub(super) fn class(&self, class: ClassId) -> &TokenClass {
        &self.classes[class]
    }

    pub(super) fn example(&self, class: ClassId, number: usize) -> &str {
        // The last example is kept for the fixed name.
        let examples = &self.class(class).examples;
        &examples[number % (examples.len() - 1).max(1)]
    }

    pub(super) fn token(&self, terminal: Terminal) -> &Token {
        &self.tokens[terminal as usize]
    }

    pub(super) fn is_literal(&self, terminal: Terminal, text: &str) -> bool {
        self.token(terminal).form.literal() == Some(text)
    }

    /// Whether `terminal` is a token with many spellings, of this sort.
    pub(super) fn is_value(&self, terminal: Terminal, stem: Stem) -> bool {
        matches!(self.token(terminal).form, Form::Value(class) if self.class(class).stem == stem)
    }

    pub(super) fn has_text(&self) -> bool {
        self.text.is_some() || self.order.is_some()
    }

    pub(super) fn add_class(&mut self, new: TokenClass) -> ClassId {
        let is_same = |old: &TokenClass| {
            (old.stem, &old.prefix, &old.pattern) == (new.stem, &new.prefix, &new.pattern)
        };
        self.classes.position(is_same).unwrap_or_else(|| self.classes.push(new))
    }

    pub(super) fn intern(&mut self, token: Token) -> Terminal {
        // Each class of names has a fixed name too, to see whether names may repeat.
        if let Form::FixedName(class) | Form::Value(class) = token.form
            && (self.class(class).stem.is_name() || token.form == Form::FixedName(class))
        {
            self.tokens.insert(Token { form: Form::Value(class), ..token });
            self.tokens.insert(Token { form: Form::FixedName(class), ..token });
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

    /// Whether `token` is a soft keyword, be it immediate or not.
    pub(super) fn is_soft(&self, token: &Token) -> bool {
        self.plain(token.form.clone()).is_some_and(|plain| self.soft.contains_key(&plain))
    }

    /// The terminal of `form` where it is not immediate, if there is one.
    fn plain(&self, form: Form) -> Option<Terminal> {
        self.tokens.get_index_of(&Token::plain(form)).map(|index| index as Terminal)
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

    pub(super) fn add_mark(&mut self, mark: &str) {
        if !mark.chars().any(|letter| self.spacing.blanks.contains(letter.into())) {
            self.intern(Token::plain(Form::Literal(mark.to_owned())));
        }
    }

    /// The word of `seed`, whose lexemes have `forms`. It teaches which tokens can be neighbours.
    pub(super) fn read(&mut self, seed: &Seed, forms: &[Form]) -> Word {
        let (mut word, mut blocks, mut depth) = (Word::new(), vec![0], 0);
        let mut is_after_text = false;
        for (at, form) in seed.occurrences().zip(forms) {
            let terminal =
                self.intern(Token { form: form.clone(), is_immediate: at.lexeme().is_immediate });
            let previous = word.last().map(|&previous| self.unfixed(previous));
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
                self.attachments.extend(previous.zip(Some(self.unfixed(terminal))));
            }
            if let Some(column) = self.line_start(at).filter(|_| depth == 0 && !word.is_empty()) {
                word.push(self.intern(Token::plain(Form::Newline)));
                self.align(column, &mut blocks, &mut word);
            } else if self.spacing.lines.as_ref().is_some_and(|lines| lines.has_indentation)
                && previous.is_none_or(|before| self.is_bullet(before))
            {
                self.align(column(&seed.text, at.span().start), &mut blocks, &mut word);
            }
            depth = (depth + self.nesting(terminal)).max(0);
            word.push(terminal);
        }
        if self.spacing.lines.is_some() && !word.is_empty() {
            word.push(self.intern(Token::plain(Form::Newline)));
            self.align(0, &mut blocks, &mut word);
        }
        word
    }

    /// The column of `at`, if it begins a line that counts.
    fn line_start(&self, at: Occurrence) -> Option<usize> {
        let lines = self.spacing.lines.as_ref()?;
        let gap = at.seed.text[at.gap()].to_owned();
        let gap = CONTINUATIONS.iter().fold(gap, |gap, joint| gap.replace(joint, ""));
        let (_, indentation) = gap.rsplit_once('\n')?;
        let step = |column: usize, blank| {
            if blank == '\t' { (column + 1).next_multiple_of(8) } else { column + 1 }
        };
        Some(if lines.has_indentation { indentation.chars().fold(0, step) } else { 0 })
    }

    pub(super) fn is_bullet(&self, terminal: Terminal) -> bool {
        self.spacing
            .lines
            .iter()
            .flat_map(|lines| &lines.bullets)
            .any(|mark| self.is_literal(terminal, mark))
    }

    /// Closes and opens `blocks`, so that the innermost is at `column`.
    fn align(&mut self, column: usize, blocks: &mut Vec<usize>, word: &mut Word) {
        let mut forms = Vec::new();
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
            Form::Indent => Some(Bracket::INDENT),
            Form::Dedent => Some(Bracket::DEDENT),
            Form::Literal(text) if !self.soft.contains_key(&terminal) => Bracket::of(text),
            _ => None,
        }
    }

    /// The ordinary value, if `terminal` is a fixed name.
    pub(super) fn unfixed(&self, terminal: Terminal) -> Terminal {
        let Form::FixedName(class) = self.token(terminal).form else { return terminal };
        debug_assert_eq!(self.token(terminal - 1).form, Form::Value(class), "`intern` adds both");
        terminal - 1
    }

    /// What the general learner needs to know of the tokens, given the words of the `seeds`.
    pub(crate) fn vocabulary(&self, seeds: &[Word]) -> Vocabulary {
        let entry = |terminal: Terminal| {
            let token = self.token(terminal);
            let in_class = |class: ClassId| self.plain(Form::Value(class));
            let fallback = match &token.form {
                Form::Literal(_) => self.soft.get(&terminal).copied().and_then(in_class),
                Form::FixedName(_) => Some(self.unfixed(terminal)),
                // A number that is spelt like a name would seem to pass wherever names do.
                Form::Value(class) if self.class(*class).stem == Stem::Number => {
                    let matches = |name: &TokenClass| {
                        name.stem == Stem::Name && name.pattern.matches(self.example(*class, 0))
                    };
                    self.classes.position(matches).and_then(in_class)
                }
                _ => None,
            };
            let plain = self.plain(token.form.clone()).filter(|_| token.is_immediate);
            TerminalInfo {
                is_value: matches!(token.form, Form::Value(_)),
                is_keyword: token
                    .form
                    .literal()
                    .is_some_and(|text| text.contains(char::is_alphabetic)),
                is_immediate: token.is_immediate,
                separator: match &token.form {
                    Form::Literal(text) => Separator::of(text),
                    Form::Newline => Some(Separator::LineEnd),
                    _ => None,
                },
                is_fixed_name: matches!(token.form, Form::FixedName(_)),
                fallback: fallback.or(plain),
                bracket: self.bracket(terminal),
            }
        };
        let mut vocabulary =
            Vocabulary::new((0..self.tokens.len() as Terminal).map(entry).collect(), seeds);
        vocabulary.atoms.retain(|&atom| !self.token(atom).is_immediate);
        vocabulary.atoms.truncate(ATOMS);
        let angles = ["<", ">"].map(|mark| self.plain(Form::Literal(mark.into())));
        if let ([Some(less), Some(greater)], Some(&name), false) =
            (angles, vocabulary.atoms.first(), self.has_text())
        {
            let is_generic =
                |seed: &&Word| seed.windows(4).any(|four| four == [name, less, name, greater]);
            vocabulary.angles = seeds.iter().find(is_generic).map(|_| [less, greater]);
        }
        vocabulary
    }
}
