//! Which quotes and comment marks a language uses, and whether its names have hyphens.
//!
//! The examples are scanned with each customary delimiter in turn. It is kept if its uses look like
//! strings or comments, and if it leaves no more brackets unbalanced than there were without it.

use std::cmp::Reverse;

use super::scan::{Conventions, Delimiter, Lexeme, LexemeKind, is_letter};
use crate::syntax::tally::Tally;

/// The customary delimiters, the least ambiguous first.
const CANDIDATES: [Delimiter; 18] = [
    quote("\"\"\"", "\"\"\"", true),
    quote("'''", "'''", true),
    comment("<!--", "-->"),
    comment("/*", "*/"),
    comment("--[[", "]]"),
    quote("\"", "\"", false),
    Delimiter { has_escapes: false, ..quote("<", ">", false) },
    comment("//", ""),
    comment("--", ""),
    comment("#", ""),
    quote("'", "'", false),
    quote("`", "`", true),
    Delimiter { has_escapes: false, ..quote("[[", "]]", true) },
    comment("(*", "*)"),
    comment("{-", "-}"),
    comment(";", ""),
    comment("%", ""),
    comment("!", ""),
];

/// The conventions are read off this much text.
const SAMPLE_BYTES: usize = 400_000;

const fn quote(open: &'static str, close: &'static str, spans_lines: bool) -> Delimiter {
    Delimiter {
        open,
        close,
        is_comment: false,
        spans_lines,
        has_escapes: true,
        is_character: false,
    }
}

const fn comment(open: &'static str, close: &'static str) -> Delimiter {
    Delimiter {
        open,
        close,
        is_comment: true,
        spans_lines: !close.is_empty(),
        has_escapes: false,
        is_character: false,
    }
}

/// The conventions that `examples` bear out, among the delimiters that `is_wanted` admits.
pub(super) fn conventions(
    examples: &[&str],
    is_wanted: impl Fn(&Delimiter) -> bool,
) -> Conventions {
    let mut bytes = 0;
    let fits = |example: &&&str| {
        bytes += example.len();
        bytes - example.len() < SAMPLE_BYTES
    };
    let sample = &examples[..examples.iter().take_while(fits).count()];
    let occurs = |delimiter: &Delimiter| examples.iter().any(|text| text.contains(delimiter.open));
    let candidates: Vec<Delimiter> =
        CANDIDATES.into_iter().filter(&is_wanted).filter(occurs).collect();

    // Comments hide apostrophes and strings hide comment marks. So each candidate is judged twice,
    // the second time among all that passed the first.
    let mut conventions = Conventions::default();
    for (round, &candidate) in candidates.iter().chain(&candidates).enumerate() {
        if round == candidates.len() && is_wanted(&comment("//", "")) {
            let with = Conventions { has_regexes: true, ..conventions.clone() };
            conventions.has_regexes = Trial::new(&with, None, sample).has_regexes();
        }
        conventions.delimiters.retain(|known| known.open != candidate.open);

        if candidate.open == "'" {
            let variant = Delimiter { is_character: true, ..candidate };
            let trial = Trial::new(&conventions, Some(variant), sample);
            if trial.has_ticks() {
                conventions = trial.conventions;
                continue;
            }
        }
        let (variant, trial) = best_variant(&conventions, candidate, sample);
        let unbalanced_without = || Trial::new(&conventions, None, sample).unbalanced();
        // One use in fifty may hide a bracket that was needed.
        let excess = || trial.unbalanced().saturating_sub(trial.uses(variant).count() / 50);
        if trial.bears_out(variant) && (excess() == 0 || excess() <= unbalanced_without()) {
            conventions = trial.conventions;
        }
    }
    conventions.hyphenates = Trial::new(&conventions, None, sample).hyphenates();
    conventions
}

/// The trial of `candidate` among the `known` conventions. A quote is also tried without escapes
/// and across lines, and such a variant wins if it leaves clearly fewer quotes unmatched.
fn best_variant<'t>(
    known: &Conventions,
    candidate: Delimiter,
    sample: &[&'t str],
) -> (Delimiter, Trial<'t>) {
    /// How many unmatched quotes it is worth to keep the customary variant.
    const HANDICAP: usize = 2;
    let mut best = (candidate, Trial::new(known, Some(candidate), sample));
    if candidate.is_comment || candidate.open != candidate.close {
        return best;
    }
    let mut least = best.1.strays(candidate.open);
    for variant in [
        Delimiter { has_escapes: false, ..candidate },
        Delimiter { spans_lines: true, ..candidate },
    ] {
        if least > HANDICAP {
            let trial = Trial::new(known, Some(variant), sample);
            let cost = trial.strays(variant.open) + HANDICAP;
            if cost < least {
                (least, best) = (cost, (variant, trial));
            }
        }
    }
    best
}

/// Some examples, scanned by some conventions.
struct Trial<'t> {
    conventions: Conventions,
    examples: Vec<Vec<Lexeme<'t>>>,
}

/// A string or comment, with the lexeme before it.
struct Use<'t> {
    before: Option<Lexeme<'t>>,
    lexeme: Lexeme<'t>,
}

impl<'t> Trial<'t> {
    fn new(known: &Conventions, added: Option<Delimiter>, examples: &[&'t str]) -> Self {
        let mut conventions = known.clone();
        conventions.delimiters.extend(added);
        conventions.delimiters.sort_by_key(|delimiter| Reverse(delimiter.open.len()));
        Self { examples: examples.iter().map(|text| conventions.scan(text)).collect(), conventions }
    }

    fn uses(&self, delimiter: Delimiter) -> impl Iterator<Item = Use<'t>> {
        self.examples.iter().flat_map(move |lexemes| {
            let all = lexemes.iter().enumerate();
            all.filter(
                move |(_, lexeme)| matches!(lexeme.kind, LexemeKind::Delimited(own, _) if own == delimiter),
            )
            .map(|(at, &lexeme)| Use { before: at.checked_sub(1).map(|at| lexemes[at]), lexeme })
        })
    }

