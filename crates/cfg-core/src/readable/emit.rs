//! From rules of regular expressions to a [`Grammar`].

use rustc_hash::{FxHashMap, FxHashSet};

use super::char_names::CharNamer;
use super::rules::{RegularRules, START};
use super::terms::{Term, TermNode};
use super::token_names;
use crate::builder::GrammarBuilder;
use crate::grammar::{Body, Grammar, Nonterminal, Symbol};

pub(super) fn emit(rules: &RegularRules) -> Grammar {
    let mut builder = GrammarBuilder::new(rules.terms.terminals.clone());
    let live =
        if rules.terms.terminals.lexer().is_some() { outline(rules) } else { rules.live_rules() };
    let names = names(rules, &live);
    let heads: FxHashMap<Nonterminal, Nonterminal> =
        live.iter().map(|&rule| (rule, builder.nonterminal(&names[&rule].text))).collect();
    for condition in rules.conditions.iter().filter_map(|c| c.translate(|n| heads.get(&n).copied()))
    {
        builder.condition(condition);
    }
    let mut emitter = Emitter { rules, builder, heads, symbols: FxHashMap::default() };
    for rule in live {
        for body in emitter.bodies(rules.bodies[rule]) {
            emitter.builder.add(emitter.heads[&rule], body);
        }
    }
    emitter.builder.finish(emitter.heads[&START])
}

/// The rules in the order of a manual: each is followed by those that only it uses.
fn outline(rules: &RegularRules) -> Vec<Nonterminal> {
    let live = rules.live_rules();
    let mut users = rules.users(&live);
    users.iter_mut().for_each(|(rule, others)| others.retain(|other| other != rule));
    let (mut owned, mut agenda) =
        (FxHashMap::<Nonterminal, Vec<Nonterminal>>::default(), Vec::new());
    for &rule in live.iter().rev() {
        match users.get(&rule).map(Vec::as_slice) {
            Some(&[owner]) if rule != START => owned.entry(owner).or_default().push(rule),
            _ => agenda.push(rule),
        }
    }
    std::iter::from_fn(|| {
        agenda.pop().inspect(|rule| agenda.extend(owned.remove(rule).unwrap_or_default()))
    })
    .collect()
}

pub(super) struct RuleName {
    pub(super) text: String,
    /// Whether it says something that no other name says.
    pub(super) is_informative: bool,
}

/// Distinct names. Kept ones come first, and a name that is taken gets a number.
pub(super) fn names(
    rules: &RegularRules,
    live: &[Nonterminal],
) -> FxHashMap<Nonterminal, RuleName> {
    let has_lexer = rules.terms.terminals.lexer().is_some();
    let mut preferred = if has_lexer {
        token_names::names(rules, live)
    } else {
        let mut namer = CharNamer::new(rules);
        live.iter().map(|&rule| (rule, namer.name(rule))).collect()
    };
    let is_start_used =
        live.iter().any(|&rule| rules.mentioned(rules.bodies[rule]).contains(&START));
    for (rule, name_wanted) in &mut preferred {
        match rules.names.get(rule) {
            Some(kept) => name_wanted.clone_from(kept),
            None if *rule == START && !is_start_used => *name_wanted = "start".into(),
            None => {}
        }
    }
    preferred.sort_by_key(|(rule, _)| !rules.names.contains_key(rule));
    let (mut taken, mut numbers) = (FxHashSet::default(), FxHashMap::default());
    let distinct = |(rule, name_wanted): (Nonterminal, String)| {
        let (mut name, number) =
            (name_wanted.clone(), numbers.entry(name_wanted.clone()).or_insert(1));
        while !taken.insert(name.clone()) {
            *number += 1;
            name = format!(
                "{}_{number}",
                if has_lexer { abbreviated(&name_wanted) } else { name_wanted.clone() }
            );
        }
        (
            rule,
            RuleName {
                is_informative: name == name_wanted
                    && !token_names::GENERIC_NAMES.contains(&&*name),
                text: name,
            },
        )
    };
    preferred.into_iter().map(distinct).collect()
}

/// Variants are written short, so that the one rule with the whole word stands out.
fn abbreviated(name: &str) -> String {
    let short = |word| match word {
        "expression" => "expr",
        "statement" => "stmt",
        "declaration" => "decl",
        "arguments" => "args",
        "parameters" => "params",
        "operator" => "op",
        word => word,
    };
    Vec::from_iter(name.split('_').map(short)).join("_")
}

struct Emitter<'r> {
    rules: &'r RegularRules,
    builder: GrammarBuilder,
    heads: FxHashMap<Nonterminal, Nonterminal>,
    symbols: FxHashMap<Term, Symbol>,
}

impl Emitter<'_> {
    /// Alternatives that start with a name come first, and the others by their first terminals.
    fn bodies(&mut self, term: Term) -> Vec<Body> {
        let terms = &self.rules.terms;
        let parts = if let TermNode::Choice(parts) = &terms[term] { &parts[..] } else { &[term] };
        let mut sequences: Vec<Vec<Term>> = parts.iter().map(|&part| terms.items(part)).collect();
        let key = |item: &Term| match &terms[*item] {
            TermNode::Rule(rule) => (0, self.heads[rule].index(), ""),
            TermNode::Class(class) if terms.terminals.lexer().is_some() => {
                let (text, is_literal) = terms.spelling(class.first().unwrap_or(0));
                (1, usize::from(is_literal), text)
            }
            TermNode::Class(class) => (1, class.first().unwrap_or(0) as usize, ""),
            _ => (2, 0, ""),
        };
        sequences.sort_by_cached_key(|items| items.iter().map(key).collect::<Vec<_>>());
        sequences
            .iter()
            .map(|items| items.iter().map(|&item| self.symbol(item)).collect())
            .collect()
    }

    fn symbol(&mut self, term: Term) -> Symbol {
        if let Some(&known) = self.symbols.get(&term) {
            return known;
        }
        let symbol = match &self.rules.terms[term] {
            TermNode::Class(class) => self.builder.class(class.clone()),
            TermNode::Rule(rule) => self.heads[rule].into(),
            &TermNode::Repeat(operator, part) => {
                let operand = self.bodies(part);
                self.builder.apply(operator, operand)
            }
            TermNode::Choice(_) | TermNode::Sequence(_) => {
                let operand = self.bodies(term);
                self.builder.group(operand)
            }
        };
        self.symbols.insert(term, symbol);
        symbol
    }
}
