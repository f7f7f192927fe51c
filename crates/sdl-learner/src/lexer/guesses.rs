//! What many languages have, and so is worth asking about where no seed shows it. Every guess is
//! put to the oracle, and only those that pass are kept.

pub(super) const LINE_COMMENTS: &[&str] = &["//", "#", "--", ";", "%"];

pub(super) const BLOCK_COMMENTS: &[(&str, &str)] = &[
    ("/*", "*/"),
    ("(*", "*)"),
    ("{-", "-}"),
    ("{#", "#}"),
    ("#|", "|#"),
    ("#=", "=#"),
    ("<!--", "-->"),
    ("--[[", "]]"),
    ("--[=[", "]=]"),
    ("--[==[", "]==]"),
];

pub(super) const QUOTES: &[(&str, &str)] = &[
    ("\"", "\""),
    ("'", "'"),
    ("`", "`"),
    ("\"\"\"", "\"\"\""),
    ("'''", "'''"),
    ("[[", "]]"),
    ("[=[", "]=]"),
    ("[==[", "]==]"),
    ("$$", "$$"),
];

/// What can stand directly before a quote, to make another kind of string.
pub(super) const STRING_PREFIXES: &str = "r b f L E @";

/// The seeds of the numbers' grammar, besides the numbers that the seeds show.
pub(super) const NUMBERS: &str = "0 10 007 1.5 0.5 .5 1. 1e5 1E5 1.5e-3 1.5e+3 -1 +1 -1.5 0x1F 0XaB \
    0b10 0o17 0x1p-3 0x1.8p3 1_000 1L 1u 1UL 1ll 0x1Fu 1.5f 1.5F 1.5L 1.5e3f 1.5d 1j 1n 1i";

/// Operators of three marks or more. All of one or two marks are tried anyway.
pub(super) const LONG_OPERATORS: &str =
    "=== !== <<= >>= >>> >>>= **= //= &&= ||= ??= ... ..= ..< <=> ->> #>> =:= =/=";

/// Operators of two marks that are tried in every kind of place, not only in the likeliest.
pub(super) const OPERATORS: &str =
    "== != <= >= <> ~= && || ++ -- += -= *= /= %= &= |= ^= << >> ** // -> => :: := .. ?. ?? |> <-";

/// Marks that mostly stand where no other operator does, so that only the rules can try them.
pub(super) const LONE_OPERATORS: &str = "-> => ...";

/// What templates put inside a delimiter, to keep or drop the space outside it.
pub(super) const TRIM_MARKS: [char; 3] = ['-', '+', '~'];

/// Operators that are spelt like names.
pub(super) const WORD_OPERATORS: &str = "and or in is mod div xor like contains";

/// The keywords of the widely used programming, query and data languages.
pub(super) const KEYWORDS: &str = "\
    abstract and any as assert async auto await begin bool boolean break byte case catch chan char \
    class const continue debugger def default defer del delete div do double elif else elseif elsif \
    end endif enum except export extends extern false final finally float fn for foreach from fun \
    func function global go goto if impl implements import in include inline input instanceof int \
    interface is lambda let local long loop map match mod module mut mutation namespace native new \
    nil none nonlocal not null of on optional or override package pass private protected pub public \
    query raise range readonly record ref register repeat required restrict return self short \
    signed sizeof static string struct subscription super switch synchronized then this throw \
    throws trait transient true try type typedef typeof undefined union unless unsigned until use \
    using val var virtual void volatile when where while with xor yield \
    None True False NULL NaN Infinity nan inf";

/// The commonest of them, commonest first. If a language reserves few words, no place of a seed
/// gives these away, and the search for constructs has to try them.
pub(super) const CORE_KEYWORDS: &str = "\
    else elif elseif as in is not and or if for while do end with from import set case when then \
    delete call include extends try catch break continue return";

/// Those that even languages with many reserved words tend to leave soft.
pub(super) const SOFT_KEYWORDS: &str = "as async from of";

/// Words that are values.
pub(super) const CONSTANTS: &str =
    "true false null nil none True False None NULL NaN Infinity nan inf";

/// The further keywords of query languages, which are tried where keywords take either case.
pub(super) const CASELESS_KEYWORDS: &str = "\
    add after all alter analyze array asc before between bigint by cascade cast check close \
    collate column comment commit constraint copy count create cross current cursor database date \
    deallocate decimal declare deferred desc distinct domain drop each escape execute exists \
    explain fetch filter first foreign full grant group having ilike index inner insert integer \
    intersect interval into join key last lateral left like limit lock materialized merge natural \
    no nulls numeric offset only order outer over owner partition precision prepare primary \
    procedure real recursive references release rename replace reset returning revoke right role \
    rollback row rows rule savepoint schema select sequence session set show smallint some start \
    table temp temporary time timestamp to transaction trigger truncate unique update user vacuum \
    values varchar varying view window without zone";

/// Whether `text` has the two ends of a usual block comment.
pub(crate) fn may_have_comment(text: &str) -> bool {
    BLOCK_COMMENTS
        .iter()
        .any(|(open, close)| text.split_once(open).is_some_and(|(_, rest)| rest.contains(close)))
}
