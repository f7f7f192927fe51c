//! Making rules fit to read.
//!
//! Rules that are small, or used once, are eliminated as states are in Brzozowski and McCluskey's
//! method, and equal rules become one. Unlike [`Grammar::readable`], this knows which rules are
//! statements and expressions, and keeps those.

use std::collections::BTreeMap;

use cfg_core::lexer::Lexer;
use cfg_core::{Body, Condition, Grammar, GrammarBuilder, Nonterminal, RangeSet, Symbol};
use indexmap::{IndexMap, IndexSet};

use super::terms::{RuleId, Term};

/// A rule of more symbols than this keeps its name, even if it is used once.
const LARGEST_INLINED: usize = 14;
/// A larger rule that ends in itself is clearer so than as a loop and an exit.
const LARGEST_LOOP: usize = 6;
/// The symbols that inlining a rule may add to the grammar.
const GROWTH: usize = 3;
/// Tidying takes quadratic time, and nobody reads more rules than this.
const MOST_TIDIED: usize = 4_000;
/// A class of this many tokens gets a name, if it is used twice.
const NAMED_CLASS: u64 = 4;

/// How readily a rule is dissolved into those that use it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    /// The start, or a rule that a condition may name.
    Fixed,
    /// A block, a statement, an expression or an operand.
    Principal,
    Minor,
}

/// Rules are written in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Section {
    Start,
    Blocks,
    Statements,
    Expressions,
    Groups,
    Tokens,
}

/// All that is known of a rule before its body.
#[derive(Clone)]
pub(super) struct Heading {
    pub(super) name: String,
    pub(super) section: Section,
    standing: Standing,
}

impl Heading {
    pub(super) fn new(name: &str, section: Section, standing: Standing) -> Self {
        Self { name: name.to_owned(), section, standing }
    }
}

struct Rule {
    heading: Heading,
    /// `None` once it is inlined.
    body: Option<Term>,
}

/// The first rule is the start.
#[derive(Default)]
pub(super) struct RuleSet {
    rules: Vec<Rule>,
    /// The subject, the allowed and the forbidden rules of each [`Condition::Within`].
    confinements: Vec<(RuleId, Vec<RuleId>, Vec<RuleId>)>,
}

impl RuleSet {
    pub(super) fn heading(&self, rule: RuleId) -> &Heading {
        &self.rules[rule.0].heading
    }

    pub(super) fn declare(&mut self, heading: Heading) -> RuleId {
        self.rules.push(Rule { heading, body: None });
        RuleId(self.rules.len() - 1)
    }

    pub(super) fn define(&mut self, rule: RuleId, body: Term) {
        self.rules[rule.0].body = Some(body);
    }

    /// Gives each rule its alternatives. One that has all those of another names that rule instead.
    pub(super) fn define_sharing(&mut self, definitions: &[(RuleId, IndexSet<Term>)]) {
        let large = Vec::from_iter(definitions.iter().filter(|(_, part)| part.len() > 2));
        for (rule, own) in definitions {
            let is_part = |(other, part): &&&(RuleId, IndexSet<Term>)| {
                (part.len(), other) < (own.len(), rule) && part.is_subset(own)
            };
            let part = large.iter().filter(is_part).max_by_key(|(_, part)| part.len());
            let rest = own.iter().filter(|term| part.is_none_or(|(_, part)| !part.contains(*term)));
            let named = part.map(|(other, _)| Term::Rule(*other));
            self.define(*rule, Term::choice(named.into_iter().chain(rest.cloned())));
        }
    }

    pub(super) fn confine(
        &mut self,
        subject: RuleId,
        allowed: Vec<RuleId>,
        forbidden: Vec<RuleId>,
    ) {
        for rule in allowed.iter().chain(&forbidden) {
            self.rules[rule.0].heading.standing = Standing::Fixed;
        }
        self.confinements.push((subject, allowed, forbidden));
    }

