//! Which alternatives of a grammar over tokens are statements, and which are expressions.
//!
//! A set of alternatives is taken for statements if several begin with a keyword or end in a
//! terminator, and for expressions if it has arithmetic, comparison or logic. Each alternative gets
//! the role of the largest set that it is in, so a small set is known by its members.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::rules::RegularRules;
use super::terms::{EMPTY, Term, TermNode};

/// What an expression is called if these are its only operators.
const OPERATIONS: [(&str, &[&str]); 7] = [
    ("power", &["**", "^"]),
    ("product", &["*", "/", "%", "//", "div", "mod"]),
    ("sum", &["+", "-"]),
    ("shift", &["<<", ">>", ">>>"]),
    ("comparison", &["<", ">", "<=", ">=", "==", "!=", "~=", "<>", "===", "!==", "in", "is"]),
    ("conjunction", &["and", "&&", "&"]),
    ("disjunction", &["or", "||", "|"]),
];
/// A set of expressions has a few clauses too, such as `function … end`.
const MIN_CLAUSES: usize = 3;
/// How many names are followed to the end of a statement.
const MAX_UNFOLDINGS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Statement,
    Expression,
}

pub(super) struct Roles<'r> {
    rules: &'r RegularRules,
    of_form: FxHashMap<Term, Role>,
    /// Whether statements end in `;` or a newline. Keywords alone then make no statement.
    has_terminators: bool,
}

/// A token as a grammar shows it.
#[derive(Clone, Copy)]
pub(super) struct ShownToken<'r> {
    /// The text of a literal, or the name of any other.
    pub(super) text: &'r str,
    pub(super) is_literal: bool,
}

impl ShownToken<'_> {
    /// Whether its name suggests a number or a string.
    pub(super) fn is_constant(&self) -> bool {
        let name = self.text.to_uppercase();
        !self.is_literal
            && ["NUM", "INT", "FLOAT", "STR", "CHAR"].iter().any(|part| name.contains(part))
    }
}

/// The name of the operation that has all of `operators`.
pub(super) fn operation(operators: &[&str]) -> Option<&'static str> {
    let has_all =
        |known: &[&str]| operators.iter().all(|text| known.contains(&&*text.to_lowercase()));
    OPERATIONS.iter().find(|(_, known)| !operators.is_empty() && has_all(known)).map(|kind| kind.0)
}

impl<'r> Roles<'r> {
    pub(super) fn new(rules: &'r RegularRules) -> Self {
        let mut roles = Self { rules, of_form: FxHashMap::default(), has_terminators: false };
        let (live, terms) = (rules.live_terms(), &rules.terms);
        let choices = live.iter().filter(|&&term| matches!(terms[term], TermNode::Choice(_)));
        let mut sets: Vec<Vec<Term>> = choices.map(|&choice| roles.forms(choice)).collect();
        sets.sort_by_key(|forms| Reverse(forms.len()));
        roles.has_terminators = sets.iter().any(|forms| roles.is_terminated(forms));

        // Operands come first, since a grammar with a rule for each level of precedence has no
        // large set of expressions.
        let operands = live.iter().flat_map(|&term| roles.operands(term));
        let mut operands = Vec::from_iter(operands.flat_map(|operand| roles.forms(operand)));
        operands
            .retain(|&form| !terms.items(form).into_iter().any(|item| roles.is_terminator(item)));
        roles.assign(operands, Role::Expression);

        // Python's `"del" …` is a statement, although a whole set of them shares one `NEWLINE`.
        let rows = live.iter().map(|&term| terms.items(term));
        let ended = rows
            .filter(|row| row.len() == 2 && roles.is_terminator(row[1]))
            .flat_map(|row| roles.forms(row[0]));
        let clauses = Vec::from_iter(ended.filter(|&form| terms.is_clause(form)));
        roles.assign(clauses, Role::Statement);
        let clauses = live
            .iter()
            .copied()
            .filter(|&form| terms.is_clause(form) && roles.is_complete(form, MAX_UNFOLDINGS));
        roles.assign(Vec::from_iter(clauses.filter(|_| roles.has_terminators)), Role::Statement);
        for mut forms in sets {
            let Some(role) = roles.evident(&forms) else { continue };
            if role == Role::Statement && roles.has_terminators {
                forms.retain(|&form| roles.is_complete(form, MAX_UNFOLDINGS));
            }
            roles.assign(forms, role);
        }
        roles
    }

    fn assign(&mut self, forms: Vec<Term>, role: Role) {
        forms.into_iter().for_each(|form| _ = self.of_form.entry(form).or_insert(role));
    }

    /// Whether several of `forms` end in a terminator, and most end as statements do.
    fn is_terminated(&self, forms: &[Term]) -> bool {
        let rows = forms.iter().map(|&form| self.rules.terms.items(form));
        rows.filter(|row| row.len() > 1 && self.is_terminator(row[row.len() - 1])).count() >= 2
            && 4 * forms.iter().filter(|&&form| self.is_complete(form, MAX_UNFOLDINGS)).count()
                >= 3 * forms.len()
    }

    /// Whether `term` can end in a terminator, or in the end of a block.
    fn is_complete(&self, term: Term, reach: usize) -> bool {
        let terms = &self.rules.terms;
        match terms[term] {
            TermNode::Class(ref class) => {
                let closes = |terminal| ["}", "DEDENT"].contains(&terms.spelling(terminal).0);
                self.is_terminator(term) || class.as_single().is_some_and(closes)
            }
            TermNode::Rule(rule) => {
                reach > 0 && self.is_complete(self.rules.bodies[rule], reach - 1)
            }
            TermNode::Sequence(ref items) => {
                items.last().is_some_and(|&last| self.is_complete(last, reach))
            }
            ref node => node.parts().iter().any(|&part| self.is_complete(part, reach)),
        }
    }

