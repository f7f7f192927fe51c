//! Names for the rules of a grammar over tokens, from their keywords, brackets and operators.
//!
//! The names are those that manuals use. A wrong name misleads more than a generic one, so a rule
//! that shows nothing is called after the keyword that stands before it, or is just an `item`.

mod describe;

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::roles::{Role, Roles, operation};
use super::rules::RegularRules;
use super::terms::{Term, TermNode};
use crate::conditions::Condition;
use crate::grammar::Nonterminal;

/// How many names are followed to learn what a rule is made of.
const MAX_UNFOLDINGS: usize = 4;

/// The names of a choice and of a sequence that show nothing.
const ITEM: &str = "item";
const PART: &str = "part";
pub(super) const GENERIC_NAMES: [&str; 2] = [ITEM, PART];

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

    /// `if_statement`, `function_expression` or `where_clause`.
    fn clause(&self, term: Term, keywords: &str) -> String {
        match self.roles.of(term) {
            Some(Role::Statement) => format!("{keywords}_statement"),
            Some(Role::Expression) => format!("{keywords}_expression"),
            None => format!("{keywords}_clause"),
        }
    }
}
