//! Words as characters, joined by single spaces.

use crate::grammar::{Body, Grammar, Nonterminal, Symbol};

/// Each symbol gets two copies. One puts a space before every word. The other opens the
/// sentence: it derives no empty word, and leaves out the first space.
pub(super) fn spell(grammar: &Grammar) -> Grammar {
    let mut builder = Grammar::builder();
    let inner: Vec<_> = grammar.nonterminals().map(|n| builder.fresh(grammar.name(n))).collect();
    let opening: Vec<Nonterminal> = (grammar.nonterminals())
        .map(|n| builder.fresh(&format!("{}_first", grammar.name(n))))
        .collect();
    let space = builder.class(' '.into());
    let mut words: Vec<Body> = Vec::new();
    for set in grammar.classes() {
        let texts = set.iter().filter_map(|terminal| grammar.terminals().word(terminal));
        let mut bodies: Vec<Body> = texts.map(|word| builder.body(&[&word])).collect();
        if bodies.len() > 1 {
            bodies = vec![Body::from_elem(builder.group(bodies), 1)];
        }
        words.append(&mut bodies);
    }
    let spell = |symbol: &Symbol, is_opening: bool| -> Body {
        match symbol {
            Symbol::Class(class) if is_opening => words[class.index()].clone(),
            Symbol::Class(class) => [&[space], &words[class.index()][..]].concat().into(),
            Symbol::Nonterminal(n) if is_opening => Body::from_elem(opening[n.index()].into(), 1),
            Symbol::Nonterminal(n) => Body::from_elem(inner[n.index()].into(), 1),
        }
    };

    let nullable = grammar.nullable();

    for rule in grammar.rules() {
        builder.add(inner[rule.head.index()], rule.body.iter().flat_map(|s| spell(s, false)));
        let (early, late) = rule.body.split_at(rule.left_corners(&nullable).len());
        // Working from the right and naming each remainder keeps the size linear.
        let mut rest: Body = late.iter().flat_map(|symbol| spell(symbol, false)).collect();
        for symbol in early.iter().rev() {
            let body = spell(symbol, true).into_iter().chain(rest.iter().copied());
            builder.add(opening[rule.head.index()], body);
            rest.insert_many(0, spell(symbol, false));
            if rest.len() > 8 {
                rest = Body::from_elem(builder.group([rest]), 1);
            }
        }
    }
    let mut start = opening[grammar.start().index()];
    if nullable[grammar.start().index()] {
        let sentence = builder.fresh("sentence");
        builder.add(sentence, [start.into()]).add(sentence, []);
        start = sentence;
    }
    builder.finish(start)
}
