//! One rule for each state of the network.

use std::collections::{BTreeMap, BTreeSet};

use cfg_core::lexer::Lexer;
use cfg_core::{Grammar, RangeSet, Terminal};
use indexmap::{IndexMap, IndexSet};

use super::fillers::Fillers;
use super::names;
use super::order::Bigrams;
use super::rules::{Heading, RuleSet, Section, Standing};
use super::terms::{RuleId, Term};
use crate::syntax::nesting::Pairs;
use crate::syntax::network::{Arc, Network, StateId, Usage};
use crate::syntax::phrases::{Bracket, Kind, Label, Lead, Sort};
use crate::syntax::scopes::{Confinement, Scope};

/// An alternative is rare with at most so many uses, and at most one in so many.
const RARE: (u32, u32) = (8, 20);

/// All that was learnt of a language.
pub(crate) struct Syntax<'a, 't> {
    pub(crate) lexer: &'a Lexer,
    pub(crate) pairs: &'a Pairs,
    /// The tokens after which a line break ends nothing.
    pub(crate) wrapping: &'a BTreeSet<Terminal>,
    pub(crate) confinements: &'a [Confinement],
    pub(crate) network: &'a Network,
    pub(crate) usage: &'a Usage<'t>,
}

struct Assembler<'a, 't> {
    syntax: &'a Syntax<'a, 't>,
    has_loose_forms: bool,
    rules: RuleSet,
    fillers: Fillers<'t>,
    states: IndexMap<StateId, RuleId>,
    /// The rule of each keyword pair, by the start of its inside.
    pairs: IndexMap<Option<StateId>, RuleId>,
    /// The rule of each set of statements or items that can stand in one place.
    clauses: IndexMap<BTreeSet<Term>, RuleId>,
    /// The rule of each choice among rare alternatives.
    rarities: BTreeMap<Term, RuleId>,
    scopes: BTreeMap<Scope, BTreeSet<RuleId>>,
    /// The rule of each confined token.
    subjects: BTreeMap<Terminal, RuleId>,
}

impl Syntax<'_, '_> {
    pub(crate) fn grammar(&self) -> Option<Grammar> {
        let mut assembler = Assembler {
            syntax: self,
            has_loose_forms: self.network.has_loose_forms(),
            rules: RuleSet::default(),
            fillers: Fillers::new(self.lexer, self.usage.tokens.values()),
            states: IndexMap::new(),
            pairs: IndexMap::new(),
            clauses: IndexMap::new(),
            rarities: BTreeMap::new(),
            scopes: BTreeMap::new(),
            subjects: BTreeMap::new(),
        };
        assembler.define_all();
        let Assembler { mut rules, fillers, scopes, subjects, .. } = assembler;
        for Confinement { subject, allowed, forbidden } in self.confinements {
            let [allowed, forbidden] = [allowed, forbidden].map(|own| {
                own.iter().filter_map(|scope| scopes.get(scope)).flatten().copied().collect()
            });
            rules.confine(subjects[subject], allowed, forbidden);
        }
        Some(rules.grammar(fillers.builder.build().ok()?))
    }
}

impl Assembler<'_, '_> {
    fn define_all(&mut self) {
        let Syntax { lexer, network, usage, confinements, .. } = *self.syntax;
        let start = self.rules.declare(Heading::new("start", Section::Start, Standing::Fixed));
        self.scopes.entry(Scope::Example).or_default().insert(start);
        for &Confinement { subject, .. } in confinements {
            let name = names::word(lexer, subject).unwrap_or("confined".to_owned());
            let rule = self.rules.declare(Heading::new(&name, Section::Tokens, Standing::Fixed));
            self.rules.define(rule, Term::Tokens(RangeSet::single(subject)));
            self.subjects.insert(subject, rule);
        }
        let example = Heading::new("example", Section::Start, Standing::Minor);
        let example = self.state(Network::START, |_| example.clone());
        self.rules.define(start, example);

        // Rules of one sort often have each other's alternatives and a few more.
        let mut definitions = IndexMap::<Sort, Vec<(RuleId, IndexSet<Term>)>>::new();
        let mut next = 0;
        while let Some((&id, &rule)) = self.states.get_index(next) {
            next += 1;
            let (sort, heading) = (network.sort(id), self.rules.heading(rule).clone());
            let mut alternatives = IndexSet::new();
            alternatives.extend(network.base(id).map(|base| self.state(base, |_| heading.clone())));
            let arcs = usage.arcs(network, id);
            if sort.is_sequence() && !arcs.is_empty() {
                alternatives.insert(self.sequence(id, &heading));
            } else {
                let (rare, common) = split_rare(arcs);
                let mut term = |arc| self.alternative(id, arc, &heading);
                alternatives.extend(common.into_iter().map(&mut term));
                let rare = Term::choice(rare.into_iter().map(term));
                alternatives.extend((rare != Term::NOTHING).then(|| self.rare(&heading, rare)));
            }
            let sort = if sort == Sort::Receiver { Sort::Operand } else { sort };
            definitions.entry(sort).or_default().push((rule, alternatives));
        }
        let clauses = self.clauses.iter().map(|(set, &rule)| (rule, set.iter().cloned().collect()));
        for definitions in definitions.into_values().chain([clauses.collect()]) {
            self.rules.define_sharing(&definitions);
        }
    }

