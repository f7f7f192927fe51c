//! Names for the rules of a grammar over tokens, from the keywords, brackets and operators in them.
//!
//! The names are those that manuals use. A wrong guess costs a reader a moment, and the grammar
//! nothing.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::cues::is_enclosed;
use super::rules::Rules;
use super::terms::{EMPTY, Node, Term};
use crate::Operator;

/// How many names are followed to learn what a rule is made of.
const REACH: usize = 4;
/// No more alternatives than this are looked at for one name.
const MAX_FORMS: usize = 400;
/// The most keywords in a name, as in `create_table_statement`.
const MAX_KEYWORDS: usize = 2;

/// What an expression is called if these are its only operators.
const OPERATIONS: [(&str, &[&str]); 9] = [
    ("power", &["**", "^"]),
    ("product", &["*", "/", "%", "//", "@", "div", "mod"]),
    ("sum", &["+", "-"]),
    ("shift", &["<<", ">>", ">>>"]),
    ("comparison", &["<", ">", "<=", ">=", "==", "!=", "~=", "<>", "===", "!==", "in", "is"]),
    ("conjunction", &["and", "&&", "&"]),
    ("disjunction", &["or", "||", "|"]),
    (
        "assignment",
        &[
            "=", ":=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "**=", "//=",
            "@=",
        ],
    ),
    ("path", &[".", "::", "->"]),
];
/// What a phrase is called that begins with one of these marks.
const LEADS: [(&str, &str); 12] = [
    (".", "member"),
    ("->", "member"),
    ("=", "initialiser"),
    (":", "annotation"),
    ("::", "label"),
    ("@", "directive"),
    ("#", "directive"),
    ("$", "variable"),
    ("<", "element"),
    ("*", "starred"),
    ("**", "starred"),
    (",", "continuation"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Statement,
    Expression,
}

/// A name for each of the `live` rules, with the rule that should have it bare first.
pub(super) fn names(rules: &Rules, live: &[usize]) -> Vec<(usize, String)> {
    let mut namer = Namer { rules, roles: FxHashMap::default(), known: FxHashMap::default() };
    let forms = |rule: usize| namer.forms(rules.bodies[rule]);
    let mut largest_first: Vec<(usize, Vec<Term>)> =
        live.iter().map(|&rule| (rule, forms(rule))).collect();
    largest_first.sort_by_key(|(_, forms)| Reverse(forms.len()));
    for (_, forms) in &largest_first {
        if let Some(role) = namer.role(forms) {
            forms.iter().for_each(|&form| _ = namer.roles.entry(form).or_insert(role));
        }
    }

    let uses = rules.uses(|_| true);
    let uses = |rule| rules.terms.name(rule).and_then(|name| uses.get(&name)).copied();
    largest_first.sort_by_key(|&(rule, _)| Reverse(uses(rule)));
    let mut taken: FxHashMap<String, usize> = FxHashMap::default();
    let name = |(rule, _): (usize, _)| {
        let body = rules.bodies[rule];
        let options = [Some(namer.describe(body, REACH)), namer.specific(body)];
        // A second `expression` is better called by what sets it apart.
        let name = options
            .into_iter()
            .flatten()
            .min_by_key(|name| taken.contains_key(name))
            .unwrap_or_default();
        *taken.entry(name.clone()).or_default() += 1;
        (rule, name)
    };
    largest_first.into_iter().map(name).collect()
}

struct Namer<'r> {
    rules: &'r Rules,
    /// What each alternative is one of.
    roles: FxHashMap<Term, Role>,
    known: FxHashMap<(Term, usize), String>,
}

