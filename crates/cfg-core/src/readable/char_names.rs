//! Names for the rules of a grammar over characters or words, from the characters, delimiters and
//! keywords in them.

use rustc_hash::FxHashMap;

use super::delimiters::{DELIMITERS, is_blank, is_enclosed};
use super::rules::RegularRules;
use super::terms::{Term, TermNode};
use crate::grammar::{Nonterminal, Operator};

/// How many names are followed to learn what a rule is made of.
const MAX_UNFOLDINGS: usize = 3;

/// A set of ASCII characters, a bit for each.
type Ascii = u128;

const DIGITS: Ascii = 0x3FF << b'0';
const LETTERS: Ascii = 0x3FF_FFFF << b'a' | 0x3FF_FFFF << b'A';
const OPERATORS: &str = "+-*/<>=&|^!";
const MARKS: [(char, &str); 10] = [
    (',', "comma"),
    ('.', "dot"),
    (':', "colon"),
    (';', "semicolon"),
    ('/', "slash"),
    ('?', "question"),
    ('#', "hash"),
    ('@', "at"),
    ('=', "equals"),
    ('-', "dash"),
];

/// Whether `term` is of a kind that a reader would look for under its own name.
pub(super) fn is_recognisable(rules: &RegularRules, term: Term) -> bool {
    is_enclosed(&rules.terms, &rules.terms.items(term))
        || CharNamer::new(rules).by_characters(term) == Some("number")
}

/// Suggests names. They are not yet distinct.
pub(super) struct CharNamer<'r> {
    rules: &'r RegularRules,
    names: FxHashMap<(Term, usize), String>,
    alphabets: FxHashMap<(Term, usize), Ascii>,
}

impl<'r> CharNamer<'r> {
    pub(super) fn new(rules: &'r RegularRules) -> Self {
        Self { rules, names: FxHashMap::default(), alphabets: FxHashMap::default() }
    }

    pub(super) fn name(&mut self, rule: Nonterminal) -> String {
        self.describe(self.rules.bodies[rule], MAX_UNFOLDINGS)
    }

    fn describe(&mut self, term: Term, reach: usize) -> String {
        if let Some(known) = self.names.get(&(term, reach)) {
            return known.clone();
        }
        let RegularRules { terms, bodies, .. } = self.rules;
        let name = match (self.by_characters(term), &terms[term]) {
            (Some(name), _) => name.to_owned(),
            (_, TermNode::Rule(rule)) if reach > 0 => self.describe(bodies[*rule], reach - 1),
            (_, TermNode::Rule(_)) => "item".to_owned(),
            (_, TermNode::Class(_)) => "word".to_owned(),
            (_, TermNode::Repeat(Operator::Optional, part)) => self.describe(*part, reach),
            (_, TermNode::Repeat(_, part)) => self.list_of(*part, reach),
            (_, TermNode::Choice(parts)) => self.describe_choice(parts, reach),
            (_, TermNode::Sequence(items)) => self.describe_sequence(items, reach),
        };
        self.names.insert((term, reach), name.clone());
        name
    }

    fn describe_choice(&mut self, parts: &[Term], reach: usize) -> String {
        let terms = &self.rules.terms;
        let is_wide = |&part: &Term| matches!(&terms[part], TermNode::Class(c) if c.len() > 60);
        if parts.iter().all(|&part| terms.is_text(part)) {
            let has_word = parts.iter().any(|&part| !self.keyword(&terms.items(part)).is_empty());
            return if has_word { "keyword" } else { "symbol" }.to_owned();
        }
        let mut names: Vec<String> = parts.iter().map(|&part| self.describe(part, reach)).collect();
        let has = |wanted: &[&str]| names.iter().any(|name| wanted.contains(&name.as_str()));
        let name = match () {
            () if parts.iter().any(is_wide) && parts.len() <= 3 => "char",
            () if names.iter().filter(|name| name.ends_with("_clause")).count() > 1 => "statement",
            () if has(&["expression"]) => "condition",
            () if has(&["number", "string", "name", "integer", "quoted"]) => "value",
            () if has(&["parens"]) => "term",
            () => "item",
        };
        names.dedup();
        if names.len() == 1 && names[0] != "part" { names.remove(0) } else { name.to_owned() }
    }

