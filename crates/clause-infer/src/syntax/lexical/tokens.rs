//! A lexer for the examples, and the examples as it reads them.

use std::collections::{BTreeMap, BTreeSet};

use cfg_core::lexer::{LexErrorKind, Lexer, LexerBuilder, TokenKind};
use cfg_core::{Grammar, RangeSet, Terminal};
use indexmap::IndexMap;

use super::delimiters::conventions;
use super::scan::{Conventions, Delimiter, Kind, Piece, is_letter};
use super::strings::{class, set_of};
use super::{numbers, operators, strings};

/// The widest numbers that get a token for their width, as years and milliseconds need.
const WIDEST: usize = 6;
/// From this length, a mixture of digits and `a` to `f` is a hash or an id.
const SHORTEST_HASH: usize = 7;

/// The marks that customarily start a name, and the tokens for such names.
const SIGILS: [(&str, &str); 2] = [("$", "DOLLAR_NAME"), ("@", "AT_NAME")];

/// What white space means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spacing {
    /// It may stand between any two tokens, as in code.
    Free,
    /// It is a token like any other, as in a log.
    Fixed {
        /// Whether quotes enclose any text, and are not just marks.
        has_strings: bool,
    },
}

/// What sort of thing a terminal stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Family {
    Name,
    /// A name with a sigil, such as `$x`.
    Variable,
    Number,
    String,
    Space,
    Keyword,
    Mark,
    /// `NEWLINE`, `INDENT` or `DEDENT`.
    Layout,
}

/// What stands before a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gap {
    Nothing,
    Space,
    LineBreak,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'t> {
    pub(crate) terminal: Terminal,
    pub(crate) family: Family,
    pub(crate) text: &'t str,
    pub(crate) gap: Gap,
    /// The number of the line on which it starts.
    pub(crate) line: u32,
    /// How far that line is indented.
    pub(crate) indentation: u32,
}

/// A lexer, and the tokens of each example.
pub(crate) struct Tokenised<'t> {
    pub(crate) lexer: Lexer,
    pub(crate) examples: Vec<Vec<Token<'t>>>,
}

