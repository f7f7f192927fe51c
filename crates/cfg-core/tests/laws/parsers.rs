//! Every engine agrees with brute force: on the language, on faults and on trees.

use std::collections::{BTreeSet, HashMap, HashSet};

use cfg_core::parse::{Earley, EarleyChart, Label, Node, ParseError, Tree, TreeCount};
use cfg_core::{Grammar, GrammarBuilder, Nonterminal, Parser, RangeSet, Symbol, Terminal};
use num_bigint::BigUint;
use proptest::prelude::*;

use crate::brute::{self, Language};
use crate::random;

pub(crate) const ABC: [Terminal; 3] = [0x61, 0x62, 0x63];

pub(crate) fn words(alphabet: &[Terminal], longest: usize) -> Vec<Vec<Terminal>> {
    let mut words = vec![vec![]];
    let mut next = 0;
    while words[next].len() < longest {
        let stem = words[next].clone();
        words.extend(alphabet.iter().map(|&terminal| [&stem[..], &[terminal]].concat()));
        next += 1;
    }
    words
}

/// Counts trees from the top down. `None` is infinity: a part that derives itself.
struct Counter<'a> {
    grammar: &'a Grammar,
    languages: Vec<Language>,
    counts: HashMap<(Nonterminal, Vec<Terminal>), Option<BigUint>>,
}

impl Counter<'_> {
    fn derives(&self, symbols: &[Symbol], word: &[Terminal]) -> bool {
        match symbols {
            [] => word.is_empty(),
            [Symbol::Class(c)] => matches!(word, [t] if self.grammar.class(*c).contains(*t)),
            [Symbol::Nonterminal(n)] => self.languages[n.index()].contains(word),
            _ => (0..=word.len()).any(|i| self.divides(symbols, word, i)),
        }
    }

    fn divides(&self, symbols: &[Symbol], word: &[Terminal], at: usize) -> bool {
        self.derives(&symbols[..1], &word[..at]) && self.derives(&symbols[1..], &word[at..])
    }

    fn count(&mut self, symbols: &[Symbol], word: &[Terminal]) -> Option<BigUint> {
        match *symbols {
            _ if !self.derives(symbols, word) => Some(BigUint::ZERO),
            [] | [Symbol::Class(_)] => Some(1_u32.into()),
            [Symbol::Nonterminal(head)] => {
                if let Some(known) = self.counts.get(&(head, word.to_vec())) {
                    return known.clone();
                }
                self.counts.insert((head, word.to_vec()), None);
                let rules = self.grammar.rules_of(head);
                let sum: Option<BigUint> = rules.iter().map(|r| self.count(&r.body, word)).sum();
                self.counts.insert((head, word.to_vec()), sum.clone());
                sum
            }
            _ => {
                let mut sum = BigUint::ZERO;
                for i in 0..=word.len() {
                    if self.divides(symbols, word, i) {
                        sum += self.count(&symbols[..1], &word[..i])?
                            * self.count(&symbols[1..], &word[i..])?;
                    }
                }
                Some(sum)
            }
        }
    }
}

pub(crate) fn assert_is_derivation(tree: &Tree, grammar: &Grammar, word: &[Terminal]) {
    assert_eq!((tree.root().nonterminal(), tree.sentence()), (Some(grammar.start()), word));
    let matches = |(child, &symbol): (Node<'_>, &Symbol)| match (child.label(), symbol) {
        (Label::Terminal(terminal), Symbol::Class(class)) => {
            grammar.class(class).contains(terminal)
        }
        _ => child.nonterminal().map(Symbol::from) == Some(symbol),
    };
    for node in tree.nodes() {
        let Some(head) = node.nonterminal() else { continue };
        let rules =
            node.rule().map_or(grammar.rules_of(head), |rule| &grammar.rules()[rule..=rule]);
        assert!(rules.iter().any(|rule| {
            (rule.head, rule.body.len()) == (head, node.children().count())
                && node.children().zip(&rule.body).all(matches)
        }));
    }
}

/// A grammar of the non-empty beginnings of `grammar`'s sentences.
fn prefixes(grammar: &Grammar) -> Grammar {
    let grammar = grammar.trim();
    let (mut builder, copy) = copy(&grammar);
    let cut: Vec<_> = grammar.nonterminals().map(|_| builder.fresh("cut")).collect();
    for rule in grammar.rules() {
        for (dot, &symbol) in rule.body.iter().enumerate() {
            let last = symbol.as_nonterminal().map_or(copy(symbol), |n| cut[n.index()].into());
            let before = rule.body[..dot].iter().map(|&symbol| copy(symbol));
            builder.add(cut[rule.head.index()], before.chain([last]));
        }
    }
    builder.build(cut[grammar.start().index()]).unwrap()
}

