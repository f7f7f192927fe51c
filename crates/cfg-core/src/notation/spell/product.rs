//! The product of a grammar over tokens with the states of its lexer.
//!
//! An *instance* is a part of the grammar that is entered in some state. The states in which each
//! can be left are found as a least fixed point, and an instance with one of them is a variant. A
//! guard is first cut down to what can come next, so that most parts have few instances.

use std::collections::VecDeque;

use fixedbitset::FixedBitSet;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::{SmallVec, smallvec};

use super::expected::{Expected, Item};
use super::guards::Guard;
use super::lexemes::{Boundary, Modes};
use super::tokens::{Merging, Place, Progress, Tokens};
use super::variants::{Part, Variant, emit};
use crate::grammar::{Grammar, Nonterminal, Operator, Symbol};
use crate::notation::loss::{Loss, Losses};
use crate::run::LimitExceeded;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Nonterminal(Nonterminal),
    /// The class after the dot.
    Class(Item),
    /// All that is after the dot, less the repetition with which the rule of a star ends.
    Rest(Item),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Entry {
    node: Node,
    place: Place,
    /// Whether the layout's brackets are open around the node or, for a rest, around its rule.
    is_in_brackets: bool,
}

#[derive(Clone, Copy)]
enum Step {
    Symbol(Symbol),
    /// An instance, and the place at which it is left.
    Through(usize, Place),
}

/// The steps through an instance, and where they end.
type Path = (SmallVec<[Step; 2]>, Place);

#[derive(Default)]
struct Instance {
    paths: Vec<Path>,
    exits: Vec<Place>,
    callers: IndexSet<usize, FxBuildHasher>,
    is_waiting: bool,
}

pub(super) struct Product<'g> {
    grammar: &'g Grammar,
    expected: Expected,
    tokens: Tokens<'g>,
    /// The blocks of characters that can come at an item.
    blocks_ahead: FxHashMap<Item, FixedBitSet>,
    instances: IndexMap<Entry, Instance, FxBuildHasher>,
    agenda: VecDeque<usize>,
}

impl<'g> Product<'g> {
    pub(super) fn new(grammar: &'g Grammar, tokens: Tokens<'g>) -> Self {
        Self {
            grammar,
            expected: Expected::new(grammar),
            tokens,
            blocks_ahead: FxHashMap::default(),
            instances: IndexMap::default(),
            agenda: VecDeque::new(),
        }
    }

    /// Gives up after `max_work` rules, counting each again when it is worked out again.
    pub(super) fn spell(mut self, max_work: u64) -> Result<(Grammar, Losses), LimitExceeded> {
        let boundary = Boundary { modes: Modes::default(), guard: Guard::NONE };
        let place = Place { boundary, level: 0, progress: Progress::LineStart };
        let root = self.instance(Entry {
            node: Node::Nonterminal(self.grammar.start()),
            place,
            is_in_brackets: false,
        });
        let mut work = 0;
        while let Some(next) = self.agenda.pop_front() {
            self.instances[next].is_waiting = false;
            let paths = self.paths(next)?;
            work += 1 + paths.len() as u64;
            if work > max_work {
                return Err(LimitExceeded {
                    what: "rules in spelling out tokens",
                    limit: max_work,
                });
            }
            self.update(next, paths);
        }

        let mut whole = Vec::new();
        for exit in self.instances[root].exits.clone() {
            if let Some(rest) = self.tokens.close(exit)? {
                whole.push(
                    [Step::Through(root, exit)]
                        .into_iter()
                        .chain(rest.into_iter().map(Step::Symbol))
                        .collect(),
                );
            }
        }
        let variants = self.variants(whole);
        let (mut builder, losses) = self.tokens.finish();
        let start = emit(variants, &mut builder);
        Ok((builder.build(start).expect("every symbol is the builder's own").trim(), losses))
    }

    /// The ways through an instance, as far as the exits of others are known.
    fn paths(&mut self, caller: usize) -> Result<Vec<Path>, LimitExceeded> {
        let (grammar, entry) =
            (self.grammar, *self.instances.get_index(caller).expect("it exists").0);
        let mut paths = Vec::new();
        match entry.node {
            Node::Nonterminal(head) => {
                let first = grammar.rules().partition_point(|rule| rule.head < head);
                for (rule, original) in (first..).zip(grammar.rules_of(head)) {
                    let rest = Entry { node: Node::Rest(Item { rule, dot: 0 }), ..entry };
                    let again = (self.length(rule) < original.body.len()).then_some(entry);
                    paths.extend(self.chain(caller, rest, again));
                }
            }
            Node::Rest(item) if item.dot == self.length(item.rule) => {
                paths.push((SmallVec::new(), entry.place))
            }
            Node::Rest(item) => {
                let symbol = grammar.rules()[item.rule].body[item.dot];
                let node = symbol.as_nonterminal().map_or(Node::Class(item), Node::Nonterminal);
                let is_in_brackets = entry.is_in_brackets || self.is_bracketed(item);
                let rest = Entry { node: Node::Rest(Item { dot: item.dot + 1, ..item }), ..entry };
                paths = self.chain(caller, Entry { node, is_in_brackets, ..entry }, Some(rest));
            }
            Node::Class(item) => {
                let Symbol::Class(class) = grammar.rules()[item.rule].body[item.dot] else {
                    unreachable!("a class stands after the dot")
                };
                let ahead = self.blocks_ahead(Item { dot: item.dot + 1, ..item }).clone();
                let (class, rivals) = (grammar.class(class), self.expected.rivals(item));
                for (body, exit) in
                    self.tokens.read(class, entry.place, entry.is_in_brackets, rivals, &ahead)?
                {
                    paths.push((body.into_iter().map(Step::Symbol).collect(), exit));
                }
            }
        }
        Ok(paths)
    }