    /// The rule of a state, or of its base if it has nothing of its own.
    fn state(&mut self, id: StateId, heading: impl FnOnce(StateId) -> Heading) -> Term {
        let Syntax { network, usage, .. } = *self.syntax;
        let id = network.base(id).filter(|_| usage.arcs(network, id).is_empty()).unwrap_or(id);
        Term::Rule(*self.states.entry(id).or_insert_with(|| self.rules.declare(heading(id))))
    }

    fn alternative(&mut self, id: StateId, arc: Arc, heading: &Heading) -> Term {
        let Syntax { lexer, usage, .. } = *self.syntax;
        let symbol = match arc.label {
            Label::Token(own)
            | Label::Infix(own)
            | Label::Connective(own)
            | Label::Prefix(own)
            | Label::Postfix(own) => self.token(own),
            Label::Any(_) => Term::Tokens(self.fillers.allowed(&usage.tokens[&(id, arc.label)])),
            Label::Select(mark) => {
                let words = usage.tokens[&(id, arc.label)].iter().map(|token| token.terminal);
                Term::sequence([self.token(mark), Term::Tokens(words.collect())])
            }
            Label::Suffix(Some(mark), _) => {
                Term::sequence([self.token(mark), self.inside(id, arc)])
            }
            _ => self.inside(id, arc),
        };
        let rest =
            arc.next.map(|next| self.state(next, |_| names::after(lexer, arc.label, heading)));
        let rest = rest.unwrap_or(Term::EMPTY);
        Term::sequence(if arc.label.is_suffix() { [rest, symbol] } else { [symbol, rest] })
    }

    /// The term for what `arc` holds, with any brackets.
    fn inside(&mut self, id: StateId, arc: Arc) -> Term {
        let Syntax { lexer, network, .. } = *self.syntax;
        let Some(start) = arc.inside else { return Term::EMPTY };
        let (outer, has_loose_forms) = (network.sort(id), self.has_loose_forms);
        let inside = self.state(start, |own| {
            names::inside(lexer, network, own, arc.label, outer, has_loose_forms)
        });
        let scope = match arc.label {
            Label::Value(_) => Some(Scope::Value),
            Label::Clause(Kind { lead: Lead::Keyword(keyword), .. }) if !outer.is_list() => {
                Some(Scope::Statement(keyword))
            }
            _ => None,
        };
        if let (Some(scope), Term::Rule(rule)) = (scope, &inside) {
            self.scopes.entry(scope).or_default().insert(*rule);
        }
        arc.label.bracket().map_or(inside.clone(), |bracket| self.group(bracket, arc, inside))
    }

    /// A keyword pair gets a rule of its own.
    fn group(&mut self, bracket: Bracket, arc: Arc, inside: Term) -> Term {
        let (open, close) = (bracket.open, self.syntax.pairs.closer(bracket.open));
        let lexer = self.syntax.lexer;
        let clinging = lexer.terminals().find(|&own| own != open && lexer.base(own) == open);
        let opener = clinging.filter(|_| arc.label.is_suffix()).unwrap_or(open);
        let body = Term::sequence([self.token(opener), inside, self.token(close)]);
        let [Some(open), Some(close)] =
            [open, close].map(|own| names::word(self.syntax.lexer, own))
        else {
            return body;
        };
        let rule = *self.pairs.entry(arc.inside).or_insert_with(|| {
            let name = format!("{open}_{close}");
            self.rules.declare(Heading::new(&name, Section::Statements, Standing::Principal))
        });
        self.rules.define(rule, body);
        self.scopes.entry(Scope::KeywordPair(bracket)).or_default().insert(rule);
        Term::Rule(rule)
    }

