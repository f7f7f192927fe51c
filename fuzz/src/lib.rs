//! What the fuzz targets share: grammars from raw bytes, and checks on them.

pub mod programs;

use std::collections::BTreeSet;

use arbitrary::{Result, Unstructured};
use cfg_core::equivalence::{Comparison, compare_bounded};
use cfg_core::generate::shrink;
use cfg_core::run::Control;
use cfg_core::{
    Body, Format, Grammar, GrammarReader, Operator, Parser, RangeSet, Sampler, Symbol, Terminal,
    TerminalKind, Tokenizer,
};

use nli_tableau::english::{English, sentences};
use nli_tableau::{Answer, Entry, Language, Options, Problem, Rules, Sign, Table, prove_with};

/// The terminals of every [`grammar`].
pub const LETTERS: [Terminal; 3] = ['a' as Terminal, 'b' as Terminal, 'c' as Terminal];

/// Every kind of terminal.
pub const KINDS: [TerminalKind; 4] = [
    TerminalKind::Chars,
    TerminalKind::Bytes,
    TerminalKind::Words(Tokenizer::Spaces),
    TerminalKind::Words(Tokenizer::Unicode),
];

/// A small grammar over [`LETTERS`], with any mix of operators, cycles and useless symbols.
pub fn grammar(input: &mut Unstructured) -> Result<Grammar> {
    const OPERATORS: [Operator; 4] =
        [Operator::Group, Operator::Optional, Operator::Star, Operator::Plus];
    let mut builder = Grammar::builder();
    let heads: Vec<_> = (0..input.int_in_range(1..=5)?).map(|_| builder.fresh("n")).collect();
    let classes = ["a", "b", "c", "ab", "bc"].map(|class| class.chars().collect::<RangeSet>());
    let mut symbols: Vec<Symbol> = classes.into_iter().map(|class| builder.class(class)).collect();
    symbols.extend(heads.iter().map(|&head| Symbol::from(head)));
    let bodies = |input: &mut Unstructured, symbols: &[Symbol]| -> Result<Vec<Body>> {
        let count = input.int_in_range(1..=3)?;
        let body =
            |_| (0..input.int_in_range(0..=4)?).map(|_| input.choose(symbols).copied()).collect();
        (0..count).map(body).collect()
    };
    for _ in 0..input.int_in_range(0..=3)? {
        let operand = bodies(input, &symbols)?;
        symbols.push(builder.apply(*input.choose(&OPERATORS)?, operand));
    }
    for &head in &heads {
        bodies(input, &symbols)?.into_iter().for_each(|body| _ = builder.add(head, body));
    }
    Ok(builder.build(heads[0]).expect("every symbol comes from this builder"))
}

/// The words of at most `longest` terminals.
pub fn language(grammar: &Grammar, longest: usize) -> BTreeSet<Vec<Terminal>> {
    grammar.words(longest).expect("the grammar and the words are small").collect()
}

/// Panics if a short word tells the grammars apart.
pub fn assert_alike(first: &Grammar, second: &Grammar) {
    let comparison = compare_bounded(first, second, 6, &Control::new().max_steps(100_000));
    if let Comparison::Different(witness) = comparison.expect("the terminals are of one kind") {
        panic!("{:?} tells apart\n{first}\nand\n{second}", witness.text(10));
    }
}

/// Reads `text`, with and without space to skip. An error must print; a grammar must print in
/// every format, and read back.
pub fn read_grammar(format: Format, text: &str) {
    let spaced = GrammarReader::new().skip("' '").caseless();
    let reader = if text.ends_with(' ') { spaced } else { GrammarReader::new() };
    match reader.read(format, text) {
        Err(error) => assert!(!error.to_string().is_empty()),
        Ok(grammar) if grammar.rules().len() > 500 => {}
        Ok(grammar) => {
            let again = stored(&grammar);
            match grammar.terminals().lexer() {
                None => assert_alike(&grammar, &again),
                Some(_) => assert_same_answers(&grammar, &again, text),
            }
            assert_samples_parse(&grammar);
            // Some formats list every member of a class, which is slow and finds nothing new.
            if grammar.classes().all(|class| class.len() < 300) {
                let narrow = grammar.terminals().lexer().map(|_| grammar.narrow(text));
                let grammar = narrow.unwrap_or(grammar);
                Format::ALL.iter().for_each(|format| _ = format.write(&grammar));
            }
        }
    }
}

/// `grammar`, written as `ebnf` and read again. Panics if that fails.
pub fn stored(grammar: &Grammar) -> Grammar {
    let written = grammar.to_string();
    written.parse().unwrap_or_else(|error| panic!("{error} in\n{written}"))
}

/// Panics if a sample, or what it shrinks to, is no sentence.
pub fn assert_samples_parse(grammar: &Grammar) {
    let Ok(mut sampler) = Sampler::new(grammar, 0) else { return };
    let parser = Parser::new(grammar);
    for text in sampler.texts().take(2).filter(|text| text.len() < 200) {
        let mut steps = 0..20;
        let small = shrink(grammar, &text, |_| steps.next().is_some());
        for text in [text].iter().chain(&small) {
            assert_ne!(parser.accepts(text), Ok(false), "{text:?} of\n{grammar}");
        }
    }
}

/// Panics if a short sentence of `first`, or a quoted piece of `text`, tells the grammars apart.
fn assert_same_answers(first: &Grammar, second: &Grammar, text: &str) {
    let parsers = [first, second].map(Parser::new);
    let sentences = first.words(3).into_iter().flatten().take(20);
    let sentences = sentences.map(|sentence| first.terminals().join(&sentence));
    for input in sentences.chain(text.split(['\'', '"']).take(20).map(str::to_owned)) {
        let [one, other] = parsers.each_ref().map(|parser| parser.accepts(&*input).ok());
        assert_eq!(one, other, "{input:?} tells apart\n{first}\nand\n{second}");
    }
}

/// Splits `sentence` under both signs, and negates it.
pub fn analyse(english: &English, sentence: &str) {
    for sign in [Sign::True, Sign::False] {
        _ = english.expand(&Entry::new(sentence, sign));
    }
    _ = english.key(&english.negate(sentence));
    // The last sentence is the hypothesis, and whatever is proved must replay.
    let mut premises = sentences(sentence);
    let Some(hypothesis) = premises.pop() else { return };
    let (problem, nli) = (Problem::new(premises, hypothesis), Table::new());
    let options = Options::default().with_control(Control::new().max_steps(5_000));
    if let Some(proof) =
        prove_with(&problem, english, &nli, &options).ok().as_ref().and_then(Answer::proof)
    {
        proof.check(&problem, english, &nli).expect("a proof replays");
    }
}
