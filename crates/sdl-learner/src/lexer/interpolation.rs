//! Code inside a string, as in `"${a + 1}"`.
//!
//! It would need the whole grammar, and a token cannot call that. The forms that are usual in such
//! a place stand in for it, and each is kept if its example passes.

use super::ask::{answered, passes};
use super::pattern::{choice, literal};
use super::seed::Place;
use crate::error::Error;
use crate::session::Session;

/// What begins the code, and what ends it.
pub(super) const DELIMITERS: [Delimiters; 4] = [
    Delimiters { open: "{", close: "}" },
    Delimiters { open: "${", close: "}" },
    Delimiters { open: "#{", close: "}" },
    Delimiters { open: "\\(", close: ")" },
];

/// A form, and its example.
type Syntax = (&'static str, &'static str);

const OPERAND: &str = "[A-Z_a-z] [0-9A-Z_a-z]*";
const SHORT_SUFFIXES: [Syntax; 4] = [
    ("\".\" OPERAND", "za.zb"),
    ("\"(\" OPERAND? \")\"", "za(zb)()"),
    ("\"[\" OPERAND \"]\"", "za[zb]"),
    ("\"[\" [0-9] \"]\"", "za[0]"),
];
const CONVERSIONS: Syntax = ("( \"!\" [ars] )? ( \":\" [#.0-9<>a-z]+ )?", "za!r:#.2>f");

const SUFFIXES: [Syntax; 4] = [
    ("'.' OPERAND", "za.zb"),
    ("'?.' OPERAND", "za?.zb"),
    ("'(' ( CODE ( ',' CODE )* )? ')'", "za(zb, zc)()"),
    ("'[' CODE ']'", "za[zb]"),
];
const ATOMS: [Syntax; 5] = [
    ("( '0' | [1-9] [0-9]* ) ( '.' [0-9]+ )?", "10.5"),
    ("#x27 ( [#x20-#x26#x28-#x5B#x5D-#x7E] | #x5C [nt] )* #x27", "' z,\\n'"),
    ("#x22 ( [#x20#x21#x25-#x5B#x5D-#x7A] | #x5C [nt] )* #x22", "\" z,\\n\""),
    ("'(' CODE ')'", "(za)"),
    ("[!-] OPERAND", "!za + -zb"),
];
const OPERATORS: &str = "+ - * / % == != === !== < > <= >= && || and or";
const CONDITIONAL: Syntax = ("( '? ' CODE ': ' CODE )?", "za ? zb : zc");

#[derive(Clone, Copy, Debug)]
pub(super) struct Delimiters {
    pub(super) open: &'static str,
    pub(super) close: &'static str,
}

/// The spelling of code with its delimiters, and the rules that it names.
pub(super) struct Interpolation {
    pub(super) expression: String,
    pub(super) rules: Vec<(String, String)>,
}

impl Delimiters {
    /// The delimiters between which the string at `frame` holds code in which `string`, one of its
    /// own kind, can stand.
    pub(super) fn reentrant(
        frame: &Place,
        string: &str,
        session: &mut Session,
    ) -> Result<Option<Self>, Error> {
        for delimiters in DELIMITERS {
            let inside = delimiters.within(frame);
            if passes(inside.around(string), session)? && holds_code(&inside, session)? {
                return Ok(Some(delimiters));
            }
        }
        Ok(None)
    }

    /// Names with their fields, calls and indices, if the string at `frame` holds code here.
    pub(super) fn short_forms(
        self,
        frame: &Place,
        session: &mut Session,
    ) -> Result<Option<Interpolation>, Error> {
        let inside = self.within(frame);
        if !holds_code(&inside, session)? {
            return Ok(None);
        }
        let suffixes = any_of(taken(&SHORT_SUFFIXES, &inside, session)?);
        let conversions = taken(&[CONVERSIONS], &inside, session)?.concat();
        Ok(Some(self.around(&format!("OPERAND {suffixes} {conversions}"), Vec::new())))
    }

    /// Whole expressions, for a string that is [re-entrant](Self::reentrant). `string` spells it.
    pub(super) fn long_forms(
        self,
        frame: &Place,
        string: &str,
        session: &mut Session,
    ) -> Result<Interpolation, Error> {
        let inside = self.within(frame);
        let suffixes = any_of(taken(&SUFFIXES, &inside, session)?);
        let mut terms = vec![format!("OPERAND {suffixes}"), string.to_owned()];
        terms.extend(taken(&ATOMS, &inside, session)?);
        let chained = |operator: &&str| inside.around(format!("za {operator} zb {operator} zc"));
        let operators = answered(true, OPERATORS.split(' '), chained, session)?;
        let operators = Vec::from_iter(operators.into_iter().map(literal));
        let operation = |operators| vec![format!("' ' {} ' ' CODE_TERM", choice(operators))];
        let operations =
            any_of(if operators.is_empty() { operators } else { operation(operators) });
        let conditional = taken(&[CONDITIONAL], &inside, session)?.concat();
        let code = format!("' '* CODE_TERM {operations} ' '* {conditional}");
        Ok(self.around("CODE", vec![("CODE", code), ("CODE_TERM", terms.join(" | "))]))
    }

    fn within(self, frame: &Place) -> Place {
        frame.narrow(self.open, self.close)
    }

    fn around(self, code: &str, rules: Vec<(&str, String)>) -> Interpolation {
        let rules = rules.into_iter().chain([("OPERAND", OPERAND.to_owned())]);
        Interpolation {
            expression: format!("{} {code} {}", literal(self.open), literal(self.close)),
            rules: rules.map(|(name, body)| (name.to_owned(), body)).collect(),
        }
    }
}

fn holds_code(inside: &Place, session: &mut Session) -> Result<bool, Error> {
    Ok(passes(inside.around("za"), session)? && !passes(inside.around("za ,, zb"), session)?)
}

/// Those of `forms` whose examples pass.
fn taken(forms: &[Syntax], inside: &Place, session: &mut Session) -> Result<Vec<String>, Error> {
    let passing = answered(true, forms, |(_, example)| inside.around(example), session)?;
    Ok(passing.into_iter().map(|&(form, _)| form.to_owned()).collect())
}

/// The expression for any number of `alternatives`.
fn any_of(alternatives: Vec<String>) -> String {
    if alternatives.is_empty() { String::new() } else { choice(alternatives) + "*" }
}