    fn describe_sequence(&mut self, items: &[Term], reach: usize) -> String {
        let RegularRules { terms, bodies, .. } = self.rules;
        if items.last().is_some_and(|&last| terms.char(last) == Some('\n')) {
            return "line".to_owned();
        }
        let items: Vec<Term> =
            items.iter().copied().filter(|&i| !is_blank(terms, bodies, i)).collect();
        let (first, last) = match items[..] {
            [] => return "blank".to_owned(),
            [only] => return self.describe(only, reach),
            [first, .., last] => (first, last),
        };
        let ends = (terms.char(first), terms.char(last));
        let has = |marks| items[1..].iter().any(|&item| self.shows(item, marks, 0));
        let holds = |marks| items[1..].iter().any(|&item| self.shows(item, marks, 4));
        let keyword = self.keyword(&items);
        let again = terms.starred(last).map(|body| terms.items(body));
        let separator =
            again.as_ref().and_then(|a| Some(&a[..a.iter().position(|&i| i == first)?]));
        let name = match ends {
            (Some('['), Some(']')) if holds(",") => "list",
            (Some('{'), Some('}')) if holds(",") && holds(":=") => "map",
            _ if let Some(pair) = DELIMITERS.iter().find(|d| ends == (Some(d.0), Some(d.1))) => {
                pair.2
            }
            (Some('<'), _) => "element",
            (Some('\\' | '%'), _) => "escape",
            _ if items.iter().all(|&item| terms.char(item).is_some()) => "keyword",
            _ if !keyword.is_empty() => return format!("{keyword}_clause"),
            _ if let Some(separator) = separator => {
                if !separator.iter().any(|&item| self.shows(item, OPERATORS, 0)) {
                    return self.list_of(first, reach);
                }
                "expression"
            }
            (Some(c), _) if let Some(mark) = MARKS.iter().find(|mark| mark.0 == c) => {
                return format!("{}_part", mark.1);
            }
            (None, _) if has(":=") && !has("<>!") && items.len() <= 4 => "pair",
            (None, _) if has("+-*/=&|^") && terms.char(last).is_none() && items.len() <= 6 => {
                "expression"
            }
            (_, Some(';')) => "statement",
            (None, Some(')')) if has("(") => "call",
            _ => "part",
        };
        name.to_owned()
    }

    fn list_of(&mut self, element: Term, reach: usize) -> String {
        match &self.describe(element, reach)[..] {
            "char" => "text".to_owned(),
            name if name.contains('_') || name.ends_with('s') => "items".to_owned(),
            name => format!("{name}s"),
        }
    }

    /// Whether `term` is one of `marks`, or has one within `depth` levels.
    fn shows(&self, term: Term, marks: &str, depth: usize) -> bool {
        let RegularRules { terms, bodies, .. } = self.rules;
        match &terms[term] {
            TermNode::Class(class) => {
                !terms.has_vocabulary()
                    && class.len() <= 8
                    && marks.chars().any(|c| class.contains(c.into()))
            }
            TermNode::Rule(rule) => depth > 0 && self.shows(bodies[*rule], marks, depth / 2),
            node => {
                depth > 0 && node.parts().iter().any(|&part| self.shows(part, marks, depth - 1))
            }
        }
    }

    /// The word that `items` start with, in lower case, if it is a plain one.
    fn keyword(&self, items: &[Term]) -> String {
        let terms = &self.rules.terms;
        let single =
            |item: &Term| if let TermNode::Class(c) = &terms[*item] { c.as_single() } else { None };
        let word = items.first().and_then(single).and_then(|t| terms.terminals.word(t));
        let text: String = word
            .map_or_else(|| items.iter().map_while(|&i| terms.char(i)).collect(), str::to_owned);
        let word: String = text.chars().take_while(char::is_ascii_alphabetic).take(16).collect();
        if word.len() > 1 { word.to_ascii_lowercase() } else { String::new() }
    }

    /// A name for a token, from the characters that it is made of.
    fn by_characters(&mut self, term: Term) -> Option<&'static str> {
        let terms = &self.rules.terms;
        if terms.has_vocabulary() {
            return None;
        }
        let alphabet = self.alphabet(term, MAX_UNFOLDINGS);
        let only = |set: Ascii| alphabet & !set == 0;
        let has = |set: Ascii| alphabet & set != 0;
        let is_class = matches!(terms[term], TermNode::Class(_));
        let is_text = terms.alternatives(term).iter().all(|&part| terms.is_text(part));
        let is_hex = only(DIGITS | ascii("abcdefABCDEF")) && has(DIGITS) && has(ascii("fF"));
        let is_name = only(LETTERS | DIGITS | ascii("_-.:$")) && has(LETTERS);
        let (one, many) = match () {
            () if only(ascii("\r\n")) => ("newline", "newline"),
            () if only(ascii(" \t\r\n\x0B\x0C")) => ("space", "ws"),
            () if only(DIGITS) => ("digit", "integer"),
            () if is_hex => ("hex", "hex"),
            () if is_text && !is_class => return None,
            () if only(DIGITS | ascii("+-._eE")) && has(DIGITS) => ("char", "number"),
            () if only(LETTERS) => ("letter", "name"),
            () if is_name && (alphabet & LETTERS).count_ones() > 20 => ("name_char", "name"),
            () if only(ascii(OPERATORS)) => ("operator", "operator"),
            () => return is_class.then_some("char"),
        };
        Some(if is_class { one } else { many })
    }

    /// The characters in `term`, or all if that is too wide for a token or too far to see.
    fn alphabet(&mut self, term: Term, reach: usize) -> Ascii {
        if let Some(&known) = self.alphabets.get(&(term, reach)) {
            return known;
        }
        let RegularRules { terms, bodies, .. } = self.rules;
        let alphabet = match &terms[term] {
            TermNode::Class(class) => {
                class.iter().try_fold(0, |all, c| Some(all | Ascii::checked_shl(1, c)?))
            }
            TermNode::Rule(rule) => (reach > 0).then(|| self.alphabet(bodies[*rule], reach - 1)),
            node => node.parts().iter().try_fold(0, |all, &part| {
                Some(all | self.alphabet(part, reach)).filter(|&all| all != Ascii::MAX)
            }),
        };
        *self.alphabets.entry((term, reach)).or_insert(alphabet.unwrap_or(Ascii::MAX))
    }
}

fn ascii(text: &str) -> Ascii {
    text.bytes().fold(0, |set, byte| set | 1 << byte)
}
