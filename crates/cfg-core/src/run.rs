//! The vocabulary of long runs: limits, cancellation, progress and reasons to stop.
//!
//! A caller describes a run with a [`Control`]. The search starts a [`Meter`] from it, charges
//! its work there, and returns its best result with a [`StopReason`].
//!
//! ```
//! use cfg_core::run::{Control, Interrupt};
//!
//! let mut meter = Control::new().max_steps(10).start();
//! assert_eq!(meter.spend(10), Ok(()));
//! assert_eq!(meter.spend(1), Err(Interrupt::Steps(10)));
//! ```

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// Bounds on one run. A search documents what its steps are and what it does with `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The most steps, such as queries or candidates.
    pub steps: Option<u64>,
    /// The most wall-clock time.
    pub time: Option<Duration>,
    /// The most bytes in the search's main structure.
    pub memory: Option<usize>,
}

impl Limits {
    /// A bound on steps alone.
    pub const fn of_steps(steps: u64) -> Self {
        Self { steps: Some(steps), time: None, memory: None }
    }

    /// These limits, with a bound on time.
    #[must_use]
    pub const fn max_time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }
}

/// Lets another thread, or a signal handler, end a run. Clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct CancelToken(Arc<AtomicBool>);

impl CancelToken {
    /// A token that has not been cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks every run that holds this token to stop.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Where a run stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// What the search is doing, in a few words.
    pub phase: &'static str,
    /// The steps spent so far.
    pub steps: u64,
    /// The size of the result so far, in the search's own unit, such as nonterminals.
    pub size: usize,
    /// The time since the run began.
    pub elapsed: Duration,
}

/// Why a run ended before its work was done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Interrupt {
    /// More steps would pass this limit.
    #[error("the budget of {0} steps ran out")]
    Steps(u64),
    /// This much time has passed.
    #[error("the time limit of {0:?} ran out")]
    Time(Duration),
    /// Going on would take too much memory. Nothing was allocated.
    #[error("going on needs {needed} bytes of memory, and the limit is {limit}")]
    Memory {
        /// The bytes that the next step needs.
        needed: usize,
        /// The limit in bytes.
        limit: usize,
    },
    /// The [`CancelToken`] was cancelled.
    #[error("the run was cancelled")]
    Cancelled,
}

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StopReason {
    /// It had nothing left to do.
    Completed,
    /// It was cut short, and its result is the best so far.
    Interrupted(Interrupt),
}

impl From<Interrupt> for StopReason {
    fn from(interrupt: Interrupt) -> Self {
        Self::Interrupted(interrupt)
    }
}

impl fmt::Display for StopReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Completed => f.write_str("completed"),
            Self::Interrupted(interrupt) => interrupt.fmt(f),
        }
    }
}

/// A refusal of work that is past a stated limit on size or nesting. It is never a "no".
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the limit of {limit} {what} is exceeded")]
pub struct LimitExceeded {
    /// What is counted, in the plural, such as "rules in a normal form".
    pub what: &'static str,
    /// How many are allowed.
    pub limit: u64,
}

type Hook = Arc<dyn Fn(&Progress) + Send + Sync>;

/// A caller's hold on a run: its limits, a way to cancel it, and a hook for progress.
#[derive(Clone, Default)]
pub struct Control {
    /// The bounds on the run.
    pub limits: Limits,
    /// Ends the run when cancelled.
    pub cancel: CancelToken,
    hook: Option<Hook>,
}

impl Control {
    /// The search's default limits, and no hook.
    pub fn new() -> Self {
        Self::default()
    }

    /// Bounds the steps.
    #[must_use]
    pub fn max_steps(mut self, steps: u64) -> Self {
        self.limits.steps = Some(steps);
        self
    }

    /// Bounds the wall-clock time.
    #[must_use]
    pub fn max_time(mut self, time: Duration) -> Self {
        self.limits.time = Some(time);
        self
    }

    /// Bounds the bytes in the search's main structure.
    #[must_use]
    pub fn max_memory(mut self, bytes: usize) -> Self {
        self.limits.memory = Some(bytes);
        self
    }

    /// Ends the run when `token` is cancelled.
    #[must_use]
    pub fn cancel_with(mut self, token: CancelToken) -> Self {
        self.cancel = token;
        self
    }