impl<'t> Tokenised<'t> {
    /// Finds the tokens of `examples`, among which there are no keywords yet.
    pub(crate) fn discover(examples: &[&'t str], spacing: Spacing) -> Option<Self> {
        let mut conventions = match spacing {
            Spacing::Free => conventions(examples, |_| true),
            Spacing::Fixed { has_strings } => {
                conventions(examples, |own| has_strings && !own.is_comment)
            }
        };
        if spacing != Spacing::Free {
            conventions.splits_digits = true;
        }
        let scanned: Vec<Vec<Piece>> = examples.iter().map(|text| conventions.scan(text)).collect();
        let mut builder = Lexer::builder();
        add_names(&mut builder, &scanned, &conventions);
        if spacing == Spacing::Free {
            add_free_tokens(&mut builder, &scanned);
        } else {
            add_fixed_tokens(&mut builder, &scanned, examples);
        }
        add_strings(&mut builder, &scanned);
        Self::read(builder, examples)
    }

    /// Reads `examples` with the lexer of `builder`, and a literal for any character that it lacks.
    /// Fails if they break its rules of indentation.
    pub(crate) fn read(mut builder: LexerBuilder, examples: &[&'t str]) -> Option<Self> {
        loop {
            let lexer = builder.clone().build().ok()?;
            let families: Vec<Family> =
                lexer.terminals().map(|terminal| family(&lexer, terminal)).collect();
            let (mut all, mut lacking) = (Vec::new(), BTreeSet::new());
            for text in examples {
                match lexer.tokens(text) {
                    Ok(tokens) => all.push(locate(text, &tokens, &families)),
                    Err(error) if error.kind == LexErrorKind::NoToken => {
                        lacking.insert(text[error.offset..].chars().next()?);
                    }
                    Err(_) => return None,
                }
            }
            if lacking.is_empty() {
                return Some(Self { lexer, examples: all });
            }
            for character in lacking {
                let text = character.to_string();
                lexer.literal(&text).is_none().then(|| builder.literal(&text))?;
            }
        }
    }
}

fn family(lexer: &Lexer, terminal: Terminal) -> Family {
    let name = lexer.name(terminal);
    match lexer.kind(terminal) {
        kind if kind.is_literal() && name.starts_with(is_letter) => Family::Keyword,
        kind if kind.is_literal() && name == " " => Family::Space,
        kind if kind.is_literal() => Family::Mark,
        TokenKind::Named if name == "NAME" => Family::Name,
        TokenKind::Named if name.ends_with("_NAME") => Family::Variable,
        TokenKind::Named if name == "SPACES" => Family::Space,
        TokenKind::Named if name.contains("STRING") => Family::String,
        TokenKind::Named => Family::Number,
        _ => Family::Layout,
    }
}

fn locate<'t>(
    text: &'t str,
    tokens: &[cfg_core::lexer::Token],
    families: &[Family],
) -> Vec<Token<'t>> {
    let indent = |line: &str| {
        line.chars()
            .map_while(|c| [(' ', 1), ('\t', 8)].iter().find(|s| s.0 == c).map(|s| s.1))
            .sum()
    };
    let (mut end, mut line, mut indentation) = (0, 0, indent(text));
    let located = tokens.iter().map(|token| {
        let family = families[token.terminal as usize];
        let between = text.get(end..token.span.start).unwrap_or_default();
        let gap = match between.rsplit_once('\n') {
            _ if family == Family::Layout => Gap::Space,
            Some((before, _)) if before.trim_end().ends_with('\\') => Gap::Space,
            Some((_, start)) => {
                (line, indentation) = (line + 1, indent(start));
                Gap::LineBreak
            }
            None if end == 0 => Gap::LineBreak,
            None if between.is_empty() => Gap::Nothing,
            None => Gap::Space,
        };
        end = if family == Family::Layout { end } else { token.span.end };
        Token {
            terminal: token.terminal,
            family,
            text: &text[token.span.clone()],
            gap,
            line,
            indentation,
        }
    });
    located.collect()
}

fn grammar(ebnf: &str) -> Grammar {
    ebnf.parse().expect("spellings are written in valid ebnf")
}

fn texts<'a, 't>(
    scanned: &'a [Vec<Piece<'t>>],
    kind: Kind,
) -> impl Iterator<Item = &'t str> + Clone + 'a {
    scanned.iter().flatten().filter(move |piece| piece.kind == kind).map(|piece| piece.text)
}

fn add_names(builder: &mut LexerBuilder, scanned: &[Vec<Piece>], conventions: &Conventions) {
    let seen: BTreeSet<char> = texts(scanned, Kind::Word).flat_map(str::chars).collect();
    if seen.is_empty() {
        return;
    }
    // A letter outside ASCII brings in the others of its 256 code points, which are of its script.
    let pages: BTreeSet<u32> =
        seen.iter().filter(|c| !c.is_ascii()).map(|&c| u32::from(c) >> 8).collect();
    let foreign =
        pages.into_iter().flat_map(|page| page << 8..(page + 1) << 8).filter_map(char::from_u32);
    let letters = ('a'..='z').chain('A'..='Z').chain(foreign.filter(|c| c.is_alphabetic()));
    let first = set_of(letters.chain(seen.get(&'_').copied()));
    let digits =
        if conventions.splits_digits { RangeSet::new() } else { RangeSet::from('0'..='9') };
    let rest = class(&first.union(&digits));
    let parts = if conventions.hyphenates { format!("( '-' {rest}+ )*") } else { String::new() };
    // A name with an escape in it is kept as it is.
    let is_escape = |three: &&[Piece]| {
        three[0].kind == Kind::Word && three[1].text == "\\" && three[2].text.starts_with('u')
    };
    let escaped = scanned
        .iter()
        .flat_map(|pieces| pieces.windows(3))
        .filter(is_escape)
        .filter(|_| !conventions.splits_digits);
    let spell = |three: &[Piece]| {
        format!(
            " | {}",
            strings::literally(&String::from_iter(three.iter().map(|piece| piece.text)))
        )
    };
    let escaped = String::from_iter(BTreeSet::from_iter(escaped.map(spell)));
    let name = if digits.is_empty() {
        format!("{rest}+ {parts}")
    } else {
        format!("{} {rest}* {parts}", class(&first))
    };
    builder.token("NAME", &grammar(&format!("name ::= {name}{escaped}")));
    for (sigil, token) in SIGILS.into_iter().filter(|_| !conventions.splits_digits) {
        let pairs =
            scanned.iter().flat_map(|pieces| pieces.windows(2)).filter(|two| two[0].text == sigil);
        if 2 * pairs.clone().filter(|two| two[1].kind == Kind::Word).count() > pairs.count() {
            builder.token(token, &grammar(&format!("name ::= '{sigil}' {name}")));
        }
    }
}

