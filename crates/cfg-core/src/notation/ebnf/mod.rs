//! The native format: EBNF as the W3C writes it, which `docs/formats.md` specifies.

mod read;
mod tokens;
mod write;

pub(super) use read::read;
pub(super) use write::{header, rules, write};