    pub(super) fn grammar(mut self, lexer: Lexer) -> Grammar {
        self.drop_unused();
        self.name_classes(&lexer);
        while self.live().count() <= MOST_TIDIED && (self.unify() | self.eliminate()) {}
        self.name_classes(&lexer);

        let mut builder = GrammarBuilder::new(lexer);
        let mut order: Vec<(RuleId, &Term)> = self.live().collect();
        order.sort_by_key(|&(rule, _)| self.rules[rule.0].heading.section);
        let heads: BTreeMap<RuleId, Nonterminal> = order
            .iter()
            .map(|&(rule, _)| (rule, builder.fresh(&self.rules[rule.0].heading.name)))
            .collect();
        for &(rule, body) in &order {
            for body in bodies(body, &mut builder, &heads) {
                builder.add(heads[&rule], body);
            }
        }
        for (subject, allowed, forbidden) in &self.confinements {
            let [allowed, forbidden] = [allowed, forbidden]
                .map(|rules| rules.iter().filter_map(|rule| heads.get(rule).copied()).collect());
            if let Some(&subject) = heads.get(subject) {
                builder.condition(Condition::Within { subject, allowed, forbidden });
            }
        }
        builder
            .build(heads[&RuleId(0)])
            .expect("every symbol comes from this builder and its lexer")
    }

    fn live(&self) -> impl Iterator<Item = (RuleId, &Term)> {
        self.rules
            .iter()
            .enumerate()
            .filter_map(|(index, rule)| Some((RuleId(index), rule.body.as_ref()?)))
    }

    fn drop_unused(&mut self) {
        let (mut used, mut next) = (IndexSet::from([RuleId(0)]), 0);
        while let Some(&rule) = used.get_index(next) {
            next += 1;
            used.extend(self.rules[rule.0].body.iter().flat_map(Term::rules));
        }
        let unused =
            self.rules.iter_mut().enumerate().filter(|&(index, _)| !used.contains(&RuleId(index)));
        unused.for_each(|(_, rule)| rule.body = None);
    }

    fn name_classes(&mut self, lexer: &Lexer) {
        let mut uses = IndexMap::<RangeSet, usize>::new();
        for leaf in self
            .live()
            .filter(|(_, body)| !matches!(body, Term::Tokens(_)))
            .flat_map(|(_, body)| body.leaves())
        {
            if let Term::Tokens(set) = leaf {
                *uses.entry(set.clone()).or_default() += 1;
            }
        }
        for (set, _) in uses.into_iter().filter(|(set, uses)| {
            set.len() >= NAMED_CLASS && (*uses > 1 || set.len() >= 3 * NAMED_CLASS)
        }) {
            let names = Vec::from_iter(
                set.iter()
                    .map(|terminal| (lexer.kind(terminal).is_literal(), lexer.name(terminal))),
            );
            let name = match () {
                () if names
                    .iter()
                    .all(|&(is_literal, name)| !is_literal && name.contains("STRING")) =>
                {
                    "string"
                }
                () if names.iter().all(|&(is_literal, name)| !is_literal && name != "NAME") => {
                    "literal"
                }
                () if names.iter().all(|&(is_literal, _)| is_literal)
                    && names.iter().any(|(_, name)| !name.starts_with(char::is_alphabetic)) =>
                {
                    "operator"
                }
                () if names.iter().all(|&(is_literal, _)| is_literal) => "keyword",
                () => "word",
            };
            let (class, rule) = (
                Term::Tokens(set),
                self.declare(Heading::new(name, Section::Tokens, Standing::Fixed)),
            );
            self.replace(&class, &Term::Rule(rule));
            self.define(rule, class);
        }
    }

    fn replace(&mut self, leaf: &Term, term: &Term) {
        for body in self.rules.iter_mut().filter_map(|rule| rule.body.as_mut()) {
            if body.leaves().any(|own| own == leaf) {
                *body = body.rewrite(&|own| (own == leaf).then(|| term.clone()));
            }
        }
    }

