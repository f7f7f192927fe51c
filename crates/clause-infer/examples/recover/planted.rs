//! Languages with known grammars, and samples of them.

use std::collections::BTreeSet;

use cfg_core::{Grammar, GrammarBuilder, Parser, Symbol, TerminalKind, Tokenizer};
use rand::seq::IteratorRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub(crate) const WORDS: TerminalKind = TerminalKind::Words(Tokenizer::Spaces);

/// A name, the most tokens in a sample, and rules whose alternatives are equally likely. `noun*30`
/// is a class of 30 words, whose frequencies follow Zipf's law.
pub(crate) const LANGUAGES: &[(&str, usize, &str)] = &[
    ("parentheses", 9, "S: ( S ) | a | S + S"),
    ("operators", 7, "S: S O S | a | b | a | b \n O: + | -"),
    ("if", 16, "S: E ; | if ( E ) S \n E: a | a | E + E"),
    ("dyck", 20, "S: ( ) | [ ] | ( S ) | [ S ] | S S"),
    ("palindromes", 15, "S: c | a S a | b S b | d S d"),
    ("arithmetic", 21, "E: T | T | E + T | E - T \n T: F | F | F | T * F | T / F \n F: n | x | n | x | ( E )"),
    ("lisp", 25, "S: ( ) | ( L ) | ( L ) | ' S \n L: X | X L \n X: atom | num | atom | S"),
    ("regex", 15, "R: C | C | C or R \n C: P | P C \n P: A | A | A | A * | A ? \n A: a | b | . | a | ( R )"),
    ("xml", 30, "E: <a> C </a> | <b> C </b> | <c> C </c> | <br/> \n C: text | E | E C | text E"),
    (
        "json",
        30,
        "V: string | number | true | false | null | { } | [ ] | { M } | [ L ] | { M } | [ L ]
         M: string : V | string : V , M
         L: V | V , L",
    ),
    (
        "while",
        30,
        "S: skip | x := A | x := A | S ; S | while B do S done | if B then S else S fi
         A: x | n | x | n | ( A + A )
         B: true | false | A == A | not B | B and B",
    ),
    (
        "c",
        30,
        "S: id = E ; | id = E ; | return E ; | if ( E ) S | if ( E ) S else S | while ( E ) S | { L }
         L: S | S L
         E: T | T | T + E | T < E
         T: id | num | id | num | ( E )",
    ),
    (
        "calls",
        35,
        "S: id = E ; | C ; | int id ; | return E ; | if ( E ) B | if ( E ) B else B | while ( E ) B
         B: { } | { L } | { L }
         L: S | S L
         C: id ( ) | id ( A )
         A: E | E | E , A
         E: T | T | T | T + E | T * E | T == E
         T: id | num | id | num | id | num | ( E ) | C | - T",
    ),
    (
        "sql",
        25,
        "Q: select F from id | select F from id where C | select F from id where C order by id
         F: * | L
         L: id | id , L
         C: P | P | P and C | P or C
         P: id = V | id < V | id = V | id in ( Q ) | not P
         V: num | str | id",
    ),
    (
        "english",
        25,
        "S: NP VP
         NP: det*5 N | det*5 N | det*5 N | name*20 | det*5 N PP | det*5 N who VP
         N: noun*60 | noun*60 | adj*20 N
         PP: prep*6 NP
         VP: sleep*15 | see*25 NP | see*25 NP | sleep*15 adv*8 | say*5 that S",
    ),
    (
        "agreement",
        25,
        "S: NPs VPs . | NPp VPp . | NPs VPs . | NPp VPp . | does NPs VPp ? | do NPp VPp ?
         NPs: a*3 Ns | the Ns | name*10 | the Ns prep*4 NP
         NPp: these*3 Np | the Np | the Np | the Np prep*4 NP
         Ns: dog*25 | dog*25 | adj*10 dog*25
         Np: dogs*25 | dogs*25 | adj*10 dogs*25
         NP: NPs | NPp
         VPs: runs*8 | sees*10 NP | gives*4 NP NP
         VPp: run*8 | see*10 NP | give*4 NP NP",
    ),
    (
        "homonyms",
        25,
        "S: NP VP | NP VP | NP aux*3 VP | S conj*2 S
         NP: det*4 N | det*4 adj*15 N | pron*6 | det*4 N | NP prep*5 NP
         N: noun*150 | noun*150 | noun*150 | both*10
         V: verb*60 | verb*60 | verb*60 | both*10
         VP: V NP | V NP | walk*20 | V NP adv*10",
    ),
];

pub(crate) struct Planted {
    /// With repeated alternatives, which a `Grammar` would drop.
    rules: Vec<(&'static str, Vec<Vec<&'static str>>)>,
    longest: usize,
}

/// How an inferred grammar compares with a planted one, on 500 distinct sentences of each.
pub(crate) struct Scores {
    pub(crate) recall: f64,
    pub(crate) precision: f64,
}

