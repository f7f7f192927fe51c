//! Names for the rules of a grammar over tokens, from their keywords, brackets and operators.
//!
//! The names are those that manuals use. A wrong name misleads more than a dull one, so a rule
//! that shows nothing is called after the keyword that stands before it, or is just an `item`.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::delimiters::is_enclosed;
use super::roles::{Role, Roles, operation};
use super::rules::RegularRules;
use super::terms::{Term, TermNode};
use crate::conditions::Condition;
use crate::grammar::{Nonterminal, Operator};

/// How many names are followed to learn what a rule is made of.
const MAX_UNFOLDINGS: usize = 4;
/// The most keywords in a name, as in `create_table_statement`.
const MAX_KEYWORDS: usize = 2;

/// The names of a choice and of a sequence that show nothing.
const ITEM: &str = "item";
const PART: &str = "part";
pub(super) const GENERIC_NAMES: [&str; 2] = [ITEM, PART];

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

/// A name for each of the `live` rules. Where several have one name, the first should keep it.
pub(super) fn names(rules: &RegularRules, live: &[Nonterminal]) -> Vec<(Nonterminal, String)> {
    let mut namer = TokenNamer::new(rules);
    let weight = |rule: Nonterminal| {
        let uses = namer.uses(rule);
        (1 + uses).pow(2) * (2 + namer.roles.forms(rules.bodies[rule]).len()).ilog2() as usize
    };
    let mut most_used_first = live.to_vec();
    most_used_first.sort_by_cached_key(|&rule| Reverse(weight(rule)));

    let mut taken = FxHashSet::from_iter(GENERIC_NAMES.map(str::to_owned));
    let (mut firsts, mut others) = (Vec::new(), FxHashMap::default());
    for rule in most_used_first {
        let options = namer.options(rule);
        match options.iter().find(|&name| taken.insert(name.clone())) {
            Some(name) => firsts.push((rule, name.clone())),
            None => others.extend(options.into_iter().next().map(|name| (rule, name))),
        }
    }
    firsts.into_iter().chain(live.iter().filter_map(|rule| others.remove_entry(rule))).collect()
}

struct TokenNamer<'r> {
    rules: &'r RegularRules,
    roles: Roles<'r>,
    /// What stands before each rule where it is used, if anything.
    before: FxHashMap<Nonterminal, Vec<Term>>,
    uses: FxHashMap<Term, usize>,
    known: FxHashMap<(Term, usize), String>,
}

impl<'r> TokenNamer<'r> {
    fn new(rules: &'r RegularRules) -> Self {
        let terms = &rules.terms;
        let mut before: FxHashMap<Nonterminal, Vec<Term>> = FxHashMap::default();
        for items in rules.live_terms().into_iter().map(|term| terms.items(term)) {
            for pair in items.windows(2) {
                let core =
                    if let TermNode::Repeat(_, core) = terms[pair[1]] { core } else { pair[1] };
                for alternative in terms.alternatives(core) {
                    if let TermNode::Rule(rule) = terms[alternative] {
                        before.entry(rule).or_default().push(pair[0]);
                    }
                }
            }
        }
        Self {
            rules,
            roles: Roles::new(rules),
            before,
            uses: rules.uses(|_| true),
            known: FxHashMap::default(),
        }
    }

    fn uses(&self, rule: Nonterminal) -> usize {
        self.rules.terms.name(rule).and_then(|name| self.uses.get(&name)).copied().unwrap_or(0)
    }

    /// The names that would suit `rule`, the best first.
    fn options(&mut self, rule: Nonterminal) -> Vec<String> {
        let body = self.rules.bodies[rule];
        let general =
            self.by_condition(rule).unwrap_or_else(|| self.describe_rule(rule, MAX_UNFOLDINGS));
        let head = general.rsplit('_').next().unwrap_or(ITEM).to_owned();
        let keywords = self
            .before
            .get(&rule)
            .filter(|all| all.len() >= self.uses(rule))
            .into_iter()
            .flatten()
            .map(|&item| self.rules.terms.keyword(item));
        let keyword =
            keywords.reduce(|all, one| all.filter(|all| Some(all) == one.as_ref())).flatten();
        let by_place = keyword
            .filter(|keyword| !general.starts_with(keyword))
            .map(|keyword| format!("{keyword}_{head}"));
        [Some(general), self.by_difference(body, &head), by_place].into_iter().flatten().collect()
    }