/// A builder that holds `grammar`, and the way from the grammar's symbols to the builder's.
fn copy(grammar: &Grammar) -> (GrammarBuilder, impl Fn(Symbol) -> Symbol + use<>) {
    let mut builder = Grammar::builder();
    grammar.nonterminals().for_each(|n| _ = builder.nonterminal(grammar.name(n)));
    let classes: Vec<Symbol> = grammar.classes().map(|set| builder.class(set.clone())).collect();
    let copy = move |s| if let Symbol::Class(class) = s { classes[class.index()] } else { s };
    for rule in grammar.rules() {
        builder.add(rule.head, rule.body.iter().map(|&symbol| copy(symbol)));
    }
    (builder, copy)
}

proptest! {
    #![proptest_config(random::config(400))]

    #[test]
    fn parsers_accept_the_language(grammar in random::grammar()) {
        let language = brute::language(&grammar, 5);
        let (parser, earley) = (Parser::new(&grammar), Earley::new(&grammar));
        let mut chart = EarleyChart::default();
        for word in words(&ABC, 5) {
            prop_assert_eq!(earley.accepts(&word, &mut chart)?, language.contains(&word));
            prop_assert_eq!(parser.accepts(&word)?, language.contains(&word));
        }
    }

    #[test]
    fn forests_hold_exactly_the_derivations(grammar in random::grammar()) {
        let languages = brute::languages(&grammar, 5);
        let language = languages[grammar.start().index()].clone();
        let mut counter = Counter { grammar: &grammar, languages, counts: HashMap::new() };
        let parser = Parser::new(&grammar);
        for word in language.iter().step_by(1 + language.len() / 25) {
            let count = counter.count(&[grammar.start().into()], word);
            let count = count.map_or(TreeCount::Infinite, TreeCount::Finite);
            let forest = parser.forest(word)?;
            prop_assert_eq!(&forest.count()?, &count);
            prop_assert_eq!(forest.is_ambiguous(), count > 1.into());

            let trees: Vec<Tree> = forest.derivations().take(20).collect::<Result<_, _>>()?;
            prop_assert_eq!(TreeCount::from(trees.len() as u64), count.min(20.into()));
            prop_assert_eq!(trees.iter().collect::<HashSet<_>>().len(), trees.len());
            for tree in trees.iter().chain([&parser.derivation(word)?]) {
                assert_is_derivation(tree, &grammar, word);
            }
        }
    }

    #[test]
    fn a_rejection_names_the_first_fault_and_what_could_come(grammar in random::grammar()) {
        let (language, parser) = (brute::language(&grammar, 4), Parser::new(&grammar));
        let viable: BTreeSet<_> = brute::language(&prefixes(&grammar), 5);
        for word in words(&[0x61, 0x62, 0x63, 0x64], 4).iter().filter(|w| !language.contains(*w)) {
            let Err(ParseError::Rejected(rejection)) = parser.check(word) else { panic!() };
            let good = (1..=word.len()).take_while(|&end| viable.contains(&word[..end])).count();
            let continues = |&terminal: &Terminal| viable.contains(&[&word[..good], &[terminal]].concat());
            prop_assert_eq!(rejection.position(), good);
            prop_assert_eq!(rejection.expected(), &ABC.into_iter().filter(continues).collect());
            prop_assert_eq!(rejection.could_end(), language.contains(&word[..good]));
        }
    }

    /// A word is moved across the boundary between two blocks of origins, by a rule with so many
    /// terminals that they must share bits of lookahead.
    #[test]
    fn neither_position_nor_a_large_alphabet_matters(grammar in random::grammar(), shift in 187..192_u32, twin in 0x178..0x180_u32) {
        let padding: Vec<Terminal> = (0x100..0x100 + shift).collect();
        let (mut builder, _) = copy(&grammar);
        let start = builder.fresh("padded");
        let body: Vec<_> = padding.iter().map(|&t| builder.class(RangeSet::single(t))).collect();
        builder.add(start, body.into_iter().chain([grammar.start().into()]));
        let (plain, padded) = (Parser::new(&grammar), Parser::new(&builder.build(start)?));
        let count = |parser: &Parser, word: &[Terminal]| parser.forest(word).ok().map(|f| f.count());
        // Some of the twins share a bit with `a`, `b` or `c`.
        for word in words(&[0x61, 0x62, twin], 5).iter().step_by(3) {
            prop_assert_eq!(count(&padded, &[&padding[..], word].concat()), count(&plain, word));
        }
    }
}