    /// Makes one of equal rules, and says whether there were any.
    fn unify(&mut self) -> bool {
        let mut rules = Vec::from_iter(self.live().skip(1));
        rules.sort_by_key(|(rule, _)| self.rules[rule.0].heading.standing);
        let (mut firsts, mut twins) = (IndexMap::new(), Vec::new());
        for (rule, body) in rules {
            // A rule's mention of itself is written as one of the start, which no rule has.
            let anonymous =
                body.rewrite(&|leaf| (*leaf == Term::Rule(rule)).then_some(Term::Rule(RuleId(0))));
            let is_among = |rules: &Vec<RuleId>| rules.contains(&rule);
            let conditions =
                Vec::from_iter(self.confinements.iter().map(|(own, allowed, forbidden)| {
                    (*own == rule, is_among(allowed), is_among(forbidden))
                }));
            let first = *firsts.entry((anonymous, conditions)).or_insert(rule);
            twins.extend((first != rule).then_some((rule, first)));
        }
        for &(rule, first) in &twins {
            self.rules[rule.0].body = None;
            self.replace(&Term::Rule(rule), &Term::Rule(first));
        }
        !twins.is_empty()
    }

    /// Inlines the rules that are no help to a reader, the last first, and says whether there were any.
    fn eliminate(&mut self) -> bool {
        let mut is_changed = false;
        for id in (0..self.rules.len()).rev().map(RuleId) {
            let Rule { body: Some(body), heading } = &self.rules[id.0] else { continue };
            let (solved, standing) = (body.without_tail(id), heading.standing);
            let body = if solved.size() <= body.size()
                && (solved.items().len() == 1 || solved.size() <= LARGEST_LOOP)
            {
                solved
            } else {
                body.clone()
            };
            let users = self.live().filter(|&(other, _)| other != id);
            let users: Vec<&Term> = users
                .flat_map(|(_, body)| body.rules().filter(|&rule| rule == id).map(move |_| body))
                .collect();
            let (size, uses) = (body.size(), users.len());
            let is_worthwhile = match standing {
                Standing::Fixed => false,
                _ if size <= 1 => true,
                Standing::Principal => uses == 1 && size <= GROWTH,
                Standing::Minor if users == [&Term::Rule(id)] => true,
                Standing::Minor => size <= LARGEST_INLINED && (size - 1) * uses <= size + GROWTH,
            };
            if is_worthwhile && body.rules().all(|rule| rule != id) {
                self.rules[id.0].body = None;
                self.replace(&Term::Rule(id), &body);
                is_changed = true;
            } else {
                self.define(id, body);
            }
        }
        is_changed
    }
}

/// The alternatives of `term`, as the bodies of rules.
fn bodies(
    term: &Term,
    builder: &mut GrammarBuilder,
    heads: &BTreeMap<RuleId, Nonterminal>,
) -> Vec<Body> {
    if let Term::Choice(alternatives) = term
        && !alternatives.contains(&Term::EMPTY)
    {
        return alternatives.iter().flat_map(|term| bodies(term, builder, heads)).collect();
    }
    let (mut body, mut rest) = (Body::new(), term.items());
    while let [item, after @ ..] = rest {
        let (symbol, taken): (Symbol, usize) = match (item, after.first()) {
            (_, Some(Term::Star(inner))) if **inner == *item => {
                let alternatives = bodies(item, builder, heads);
                (builder.plus(alternatives), 2)
            }
            (Term::Tokens(set), _) => (builder.class(set.clone()), 1),
            (Term::Rule(rule), _) => (heads[rule].into(), 1),
            (Term::Star(inner), _) => {
                let alternatives = bodies(inner, builder, heads);
                (builder.star(alternatives), 1)
            }
            (Term::Choice(parts) | Term::Sequence(parts), _) => {
                let present = parts.iter().filter(|&part| *part != Term::EMPTY);
                let alternatives: Vec<Body> =
                    present.flat_map(|part| bodies(part, builder, heads)).collect();
                (
                    if parts.contains(&Term::EMPTY) {
                        builder.optional(alternatives)
                    } else {
                        builder.group(alternatives)
                    },
                    1,
                )
            }
        };
        body.push(symbol);
        rest = &rest[taken..];
    }
    vec![body]
}
