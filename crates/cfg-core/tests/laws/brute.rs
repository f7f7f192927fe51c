//! Languages as least fixed points, which share no code with the crate's algorithms.

use std::collections::BTreeSet;

use cfg_core::{Grammar, Symbol, Terminal};

pub(crate) type Language = BTreeSet<Vec<Terminal>>;

/// The words of at most `longest` terminals.
pub(crate) fn language(grammar: &Grammar, longest: usize) -> Language {
    languages(grammar, longest).swap_remove(grammar.start().index())
}

/// The same words as text, to compare grammars whose vocabularies differ.
pub(crate) fn texts(grammar: &Grammar, longest: usize) -> BTreeSet<String> {
    language(grammar, longest).iter().map(|word| grammar.terminals().join(word)).collect()
}

/// The words of at most `longest` terminals that each nonterminal derives.
pub(crate) fn languages(grammar: &Grammar, longest: usize) -> Vec<Language> {
    let classes: Vec<Language> =
        grammar.classes().map(|set| set.iter().map(|terminal| vec![terminal]).collect()).collect();
    let mut found = vec![Language::new(); grammar.nonterminals().len()];
    loop {
        let before: usize = found.iter().map(Language::len).sum();
        for rule in grammar.rules() {
            let words = rule.body.iter().fold(Language::from([vec![]]), |prefixes, symbol| {
                let suffixes = match symbol {
                    Symbol::Class(class) => &classes[class.index()],
                    Symbol::Nonterminal(nonterminal) => &found[nonterminal.index()],
                };
                (prefixes.iter().flat_map(|p| suffixes.iter().map(move |s| (p, s))))
                    .filter(|(prefix, suffix)| prefix.len() + suffix.len() <= longest)
                    .map(|(prefix, suffix)| [&prefix[..], suffix].concat())
                    .collect()
            });
            found[rule.head.index()].extend(words);
        }
        if found.iter().map(Language::len).sum::<usize>() == before {
            return found;
        }
    }
}
