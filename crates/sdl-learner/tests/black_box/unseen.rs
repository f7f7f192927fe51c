//! What everyday seeds leave out is found, if it is one step away from what they show.

use crate::exact::assert_learns;

const QUERIES: u64 = 15_000;

#[test]
fn a_letter_of_a_class_in_a_copy_of_it() {
    let url = "u ::= 'http' 's'? '://' l ( '.' l )* ( ':' [0-9]+ )? ( '/' p* )*
                     ( '?' q ( '&' q )* )? ( '#' p* )?
               l ::= [a-z0-9#x2D]+   q ::= p+ ( '=' p* )?
               p ::= [a-zA-Z0-9._~#x2D] | '%' [0-9a-fA-F] [0-9a-fA-F]";
    assert_learns(
        url,
        &["https://example.com/a/b?x=1&y=2#top", "http://localhost:8080/%20"],
        QUERIES,
    );
}

#[test]
fn a_sign_after_only_one_way_into_a_state() {
    let ranges = "r ::= 'bytes=' s ( ',' ' '? s )*   s ::= [0-9]+ '-' [0-9]* | '-' [0-9]+";
    assert_learns(ranges, &["bytes=0-499,-200"], QUERIES);
    let comparison = "c ::= v ' ' ( [<=>] | '<=' | '>=' | '<>' ) ' ' v   v ::= [a-z]+ | [0-9]+";
    assert_learns(comparison, &["a = 1", "b < c"], QUERIES);
}

#[test]
fn a_sign_before_only_one_of_the_things_that_follow() {
    let path = "p ::= '$' ( '.' [a-z]+ | '[' ( '*' | i | i? ':' i? ) ']' )*   i ::= '-'? [0-9]+";
    assert_learns(path, &["$.book[0].title", "$.x[*]"], QUERIES);
}

#[test]
fn a_sign_that_is_special_only_twice() {
    assert_learns("t ::= ( [a-z .] | '-' [a-z .] )* '-'?", &["well-known words."], QUERIES);
}

#[test]
fn letters_that_change_together() {
    let address = "m ::= x ':' x ':' x | x '-' x '-' x   x ::= [0-9a-fA-F] [0-9a-fA-F]";
    assert_learns(address, &["00:1A:2b"], QUERIES);
    assert_learns("t ::= [1-9] ' ' ( [AP] 'M' | [ap] 'm' )", &["9 AM"], QUERIES);
    let tags = "t ::= ( [a-z ] | '[b]' t '[/b]' | '[i]' t '[/i]' | '[s]' t '[/s]' )*";
    assert_learns(tags, &["[b]hi [i]x[/i][/b]"], QUERIES);
}

#[test]
fn a_list_where_the_seeds_have_one_member() {
    let shapes = "g ::= 'LINE' l | 'AREA(' l ( ',' l )* ')'   l ::= '(' [0-9]+ ( ' ' [0-9]+ )* ')'";
    assert_learns(shapes, &["LINE(0 1)", "AREA((0 1))"], QUERIES);
}

#[test]
fn a_part_of_a_seed_or_of_a_word_by_itself() {
    let terms = r"t ::= [a-z]+ | '\' [a-z]+ '.' t | '(' t ( ' ' t )+ ')'";
    assert_learns(terms, &[r"(\f.f arg)"], QUERIES);
    assert_learns("g ::= 'di'? 'graph {' [a-z]* '}'", &["digraph {a}"], QUERIES);
}

#[test]
fn a_unit_or_a_currency_like_a_known_one() {
    let duration = "d ::= ( [0-9]+ ( '.' [0-9]+ )? ( 'ns' | 'us' | 'ms' | [smh] ) )+";
    assert_learns(duration, &["1h30m", "25ms"], QUERIES);
    assert_learns("m ::= [$€£] [0-9]+", &["$12"], QUERIES);
}

#[test]
fn the_other_words_of_a_usual_family() {
    let date = "d ::= ( 'Mon' | 'Tue' | 'Wed' | 'Thu' | 'Fri' | 'Sat' | 'Sun' ) ' ' [1-9] ' ' m
                m ::= 'JAN' | 'FEB' | 'MAR' | 'APR' | 'MAY' | 'JUN' | 'JUL'";
    assert_learns(date, &["Tue 4 MAR"], QUERIES);
}