fn add_free_tokens(builder: &mut LexerBuilder, scanned: &[Vec<Piece>]) {
    // A sign that is never seen to subtract belongs to its number.
    let is_sign = |sign: &&str| {
        let mut is_seen = false;
        for pieces in scanned {
            for at in (0..pieces.len()).filter(|&at| pieces[at].text == *sign) {
                let previous = pieces[..at].iter().rfind(|piece| piece.kind != Kind::Space);
                if previous.is_some_and(|piece| piece.ends_operand()) {
                    return false;
                }
                is_seen |= pieces.get(at + 1).is_some_and(|next| next.kind == Kind::Number);
            }
        }
        is_seen
    };
    if texts(scanned, Kind::Number).next().is_some() {
        let signs: String = ["+", "-"].into_iter().filter(is_sign).collect();
        builder.token("NUMBER", &grammar(&numbers::spelling(texts(scanned, Kind::Number), &signs)));
        // No rule takes this token. It keeps `1 and` from being written or read as `1and`.
        let pairs = scanned.iter().flat_map(|pieces| pieces.windows(2));
        let point =
            if pairs.into_iter().any(|two| two[0].kind == Kind::Number && two[1].text == ".") {
                ""
            } else {
                "."
            };
        let number = numbers::spelling(texts(scanned, Kind::Number), "");
        builder.token(
            "MALFORMED_NUMBER",
            &grammar(&format!("malformed ::= number [A-Za-z_{point}]\n{number}")),
        );
    }
    let operators = operators::operators(scanned);
    // A sigil that is also an operator is added when the lexer misses it.
    for operator in
        operators.iter().filter(|&operator| SIGILS.iter().all(|(sigil, _)| sigil != operator))
    {
        builder.literal(operator);
    }
    // Examples may have lost their comments, and `a / *p` must not start one.
    if operators.contains("/") && operators.contains("*") {
        builder.literal("/*");
    }
    // Nor must an empty string and the next one start a string in triple quotes.
    for quote in ["\"", "'"] {
        let is_quoted =
            |piece: &Piece| matches!(piece.kind, Kind::Delimited(own, _) if own.open == quote);
        let is_pair = |three: &[Piece]| {
            is_quoted(&three[0]) && three[1].kind == Kind::Space && is_quoted(&three[2])
        };
        if scanned.iter().any(|pieces| pieces.windows(3).any(is_pair)) {
            builder.literal(&quote.repeat(3));
        }
    }
    let line_break = match ['\n', '\r']
        .map(|end| texts(scanned, Kind::Space).any(|space| space.contains(end)))
    {
        [_, true] => "| #xD? #xA",
        [true, _] => "| #xA",
        _ => "",
    };
    let unusual =
        texts(scanned, Kind::Space).flat_map(|space| space.split("\r\n")).flat_map(str::chars);
    let blank = class(&set_of(unusual.filter(|&c| c != '\n').chain([' ', '\t'])));
    builder.skip("SPACE", &grammar(&format!("space ::= ( {blank} {line_break} )+")));
    let continues = |two: &[Piece]| two[0].text == "\\" && two[1].text.starts_with(['\r', '\n']);
    if scanned.iter().any(|pieces| pieces.windows(2).any(continues)) {
        builder.skip(
            "CONTINUATION",
            &grammar(&format!("continuation ::= #x5C {}", line_break.trim_start_matches('|'))),
        );
    }
}