impl Planted {
    pub(crate) fn named(name: &str) -> Option<Self> {
        let &(_, longest, text) = LANGUAGES.iter().find(|language| language.0 == name)?;
        let rules = text.lines().filter_map(|line| line.trim().split_once(": "));
        let bodies = |text: &'static str| {
            text.split(" | ").map(|body| body.split_whitespace().collect()).collect()
        };
        Some(Self { rules: rules.map(|(head, text)| (head, bodies(text))).collect(), longest })
    }

    /// Distinct sentences, drawn as the paper draws them: evenly from all that are short enough.
    pub(crate) fn sample_evenly(&self, count: usize, seed: u64) -> Vec<String> {
        let grammar = self.grammar(WORDS);
        let all = grammar.words(self.longest).into_iter().flatten().take(100_000);
        let sample = all.choose_multiple(&mut ChaCha8Rng::seed_from_u64(seed), count);
        sample.iter().map(|sentence| grammar.terminals().join(sentence)).collect()
    }

    /// Distinct sentences, drawn by the rules.
    pub(crate) fn sample(&self, count: usize, seed: u64) -> Vec<String> {
        self.draw(count, self.longest, seed)
    }

    /// Scores `inferred` on sentences of up to twice the length of the samples.
    pub(crate) fn score(&self, inferred: &Grammar) -> Scores {
        let share = |judge: &Grammar, sentences: Vec<String>| {
            let parser = Parser::new(judge);
            let accepted =
                sentences.iter().filter(|&sentence| parser.accepts(sentence) == Ok(true));
            accepted.count() as f64 / sentences.len() as f64
        };
        let mut rng = ChaCha8Rng::seed_from_u64(u64::MAX);
        let own = (0..50_000).filter_map(|_| derive(inferred, 2 * self.longest, &mut rng));
        Scores {
            recall: share(inferred, self.draw(500, 2 * self.longest, u64::MAX)),
            precision: share(&self.grammar(inferred.terminals().kind()), distinct(own, 500)),
        }
    }

    fn draw(&self, count: usize, longest: usize, seed: u64) -> Vec<String> {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        distinct((0..1000 * count).filter_map(|_| self.sentence(longest, &mut rng)), count)
    }

    fn sentence(&self, longest: usize, rng: &mut impl Rng) -> Option<String> {
        let (mut words, mut stack) = (Vec::new(), vec![self.rules[0].0]);
        while let Some(symbol) = stack.pop() {
            if let Some((_, bodies)) = self.rules.iter().find(|rule| rule.0 == symbol) {
                stack.extend(bodies[rng.random_range(0..bodies.len())].iter().rev());
            } else if let Some((stem, size)) = class(symbol) {
                words.push(format!("{stem}{}", (size as f64 + 1.0).powf(rng.random()) as usize));
            } else {
                words.push(symbol.to_owned());
            }
            if words.len() + stack.len() > longest {
                return None;
            }
        }
        Some(words.join(" "))
    }

    /// The planted grammar. Over characters, its words have spaces between them.
    pub(crate) fn grammar(&self, kind: TerminalKind) -> Grammar {
        let mut builder = GrammarBuilder::new(kind);
        for (head, bodies) in &self.rules {
            let head = builder.nonterminal(head);
            for symbols in bodies {
                let parts: Vec<_> =
                    symbols.iter().map(|symbol| self.symbol(symbol, &mut builder)).collect();
                let space = builder.body(&[&" "]);
                let body = parts.into_iter().flat_map(|part| space.iter().copied().chain([part]));
                builder.add(head, body.skip(space.len()));
            }
        }
        let start = builder.nonterminal(self.rules[0].0);
        builder.build(start).expect("the symbols come from this builder")
    }

    fn symbol(&self, symbol: &str, builder: &mut GrammarBuilder) -> Symbol {
        let head = builder.nonterminal(symbol);
        if let Some((stem, size)) = class(symbol) {
            for rank in 1..=size {
                builder.rule(head, &[&format!("{stem}{rank}").as_str()]);
            }
        } else if self.rules.iter().all(|rule| rule.0 != symbol) {
            builder.rule(head, &[&symbol]);
        }
        head.into()
    }
}

fn class(symbol: &str) -> Option<(&str, usize)> {
    let (stem, size) = symbol.split_once('*')?;
    Some((stem, size.parse().ok()?))
}

fn distinct(sentences: impl Iterator<Item = String>, count: usize) -> Vec<String> {
    let mut seen = BTreeSet::new();
    sentences.filter(|sentence| seen.insert(sentence.clone())).take(count).collect()
}

/// A sentence with every rule and every word of a class equally likely, unless it grows too long.
fn derive(grammar: &Grammar, longest: usize, rng: &mut impl Rng) -> Option<String> {
    let longest = if grammar.terminals().kind() == WORDS { longest } else { 5 * longest };
    // The exceptions are spoilt examples, which the grammar has to accept.
    let start = grammar.nonterminal("sentence").unwrap_or(grammar.start());
    let (mut sentence, mut stack) = (Vec::new(), vec![Symbol::from(start)]);
    while let Some(symbol) = stack.pop() {
        match symbol {
            Symbol::Class(class) => {
                let set = grammar.class(class);
                sentence.extend(set.nth(rng.random_range(0..set.len())));
            }
            Symbol::Nonterminal(head) => {
                let rules = grammar.rules_of(head);
                stack.extend(rules[rng.random_range(0..rules.len())].body.iter().rev());
            }
        }
        if sentence.len() + stack.len() > longest {
            return None;
        }
    }
    Some(grammar.terminals().join(&sentence))
}