    /// Calls `hook` as the run advances. It may be called often, so it should be cheap.
    #[must_use]
    pub fn on_progress(mut self, hook: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        self.hook = Some(Arc::new(hook));
        self
    }

    /// Starts the clock.
    pub fn start(&self) -> Meter {
        self.start_with(Limits::default())
    }

    /// Starts the clock, taking from `defaults` each limit that the caller left open.
    pub fn start_with(&self, defaults: Limits) -> Meter {
        let mut control = self.clone();
        control.limits = Limits {
            steps: self.limits.steps.or(defaults.steps),
            time: self.limits.time.or(defaults.time),
            memory: self.limits.memory.or(defaults.memory),
        };
        Meter { control, began: Instant::now(), steps: 0 }
    }
}

impl fmt::Debug for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Control")
            .field("limits", &self.limits)
            .field("cancel", &self.cancel)
            .finish_non_exhaustive()
    }
}

/// One run's account of steps and time.
#[derive(Clone, Debug)]
pub struct Meter {
    control: Control,
    began: Instant,
    steps: u64,
}

impl Meter {
    /// Charges `steps` that are about to be taken.
    ///
    /// # Errors
    /// If the run must stop instead. Nothing is charged then.
    pub fn spend(&mut self, steps: u64) -> Result<(), Interrupt> {
        self.check()?;
        let total = self.steps.saturating_add(steps);
        match self.control.limits.steps {
            Some(limit) if total > limit => return Err(Interrupt::Steps(limit)),
            _ => self.steps = total,
        }
        Ok(())
    }

    /// Looks at the token and the clock.
    ///
    /// # Errors
    /// If the run is cancelled or out of time.
    pub fn check(&self) -> Result<(), Interrupt> {
        match self.control.limits.time {
            _ if self.control.cancel.is_cancelled() => Err(Interrupt::Cancelled),
            Some(limit) if self.elapsed() > limit => Err(Interrupt::Time(limit)),
            _ => Ok(()),
        }
    }

    /// Asks, before allocating, whether the search's main structure may grow to `needed` bytes.
    ///
    /// # Errors
    /// If that is past the limit.
    pub fn allow_memory(&self, needed: usize) -> Result<(), Interrupt> {
        match self.control.limits.memory {
            Some(limit) if needed > limit => Err(Interrupt::Memory { needed, limit }),
            _ => Ok(()),
        }
    }

    /// Tells the caller's hook where the run stands.
    pub fn report(&self, phase: &'static str, size: usize) {
        if let Some(hook) = &self.control.hook {
            hook(&Progress { phase, steps: self.steps, size, elapsed: self.elapsed() });
        }
    }

    /// A control for a search inside this run. It shares the run's token and what is left of its
    /// time, and has its own default limits on the rest.
    pub fn subtask(&self) -> Control {
        let time = self.control.limits.time.map(|limit| limit.saturating_sub(self.elapsed()));
        let limits = Limits { time, ..Limits::default() };
        Control { limits, cancel: self.control.cancel.clone(), hook: None }
    }

    /// The limits in force.
    pub fn limits(&self) -> Limits {
        self.control.limits
    }

    /// The steps charged so far.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The time since the run began.
    pub fn elapsed(&self) -> Duration {
        self.began.elapsed()
    }
}

/// A [`Meter`] for steps that are much cheaper than reading the clock, which it does once a batch.
pub(crate) struct BatchedMeter {
    pub(crate) meter: Meter,
    unpaid: u64,
}

impl BatchedMeter {
    /// Steps of some nanoseconds each make this a few microseconds.
    const BATCH: u64 = 1024;

    pub(crate) fn new(meter: Meter) -> Self {
        Self { meter, unpaid: 0 }
    }

    /// Notes `steps`, and says whether that completed a batch and so charged the meter.
    pub(crate) fn spend(&mut self, steps: usize) -> Result<bool, Interrupt> {
        self.unpaid += steps as u64;
        if self.unpaid < Self::BATCH {
            return Ok(false);
        }
        self.meter.spend(std::mem::take(&mut self.unpaid)).map(|()| true)
    }
}
