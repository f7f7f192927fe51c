//! Literals that hold JSON, as those of query languages for it do.

use super::ask::each_passes;
use super::pattern::Pattern;
use super::seed::Place;
use crate::error::Error;
use crate::session::Session;

/// A token is regular, so its nesting is bounded. A literal in a query is rarely any deeper.
const DEPTH: usize = 3;

/// Whether the body at `frame` takes JSON with quotes in it, and minds mistakes in that.
pub(super) fn fits(frame: &Place, session: &mut Session) -> Result<bool, Error> {
    let bodies = [r#" {"z" : [-1.5e3, {}, "\"\n"], "y":null} "#, r#""z""#, r#"{"z"}"#];
    Ok(each_passes(bodies.map(|body| frame.around(body)), session)? == [true, true, false])
}

/// Adds the values of JSON to `pattern`, whose rule `CHARACTER` is what can stand in their strings.
pub(super) fn add_to(pattern: &mut Pattern) {
    let string = r#"'"' ( CHARACTER | #x5C [#x22#x5C] )* '"'"#;
    let number = "'-'? ( '0' | [1-9] [0-9]* ) ( '.' [0-9]+ )? ( [Ee] [+-]? [0-9]+ )?";
    let scalar = format!("JSON_STRING | {number} | 'true' | 'false' | 'null'");
    let mut rules = vec![
        ("JSON_STRING".to_owned(), string.to_owned()),
        ("JSON_0".to_owned(), format!("' '* ( {scalar} ) ' '*")),
    ];
    for depth in 1..=DEPTH {
        let inner = format!("JSON_{}", depth - 1);
        let pair = format!("' '* JSON_STRING ' '* ':' {inner}");
        let array = format!("'[' ( {inner} ( ',' {inner} )* )? ']'");
        let object = format!("'{{' ( {pair} ( ',' {pair} )* )? '}}'");
        rules.push((format!("JSON_{depth}"), format!("JSON_0 | ' '* ( {array} | {object} ) ' '*")));
    }
    pattern.rules.extend(rules);
    pattern.or(&format!("JSON_{DEPTH}"));
}
