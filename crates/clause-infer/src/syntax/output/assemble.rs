//! One rule for each state of the network. [`readable`] then leaves the few that a reader needs.
//!
//! An arc becomes the alternative `label next`, or `next label` for the suffix of an operand. A
//! base becomes a unit rule. Lists and bodies are written from their [bigrams](super::order)
//! instead.

use std::collections::{BTreeMap, BTreeSet};

use cfg_core::lexer::Lexer;
use cfg_core::{Body, Condition, Grammar, GrammarBuilder, Nonterminal, RangeSet, Symbol, Terminal};
use indexmap::IndexMap;
use smallvec::smallvec;

use super::fillers::Fillers;
use super::order::Bigrams;
use crate::reach::reachable;
use crate::syntax::nesting::Pairs;
use crate::syntax::network::{Arc, Network, StateId, Usage};
use crate::syntax::phrases::{Bracket, ClauseKind, Label, Lead, Sort};
use crate::syntax::scopes::{Scope, ScopeRestriction};

/// A rare alternative has at most this many uses.
const RARE_USES: u32 = 8;
/// It also has at most one in this many of the uses of its state.
const RARE_ONE_IN: u32 = 20;

/// The state of each sort that reads most has the name that a reader looks for.
const PRINCIPAL: [(&[Sort], &str); 3] = [
    (&[Sort::Body], "block"),
    (&[Sort::Value, Sort::Operation], "expression"),
    (&[Sort::Operand], "operand"),
];

/// All that was learnt of a language.
pub(crate) struct Analysis<'a, 't> {
    pub(crate) lexer: &'a Lexer,
    pub(crate) pairs: &'a Pairs,
    /// The tokens after which a line break ends nothing.
    pub(crate) wrapping: &'a BTreeSet<Terminal>,
    pub(crate) restrictions: &'a [ScopeRestriction],
    pub(crate) network: &'a Network,
    pub(crate) usage: &'a Usage<'t>,
}

struct Assembler<'a, 't> {
    analysis: &'a Analysis<'a, 't>,
    builder: GrammarBuilder,
    /// The tokens that each arc of an open class takes.
    fillers: BTreeMap<(StateId, Label), RangeSet>,
    states: IndexMap<StateId, Nonterminal>,
    names: BTreeMap<StateId, &'static str>,
    /// The rules that are known by their stem and their alternatives.
    choices: BTreeMap<(&'static str, BTreeSet<Body>), Nonterminal>,
    scopes: BTreeMap<Scope, BTreeSet<Nonterminal>>,
    /// The rule of each restricted token.
    subjects: BTreeMap<Terminal, Nonterminal>,
}

/// `grammar` for people. The rules of rare forms stay apart.
pub(crate) fn readable(grammar: &Grammar) -> Grammar {
    let is_principal = |name: &str| PRINCIPAL.iter().any(|&(_, own)| own == name);
    grammar.readable_keeping(|name| {
        is_principal(name) || ["start", "statement"].contains(&name) || name.starts_with("rare_")
    })
}

impl Analysis<'_, '_> {
    pub(crate) fn grammar(&self) -> Option<Grammar> {
        let Self { lexer, network, usage, .. } = *self;
        let (mut places, mut fillers) =
            (Fillers::new(lexer, usage.tokens.values()), BTreeMap::new());
        let states = usage.states(network);
        let principal = |&(sorts, name): &(&[Sort], _)| {
            let uses =
                |&id: &StateId| usage.arcs(network, id).iter().map(|arc| arc.count).sum::<u32>();
            let busiest = |&sort| {
                states
                    .iter()
                    .copied()
                    .filter(|&id| network.sort(id) == sort && network.is_start(id))
                    .max_by_key(uses)
            };
            Some((sorts.iter().find_map(busiest)?, name))
        };
        let names = PRINCIPAL.iter().filter_map(principal).collect();
        for &id in &states {
            for arc in usage.arcs(network, id) {
                if let (Label::Any(_), Some(tokens)) =
                    (arc.label, usage.tokens.get(&(id, arc.label)))
                {
                    fillers.insert((id, arc.label), places.allowed(tokens));
                }
            }
        }
        let mut assembler = Assembler {
            analysis: self,
            builder: GrammarBuilder::new(places.builder.build().ok()?),
            fillers,
            states: IndexMap::new(),
            names,
            choices: BTreeMap::new(),
            scopes: BTreeMap::new(),
            subjects: BTreeMap::new(),
        };
        let start = assembler.define_all();
        let Assembler { mut builder, scopes, subjects, .. } = assembler;
        let free = builder.clone().build(start).ok()?;
        for ScopeRestriction { subject, allowed, forbidden } in self.restrictions {
            // A rule that a condition names is never tidied away, so it names only those that matter.
            let (subject, around) = (subjects[subject], ancestors(&free, subjects[subject]));
            let [allowed, forbidden] = [allowed, forbidden].map(|own| {
                let rules = own.iter().filter_map(|scope| scopes.get(scope)).flatten();
                rules.copied().filter(|rule| around.contains(rule)).collect()
            });
            builder.condition(Condition::Within { subject, allowed, forbidden });
        }
        builder.build(start).ok()
    }
}

impl Assembler<'_, '_> {
    /// Returns the start symbol.
    fn define_all(&mut self) -> Nonterminal {
        let Analysis { network, usage, restrictions, .. } = *self.analysis;
        let start = self.builder.fresh("start");
        self.scopes.entry(Scope::Example).or_default().insert(start);
        for &ScopeRestriction { subject, .. } in restrictions {
            let token = self.builder.class(RangeSet::single(subject));
            let rule = self.choice("confined", [smallvec![token]]);
            self.subjects.insert(subject, rule);
        }
        let example = self.state(Network::START);
        self.builder.add(start, [example.into()]);

        let mut next = 0;
        while let Some((&id, &rule)) = self.states.get_index(next) {
            next += 1;
            let (sort, arcs) = (network.sort(id), usage.arcs(network, id));
            let mut bodies = match sort.is_sequence() && !arcs.is_empty() {
                true => self.sequence(id),
                false => self.by_rarity(sort, arcs, |this, arc| this.alternative(id, arc)),
            };
            bodies.extend(network.base(id).map(|base| smallvec![self.state(base).into()]));
            bodies.into_iter().for_each(|body| _ = self.builder.add(rule, body));
        }
        start
    }