impl Namer<'_> {
    /// The alternatives of `term`, with those of the rules that it names alone.
    fn forms(&self, term: Term) -> Vec<Term> {
        let Rules { terms, bodies, .. } = self.rules;
        let (mut seen, mut agenda, mut forms) = (Vec::new(), vec![term], Vec::new());
        while let Some(term) = agenda.pop().filter(|_| forms.len() + seen.len() < MAX_FORMS) {
            for alternative in terms.alternatives(term) {
                match terms[alternative] {
                    Node::Rule(rule) if seen.contains(&rule) => {}
                    Node::Rule(rule) => {
                        seen.push(rule);
                        agenda.push(bodies[rule]);
                    }
                    _ if alternative == EMPTY => {}
                    _ => forms.push(alternative),
                }
            }
        }
        forms
    }

    /// The tokens that `term` can be, if it is nothing but a choice of some.
    fn tokens(&self, term: Term) -> Option<Vec<(&str, bool)>> {
        let terms = &self.rules.terms;
        let forms = self.forms(term);
        let classes = forms
            .iter()
            .map(|&form| if let Node::Class(class) = &terms[form] { Some(class) } else { None });
        let classes: Vec<_> = classes.collect::<Option<_>>()?;
        let all = classes.into_iter().flat_map(|class| class.iter().take(MAX_FORMS));
        Some(all.map(|terminal| terms.spelling(terminal)).collect())
    }

    /// The literals that `term` can be, if it is nothing but a choice of some.
    fn literals(&self, term: Term) -> Option<Vec<&str>> {
        self.tokens(term)?
            .into_iter()
            .map(|(text, is_literal)| is_literal.then_some(text))
            .collect()
    }

    /// The operators of `operand operator operand` or `operand ( operator operand )*`.
    fn operators(&self, form: Term) -> Vec<&str> {
        let terms = &self.rules.terms;
        let items = terms.items(form);
        let [first, second, ref rest @ ..] = items[..] else { return Vec::new() };
        if self.literals(first).is_some() {
            return Vec::new();
        }
        let core = if let Node::Repeat(_, core) = terms[second] { core } else { second };
        let mut operators = Vec::new();
        for tail in self.forms(core) {
            let tail = [terms.items(tail), rest.to_vec()].concat();
            if let [operator, operand] = tail[..]
                && self.literals(operand).is_none()
            {
                operators.extend(self.literals(operator).unwrap_or_default());
            }
        }
        operators
    }

    fn role(&self, forms: &[Term]) -> Option<Role> {
        let terms = &self.rules.terms;
        let is_arithmetic =
            |operator: &&str| OPERATIONS[..7].iter().any(|kind| kind.1.contains(operator));
        let has_operation =
            forms.iter().any(|&form| self.operators(form).iter().any(is_arithmetic));
        let rows = forms.iter().map(|&form| terms.items(form)).filter(|items| items.len() > 1);
        let is_ended = |items: &Vec<Term>| {
            let last = items[items.len() - 1];
            terms.mark(last) == Some(';') || terms.is_newline(last)
        };
        let clauses = rows.clone().filter(|items| terms.keyword(items[0]).is_some()).count();
        let ended = rows.filter(is_ended).count();
        match () {
            () if ended >= 2 => Some(Role::Statement),
            () if has_operation && !(clauses >= 3 && 2 * clauses > forms.len()) => {
                Some(Role::Expression)
            }
            () if clauses >= 3 && !self.has_constant(forms) => Some(Role::Statement),
            () => None,
        }
    }

    /// Whether a number or a string is among `forms`.
    fn has_constant(&self, forms: &[Term]) -> bool {
        let tokens = forms.iter().filter_map(|&form| self.tokens(form)).flatten();
        tokens.filter(|token| !token.1).any(|(name, _)| is_constant(name))
    }

    /// The role that most of `forms` have, if more than half do.
    fn common_role(&self, forms: &[Term]) -> Option<Role> {
        let is_common = |&role: &Role| {
            2 * forms.iter().filter(|form| self.roles.get(form) == Some(&role)).count()
                > forms.len()
        };
        self.role(forms).or([Role::Statement, Role::Expression].into_iter().find(is_common))
    }

    fn describe(&mut self, term: Term, reach: usize) -> String {
        if let Some(known) = self.known.get(&(term, reach)) {
            return known.clone();
        }
        let Rules { terms, bodies, .. } = self.rules;
        let name = match terms[term] {
            Node::Rule(rule) if let Some(name) = self.rules.names.get(&rule) => name.clone(),
            _ if let Some(name) = self.describe_tokens(term) => name,
            Node::Rule(rule) if reach > 0 => self.describe(bodies[rule], reach - 1),
            Node::Rule(_) | Node::Class(_) => "item".to_owned(),
            Node::Repeat(Operator::Optional, part) => self.describe(part, reach),
            Node::Repeat(_, part) => plural(&self.describe(part, reach)),
            Node::Choice(ref parts) => self.describe_choice(term, parts, reach),
            Node::Sequence(ref items) => self.describe_sequence(term, items, reach),
        };
        self.known.insert((term, reach), name.clone());
        name
    }

    fn describe_tokens(&self, term: Term) -> Option<String> {
        let tokens = self.tokens(term).filter(|tokens| !tokens.is_empty())?;
        let named: Vec<&str> =
            tokens.iter().filter(|token| !token.1).map(|token| token.0).collect();
        let texts: Vec<&str> = tokens.iter().map(|token| token.0).collect();
        let is_word = |text: &&str| text.starts_with(char::is_alphabetic);
        let mostly = |words: &[&str]| {
            2 * texts.iter().filter(|text| words.contains(&&*text.to_lowercase())).count()
                >= texts.len()
        };
        let name = match named[..] {
            [only] if texts.len() == 1 => return Some(only.to_lowercase()),
            [] if let Some(kind) = operation(&texts) => return Some(format!("{kind}_operator")),
            [] if texts.iter().all(|text| [",", ";"].contains(text)) => "separator",
            [] if mostly(&["true", "false", "null", "nil", "none"]) => "constant",
            [] if mostly(&[
                "int", "char", "long", "short", "float", "double", "void", "signed", "unsigned",
            ]) =>
            {
                "type"
            }
            [] if texts.iter().all(is_word) => "keyword",
            [] if mostly(&["-", "+", "!", "~", "not", "#"]) && texts.len() < 9 => "unary_operator",
            [] => "operator",
            _ if named.iter().all(|name| is_constant(name)) => "literal",
            _ if named.iter().any(|name| is_constant(name)) => "atom",
            _ => "identifier",
        };
        Some(name.to_owned())
    }

    fn describe_choice(&mut self, term: Term, parts: &[Term], reach: usize) -> String {
        let forms = self.forms(term);
        let mut names: Vec<String> =
            parts.iter().map(|&part| self.describe(part, reach.saturating_sub(1))).collect();
        names.sort_unstable();
        let has = |wanted: &str| names.iter().any(|name| name == wanted);
        let is_extra =
            |part: &&Term| !matches!(self.rules.terms[**part], Node::Rule(_) | Node::Class(_));
        let extras: Vec<Term> = parts.iter().filter(is_extra).copied().collect();
        let is_pair = |form: &Term| {
            self.operators(*form).iter().any(|&operator| ["=", ":", "=>"].contains(&operator))
        };
        let name = match self.common_role(&forms) {
            _ if names[0] == names[names.len() - 1] && names[0] != "part" => {
                return names.swap_remove(0);
            }
            Some(Role::Statement) => "statement",
            _ if has("arguments")
                && self.role(&forms).is_none()
                && !has("identifier")
                && !has("name") =>
            {
                if has("member") || has("index") {
                    "suffix"
                } else {
                    "arguments"
                }
            }
            Some(Role::Expression)
                if has("expression") && extras.len() <= 2 && extras.iter().any(is_pair) =>
            {
                "field"
            }
            Some(Role::Expression) if self.role(&forms).is_some() => "expression",
            Some(Role::Expression) if self.has_constant(&forms) => "primary",
            Some(Role::Expression) if has("name") || has("identifier") => "variable",
            Some(Role::Expression) => "operand",
            None if self.has_constant(&forms) => "value",
            None if let Some(list) = names.iter().find(|name| name.ends_with("_list")) => list,
            None if names.iter().all(|name| name.ends_with("_clause")) => "clause",
            None if has("block") => "body",
            None if has("member") || has("index") => "suffix",
            None if has("pair") => "field",
            None => "item",
        };
        name.to_owned()
    }

    /// A name from what a choice adds to the rules that it names.
    fn specific(&mut self, term: Term) -> Option<String> {
        let terms = &self.rules.terms;
        let own: Vec<Term> =
            terms.alternatives(term).into_iter().filter(|&part| terms.depth(part) > 0).collect();
        let operators: Vec<&str> = own.iter().flat_map(|&form| self.operators(form)).collect();
        if let Some(kind) = operation(&operators) {
            return Some(kind.to_owned());
        }
        let general = self.describe(term, REACH);
        let general = general.rsplit('_').next().unwrap_or_default().to_owned();
        let rows: Vec<Vec<Term>> = own.iter().map(|&form| terms.items(form)).collect();
        let is_prefixed = |row: &Vec<Term>| row.len() == 2 && self.literals(row[0]).is_some();
        let keyword = rows.iter().flatten().find_map(|&item| self.first_keyword(item));
        match keyword {
            _ if general == "expression" && !rows.is_empty() && rows.iter().all(is_prefixed) => {
                Some("unary_expression".into())
            }
            Some(keyword) if rows.len() <= 2 => Some(format!("{keyword}_{general}")),
            _ if general == "statement" => {
                let is_simple = |form: &Term| {
                    !terms.items(*form).iter().any(|&item| self.holds_statements(item))
                };
                let forms = self.forms(term);
                let simple = forms.iter().filter(|form| is_simple(form)).count();
                Some(
                    if 2 * simple > forms.len() {
                        "simple_statement"
                    } else {
                        "compound_statement"
                    }
                    .into(),
                )
            }
            _ => None,
        }
    }

    fn first_keyword(&self, term: Term) -> Option<String> {
        let terms = &self.rules.terms;
        terms
            .keyword(term)
            .or_else(|| terms[term].parts().iter().find_map(|&part| self.first_keyword(part)))
    }

    fn holds_statements(&self, term: Term) -> bool {
        let terms = &self.rules.terms;
        let is_statement =
            |form: &Term| self.roles.get(form) == Some(&Role::Statement) && terms.depth(*form) > 0;
        match terms[term] {
            Node::Rule(_) => {
                self.forms(term).iter().any(is_statement)
                    || self.known.get(&(term, REACH)).is_some_and(|name| name == "block")
            }
            ref node => node.parts().iter().any(|&part| self.holds_statements(part)),
        }
    }

    fn describe_sequence(&mut self, term: Term, items: &[Term], reach: usize) -> String {
        let terms = &self.rules.terms;
        let [first, .., last] = *items else { return "empty".to_owned() };
        let role = self.roles.get(&term).copied();
        let keywords: Vec<String> =
            items.iter().map_while(|&item| terms.keyword(item)).take(MAX_KEYWORDS).collect();
        if !keywords.is_empty() {
            let kind = match role {
                Some(Role::Statement) => "statement",
                Some(Role::Expression) => "expression",
                None => "clause",
            };
            return format!("{}_{kind}", keywords.join("_"));
        }
        if is_enclosed(terms, items)
            && let Some(opener) = terms.mark(first)
        {
            return self.describe_brackets(opener, &items[1..items.len() - 1], role, reach);
        }
        let parts: Vec<String> =
            items.iter().map(|&item| self.describe(item, reach.saturating_sub(1))).collect();
        let has = |wanted: &str| parts.iter().any(|part| part == wanted);
        let marks: Vec<&str> =
            items.iter().filter_map(|&item| self.literals(item)).flatten().collect();
        let lead = terms.literal(first).and_then(|mark| LEADS.iter().find(|lead| lead.0 == mark));
        let operators = self.operators(term);
        let is_repeat =
            |item: Term| matches!(terms[item], Node::Repeat(Operator::Star | Operator::Plus, _));
        let is_ended = terms.mark(last) == Some(';') || terms.is_newline(last);
        let name = match () {
            () if has("indent") || parts[0] == "block" => "block",
            () if let Some(element) = self.element(items) => {
                return plural(&self.describe(element, reach.saturating_sub(1)));
            }
            () if parts[0] == "parameters" && has("block") => "function_body",
            () if let Some((_, name)) = lead => name,
            () if role == Some(Role::Statement) && marks.contains(&"=") && !is_ended => {
                "assignment"
            }
            () if parts[0].starts_with("type") || parts[0] == "keyword_list" => "declaration",
            () if role == Some(Role::Statement) && has("block") => "definition",
            () if is_ended => "simple_statement",
            () if parts[parts.len() - 1] == "arguments" => "call",
            () if marks.contains(&"?") && marks.contains(&":") => "conditional",
            () if role != Some(Role::Expression)
                && marks.iter().any(|mark| ["=", ":", "=>"].contains(mark)) =>
            {
                "pair"
            }
            () if let Some(kind) = operation(&operators) => kind,
            () if items.len() == 2 && is_repeat(last) && parts[1].starts_with("suffix") => {
                "postfix_expression"
            }
            () if let Some(keyword) = items.iter().find_map(|&item| self.first_keyword(item)) => {
                let kind = match role {
                    Some(Role::Statement) => "statement",
                    Some(Role::Expression) => "expression",
                    None => "phrase",
                };
                return format!("{keyword}_{kind}");
            }
            () if role == Some(Role::Statement) => "statement",
            () if role == Some(Role::Expression) || !operators.is_empty() => "expression",
            // A core with trimmings goes by the core.
            () if let [core] =
                Vec::from_iter((0..items.len()).filter(|&at| !terms.may_vanish(items[at])))[..] =>
            {
                &parts[core]
            }
            () => "part",
        };
        name.to_owned()
    }

    /// The `x` of `x ( "," y )*`, which a last separator may follow.
    fn element(&self, items: &[Term]) -> Option<Term> {
        let terms = &self.rules.terms;
        let is_separator = |term: Term| {
            self.literals(term).is_some_and(|all| all.iter().all(|mark| [",", ";"].contains(mark)))
        };
        let is_loop = |item: &Term| match terms[*item] {
            Node::Repeat(Operator::Star | Operator::Plus, again) => {
                self.forms(again).iter().all(|&form| is_separator(terms.items(form)[0]))
            }
            _ => false,
        };
        let at = items.iter().position(is_loop).filter(|&at| at > 0)?;
        items[at + 1..].iter().all(|&item| terms.may_vanish(item)).then_some(items[0])
    }

    fn describe_brackets(
        &mut self,
        opener: char,
        inside: &[Term],
        role: Option<Role>,
        reach: usize,
    ) -> String {
        let content = match (self.element(inside), inside) {
            (Some(element), _) => plural(&self.describe(element, reach.saturating_sub(1))),
            (None, &[first, ..]) => self.describe(first, reach.saturating_sub(1)),
            (None, []) => String::new(),
        };
        let is_list = content.ends_with("_list");
        let is_about = |words: &[&str]| words.iter().any(|word| content.contains(word));
        let name = match opener {
            '{' if is_about(&["block", "statement"]) => "block",
            '{' if is_about(&["pair"]) => "map",
            '{' if is_list && role == Some(Role::Expression) => "table",
            '{' => "braces",
            '[' if is_list => "array",
            '[' => "index",
            '(' if is_about(&["name", "identifier", "declaration", "item"]) => "parameters",
            '(' if is_list && role != Some(Role::Expression) => "arguments",
            '(' if is_list => "tuple",
            '(' => "parenthesised",
            _ => "quoted",
        };
        name.to_owned()
    }
}

fn operation(operators: &[&str]) -> Option<&'static str> {
    let has_all = |known: &[&str]| {
        operators.iter().all(|operator| known.contains(&&*operator.to_lowercase()))
    };
    OPERATIONS.iter().find(|(_, known)| !operators.is_empty() && has_all(known)).map(|kind| kind.0)
}

/// Whether a token's name suggests a number or a string.
fn is_constant(token: &str) -> bool {
    ["NUM", "INT", "FLOAT", "STR", "QUOT", "CHAR"]
        .iter()
        .any(|part| token.to_uppercase().contains(part))
}

fn plural(name: &str) -> String {
    match name {
        _ if name.ends_with("statement") || name == "block" => "block".to_owned(),
        _ if name.ends_with("_list") => name.to_owned(),
        _ => format!("{name}_list"),
    }
}
