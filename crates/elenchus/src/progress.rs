//! Live progress on a terminal.

use std::time::Duration;

use cfg_core::run::Control;
use indicatif::{ProgressBar, ProgressFinish};

use crate::signals;

/// A line on standard error that follows a run. It shows only on a terminal.
pub(crate) struct Spinner(ProgressBar);

impl Spinner {
    pub(crate) fn new() -> Self {
        let bar = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(100));
        Self(bar)
    }

    /// Hides the line while `print` writes to the terminal.
    pub(crate) fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        self.0.suspend(print)
    }

    /// A control that reports here, counting in the given units, and that Ctrl-C cancels.
    pub(crate) fn control(
        &self,
        steps: &'static str,
        size: &'static str,
    ) -> anyhow::Result<Control> {
        let control = Control::new().cancel_with(signals::catch()?);
        if self.0.is_hidden() {
            return Ok(control);
        }
        let bar = self.0.clone();
        Ok(control.on_progress(move |at| {
            bar.set_message(format!("{}: {} {steps}, {} {size}", at.phase, at.steps, at.size));
        }))
    }
}

impl Drop for Spinner {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