    /// The rule of a state, or of its base if it has nothing of its own.
    fn state(&mut self, id: StateId) -> Nonterminal {
        let Analysis { network, usage, .. } = *self.analysis;
        let id = network.base(id).filter(|_| usage.arcs(network, id).is_empty()).unwrap_or(id);
        let stem = self.names.get(&id).copied().unwrap_or("state");
        *self.states.entry(id).or_insert_with(|| self.builder.fresh(stem))
    }

    fn choice(
        &mut self,
        stem: &'static str,
        bodies: impl IntoIterator<Item = Body>,
    ) -> Nonterminal {
        let key = (stem, BTreeSet::from_iter(bodies));
        *self.choices.entry(key).or_insert_with_key(|(_, bodies)| {
            let rule = self.builder.fresh(stem);
            bodies.iter().for_each(|body| _ = self.builder.add(rule, body.clone()));
            rule
        })
    }

    /// The body of each of `arcs`, with the rare ones under a rule of their own.
    fn by_rarity(
        &mut self,
        sort: Sort,
        arcs: Vec<Arc>,
        body: impl Fn(&mut Self, Arc) -> Body,
    ) -> Vec<Body> {
        let (rare, common) = split_rare(arcs);
        let [rare, mut bodies] =
            [rare, common].map(|arcs| Vec::from_iter(arcs.into_iter().map(|arc| body(self, arc))));
        let stem = match sort {
            Sort::Body | Sort::Statement => "rare_statement",
            Sort::List(_) => "rare_item",
            Sort::Value | Sort::Operation => "rare_expression",
            Sort::Operand | Sort::Receiver => "rare_operand",
            _ => "rare_part",
        };
        bodies.extend((!rare.is_empty()).then(|| smallvec![self.choice(stem, rare).into()]));
        bodies
    }

    fn alternative(&mut self, id: StateId, arc: Arc) -> Body {
        let mut body = match arc.label {
            Label::Token(own)
            | Label::Infix(own)
            | Label::Connective(own)
            | Label::Prefix(own)
            | Label::Postfix(own) => self.token(own),
            Label::Any(_) => smallvec![self.builder.class(self.fillers[&(id, arc.label)].clone())],
            Label::Select(mark) => {
                let words = self.analysis.usage.tokens[&(id, arc.label)].iter();
                let words = self.builder.class(words.map(|token| token.terminal).collect());
                self.token(mark).into_iter().chain([words]).collect()
            }
            Label::Suffix(Some(mark), _) => {
                self.token(mark).into_iter().chain(self.inside(id, arc)).collect()
            }
            _ => self.inside(id, arc),
        };
        if let Some(next) = arc.next {
            let at = if arc.label.is_suffix() { 0 } else { body.len() };
            body.insert(at, self.state(next).into());
        }
        body
    }

    /// The symbols for what `arc` holds, with any brackets.
    fn inside(&mut self, id: StateId, arc: Arc) -> Body {
        let Some(start) = arc.inside else { return Body::new() };
        let (inside, outer) = (self.state(start), self.analysis.network.sort(id));
        let scope = match arc.label {
            Label::Value(_) => Some(Scope::Value),
            Label::Clause(ClauseKind { lead: Lead::Keyword(keyword), .. }) if !outer.is_list() => {
                Some(Scope::Statement(keyword))
            }
            _ => None,
        };
        if let Some(scope) = scope {
            self.scopes.entry(scope).or_default().insert(inside);
        }
        match arc.label.bracket() {
            Some(bracket) => self.group(bracket, arc, inside.into()),
            None => smallvec![inside.into()],
        }
    }

