//! ANTLR's strings and sets of characters, with their escapes and Unicode properties.

use regex_syntax::hir::{Class, HirKind};

use crate::notation::cursor::Cursor;
use crate::notation::error::Fault;
use crate::notation::escapes::escaped;
use crate::ranges::RangeSet;

/// The code points of `'…'`.
pub(super) fn string(at: &mut Cursor) -> Result<Vec<u32>, Fault> {
    let offset = at.offset;
    at.bump();
    let mut codes: Vec<u32> = Vec::new();
    while !at.eat("'") {
        // Grammars from the days of UTF-16 write a pair of surrogates.
        match (codes.last_mut(), escaped(at, offset, '\'')?) {
            (Some(high @ 0xD800..0xDC00), low @ 0xDC00..0xE000) => {
                *high = 0x1_0000 + ((*high - 0xD800) << 10) + (low - 0xDC00);
            }
            (_, code) => codes.push(code),
        }
    }
    Ok(codes)
}

/// The characters of `[…]`.
pub(super) fn set(at: &mut Cursor) -> Result<RangeSet, Fault> {
    let open = at.offset;
    at.bump();
    let mut ranges = Vec::new();
    while !at.eat("]") {
        let offset = at.offset;
        if at.rest().starts_with("\\p") || at.rest().starts_with("\\P") {
            ranges.extend(property(at)?.ranges());
            continue;
        }
        let low = escaped(at, open, ']')?;
        let is_range = !at.rest().starts_with("-]") && at.eat("-");
        let high = if is_range { escaped(at, open, ']')? } else { low };
        if high < low {
            return Err(Fault::new(offset, "this range runs backwards"));
        }
        ranges.push(low..=high);
    }
    Ok(RangeSet::from_ranges(ranges).intersection(&RangeSet::all_chars()))
}

/// `\p{Name}`, or its complement `\P{Name}`.
fn property(at: &mut Cursor) -> Result<RangeSet, Fault> {
    let offset = at.offset;
    let is_negated = !at.eat("\\p") && at.eat("\\P");
    if !at.eat("{") {
        return Err(at.expected("`{`"));
    }
    let name = at.until('}')?;
    let unknown = || Fault::new(offset, format!("the Unicode property {name:?} is not known"));
    let set = named_set(name).or_else(|| block(name)).ok_or_else(unknown)?;
    let all = RangeSet::all_chars();
    Ok(if is_negated { all.difference(&set) } else { all.intersection(&set) })
}

/// A category, a script or a binary property.
fn named_set(name: &str) -> Option<RangeSet> {
    // The names of POSIX are as UTS #18 defines them, and surrogates are no characters.
    let pattern = match &*loosely(name) {
        "alnum" => r"[\p{Alphabetic}\p{Nd}]",
        "blank" => r"[\p{Zs}\t]",
        "graph" => r"[^\p{White_Space}\p{Cc}\p{Cn}]",
        "print" => r"[[^\p{White_Space}\p{Cc}\p{Cn}]\p{Zs}]",
        "xdigit" => r"[\p{Nd}\p{Hex_Digit}]",
        "cs" | "surrogate" => return Some(RangeSet::new()),
        _ => &format!(r"\p{{{name}}}"),
    };
    match regex_syntax::parse(pattern).ok()?.into_kind() {
        HirKind::Class(Class::Unicode(class)) => Some(RangeSet::from_ranges(
            class.iter().map(|range| range.start().into()..=range.end().into()),
        )),
        HirKind::Literal(only) => Some(String::from_utf8_lossy(&only.0).chars().collect()),
        _ => None,
    }
}

/// `InBasic_Latin` or `Block=Basic_Latin`.
fn block(name: &str) -> Option<RangeSet> {
    let name = loosely(name);
    let wanted = ["in", "block=", "blk="].iter().find_map(|prefix| name.strip_prefix(prefix))?;
    // Every block begins at a multiple of 16.
    let mut blocks = ('\0'..=char::MAX).step_by(16).filter_map(unicode_blocks::find_unicode_block);
    let is_wanted = |name: &str| loosely(name) == wanted;
    blocks
        .find(|block| is_wanted(block.name()))
        .map(|block| RangeSet::from_ranges([block.start()..=block.end()]))
}

fn loosely(name: &str) -> String {
    name.replace([' ', '_', '-'], "").to_lowercase()
}
