//! `learn --trace`.

use std::io::{BufWriter, Write};

use anyhow::Context;
use cfg_core::Terminals;
use cfg_core::run::CancelToken;
use sdl_learner::Event;

use crate::files::OutputFile;

/// Writes the events of `run` as it goes, so that the trace also shows what led up to an error.
pub(super) fn traced<T>(
    path: &OutputFile,
    terminals: &Terminals,
    cancel: &CancelToken,
    run: impl FnOnce(&mut dyn FnMut(&Event)) -> T,
) -> anyhow::Result<T> {
    let context = || format!("cannot write {}", path.display());
    let mut file = BufWriter::new(path.open().with_context(context)?);
    let mut written = Ok(());
    let result = run(&mut |event| {
        if let Err(error) = writeln!(file, "{}", event.to_json(terminals)) {
            written = Err(error);
            cancel.cancel();
        }
    });
    written.and_then(|()| file.flush()).with_context(context)?;
    Ok(result)
}