    /// The paths through `first` and then, from each of its exits, through `second`.
    fn chain(&mut self, caller: usize, first: Entry, second: Option<Entry>) -> Vec<Path> {
        let mut paths = Vec::new();
        for (step, place) in self.call(caller, first) {
            match second {
                None => paths.push((smallvec![step], place)),
                Some(second) => {
                    let onward = self.call(caller, Entry { place, ..second }).into_iter();
                    paths.extend(onward.map(|(next, exit)| (smallvec![step, next], exit)));
                }
            }
        }
        paths
    }

    fn call(&mut self, caller: usize, mut entry: Entry) -> Vec<(Step, Place)> {
        if let Node::Rest(item) = entry.node {
            self.blocks_ahead(item);
            let guard = &mut entry.place.boundary.guard;
            *guard = self.tokens.guards().restricted(*guard, &self.blocks_ahead[&item]);
        }
        let callee = self.instance(entry);
        let Instance { exits, callers, .. } = &mut self.instances[callee];
        callers.insert(caller);
        exits.iter().map(|&exit| (Step::Through(callee, exit), exit)).collect()
    }

    fn instance(&mut self, entry: Entry) -> usize {
        self.instances.get_index_of(&entry).unwrap_or_else(|| {
            let (new, _) = self.instances.insert_full(entry, Instance::default());
            self.wake(new);
            new
        })
    }

    fn wake(&mut self, instance: usize) {
        if !std::mem::replace(&mut self.instances[instance].is_waiting, true) {
            self.agenda.push_back(instance);
        }
    }

    fn update(&mut self, index: usize, paths: Vec<Path>) {
        let mut exits = self.instances[index].exits.clone();
        for &(_, exit) in &paths {
            match exits.iter_mut().find(|known| self.is_merged(exit, **known)) {
                Some(Place { boundary: Boundary { guard, .. }, .. }) => {
                    *guard = self.tokens.guards().union(*guard, exit.boundary.guard);
                }
                None => exits.push(exit),
            }
        }
        let instance = &mut self.instances[index];
        instance.paths = paths;
        if exits != instance.exits {
            instance.exits = exits;
            instance.callers.clone().into_iter().for_each(|caller| self.wake(caller));
        }
    }

    fn is_merged(&self, one: Place, other: Place) -> bool {
        let family = |place: Place| Place { boundary: self.tokens.family(place.boundary), ..place };
        one == other || self.tokens.merging == Merging::Exits && family(one) == family(other)
    }

    /// The variants that the alternatives for the `whole` input need, after one for those.
    fn variants(&mut self, whole: Vec<SmallVec<[Step; 2]>>) -> Vec<Variant<'g>> {
        let mut keys = IndexSet::<(usize, Place), FxBuildHasher>::default();
        let parts = |steps: &[Step], keys: &mut IndexSet<_, _>| {
            let part = |step: &Step| match *step {
                Step::Symbol(symbol) => Part::Symbol(symbol),
                Step::Through(instance, exit) => {
                    Part::Variant(1 + keys.insert_full((instance, exit)).0)
                }
            };
            steps.iter().map(part).collect()
        };
        let bodies = whole.iter().map(|steps| parts(steps, &mut keys)).collect();
        let mut variants = vec![Variant { name: Some("text"), bodies }];
        while let Some(&(index, exit)) = keys.get_index(variants.len() - 1) {
            let (entry, instance) = self.instances.get_index(index).expect("it exists");
            let paths =
                Vec::from_iter(instance.paths.iter().filter(|(_, own)| self.is_merged(*own, exit)));
            if paths.iter().any(|(_, own)| *own != exit) {
                self.tokens.lose(Loss::Spacing);
            }
            let name = match entry.node {
                Node::Nonterminal(n) if self.grammar.operator(n).is_none() => {
                    Some(self.grammar.name(n))
                }
                _ => None,
            };
            variants.push(Variant {
                name,
                bodies: paths.iter().map(|(steps, _)| parts(steps, &mut keys)).collect(),
            });
        }
        variants
    }

    fn blocks_ahead(&mut self, item: Item) -> &FixedBitSet {
        self.blocks_ahead
            .entry(item)
            .or_insert_with(|| self.tokens.first_blocks(self.expected.ahead(item)))
    }

    /// The length of a rule, less the repetition with which that of a star ends.
    fn length(&self, rule: usize) -> usize {
        let rule = &self.grammar.rules()[rule];
        let is_star = self.grammar.operator(rule.head) == Some(Operator::Star);
        rule.body.len().saturating_sub(is_star.into())
    }

    /// Whether the rule itself has opened one of the layout's brackets before the dot.
    fn is_bracketed(&self, Item { rule, dot }: Item) -> bool {
        let Some((layout, _)) = self.tokens.lexer.layout() else { return false };
        let token = |symbol: &Symbol| match *symbol {
            Symbol::Class(class) => {
                self.grammar.class(class).as_single().map(|t| self.tokens.lexer.base(t))
            }
            Symbol::Nonterminal(_) => None,
        };
        let passed = || self.grammar.rules()[rule].body[..dot].iter().filter_map(token);
        let count = |wanted| passed().filter(|&token| token == wanted).count();
        layout.brackets.iter().any(|&(open, close)| count(open) > count(close))
    }
}
