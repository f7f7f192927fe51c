//! The other parsers. Each builds its own kind of tree, and says whether the input was valid.

use cfgrammar::yacc::{YaccGrammar, YaccKind, YaccOriginalActionKind};
use lrlex::{DefaultLexerTypes, LRNonStreamingLexerDef, LexerDef};
use lrpar::{RTParserBuilder, RecoveryKind};
use pest::Parser as _;

use crate::{Entrant, Language};

macro_rules! compiled_pest {
    ($module:ident, $path:literal) => {
        mod $module {
            #[derive(pest_derive::Parser)]
            #[grammar = $path]
            pub(super) struct Parser;
        }
    };
}

compiled_pest!(json, "benches/trees/grammars/json.pest");
compiled_pest!(uri, "benches/trees/grammars/uri.pest");
compiled_pest!(lua, "benches/trees/grammars/lua.pest");

pub(crate) const NAMES: &[&str] = &["pest_vm", "lrpar", "tree-sitter", "pest"];

/// The peer called `name`, unless it has no grammar for `language`.
pub(crate) fn entrant(name: &str, language: Language) -> Option<Entrant> {
    use Language::{Json, Lua, Uris};
    Some(match (name, language) {
        ("pest_vm", Json) => pest_vm(include_str!("grammars/json.pest")),
        ("pest_vm", Uris) => pest_vm(include_str!("grammars/uri.pest")),
        ("pest_vm", Lua) => pest_vm(include_str!("grammars/lua.pest")),
        ("lrpar", Json) => lrpar(include_str!("grammars/json.y"), include_str!("grammars/json.l")),
        ("lrpar", Lua) => lrpar(include_str!("grammars/lua.y"), include_str!("grammars/lua.l")),
        ("tree-sitter", Json) => tree_sitter(&tree_sitter_json::LANGUAGE.into()),
        ("tree-sitter", Lua) => tree_sitter(&tree_sitter_lua::LANGUAGE.into()),
        ("pest", Json) => Box::new(|text| json::Parser::parse(json::Rule::top, text).is_ok()),
        ("pest", Uris) => Box::new(|text| uri::Parser::parse(uri::Rule::top, text).is_ok()),
        ("pest", Lua) => Box::new(|text| lua::Parser::parse(lua::Rule::top, text).is_ok()),
        _ => return None,
    })
}

fn pest_vm(grammar: &str) -> Entrant {
    let (_, rules) = pest_meta::parse_and_optimize(grammar).expect("the grammar is well formed");
    let machine = pest_vm::Vm::new(rules);
    Box::new(move |text| machine.parse("top", text).is_ok())
}

fn tree_sitter(language: &tree_sitter::Language) -> Entrant {
    let mut parser = tree_sitter::Parser::new();
    parser.set_language(language).expect("the versions match");
    Box::new(move |text| parser.parse(text, None).is_some_and(|tree| !tree.root_node().has_error()))
}

/// Its tree is a flat list of nodes, as ours is. Its own generic tree is slower, and overflows
/// the stack when a long list is dropped.
fn lrpar(grammar: &str, tokens: &str) -> Entrant {
    let kind = YaccKind::Original(YaccOriginalActionKind::GenericParseTree);
    let grammar = YaccGrammar::new(kind, grammar).expect("the grammar is well formed");
    let (_, table) = lrtable::from_yacc(&grammar, lrtable::Minimiser::Pager).expect("it is LR");
    let ids = grammar.tokens_map();
    // The lexer's file has only the named tokens, which the literals must precede.
    let mut literals = Vec::from_iter(ids.keys().filter(|name| !name.contains(char::is_uppercase)));
    literals.sort_unstable();
    let rule = |text: &&str| {
        let escaped = text.bytes().map(|byte| format!("\\x{byte:02X}"));
        format!("{} \"{text}\"\n", String::from_iter(escaped))
    };
    let rules = String::from_iter(literals.into_iter().map(rule));
    let tokens = tokens.replacen("%%\n", &format!("%%\n{rules}"), 1);
    let mut lexer =
        LRNonStreamingLexerDef::<DefaultLexerTypes>::from_str(&tokens).expect("a lexer");
    lexer.set_rule_ids(&ids.into_iter().map(|(name, id)| (name, id.as_storaget())).collect());
    Box::new(move |text| {
        let nodes = std::cell::RefCell::new(Vec::new());
        let add = |node| {
            nodes.borrow_mut().push(node);
            nodes.borrow().len() as u32
        };
        let (root, errors) = (RTParserBuilder::new(&grammar, &table).recoverer(RecoveryKind::None))
            .parse_map(&lexer.lexer(text), &|token| add(Err(token)), &|rule, children| {
                add(Ok((rule, children.first().copied(), children.len() as u32)))
            });
        root.is_some() && errors.is_empty()
    })
}
