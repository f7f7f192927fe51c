//! The native format: EBNF as the W3C writes it, which `docs/formats.md` specifies.

mod dialect;
mod read;
mod tokens;
mod write;

pub(super) use read::{read, read_skipped};
pub(super) use write::{EbnfText, write};
