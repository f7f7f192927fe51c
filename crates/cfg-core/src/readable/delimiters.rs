//! What an expression looks like, judged by conventions that most notations share.

use index_vec::IndexVec;

use super::terms::{Term, TermNode, Terms};
use crate::grammar::Nonterminal;

/// Pairs of delimiters, and what to call the text that they enclose.
pub(super) const DELIMITERS: [(char, char, &str); 6] = [
    ('(', ')', "parens"),
    ('[', ']', "brackets"),
    ('{', '}', "block"),
    ('"', '"', "string"),
    ('\'', '\'', "quoted"),
    ('`', '`', "quoted"),
];

pub(super) fn is_delimiter(terms: &Terms, term: Term) -> bool {
    terms.mark(term).is_some_and(|c| DELIMITERS.iter().any(|d| c == d.0 || c == d.1))
}

/// Whether `items` start with an opening delimiter and end with its partner.
pub(super) fn is_enclosed(terms: &Terms, items: &[Term]) -> bool {
    let [first, .., last] = *items else { return false };
    DELIMITERS.iter().any(|d| (terms.mark(first), terms.mark(last)) == (Some(d.0), Some(d.1)))
}

/// Whether the delimiters among `items` pair up.
pub(super) fn is_balanced(terms: &Terms, items: &[Term]) -> bool {
    let mut awaited = Vec::new();
    for c in items.iter().filter_map(|&item| terms.mark(item)) {
        if awaited.pop_if(|closer| *closer == c).is_some() {
            continue;
        }
        match DELIMITERS.iter().find(|&&(opener, closer, _)| c == opener || c == closer) {
            Some(&(opener, closer, _)) if c == opener => awaited.push(closer),
            Some(_) => return false,
            None => {}
        }
    }
    awaited.is_empty()
}

/// Whether `term` is white space, or a name for some.
pub(super) fn is_blank(terms: &Terms, bodies: &IndexVec<Nonterminal, Term>, term: Term) -> bool {
    let term = if let TermNode::Rule(rule) = terms[term] { bodies[rule] } else { term };
    let term = if let TermNode::Repeat(_, part) = terms[term] { part } else { term };
    let term = if let TermNode::Rule(rule) = terms[term] { bodies[rule] } else { term };
    is_space(terms, term)
}

/// Whether `term` is a class of white space.
pub(super) fn is_space(terms: &Terms, term: Term) -> bool {
    let is_white = |terminal| {
        !terms.has_vocabulary() && char::from_u32(terminal).is_some_and(char::is_whitespace)
    };
    matches!(&terms[term], TermNode::Class(class) if class.iter().all(is_white))
}
