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

use super::expected::{ExpectedTokens, RulePosition};
use super::guards::Guard;
use super::lexemes::{Boundary, ModeStackId};
use super::tokens::{LexerState, Merging, TokenProgress, TokenScans};
use super::variants::{Variant, VariantPart, emit};
use crate::grammar::{Grammar, Nonterminal, Operator, Symbol};
use crate::ids::id;
use crate::notation::loss::{Loss, Losses};
use crate::run::LimitExceeded;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum ProductNode {
    Nonterminal(Nonterminal),
    /// The class after the dot.
    Class(RulePosition),
    /// All that is after the dot, less the repetition with which the rule of a star ends.
    Rest(RulePosition),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct ProductEntry {
    node: ProductNode,
    place: LexerState,
    /// Whether the layout's brackets are open around the node or, for a rest, around its rule.
    is_in_brackets: bool,
}

#[derive(Clone, Copy)]
enum ProductStep {
    Symbol(Symbol),
    /// An instance, and the place at which it is left.
    Through(InstanceId, LexerState),
}

/// The steps through an instance, and where they end.
type Traversal = (SmallVec<[ProductStep; 2]>, LexerState);

id! {
    struct InstanceId
}

#[derive(Default)]
struct Instance {
    paths: Vec<Traversal>,
    exits: Vec<LexerState>,
    callers: IndexSet<InstanceId, FxBuildHasher>,
    is_waiting: bool,
}

pub(super) struct Product<'g> {
    grammar: &'g Grammar,
    expected: ExpectedTokens,
    tokens: TokenScans<'g>,
    /// The blocks of characters that can come at an item.
    blocks_ahead: FxHashMap<RulePosition, FixedBitSet>,
    instances: IndexMap<ProductEntry, Instance, FxBuildHasher>,
    agenda: VecDeque<InstanceId>,
}

impl<'g> Product<'g> {
    pub(super) fn new(grammar: &'g Grammar, tokens: TokenScans<'g>) -> Self {
        Self {
            grammar,
            expected: ExpectedTokens::new(grammar),
            tokens,
            blocks_ahead: FxHashMap::default(),
            instances: IndexMap::default(),
            agenda: VecDeque::new(),
        }
    }