    /// The term for a list or a body: one rule for each set of labels that may come next.
    fn sequence(&mut self, id: StateId, heading: &Heading) -> Term {
        let Syntax { lexer, network, usage, .. } = *self.syntax;
        let (bigrams, is_list) = (Bigrams::new(&usage.sequences[&id]), network.sort(id).is_list());
        let followers = if is_list { bigrams.of_items() } else { bigrams.of_statements() };
        let comma =
            lexer.literal(",").filter(|_| is_list).map_or(Term::EMPTY, |own| self.token(own));
        let mut rests = IndexMap::new();
        for (_, set) in followers.iter().filter(|(label, _)| **label != Label::End) {
            let rest = || names::after(lexer, Label::Separator, heading);
            rests.entry(set).or_insert_with(|| self.rules.declare(rest()));
        }
        let term = |this: &mut Self, set: &BTreeSet<Label>, separator: &Term| {
            let mut clauses = BTreeMap::<RuleId, Vec<Arc>>::new();
            for arc in set.iter().filter_map(|&label| network.arc(id, label)) {
                clauses.entry(rests[&followers[&arc.label]]).or_default().push(arc);
            }
            let goes_on =
                Term::choice(clauses.into_iter().map(|(rest, arcs)| {
                    Term::sequence([this.clauses(id, arcs), Term::Rule(rest)])
                }));
            let trailing = set.contains(&Label::TrailingComma).then_some(comma.clone());
            let end = set.contains(&Label::End).then_some(Term::EMPTY);
            let more = Term::sequence([separator.clone(), goes_on]);
            Term::choice([more].into_iter().chain(trailing).chain(end))
        };
        for (set, &rule) in &rests {
            let body = term(self, set, &comma);
            self.rules.define(rule, body);
        }
        term(self, &followers[&Label::End], &Term::EMPTY)
    }

    /// The rule for the statements or the items that `arcs` read.
    fn clauses(&mut self, id: StateId, arcs: Vec<Arc>) -> Term {
        let heading = match self.syntax.network.sort(id).is_list() {
            true => Heading::new("item", Section::Groups, Standing::Minor),
            false => Heading::new("statement", Section::Blocks, Standing::Principal),
        };
        let (rare, common) = split_rare(arcs);
        let mut set = BTreeSet::from_iter(common.into_iter().map(|arc| self.inside(id, arc)));
        let rare = Term::choice(rare.into_iter().map(|arc| self.inside(id, arc)));
        set.extend((rare != Term::NOTHING).then(|| self.rare(&heading, rare)));
        Term::Rule(*self.clauses.entry(set).or_insert_with(|| self.rules.declare(heading)))
    }

    /// A rule for the rare `alternatives` of the rule with `heading`.
    fn rare(&mut self, heading: &Heading, alternatives: Term) -> Term {
        let heading =
            Heading::new(&format!("rare_{}", heading.name), heading.section, Standing::Fixed);
        let rule = *self
            .rarities
            .entry(alternatives.clone())
            .or_insert_with(|| self.rules.declare(heading));
        self.rules.define(rule, alternatives);
        Term::Rule(rule)
    }

    fn token(&self, terminal: Terminal) -> Term {
        let single = |terminal| Term::Tokens(RangeSet::single(terminal));
        let token = self.subjects.get(&terminal).map_or(single(terminal), |&rule| Term::Rule(rule));
        match self.syntax.lexer.layout().filter(|_| self.syntax.wrapping.contains(&terminal)) {
            Some((_, layout)) => {
                Term::sequence([token, Term::choice([Term::EMPTY, single(layout.newline)])])
            }
            None => token,
        }
    }
}

/// The arcs that are rare, if there are several, and the others. A rule of their own tells the
/// reader which forms rest on little evidence, and keeps them from crowding samples.
fn split_rare(arcs: Vec<Arc>) -> (Vec<Arc>, Vec<Arc>) {
    let total: u32 = arcs.iter().map(|arc| arc.count).sum();
    let is_rare = |arc: &Arc| {
        let is_leaf =
            arc.inside.is_none() && arc.next.is_none() || matches!(arc.label, Label::Infix(_));
        !is_leaf && arc.count <= RARE.0 && RARE.1 * arc.count <= total
    };
    let has_several = arcs.iter().filter(|arc| is_rare(arc)).count() >= 2;
    arcs.into_iter().partition(|arc| has_several && is_rare(arc))
}
