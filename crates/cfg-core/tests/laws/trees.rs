//! What a tree's nodes say: names, texts, spans and neighbours.

use cfg_core::Parser;
use cfg_core::parse::{Node, ParseError};
use proptest::prelude::*;

use crate::lexers::{ebnf, python};
use crate::{brute, random, token_parsers};

fn preorder<'a>(node: Node<'a>, nodes: &mut Vec<Node<'a>>) {
    nodes.push(node);
    node.children().for_each(|child| preorder(child, nodes));
}

proptest! {
    #![proptest_config(random::config(100))]

    #[test]
    fn every_way_through_a_tree_meets_the_same_nodes(grammar in random::grammar()) {
        let parser = Parser::new(&grammar);
        for word in brute::language(&grammar, 4).iter().take(10) {
            let tree = parser.derivation(word)?;
            let key = |node: Node<'_>| (node.index(), node.label(), node.positions());
            prop_assert!(tree.nodes().map(Node::index).eq(0..tree.nodes().len()));
            for top in tree.nodes() {
                let mut nodes = Vec::new();
                preorder(top, &mut nodes);
                prop_assert!(top.descendants().map(key).eq(nodes.iter().copied().map(key)));
                prop_assert!(top.descendants().rev().map(key).eq(nodes.into_iter().rev().map(key)));
            }
        }
    }

    #[test]
    fn spans_are_bytes(words in proptest::collection::vec("[aé語𝄞]{0,20}", 1..9)) {
        let text = words.join(",");
        let tree = Parser::new(&ebnf("s ::= w ( ',' w )*  w ::= [^,]*")).tree(&text)?;
        prop_assert!(tree.root().named_children().map(|word| &text[word.span()]).eq(&words));
        prop_assert!(tree.root().named_children().map(Node::text).eq(&words));
    }
}

#[test]
fn tokens_are_leaves_in_the_reading_that_was_taken() {
    let rules = ["s: match v : NEWLINE INDENT v NEWLINE DEDENT", "v: NAME", "v: v ( v )"];
    let text = "match  f(match): # é\n  x\n";
    for lexer in [python(), python().contextual().clone()] {
        let parser = token_parsers::parser(lexer, &rules);
        let (tree, forest) = (parser.tree(text).unwrap(), parser.forest(text).unwrap());
        let shown = r#"(s "match" (v (v (NAME "f")) "(" (v (NAME "match")) ")") ":" (NEWLINE "\n") (INDENT) (v (NAME "x")) (NEWLINE "\n") (DEDENT))"#;
        assert_eq!(tree.to_string(), shown);
        assert_eq!(forest.trees().next().unwrap().unwrap().to_string(), shown);
        assert_eq!(tree.root().child("v").unwrap().text(), "f(match)");
        assert_eq!(tree.root().child("INDENT").unwrap().line_and_column(), (2, 3));
    }
}

#[test]
fn a_fault_is_explained_by_the_names_of_rules() {
    let parser = Parser::new(&ebnf(
        "json ::= ws value ws  value ::= array | [0-9] | 'null'  ws ::= [ #xA]*
         array ::= '[' ws ( value ws ( ',' ws value ws )* )? ']'",
    ));
    for (text, message) in [
        ("x", "line 1, column 1: expected value, found 'x'"),
        ("[1,\n ]", "line 2, column 2: expected value, found ']'"),
        ("[1 2]", "line 1, column 4: expected ']' or ',', found '2'"),
        ("nu", "line 1, column 3: expected \"ll\", found the end of the input"),
    ] {
        let Err(ParseError::Rejected(rejection)) = parser.tree(text) else { panic!("{text}") };
        assert_eq!(rejection.explain(text), message);
    }
}