    /// `term` and the operands in it, if it is a sequence with a choice of operators.
    fn operands(&self, term: Term) -> Vec<Term> {
        let terms = &self.rules.terms;
        let is_operator = |item: Term| {
            self.literals(item).is_some_and(|all| {
                all.iter().filter(|text| operation(&[text]).is_some()).count() > 1
            })
        };
        let (items, mut operands) = (terms.items(term), Vec::new());
        for at in (1..items.len()).filter(|&at| self.literals(items[at - 1]).is_none()) {
            let tails = match terms[items[at]] {
                TermNode::Repeat(_, again) => {
                    self.forms(again).into_iter().map(|tail| terms.items(tail)).collect()
                }
                _ => vec![items[at..].to_vec()],
            };
            for tail in tails.iter().filter(|tail| tail.len() > 1 && is_operator(tail[0])) {
                operands.extend([term, items[at - 1], tail[1]]);
            }
        }
        operands
    }

    /// The role that `term` shows, or that most of its alternatives have.
    pub(super) fn of(&self, term: Term) -> Option<Role> {
        let forms = self.forms(term);
        let count =
            |role| forms.iter().filter(|form| self.of_form.get(form) == Some(&role)).count();
        let common = [Role::Statement, Role::Expression]
            .into_iter()
            .find(|&role| 2 * count(role) > forms.len());
        self.evident(&forms).or(common)
    }

    /// The role that a set of alternatives shows by itself.
    fn evident(&self, forms: &[Term]) -> Option<Role> {
        let terms = &self.rules.terms;
        let has_operation = forms.iter().any(|&form| self.has_operation(form));
        let rows = forms.iter().map(|&form| terms.items(form)).filter(|items| items.len() > 1);
        let clauses = rows.filter(|items| terms.keyword(items[0]).is_some()).count();
        let is_mostly_clauses = clauses >= MIN_CLAUSES && 2 * clauses > forms.len();
        match () {
            () if self.is_terminated(forms) => Some(Role::Statement),
            () if has_operation && !is_mostly_clauses && forms.len() > 2 => Some(Role::Expression),
            () if clauses >= MIN_CLAUSES && !self.has_terminators && !self.has_constant(forms) => {
                Some(Role::Statement)
            }
            () => None,
        }
    }

    /// Whether `form` joins two operands by arithmetic, comparison or logic.
    pub(super) fn has_operation(&self, form: Term) -> bool {
        let terms = &self.rules.terms;
        let is_plain = |form: Term| {
            self.operators(form).into_iter().any(|operator| operation(&[operator]).is_some())
                || !self.operands(form).is_empty()
        };
        // `"not"? sum` has what `sum` has.
        match Vec::from_iter(terms.items(form).into_iter().filter(|&item| !terms.is_optional(item)))
            [..]
        {
            _ if is_plain(form) => true,
            [core] if core != form => self.forms(core).into_iter().any(is_plain),
            _ => false,
        }
    }

    pub(super) fn is_terminator(&self, term: Term) -> bool {
        self.rules.terms.mark(term) == Some(';') || self.rules.terms.is_newline(term)
    }

    /// Whether a number or a string is among `forms`.
    pub(super) fn has_constant(&self, forms: &[Term]) -> bool {
        forms
            .iter()
            .filter_map(|&form| self.tokens(form))
            .flatten()
            .any(|token| token.is_constant())
    }

    /// The alternatives of `term`, through the names of other rules.
    pub(super) fn forms(&self, term: Term) -> Vec<Term> {
        let mut forms = self.rules.forms_through(term, |_| true);
        forms.retain(|&form| form != EMPTY);
        forms
    }

    /// The tokens that `term` can be, if it is nothing but a choice of some.
    pub(super) fn tokens(&self, term: Term) -> Option<Vec<ShownToken<'r>>> {
        let terms = &self.rules.terms;
        let mut tokens = Vec::new();
        for form in self.forms(term) {
            let TermNode::Class(class) = &terms[form] else { return None };
            let spellings = class.iter().map(|terminal| terms.spelling(terminal));
            tokens.extend(spellings.map(|(text, is_literal)| ShownToken { text, is_literal }));
        }
        Some(tokens).filter(|tokens| !tokens.is_empty())
    }

    /// The literals that `term` can be, if it is nothing but a choice of some.
    pub(super) fn literals(&self, term: Term) -> Option<Vec<&'r str>> {
        self.tokens(term)?.into_iter().map(|token| token.is_literal.then_some(token.text)).collect()
    }

    /// The operators of `operand operator operand` or `operand ( operator operand )*`.
    pub(super) fn operators(&self, form: Term) -> Vec<&'r str> {
        let terms = &self.rules.terms;
        let items = terms.items(form);
        let [first, second, ref rest @ ..] = items[..] else { return Vec::new() };
        let tails = match terms[second] {
            _ if self.literals(first).is_some() => Vec::new(),
            TermNode::Repeat(_, again) if rest.is_empty() => {
                self.forms(again).into_iter().map(|tail| terms.items(tail)).collect()
            }
            _ => vec![items[1..].to_vec()],
        };
        let operators = tails.into_iter().filter_map(|tail| match tail[..] {
            [operator, operand] if self.literals(operand).is_none() => self.literals(operator),
            _ => None,
        });
        operators.flatten().collect()
    }
}