    /// A name from the part that a token plays in a side condition.
    fn by_condition(&mut self, rule: Nonterminal) -> Option<String> {
        let body = self.rules.bodies[rule];
        let name = self.rules.conditions.iter().find_map(|condition| match *condition {
            Condition::Same { first, .. } if first == rule => Some("opening_name".into()),
            Condition::Same { second, .. } if second == rule => Some("closing_name".into()),
            Condition::Distinct { item, .. } if item == rule => Some("key".into()),
            Condition::Declared { usage, .. } if usage == rule => Some("used_name".into()),
            Condition::Declared { declaration, .. } if declaration == rule => {
                Some("declared_name".into())
            }
            _ => None,
        });
        name.or_else(|| Some(self.clause(body, &self.rules.terms.keyword(body)?)))
    }

    /// A name from what a choice adds to the rules that it names.
    fn by_difference(&mut self, body: Term, head: &str) -> Option<String> {
        let terms = &self.rules.terms;
        let own: Vec<Term> =
            terms.alternatives(body).into_iter().filter(|&part| terms.depth(part) > 0).collect();
        let operators: Vec<Vec<&str>> =
            own.iter().map(|&form| self.roles.operators(form)).collect();
        let is_prefixed = |&form: &Term| matches!(terms.items(form)[..], [first, _] if self.roles.literals(first).is_some());
        let mut keywords = terms.items(body).into_iter().filter_map(|item| terms.keyword(item));
        match head {
            _ if let (Some(first), Some(second)) = (keywords.next(), keywords.next()) => {
                Some(format!("{first}_{second}_{head}"))
            }
            "expression" if own.is_empty() => None,
            "expression" if own.iter().all(is_prefixed) => Some("unary_expression".into()),
            "expression" if own.iter().all(|&form| self.roles.has_operation(form)) => {
                Some(operation(&operators.concat()).unwrap_or("binary_expression").into())
            }
            "statement" if matches!(terms[body], TermNode::Choice(_)) => {
                let forms = self.roles.forms(body);
                match forms.iter().filter(|&&form| self.holds_block(form, 1)).count() {
                    0 => Some("simple_statement".into()),
                    compound => (compound == forms.len()).then(|| "compound_statement".into()),
                }
            }
            _ => None,
        }
    }

    /// Whether statements stand inside `term`, within `reach` names.
    fn holds_block(&self, term: Term, reach: usize) -> bool {
        match self.rules.terms[term] {
            TermNode::Rule(rule) => {
                self.roles.of(term) == Some(Role::Statement)
                    || (reach > 0 && self.holds_block(self.rules.bodies[rule], reach - 1))
            }
            ref node => node.parts().iter().any(|&part| self.holds_block(part, reach)),
        }
    }

    /// Brackets hold arguments only if they follow something.
    fn describe_rule(&mut self, rule: Nonterminal, reach: usize) -> String {
        let (body, terms) = (self.rules.bodies[rule], &self.rules.terms);
        let follows = |items: &Vec<Term>| items.iter().any(|&item| terms.literal(item).is_none());
        match self.describe(body, reach) {
            name if name != "arguments" || self.before.get(&rule).is_some_and(follows) => name,
            _ if matches!(terms[body], TermNode::Choice(_)) => ITEM.to_owned(),
            _ => "tuple".to_owned(),
        }
    }

    fn describe(&mut self, term: Term, reach: usize) -> String {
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

    /// `if_statement`, `function_expression` or `where_clause`.
    fn clause(&self, term: Term, keywords: &str) -> String {
        match self.roles.of(term) {
            Some(Role::Statement) => format!("{keywords}_statement"),
            Some(Role::Expression) => format!("{keywords}_expression"),
            None => format!("{keywords}_clause"),
        }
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
