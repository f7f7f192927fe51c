//! What an expression would be called by its shape alone, wherever it is used.

use super::{ITEM, PART, TokenNamer};
use crate::grammar::Operator;
use crate::readable::delimiters::is_enclosed;
use crate::readable::roles::{Role, operation};
use crate::readable::rules::RegularRules;
use crate::readable::terms::{Term, TermNode};

/// The most keywords in a name, as in `create_table_statement`.
const MAX_KEYWORDS: usize = 2;
/// What a phrase is called that begins with one of these marks.
const LEADS: [(&str, &str); 10] = [
    (".", "member"),
    ("->", "member"),
    ("=", "initialiser"),
    ("::", "label"),
    ("@", "directive"),
    ("#", "directive"),
    ("$", "variable"),
    ("<", "element"),
    ("*", "starred"),
    ("**", "starred"),
];
/// What a set of literals is called if most are among these.
const LITERAL_SETS: [(&str, &[&str]); 6] = [
    ("separator", &[",", ";"]),
    ("constant", &["true", "false", "null", "nil", "none"]),
    (
        "type",
        &[
            "int", "char", "long", "short", "float", "double", "void", "signed", "unsigned",
            "integer", "boolean",
        ],
    ),
    (
        "qualifier",
        &["const", "volatile", "restrict", "static", "extern", "public", "private", "final"],
    ),
    ("unary_operator", &["-", "+", "!", "~", "not", "#"]),
    (
        "assignment_operator",
        &["=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "**=", "//="],
    ),
];

impl TokenNamer<'_> {
    pub(super) fn describe(&mut self, term: Term, reach: usize) -> String {
        if let Some(known) = self.known.get(&(term, reach)) {
            return known.clone();
        }
        let RegularRules { terms, names, .. } = self.rules;
        let name = match terms[term] {
            TermNode::Rule(rule) if let Some(name) = names.get(&rule) => name.clone(),
            _ if let Some(name) = self.describe_tokens(term) => name,
            TermNode::Rule(rule) if reach > 0 => self.describe_rule(rule, reach - 1),
            TermNode::Rule(_) | TermNode::Class(_) => ITEM.to_owned(),
            TermNode::Repeat(Operator::Optional, part) => self.describe(part, reach),
            TermNode::Repeat(_, part) => plural(&self.describe(part, reach)),
            TermNode::Choice(ref parts) => self.describe_choice(term, parts, reach),
            TermNode::Sequence(ref items) => self.describe_sequence(term, items, reach),
        };
        self.known.insert((term, reach), name.clone());
        name
    }

    fn describe_tokens(&self, term: Term) -> Option<String> {
        let tokens = self.roles.tokens(term)?;
        let named = Vec::from_iter(tokens.iter().filter(|token| !token.is_literal));
        let texts = Vec::from_iter(tokens.iter().map(|token| token.text));
        let has_most = |words: &[&str]| {
            3 * texts.iter().filter(|text| words.contains(&&*text.to_lowercase())).count()
                >= 2 * texts.len()
        };
        let name = match named[..] {
            [only] if tokens.len() == 1 => return Some(only.text.to_lowercase()),
            [] if texts == ["..."] => "ellipsis",
            [] if let Some(kind) = operation(&texts) => return Some(format!("{kind}_operator")),
            [] if let Some((name, _)) = LITERAL_SETS.iter().find(|(_, words)| has_most(words)) => {
                name
            }
            [] if texts.iter().all(|text| text.starts_with(char::is_alphabetic)) => "keyword",
            [] if texts.iter().filter(|text| operation(&[text]).is_some()).count() > 2 => {
                "binary_operator"
            }
            [] => "operator",
            _ if named.iter().all(|token| token.is_constant()) => "literal",
            _ if named.iter().any(|token| token.is_constant()) => "atom",
            _ => "identifier",
        };
        Some(name.to_owned())
    }

    fn describe_choice(&mut self, term: Term, parts: &[Term], reach: usize) -> String {
        let forms = self.roles.forms(term);
        let names: Vec<String> = parts.iter().map(|&part| self.describe(part, reach)).collect();
        let has = |wanted: &[&str]| names.iter().any(|name| wanted.contains(&&**name));
        let share = |ending: &str| {
            2 * names.iter().filter(|name| name.ends_with(ending)).count() / names.len()
        };
        let list = names
            .iter()
            .filter(|name| name.ends_with("_list"))
            .min_by_key(|name| !name.starts_with("expression"));
        let terms = &self.rules.terms;
        let mut rows =
            parts.iter().zip(&names).filter(|(part, _)| terms.depth(**part) > 0).peekable();
        let is_run = rows.peek().is_some()
            && rows.all(|(&part, name)| name == "block" && !is_enclosed(terms, &terms.items(part)));
        let is_token = |form: &&Term| self.roles.tokens(**form).is_some();
        let name = match self.roles.of(term) {
            _ if names.iter().all(|name| *name == names[0] && name != PART) => &names[0],
            Some(Role::Statement) if is_run => "block",
            Some(Role::Statement) => "statement",
            _ if has(&["pair"]) && (has(&["expression"]) || share("pair") > 0) => "field",
            _ if let Some(list) = list.filter(|_| share("_list") > 0) => list,
            Some(Role::Expression)
                if has(&["expression"])
                    || forms.iter().any(|&form| self.roles.has_operation(form)) =>
            {
                "expression"
            }
            _ if has(&["member", "suffix"]) || (has(&["index"]) && has(&["arguments"])) => "suffix",
            _ if has(&["arguments"])
                && forms.iter().filter(is_token).count() <= 1
                && parts.len() <= 4 =>
            {
                "arguments"
            }
            Some(Role::Expression) if self.roles.has_constant(&forms) => "primary",
            Some(Role::Expression) if share("variable") > 0 => "variable",
            Some(Role::Expression) => "operand",
            None if self.roles.has_constant(&forms) => "value",
            None if share("_clause") == 2 => "clause",
            None if share("variable") > 0 => "variable",
            None if share("expression") > 0 => "expression",
            None if has(&["block"]) => "body",
            None => ITEM,
        };
        name.to_owned()
    }

    fn describe_sequence(&mut self, term: Term, items: &[Term], reach: usize) -> String {
        let terms = &self.rules.terms;
        let [first, .., last] = *items else { return "empty".to_owned() };
        let leading = items.iter().map_while(|&item| terms.keyword(item)).take(MAX_KEYWORDS);
        let keywords = Vec::from_iter(leading).join("_");
        if !keywords.is_empty() {
            return self.clause(term, &keywords);
        }
        let role = self.roles.of(term);
        if let Some(opener) = terms.mark(first).filter(|_| is_enclosed(terms, items)) {
            return self
                .describe_brackets(opener, &items[1..items.len() - 1], role, reach)
                .to_owned();
        }
        if let Some(element) = self.element(items) {
            return plural(&self.describe(element, reach));
        }
        let parts: Vec<String> = items.iter().map(|&item| self.describe(item, reach)).collect();
        let (head, tail) = (&*parts[0], &*parts[parts.len() - 1]);
        let marks: Vec<&str> =
            items.iter().filter_map(|&item| self.roles.literals(item)).flatten().collect();
        let has = |wanted: &[&str]| marks.iter().any(|mark| wanted.contains(mark));
        let lead = terms.literal(first).and_then(|mark| LEADS.iter().find(|lead| lead.0 == mark));
        let required = Vec::from_iter((0..items.len()).filter(|&at| !terms.is_optional(items[at])));
        let keyword = items[..items.len() - 1].iter().find_map(|&item| terms.keyword(item));
        let operators = self.roles.operators(term);
        let is_statement = role == Some(Role::Statement);
        let name = match () {
            () if parts.iter().any(|part| part == "indent") => "block",
            () if head == "block" && terms.is_optional(first) => "block",
            () if parts.iter().all(|part| part == "block" || part.ends_with("statement")) => {
                "block"
            }
            () if (terms.mark(first) == Some('(') || head == "parameters")
                && !is_statement
                && self.holds_block(term, 1) =>
            {
                "function_body"
            }
            () if let Some((_, name)) = lead => name,
            () if head.starts_with("type") || head.starts_with("qualifier") => "declaration",
            () if let Some(keyword) = keyword => return self.clause(term, &keyword),
            () if tail == "assignment_operator"
                || parts[1] == "assignment_operator"
                || has(&["="]) =>
            {
                if role.is_some() {
                    "assignment"
                } else {
                    "pair"
                }
            }
            () if is_statement
                && self.roles.is_terminator(last)
                && head.ends_with("expression") =>
            {
                "expression_statement"
            }
            () if tail.starts_with("arguments")
                || (terms.mark(items[1]) == Some('(') && terms.mark(last) == Some(')')) =>
            {
                "call"
            }
            () if is_statement => "statement",
            () if tail == "suffix_list" && !self.roles.has_operation(term) => "postfix_expression",
            () if has(&["?"]) && has(&[":"]) => "conditional",
            () if role.is_none() && has(&[":", "=>"]) => "pair",
            () if ["index", "suffix"].contains(&tail)
                || terms.mark(last) == Some(']')
                || (has(&[".", "->"]) && items.len() == 3) =>
            {
                "variable"
            }
            () if operators == ["."] || operators == ["::"] => "path",
            () if role.is_some()
                && let Some(kind) = operation(&operators) =>
            {
                kind
            }
            () if role.is_some() => "expression",
            // A core with trimmings goes by the core.
            () if let [core] = required[..]
                && self.roles.literals(items[core]).is_none() =>
            {
                &parts[core]
            }
            () => PART,
        };
        name.to_owned()
    }

    /// The `x` of `x ( "," y )*`, which a last separator may follow.
    fn element(&self, items: &[Term]) -> Option<Term> {
        let terms = &self.rules.terms;
        let is_separator = |term: Term| {
            self.roles
                .literals(term)
                .is_some_and(|all| all.iter().all(|mark| [",", ";"].contains(mark)))
        };
        let is_loop = |item: &Term| match terms[*item] {
            TermNode::Repeat(Operator::Star | Operator::Plus, again) => {
                self.roles.forms(again).iter().all(|&form| is_separator(terms.items(form)[0]))
            }
            _ => false,
        };
        let at = items
            .iter()
            .position(is_loop)
            .filter(|&at| items[at + 1..].iter().all(|&item| terms.is_optional(item)))?;
        items[..at].iter().copied().find(|&item| self.roles.literals(item).is_none())
    }

    fn describe_brackets(
        &mut self,
        opener: char,
        inside: &[Term],
        role: Option<Role>,
        reach: usize,
    ) -> &'static str {
        let terms = &self.rules.terms;
        let core = match *inside {
            [only] if let TermNode::Repeat(Operator::Optional, core) = terms[only] => {
                terms.items(core)
            }
            _ => inside.to_vec(),
        };
        let content = match (self.element(&core), core.first()) {
            (Some(element), _) => plural(&self.describe(element, reach)),
            (None, Some(&first)) => self.describe(first, reach),
            (None, None) => String::new(),
        };
        let is_list =
            content.ends_with("_list") || inside.iter().all(|&item| terms.is_optional(item));
        let is_about = |words: &[&str]| words.iter().any(|word| content.starts_with(word));
        let has_colon = core.iter().any(|&item| terms.mark(item) == Some(':'));
        match opener {
            '{' if content == "block" || content.ends_with("statement") => "block",
            '{' if is_about(&["pair"]) || has_colon => "map",
            '{' if is_list && is_about(&["field"]) && role.is_some() => "table",
            '{' => "braces",
            '[' if is_list => "array",
            '[' => "index",
            '(' if is_list && is_about(&["name", "identifier", "declaration"]) => "parameters",
            '(' if is_list => "arguments",
            '(' => "parens",
            _ => "quoted",
        }
    }
}

fn plural(name: &str) -> String {
    match name {
        _ if name.ends_with("statement") || name == "block" => "block".to_owned(),
        _ if name.ends_with("_list") => name.to_owned(),
        _ => format!("{name}_list"),
    }
}
