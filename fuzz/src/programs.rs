//! Programming languages from raw bytes. A grammar over three letters never reaches the code that
//! looks for comments, strings, keywords and blocks.

use arbitrary::{Result, Unstructured};
use cfg_core::{Grammar, Sampler};

const BLOCKS: [&str; 4] = [
    r#""{" statement* "}""#,
    r#""do" statement* "end""#,
    r#""(" ( statement ( "," statement )* )? ")""#,
    r#""<" NAME ">" statement* "</" NAME ">""#,
];
const ENDS: [&str; 4] = [r#"";""#, r#"".""#, "NEWLINE", r#"";"?"#];
const STATEMENTS: [&str; 8] = [
    r#""if" value block ( "else" block )?"#,
    r#""while" "(" value ")" statement"#,
    r#""let" NAME ( ":" NAME )? "=" value end"#,
    r#""return" value? end"#,
    r#""é" NAME+ end"#,
    r#""@" NAME statement"#,
    "block",
    r#"NAME "!" tree end"#,
];
const VALUES: [&str; 9] = [
    r#"value ( "+" | "-" | "==" | "<=" | "and" | "→" ) value"#,
    r#"( "-" | "!" | "not" ) value"#,
    r#"value "(" ( value ( "," value )* )? ")""#,
    r#"value "." NAME"#,
    r#"value "?" value ":" value"#,
    r#""[" value* "]""#,
    r#""(" value ")""#,
    r#""|" NAME "|" block"#,
    r#""true""#,
];
const NAMES: [&str; 4] =
    ["[a-z] [a-z0-9_]*", "'$' [a-z]+", "[a-zα-ω😀]+", "[a-z]+ ( '-' [a-z]+ )*"];
const NUMBERS: [&str; 3] = ["[0-9]+", "[0-9]+ ( '.' [0-9]+ )?", "'0x' [0-9a-f]+ | '0'"];
const STRINGS: [&str; 5] = [
    r#"'"' ( [^#x5C#x0A"] | #x5C [#x5Cn"] )* '"'"#,
    r#""'" ( [^'] | "''" )* "'""#,
    r#"'[[' [a-z #x0A]* ']]'"#,
    r#"'«' [^»]* '»'"#,
    r#"'`' ( [a-z ] | '${' [a-z]+ '}' )* '`'"#,
];
const COMMENTS: [&str; 4] =
    ["'#' [^#x0A]*", "'--' [^#x0A]*", "'/*' [^#x00]*? '*/'", "'(*' [a-zé ]* '*)'"];

/// The grammar of a small language with tokens, made of the usual parts.
pub fn language(input: &mut Unstructured) -> Result<Grammar> {
    let mut some = |parts: &[&str]| -> Result<String> {
        let mask: u16 = input.arbitrary()?;
        let taken = parts.iter().enumerate().filter(|&(at, _)| mask >> at & 1 == 0);
        Ok(taken.map(|(_, part)| format!(" | {part}")).collect())
    };
    let (statements, values) = (some(&STATEMENTS)?, some(&VALUES)?);
    let end = input.choose(&ENDS)?;
    let (line_break, space) =
        if *end == "NEWLINE" { ("NEWLINE ::= #x0A", "[ #x09]") } else { ("", "[ #x09#x0A]") };
    let text = format!(
        "program ::= statement+
         statement ::= NAME '=' value end {statements}
         value ::= NAME | NUMBER | STRING {values}
         block ::= {}
         end ::= {end}
         tree ::= '(' token* ')' | '[' token* ']'
         token ::= tree | NAME | NUMBER | STRING | '=' | '!' | '+' | '-' | ',' | '.' | ':' | ';' | 'if'
         @terminals
         NAME ::= {}
         NUMBER ::= {}
         STRING ::= {}
         COMMENT ::= {} -> skip
         SPACE ::= {space}+ -> skip
         {line_break}",
        input.choose(&BLOCKS)?,
        input.choose(&NAMES)?,
        input.choose(&NUMBERS)?,
        input.choose(&STRINGS)?,
        input.choose(&COMMENTS)?,
    );
    Ok(text.parse().unwrap_or_else(|error| panic!("{error} in\n{text}")))
}

/// Up to `most` sentences of `language`, some with other text put in at any place.
pub fn programs(language: &Grammar, most: usize, input: &mut Unstructured) -> Result<Vec<String>> {
    let mut sampler = Sampler::new(language, input.arbitrary()?).expect("it has short sentences");
    let mut programs = Vec::from_iter(sampler.texts().take(input.int_in_range(1..=most)?));
    for _ in 0..input.int_in_range(0..=3)? {
        let index = input.choose_index(programs.len())?;
        let program = &mut programs[index];
        let at = program.floor_char_boundary(input.int_in_range(0..=program.len())?);
        let length = input.int_in_range(0..=8)?.min(input.len());
        program.insert_str(at, &String::from_utf8_lossy(input.bytes(length)?));
    }
    Ok(programs)
}