    /// How often `mark` stands on its own.
    fn strays(&self, mark: &str) -> usize {
        let lexemes = self.examples.iter().flatten();
        lexemes.filter(|lexeme| lexeme.kind == LexemeKind::Mark && lexeme.text == mark).count()
    }

    /// The examples in which some bracket lacks its partner.
    fn unbalanced(&self) -> usize {
        let is_unbalanced = |lexemes: &&Vec<Lexeme>| {
            let mut open = [0i32; 3];
            for lexeme in *lexemes {
                match lexeme.text {
                    "(" => open[0] += 1,
                    ")" => open[0] -= 1,
                    "[" => open[1] += 1,
                    "]" => open[1] -= 1,
                    "{" => open[2] += 1,
                    "}" => open[2] -= 1,
                    _ => {}
                }
            }
            open != [0; 3]
        };
        self.examples.iter().filter(is_unbalanced).count()
    }

    /// Whether the uses of `delimiter` look like strings or comments, and not like operators.
    fn bears_out(&self, delimiter: Delimiter) -> bool {
        let uses: Vec<Use> = self.uses(delimiter).collect();
        let share = |test: &dyn Fn(&Use) -> bool| {
            uses.iter().filter(|&one| test(one)).count() as f64 / uses.len().max(1) as f64
        };
        let is_spaced =
            |one: &Use| one.before.is_none_or(|before| before.kind == LexemeKind::Space);
        let starts_line = |one: &Use| one.before.is_none_or(|before| before.text.contains('\n'));
        let is_prose = |one: &Use| is_prose(one.lexeme.content());
        let is_closed = uses.len() >= 5 * self.strays(delimiter.open);
        match delimiter {
            _ if uses.is_empty() => false,
            // An operator, such as `--` or `#`, touches its operand; a remark stands apart.
            Delimiter { close: "", .. } => {
                let stands_apart = |one: &Use| {
                    let content = one.lexeme.content();
                    !content.starts_with(|c: char| c.is_alphanumeric() || "_([{=.".contains(c))
                        || is_prose(one)
                };
                share(&is_spaced) >= 0.8
                    && share(&stands_apart) >= 0.6
                    && (share(&starts_line) >= 0.3 || share(&is_prose) >= 0.7)
            }
            Delimiter { is_comment: true, open, .. } => {
                open.len() > 2
                    || share(&|one| one.lexeme.content().starts_with([' ', '*', '\n', '\r'])) >= 0.5
            }
            Delimiter { open: "<", .. } => {
                is_closed
                    && share(&|one| one.lexeme.content().contains(' ')) <= 0.02
                    && share(&|one| one.lexeme.content().contains("://")) >= 0.3
            }
            // Nested lists open with the same two brackets.
            Delimiter { open: "[[", .. } => {
                let is_text = |one: &Use| is_prose(one) || one.lexeme.content().contains('\\');
                share(&|one| is_text(one) && !one.lexeme.content().contains("],")) >= 0.3
            }
            // An apostrophe follows a word.
            _ => {
                let follows_word =
                    |one: &Use| one.before.is_some_and(|before| before.kind == LexemeKind::Word);
                is_closed && share(&follows_word) <= 0.3
            }
        }
    }

    /// Two paths or quotients can look like a regular expression, but have none of its marks.
    fn has_regexes(&self) -> bool {
        let regexes =
            self.examples.iter().flatten().filter(|lexeme| lexeme.kind == LexemeKind::Regex);
        let marked =
            Tally::from_iter(regexes.map(|lexeme| lexeme.text.contains(['\\', '[', '^', '$'])));
        marked.hits >= 2 && marked.share() >= 0.5
    }

    /// Whether the single quotes that are left start names, as Rust's lifetimes do.
    fn has_ticks(&self) -> bool {
        let places = self.examples.iter().flat_map(|lexemes| lexemes.windows(3));
        let ticks = places.filter(|three| three[1].text == "'");
        let starts_name = |three: &[Lexeme]| {
            three[0].kind != LexemeKind::Word && three[2].kind == LexemeKind::Word
        };
        let ticks = Tally::from_iter(ticks.map(starts_name));
        ticks.hits >= 3 && ticks.share() >= 0.95
    }

    /// A minus sign also stands between spaces, brackets and numbers; a hyphen only inside names.
    fn hyphenates(&self) -> bool {
        let (mut inside, mut others) = (0, 0);
        for lexemes in &self.examples {
            for at in (1..lexemes.len().saturating_sub(1)).filter(|&at| lexemes[at].text == "-") {
                match (lexemes[at - 1].kind, lexemes[at + 1].kind) {
                    (LexemeKind::Word, LexemeKind::Word) => inside += 1,
                    (LexemeKind::Space, LexemeKind::Space) => {
                        others += usize::from(!lexemes[at - 1].text.contains('\n'))
                    }
                    (LexemeKind::Mark, _) => others += usize::from(lexemes[at - 1].ends_operand()),
                    (LexemeKind::Number, LexemeKind::Word) | (_, LexemeKind::Mark) => others += 1,
                    _ => {}
                }
            }
        }
        inside >= 2 && inside >= 4 * others
    }
}

/// Whether `text` has three words in a row, which code seldom has.
fn is_prose(text: &str) -> bool {
    let is_word =
        |word: &str| word.trim_end_matches(['.', ',']).chars().all(|c| is_letter(c) && c != '_');
    let words: Vec<bool> = text.split_whitespace().map(is_word).collect();
    words.windows(3).any(|three| three == [true; 3])
}