fn add_fixed_tokens(builder: &mut LexerBuilder, scanned: &[Vec<Piece>], examples: &[&str]) {
    let mut widths = BTreeMap::<usize, usize>::new();
    texts(scanned, Kind::Number).for_each(|number| *widths.entry(number.len()).or_default() += 1);
    for (&width, _) in widths.range(..=WIDEST).filter(|&(_, &count)| 2 * count >= examples.len()) {
        builder.token(
            &format!("DIGITS_{width}"),
            &grammar(&format!("digits ::= {}", "[0-9] ".repeat(width))),
        );
    }
    if !widths.is_empty() {
        builder.token("NUMBER", &grammar("number ::= [0-9]+"));
    }
    let is_hash = |word: &&str| {
        word.len() >= SHORTEST_HASH
            && word.chars().all(|c| matches!(c, '0'..='9' | 'a'..='f'))
            && word.contains(char::is_alphabetic)
            && word.contains(char::is_numeric)
    };
    let hashes =
        examples.iter().flat_map(|text| text.split(|c: char| !c.is_alphanumeric())).filter(is_hash);
    if let (Some(shortest), Some(longest)) =
        (hashes.clone().map(str::len).min(), hashes.clone().map(str::len).max())
        && 20 * hashes.count() >= examples.len()
    {
        let more = if longest > shortest { "hex*" } else { "" };
        builder.token(
            "HASH",
            &grammar(&format!("hash ::= {}{more}\nhex ::= [0-9a-f]", "hex ".repeat(shortest))),
        );
    }
    if texts(scanned, Kind::Space).any(|space| space.contains('\t') || space.contains("  ")) {
        builder.literal(" ");
        builder.token("SPACES", &grammar("spaces ::= #x20+"));
    }
    let marks = texts(scanned, Kind::Mark).chain(texts(scanned, Kind::Space));
    for mark in BTreeSet::from_iter(marks.flat_map(str::chars)) {
        builder.literal(&mark.to_string());
    }
}

fn add_strings(builder: &mut LexerBuilder, scanned: &[Vec<Piece>]) {
    let mut kinds = IndexMap::<(Delimiter, &str), Vec<&str>>::new();
    for piece in scanned.iter().flatten() {
        if let Kind::Delimited(delimiter, prefix) = piece.kind {
            kinds.entry((delimiter, &piece.text[..prefix])).or_default().push(piece.content());
        }
    }
    kinds.sort_by_cached_key(|_, contents| std::cmp::Reverse(contents.len()));
    let is_plain = |&(&(delimiter, prefix), _): &(&(Delimiter, &str), _)| {
        delimiter.has_escapes && prefix.is_empty()
    };
    let plain: Vec<&str> =
        kinds.iter().filter(is_plain).flat_map(|(_, contents)| contents).copied().collect();
    for (&(delimiter, prefix), contents) in &kinds {
        if delimiter.is_comment {
            let name = if delimiter.close.is_empty() { "COMMENT" } else { "BLOCK_COMMENT" };
            builder.skip(name, &grammar(&strings::comment(delimiter)));
            continue;
        }
        let quote = match delimiter.open {
            "\"" => "",
            "'" => "SINGLE_",
            "\"\"\"" => "TRIPLE_",
            "'''" => "TRIPLE_SINGLE_",
            "`" => "BACKTICK_",
            "<" => "ANGLE_",
            _ => "LONG_",
        };
        let letters = if prefix.is_empty() { String::new() } else { format!("_{prefix}") };
        let kin = if prefix.is_empty() { &plain[..] } else { &[] };
        builder.token(
            &format!("{quote}STRING{letters}"),
            &grammar(&strings::string(prefix, delimiter, contents, kin)),
        );
    }
}
