use std::collections::BTreeSet;

use cfg_core::{Format, Grammar, TerminalKind};
use proptest::prelude::*;

use crate::{brute, random};

proptest! {
    #![proptest_config(random::config(500))]

    #[test]
    fn ebnf_keeps_the_language_and_the_kind(grammar in random::awkward_grammar()) {
        let text = grammar.to_string();
        let again: Grammar = text.parse().map_err(|e| TestCaseError::fail(format!("{text}{e}")))?;
        prop_assert_eq!(again.terminals().kind(), grammar.terminals().kind());
        prop_assert_eq!(brute::texts(&again, 4), brute::texts(&grammar, 4), "{}", text);
    }

    #[test]
    fn json_keeps_the_texts(grammar in random::awkward_grammar()) {
        let text = Format::Json.write(&grammar).unwrap();
        let again = Format::Json.read(&text).unwrap();
        let longest = if let TerminalKind::Words(_) = grammar.terminals().kind() { 7 } else { 4 };
        let expected: BTreeSet<String> =
            brute::texts(&grammar, 4).into_iter().filter(|t| t.chars().count() <= longest).collect();
        prop_assert_eq!(brute::texts(&again, longest), expected, "{}", text);
    }
}
