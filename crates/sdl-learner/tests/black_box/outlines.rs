//! Indented data whose text needs no quotes, as a real YAML parser reads it.

use cfg_core::Condition;
use sdl_learner::learn;
use yaml_rust2::parser::{Event, Parser};

use crate::accepts;
use crate::tokens::{samples, share};

fn is_yaml(text: &str) -> bool {
    let mut parser = Parser::new_from_str(text);
    loop {
        match parser.next_token() {
            Ok((Event::StreamEnd, _)) => return true,
            Ok(_) => {}
            Err(_) => return false,
        }
    }
}

#[test]
fn yaml_comes_with_its_lists_blocks_and_unquoted_text() {
    let learned = learn(include_str!("languages/recipes.yaml").split("\n\n"), is_yaml).unwrap();
    for text in [
        "- oven:\n    heat: 220 °C\n  shelf: middle # or lower\n- - nested\n  - list\n",
        "steps:\n- whisk, then [if thick] thin it\n- serve: 'at once'\nlink: http://a.b/c#d\n",
        "notes: >-\n  any: thing: goes\n    \"even this\nserves: {adults: 2, size: small}\nin: [a, [b, c]]\n",
        "title: a long line\n  (that goes on)\n",
    ] {
        assert!(is_yaml(text), "{text}");
        assert_eq!(
            cfg_core::Parser::new(&learned.grammar).check(text).map_err(|error| error.to_string()),
            Ok(()),
            "{}",
            learned.grammar
        );
    }
    for text in [
        "a: b: c\n",
        "a: b\n c: d\n",
        "- a\nb: c\n",
        "a: [b\n",
        "a: [b,, c]\n",
        "a: \"b\" c\n",
        "a: @b\n",
    ] {
        assert!(!is_yaml(text) && !accepts(&learned, text), "{text} in {}", learned.grammar);
    }
    let precision = share(&samples(&learned.grammar, 1, 500), is_yaml);
    assert!(precision >= 0.9, "{precision} for {}", learned.grammar);
}

#[test]
fn the_keys_of_samples_differ_where_the_oracle_demands_it() {
    let loads = |text: &str| yaml_rust2::YamlLoader::load_from_str(text).is_ok();
    let learned = learn(include_str!("languages/recipes.yaml").split("\n\n"), loads).unwrap();
    let is_distinct = |condition: &Condition| matches!(condition, Condition::Distinct { .. });
    assert!(learned.grammar.conditions().iter().any(is_distinct), "{}", learned.grammar);
    let precision = share(&samples(&learned.grammar, 1, 500), loads);
    assert!(precision >= 0.95, "{precision} for {}", learned.grammar);
}
