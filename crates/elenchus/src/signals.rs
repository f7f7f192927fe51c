//! Ctrl-C, `SIGTERM` and `SIGHUP`, which end a run in good order.

use std::sync::OnceLock;

use anyhow::Context;
use cfg_core::run::CancelToken;

static TOKEN: OnceLock<CancelToken> = OnceLock::new();

/// A token that the signals cancel from now on, instead of killing the process.
pub(crate) fn catch() -> anyhow::Result<CancelToken> {
    if let Some(token) = TOKEN.get() {
        return Ok(token.clone());
    }
    let token = TOKEN.get_or_init(CancelToken::new);
    keeping_ignores(|| ctrlc::set_handler(|| token.cancel())).context("cannot catch Ctrl-C")?;
    Ok(token.clone())
}

/// Whether one of them has been caught.
pub(crate) fn have_arrived() -> bool {
    TOKEN.get().is_some_and(CancelToken::is_cancelled)
}

/// A signal that was ignored before `install` is ignored after it. That is how `nohup` works.
#[cfg(unix)]
#[expect(unsafe_code, reason = "no safe call tells whether a signal is ignored")]
fn keeping_ignores<T>(install: impl FnOnce() -> T) -> T {
    use nix::sys::signal::{SigHandler, Signal, signal};

    // SAFETY: ignoring runs no code, and the old handler is only looked at, never called.
    let ignore = |&which: &Signal| {
        matches!(unsafe { signal(which, SigHandler::SigIgn) }, Ok(SigHandler::SigIgn))
    };
    let mut ignored = vec![Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP];
    ignored.retain(ignore);
    let installed = install();
    ignored.iter().for_each(|which| _ = ignore(which));
    installed
}

#[cfg(not(unix))]
fn keeping_ignores<T>(install: impl FnOnce() -> T) -> T {
    install()
}