    /// A keyword pair gets a rule of its own, which a condition can name.
    fn group(&mut self, bracket: Bracket, arc: Arc, inside: Symbol) -> Body {
        let (open, close) = (bracket.open, self.analysis.pairs.closer(bracket.open));
        let lexer = self.analysis.lexer;
        let touching = lexer.terminals().find(|&own| own != open && lexer.base(own) == open);
        let mut body = self.token(touching.filter(|_| arc.label.is_suffix()).unwrap_or(open));
        body.push(inside);
        body.extend(self.token(close));
        if !lexer.kind(open).is_literal() || !lexer.name(open).starts_with(char::is_alphabetic) {
            return body;
        }
        let rule = self.choice(if bracket.is_marked { "marked_pair" } else { "pair" }, [body]);
        self.scopes.entry(Scope::KeywordPair(bracket)).or_default().insert(rule);
        smallvec![rule.into()]
    }

    /// The alternatives of a list or a body, with one rule for each set of labels that may come
    /// next.
    fn sequence(&mut self, id: StateId) -> Vec<Body> {
        let Analysis { lexer, network, usage, .. } = *self.analysis;
        debug_assert!(network.sort(id).is_sequence());
        let (bigrams, sort) = (Bigrams::new(&usage.sequences[&id]), network.sort(id));
        let followers = if sort.is_list() { bigrams.of_items() } else { bigrams.of_statements() };
        let comma = lexer.literal(",").filter(|_| sort.is_list());
        let comma = comma.map_or_else(Body::new, |own| self.token(own));
        let (mut rests, is_principal) = (IndexMap::new(), self.names.contains_key(&id));
        for (_, set) in followers.iter().filter(|(label, _)| **label != Label::End) {
            rests.entry(set).or_insert_with(|| self.builder.fresh("rest"));
        }
        let alternatives = |this: &mut Self, set: &BTreeSet<Label>, separator: &Body| {
            let mut clauses = BTreeMap::<Nonterminal, Vec<Arc>>::new();
            for arc in set.iter().filter_map(|&label| network.arc(id, label)) {
                clauses.entry(rests[&followers[&arc.label]]).or_default().push(arc);
            }
            let most = clauses
                .values()
                .map(Vec::len)
                .max()
                .filter(|_| is_principal && set == &followers[&Label::End]);
            let goes_on = clauses.into_iter().map(|(rest, arcs)| {
                let stem = if Some(arcs.len()) == most { "statement" } else { "clause" };
                let bodies = this.by_rarity(sort, arcs, |this, arc| this.inside(id, arc));
                let clause = this.choice(stem, bodies);
                separator.iter().copied().chain([clause.into(), rest.into()]).collect()
            });
            let trailing = set.contains(&Label::TrailingComma).then_some(comma.clone());
            let end = set.contains(&Label::End).then_some(Body::new());
            Vec::from_iter(goes_on.chain(trailing).chain(end))
        };
        for (set, &rule) in &rests {
            alternatives(self, set, &comma)
                .into_iter()
                .for_each(|own| _ = self.builder.add(rule, own));
        }
        alternatives(self, &followers[&Label::End], &Body::new())
    }

    /// The symbols for `terminal`: its own rule if it is restricted, and any line break that may
    /// follow.
    fn token(&mut self, terminal: Terminal) -> Body {
        let mut single = |terminal| self.builder.class(RangeSet::single(terminal));
        let token =
            self.subjects.get(&terminal).map_or_else(|| single(terminal), |&rule| rule.into());
        match self.analysis.lexer.layout().filter(|_| self.analysis.wrapping.contains(&terminal)) {
            Some((_, layout)) => {
                let newline = smallvec![single(layout.newline)];
                smallvec![token, self.builder.optional([newline])]
            }
            None => smallvec![token],
        }
    }
}

/// The nonterminals that can have `subject` below them.
fn ancestors(grammar: &Grammar, subject: Nonterminal) -> BTreeSet<Nonterminal> {
    let mut users = vec![Vec::new(); grammar.nonterminals().len()];
    for rule in grammar.rules() {
        rule.nonterminals().for_each(|used| users[used.index()].push(rule.head));
    }
    let users = |used: Nonterminal| users[used.index()].iter().copied();
    reachable(users(subject), users)
}

/// The arcs that are rare, if there are several, and the others. A rule of their own tells the
/// reader which forms rest on little evidence, and keeps them from crowding samples.
fn split_rare(arcs: Vec<Arc>) -> (Vec<Arc>, Vec<Arc>) {
    let total: u32 = arcs.iter().map(|arc| arc.count).sum();
    let is_rare = |arc: &Arc| {
        let is_leaf =
            arc.inside.is_none() && arc.next.is_none() || matches!(arc.label, Label::Infix(_));
        !is_leaf && arc.count <= RARE_USES && RARE_ONE_IN * arc.count <= total
    };
    let has_several = arcs.iter().filter(|arc| is_rare(arc)).count() >= 2;
    arcs.into_iter().partition(|arc| has_several && is_rare(arc))
}
