//! Other crates' parsers, given the same grammars.

use std::collections::HashMap;

use cfg_core::{Grammar, Partition, Rule, Symbol};
use gearley::forest::NullForest;
use gearley::grammar::InternalGrammar;
use gearley::recognizer::Recognizer;

/// `gearley`, whose tokens are the blocks of characters that the grammar tells apart.
pub(crate) struct Gearley {
    grammar: InternalGrammar,
    partition: Partition,
}

impl Gearley {
    pub(crate) fn new(grammar: &Grammar) -> Self {
        let partition = Partition::new(grammar.classes());
        let mut peer = gearley::grammar::Grammar::new();
        // The tokens come first, so that their numbers are those of the blocks.
        let tokens: Vec<_> = partition.blocks().iter().map(|_| peer.next_sym()).collect();
        let mut symbols: HashMap<Symbol, _> =
            grammar.nonterminals().map(|n| (n.into(), peer.next_sym())).collect();
        for (index, set) in grammar.classes().enumerate() {
            let symbol = match &partition.blocks_in(set)[..] {
                &[only] => tokens[only],
                blocks => {
                    let class = peer.next_sym();
                    blocks.iter().for_each(|&block| _ = peer.rule(class).rhs([tokens[block]]));
                    class
                }
            };
            symbols.insert(cfg_core::Class::new(index).into(), symbol);
        }
        // It cannot prepare a dense grammar unless rules share their beginnings.
        let mut prefixes = HashMap::new();
        let is_dense = grammar.rules().len() > 1000;
        for Rule { head, body } in grammar.rules() {
            let mut body: Vec<_> = body.iter().map(|symbol| symbols[symbol]).collect();
            if let (true, &[a, b, c]) = (is_dense, &body[..]) {
                let prefix = prefixes.entry((a, b)).or_insert_with(|| {
                    let prefix = peer.next_sym();
                    peer.rule(prefix).rhs([a, b]);
                    prefix
                });
                body = vec![*prefix, c];
            }
            peer.rule(symbols[&(*head).into()]).rhs(body);
        }
        peer.set_start(symbols[&grammar.start().into()]);
        Self { grammar: InternalGrammar::from_grammar(&peer), partition }
    }

    /// Its input, which is made outside the timing.
    pub(crate) fn tokens(&self, text: &str) -> Vec<usize> {
        text.chars().filter_map(|c| self.partition.block_of(c.into())).collect()
    }

    pub(crate) fn accepts(&self, tokens: &[usize]) -> bool {
        let mut recognizer = Recognizer::new(&self.grammar, NullForest);
        for (index, &token) in tokens.iter().enumerate() {
            recognizer.lookahead_hint(tokens.get(index + 1).map(|&next| next.into()));
            recognizer.scan(token.into(), ());
            if !recognizer.end_earleme() {
                return false;
            }
        }
        recognizer.is_finished()
    }
}

pub(crate) fn earlgrey(grammar: &Grammar) -> earlgrey::EarleyParser {
    let mut peer = earlgrey::GrammarBuilder::default();
    grammar.nonterminals().for_each(|n| peer.nonterm_try(&name(n.into())));
    for (index, set) in grammar.classes().cloned().enumerate() {
        let matches = move |token: &str| token.chars().all(|c| set.contains(c.into()));
        peer.terminal_try(&name(cfg_core::Class::new(index).into()), matches);
    }
    for Rule { head, body } in grammar.rules() {
        let body: Vec<String> = body.iter().copied().map(name).collect();
        peer.rule_try(&name((*head).into()), &body.iter().map(String::as_str).collect::<Vec<_>>());
    }
    let peer = peer.into_grammar(&name(grammar.start().into()));
    earlgrey::EarleyParser::new(peer.expect("every symbol was declared"))
}

/// `bnf` has no classes, so each lists those of its characters that occur in `text`.
pub(crate) fn bnf(grammar: &Grammar, text: &str) -> bnf::Grammar {
    use bnf::{Expression, Production, Term};
    let term = |symbol: Symbol| Term::Nonterminal(name(symbol));
    let production = |head: Symbol, bodies: Vec<Vec<Term>>| {
        Production::from_parts(term(head), bodies.into_iter().map(Expression::from_parts).collect())
    };
    let rules = grammar.nonterminals().map(|head| {
        let bodies = grammar.rules_of(head).iter().map(|rule| match &rule.body[..] {
            [] => vec![Term::Terminal(String::new())],
            body => body.iter().copied().map(term).collect(),
        });
        production(head.into(), bodies.collect())
    });
    let used: cfg_core::RangeSet = text.chars().collect();
    let classes = grammar.classes().enumerate().map(|(index, set)| {
        let members = set.intersection(&used).union(&set.iter().take(1).collect());
        let bodies = members.iter().map(|t| vec![Term::Terminal(grammar.terminals().join(&[t]))]);
        production(cfg_core::Class::new(index).into(), bodies.collect())
    });
    let mut productions: Vec<Production> = rules.chain(classes).collect();
    productions.swap(0, grammar.start().index());
    bnf::Grammar::from_parts(productions)
}

fn name(symbol: Symbol) -> String {
    format!("{symbol:?}")
}
