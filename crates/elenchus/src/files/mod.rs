//! The command's files.
//!
//! An argument's type says what happens to its path. A `PathBuf` is read. An [`OutputFile`],
//! [`OutputFolder`] or [`OutputFileOrFolder`] is written, and only these can be. Before any
//! subcommand runs, [`guard()`] finds all of them by their types, so none can forget the check.

mod guard;
mod output;
mod read;
mod write;

pub(crate) use guard::{guard, guard_input};
pub(crate) use output::{OutputFile, OutputFileOrFolder, OutputFolder};
pub(crate) use read::{files_under, read_bytes, read_json_lines, read_text};
pub(crate) use write::{rescue, write_part, write_result, write_stream};
