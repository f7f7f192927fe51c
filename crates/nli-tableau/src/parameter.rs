//! The names that the prover invents: variables `X₁`, `X₂` and witnesses `C₁`, `C₂`.

use std::ops::Range;

use crate::problem::Problem;

const DIGITS: [char; 10] = ['₀', '₁', '₂', '₃', '₄', '₅', '₆', '₇', '₈', '₉'];

/// A kind of invented name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Parameter {
    Variable,
    Witness,
}

impl Parameter {
    fn letter(self) -> char {
        match self {
            Self::Variable => 'X',
            Self::Witness => 'C',
        }
    }

    pub(crate) fn name(self, number: usize) -> String {
        let digits = number.to_string().into_bytes().into_iter();
        let subscript = digits.map(|digit| DIGITS[usize::from(digit - b'0')]);
        std::iter::once(self.letter()).chain(subscript).collect()
    }

    /// The place and the number of each such name in `text`, in either letter case.
    pub(crate) fn find(self, text: &str) -> impl Iterator<Item = (Range<usize>, usize)> {
        let letters = [self.letter(), self.letter().to_ascii_lowercase()];
        text.match_indices(letters).filter_map(|(start, _)| {
            let digits =
                text[start + 1..].chars().map_while(|c| DIGITS.iter().position(|&d| d == c));
            let (length, number) = digits.fold((0, 0_u32), |(length, number), digit| {
                (
                    length + DIGITS[digit].len_utf8(),
                    number.saturating_mul(10).saturating_add(digit as u32),
                )
            });
            (length > 0).then_some((start..start + 1 + length, number as usize))
        })
    }

    /// The number of `word`, if it is such a name.
    pub(crate) fn number(self, word: &str) -> Option<usize> {
        self.find(word).next().filter(|(place, _)| place.len() == word.len()).map(|found| found.1)
    }
}

/// Whether `word` is a variable or a witness.
pub(crate) fn is_parameter(word: &str) -> bool {
    word.ends_with(DIGITS)
        && [Parameter::Variable, Parameter::Witness].iter().any(|kind| kind.number(word).is_some())
}

/// The highest number of any such name that a problem happens to have, or 0.
pub(crate) fn highest_number(problem: &Problem) -> usize {
    let names = problem.sentences().flat_map(|sentence| {
        Parameter::Variable.find(sentence).chain(Parameter::Witness.find(sentence))
    });
    names.map(|(_, number)| number).max().unwrap_or(0)
}

/// `text` with each `(variable, term)` filled in, and its grammar left as it is.
pub(crate) fn fill(text: &str, bindings: &[(&str, &str)]) -> String {
    let (mut filled, mut done) = (String::new(), 0);
    for (place, _) in Parameter::Variable.find(text) {
        if let Some((_, term)) = bindings.iter().find(|(name, _)| *name == &text[place.clone()]) {
            filled.extend([&text[done..place.start], term]);
            done = place.end;
        }
    }
    filled + &text[done..]
}