    /// Gives up after `max_work` rules, counting each again when it is worked out again.
    pub(super) fn spell(mut self, max_work: u64) -> Result<(Grammar, Losses), LimitExceeded> {
        let boundary = Boundary { modes: ModeStackId::default(), guard: Guard::NONE };
        let place = LexerState { boundary, level: 0, progress: TokenProgress::LineStart };
        let root = self.instance(ProductEntry {
            node: ProductNode::Nonterminal(self.grammar.start()),
            place,
            is_in_brackets: false,
        });
        let mut work = 0;
        while let Some(next) = self.agenda.pop_front() {
            self.instances[next.index()].is_waiting = false;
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
        for exit in self.instances[root.index()].exits.clone() {
            if let Some(rest) = self.tokens.close(exit)? {
                whole.push(
                    [ProductStep::Through(root, exit)]
                        .into_iter()
                        .chain(rest.into_iter().map(ProductStep::Symbol))
                        .collect(),
                );
            }
        }
        let variants = self.variants(whole);
        let (mut builder, losses) = self.tokens.finish();
        let start = emit(variants, &mut builder);
        Ok((builder.finish(start).trim(), losses))
    }

    /// The ways through an instance, as far as the exits of others are known.
    fn paths(&mut self, caller: InstanceId) -> Result<Vec<Traversal>, LimitExceeded> {
        let (grammar, entry) =
            (self.grammar, *self.instances.get_index(caller.index()).expect("it exists").0);
        let mut paths = Vec::new();
        match entry.node {
            ProductNode::Nonterminal(head) => {
                for (rule, original) in grammar.rule_numbers(head).zip(grammar.rules_of(head)) {
                    let rest = ProductEntry {
                        node: ProductNode::Rest(RulePosition { rule, dot: 0 }),
                        ..entry
                    };
                    let again = (self.length(rule) < original.body.len()).then_some(entry);
                    paths.extend(self.chain(caller, rest, again));
                }
            }
            ProductNode::Rest(item) if item.dot == self.length(item.rule) => {
                paths.push((SmallVec::new(), entry.place))
            }
            ProductNode::Rest(item) => {
                let symbol = grammar.rules()[item.rule].body[item.dot];
                let node = symbol
                    .as_nonterminal()
                    .map_or(ProductNode::Class(item), ProductNode::Nonterminal);
                let is_in_brackets = entry.is_in_brackets || self.is_bracketed(item);
                let rest = ProductEntry {
                    node: ProductNode::Rest(RulePosition { dot: item.dot + 1, ..item }),
                    ..entry
                };
                paths =
                    self.chain(caller, ProductEntry { node, is_in_brackets, ..entry }, Some(rest));
            }
            ProductNode::Class(item) => {
                let Symbol::Class(class) = grammar.rules()[item.rule].body[item.dot] else {
                    unreachable!("a class stands after the dot")
                };
                let ahead = self.blocks_ahead(RulePosition { dot: item.dot + 1, ..item }).clone();
                let (class, rivals) = (grammar.class(class), self.expected.rivals(item));
                for (body, exit) in
                    self.tokens.read(class, entry.place, entry.is_in_brackets, rivals, &ahead)?
                {
                    paths.push((body.into_iter().map(ProductStep::Symbol).collect(), exit));
                }
            }
        }
        Ok(paths)
    }

    /// The paths through `first` and then, from each of its exits, through `second`.
    fn chain(
        &mut self,
        caller: InstanceId,
        first: ProductEntry,
        second: Option<ProductEntry>,
    ) -> Vec<Traversal> {
        let mut paths = Vec::new();
        for (step, place) in self.call(caller, first) {
            match second {
                None => paths.push((smallvec![step], place)),
                Some(second) => {
                    let onward = self.call(caller, ProductEntry { place, ..second }).into_iter();
                    paths.extend(onward.map(|(next, exit)| (smallvec![step, next], exit)));
                }
            }
        }
        paths
    }

    fn call(
        &mut self,
        caller: InstanceId,
        mut entry: ProductEntry,
    ) -> Vec<(ProductStep, LexerState)> {
        if let ProductNode::Rest(item) = entry.node {
            self.blocks_ahead(item);
            let guard = &mut entry.place.boundary.guard;
            *guard = self.tokens.guards().restricted(*guard, &self.blocks_ahead[&item]);
        }
        let callee = self.instance(entry);
        let Instance { exits, callers, .. } = &mut self.instances[callee.index()];
        callers.insert(caller);
        exits.iter().map(|&exit| (ProductStep::Through(callee, exit), exit)).collect()
    }

    fn instance(&mut self, entry: ProductEntry) -> InstanceId {
        self.instances.get_index_of(&entry).map(InstanceId::new).unwrap_or_else(|| {
            let new = InstanceId::new(self.instances.insert_full(entry, Instance::default()).0);
            self.wake(new);
            new
        })
    }

    fn wake(&mut self, instance: InstanceId) {
        if !std::mem::replace(&mut self.instances[instance.index()].is_waiting, true) {
            self.agenda.push_back(instance);
        }
    }

    fn update(&mut self, index: InstanceId, paths: Vec<Traversal>) {
        let mut exits = self.instances[index.index()].exits.clone();
        for &(_, exit) in &paths {
            match exits.iter_mut().find(|known| self.is_merged(exit, **known)) {
                Some(LexerState { boundary: Boundary { guard, .. }, .. }) => {
                    *guard = self.tokens.guards().union(*guard, exit.boundary.guard);
                }
                None => exits.push(exit),
            }
        }
        let instance = &mut self.instances[index.index()];
        instance.paths = paths;
        if exits != instance.exits {
            instance.exits = exits;
            instance.callers.clone().into_iter().for_each(|caller| self.wake(caller));
        }
    }

    fn is_merged(&self, one: LexerState, other: LexerState) -> bool {
        let family = |place: LexerState| LexerState {
            boundary: self.tokens.family(place.boundary),
            ..place
        };
        one == other || self.tokens.merging == Merging::Exits && family(one) == family(other)
    }

    /// The variants that the alternatives for the `whole` input need, after one for those.
    fn variants(&mut self, whole: Vec<SmallVec<[ProductStep; 2]>>) -> Vec<Variant<'g>> {
        let mut keys = IndexSet::<(InstanceId, LexerState), FxBuildHasher>::default();
        let parts = |steps: &[ProductStep], keys: &mut IndexSet<_, _>| {
            let part = |step: &ProductStep| match *step {
                ProductStep::Symbol(symbol) => VariantPart::Symbol(symbol),
                ProductStep::Through(instance, exit) => {
                    VariantPart::Variant(1 + keys.insert_full((instance, exit)).0)
                }
            };
            steps.iter().map(part).collect()
        };
        let bodies = whole.iter().map(|steps| parts(steps, &mut keys)).collect();
        let mut variants = vec![Variant { name: Some("text"), bodies }];
        while let Some(&(index, exit)) = keys.get_index(variants.len() - 1) {
            let (entry, instance) = self.instances.get_index(index.index()).expect("it exists");
            let paths =
                Vec::from_iter(instance.paths.iter().filter(|(_, own)| self.is_merged(*own, exit)));
            if paths.iter().any(|(_, own)| *own != exit) {
                self.tokens.lose(Loss::Spacing);
            }
            let name = match entry.node {
                ProductNode::Nonterminal(n) if self.grammar.operator(n).is_none() => {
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

    fn blocks_ahead(&mut self, item: RulePosition) -> &FixedBitSet {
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
    fn is_bracketed(&self, RulePosition { rule, dot }: RulePosition) -> bool {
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
