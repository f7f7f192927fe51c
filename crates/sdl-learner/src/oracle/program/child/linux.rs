//! A child that leads a session of its own.
//!
//! It then has no terminal to wait for, and its descendants can be found even if a wrapper such as
//! `timeout` moves them to another process group. `std::process` can make a session only after a
//! `fork`, whose cost grows with the learner's memory, so this calls `posix_spawn`.

use std::ffi::CString;
use std::fs::{self, File};
use std::io::{self, PipeWriter};
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::{env, fmt};

use nix::errno::Errno;
use nix::spawn::{PosixSpawnAttr, PosixSpawnFileActions, PosixSpawnFlags, posix_spawnp};
use nix::sys::signal::{SigSet, Signal, kill, killpg};
use nix::sys::wait::waitpid;
use nix::unistd::{Pid, getsid};
use rustix::process::{WaitId, WaitIdOptions, waitid};

use super::Streams;

/// How often a session is searched. A second search finds what was forked during the first.
const SWEEPS: usize = 3;

/// Waits for the end of its standard input, which comes however the learner dies. Then it kills
/// the sessions listed in the file that is its standard output. Field 4 after the name in
/// `/proc/PID/stat` is the session.
const WATCHDOG: &str = r#"read -r _; read -r sessions <&1; set -- $sessions; [ $# -gt 0 ] || exit
for leader; do kill -s KILL -- "-$leader"; done
for sweep in 1 2; do for file in /proc/[0-9]*/stat; do
  read -r stat < "$file" || continue
  set -- ${stat##*) }
  case " $sessions " in *" $4 "*) kill -s KILL "${stat%% *}" ;; esac
done; done"#;

/// Starts children, and has a watchdog process kill those that are left when this one dies, even of
/// `SIGKILL`.
#[derive(Default)]
pub(crate) struct Spawner {
    /// `None` on a system with no shell.
    watchdog: OnceLock<Option<Arc<Watchdog>>>,
}

/// A child process. It stays a zombie until it is dropped, so that its number cannot pass to
/// another process that would then be killed in its place.
pub(crate) struct Child {
    pid: Pid,
    watchdog: Option<Arc<Watchdog>>,
}

impl Spawner {
    pub(crate) fn spawn(&self, words: &[String], streams: Streams) -> io::Result<Child> {
        let watchdog = self.watchdog.get_or_init(|| Watchdog::start().ok().map(Arc::new)).clone();
        let pid = spawn(words, streams)?;
        if let Some(watchdog) = &watchdog {
            watchdog.update(|sessions| sessions.push(pid));
        }
        Ok(Child { pid, watchdog })
    }
}

impl fmt::Debug for Spawner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Spawner").finish_non_exhaustive()
    }
}

impl Child {
    pub(crate) fn wait(&self) -> io::Result<ExitStatus> {
        // `nix` fails on a child that a real-time signal has killed.
        let pid = rustix::process::Pid::from_raw(self.pid.as_raw()).ok_or(Errno::ECHILD)?;
        let wait = || waitid(WaitId::Pid(pid), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT);
        let ended = rustix::io::retry_on_intr(wait)?.ok_or(Errno::ECHILD)?;
        // A wait status has the exit status in its second byte, or the signal in its first.
        let raw = ended.exit_status().map(|status| status << 8).or(ended.terminating_signal());
        Ok(ExitStatus::from_raw(raw.ok_or(Errno::ECHILD)?))
    }

    /// Kills it, and the descendants that stayed in its process group.
    pub(crate) fn kill_group(&self) {
        _ = killpg(self.pid, Signal::SIGKILL);
    }

    /// Kills its whole session. That takes a look at every process.
    pub(crate) fn kill_all(&self) {
        self.kill_group();
        for _ in 0..SWEEPS {
            let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
            let all = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
            let is_descendant = |&pid: &Pid| pid != self.pid && getsid(Some(pid)) == Ok(self.pid);
            let descendants = all.map(Pid::from_raw).filter(is_descendant);
            let killed = descendants.map(|pid| kill(pid, Signal::SIGKILL));
            if killed.flatten().count() == 0 {
                return;
            }
        }
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        if let Some(watchdog) = &self.watchdog {
            watchdog.update(|sessions| sessions.retain(|&pid| pid != self.pid));
        }
        reap(self.pid);
    }
}

/// The shell that runs [`WATCHDOG`], with the list of sessions that it is to kill.
struct Watchdog {
    pid: Pid,
    /// The other end of its standard input, which the system closes when this process dies.
lifeline: Option<PipeWriter>,
    /// A file, and not the pipe, so that the watchdog sleeps through the queries.
    list: File,
    sessions: Mutex<Vec<Pid>>,
}

impl Watchdog {
    fn start() -> io::Result<Self> {
        let ((end, lifeline), list) = (io::pipe()?, tempfile::tempfile()?);
        let streams = [Some(end.into()), Some(list.try_clone()?.into()), None];
        let pid = spawn(&["/bin/sh", "-c", WATCHDOG].map(String::from), streams)?;
        Ok(Self { pid, lifeline: Some(lifeline), list, sessions: Mutex::default() })
    }

    fn update(&self, change: impl FnOnce(&mut Vec<Pid>)) {
        let mut sessions = self.sessions.lock().unwrap_or_else(PoisonError::into_inner);
        change(&mut sessions);
        let line: String = sessions.iter().map(|pid| format!("{pid} ")).collect();
        // Only the first line is read, so what is left of a longer one does no harm.
        _ = self.list.write_all_at((line + "\n").as_bytes(), 0);
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        _ = kill(self.pid, Signal::SIGKILL);
        reap(self.pid);
        drop(self.lifeline.take());
    }
}

fn reap(pid: Pid) {
    while waitpid(pid, None) == Err(Errno::EINTR) {}
}

fn spawn(words: &[String], streams: Streams) -> io::Result<Pid> {
    let words = words.iter().map(|word| CString::new(&**word)).collect::<Result<Vec<_>, _>>()?;
    let variables =
        env::vars_os().map(|(name, value)| [name.as_bytes(), b"=", value.as_bytes()].concat());
    let variables: Vec<CString> = variables.flat_map(CString::new).collect();

    let null = File::options().read(true).write(true).open("/dev/null")?;
    let mut actions = PosixSpawnFileActions::init()?;
    for (number, stream) in (0..).zip(&streams) {
        actions.add_dup2(stream.as_ref().map_or(null.as_raw_fd(), AsRawFd::as_raw_fd), number)?;
    }
    let mut attributes = PosixSpawnAttr::init()?;
    // Rust's runtime ignores SIGPIPE, which other programs do not expect.
    attributes.set_sigdefault(&SigSet::from(Signal::SIGPIPE))?;
    let session = PosixSpawnFlags::from_bits_retain(nix::libc::POSIX_SPAWN_SETSID.into());
    attributes.set_flags(session | PosixSpawnFlags::POSIX_SPAWN_SETSIGDEF)?;
    Ok(posix_spawnp(&words[0], &actions, &attributes, &words, &variables)?)
}
