//! A child that leads a process group, where the system has those.

use std::io;
use std::process::{Command, ExitStatus, Stdio};

use shared_child::SharedChild;

use super::Streams;

#[derive(Debug, Default)]
pub(crate) struct Spawner {}

pub(crate) struct Child(SharedChild);

impl Spawner {
    pub(crate) fn spawn(&self, words: &[String], streams: Streams) -> io::Result<Child> {
        let [stdin, stdout, stderr] = streams.map(|stream| stream.map_or(Stdio::null(), Stdio::from));
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).stdin(stdin).stdout(stdout).stderr(stderr);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        SharedChild::spawn(&mut command).map(Child)
    }
}

impl Child {
    pub(crate) fn wait(&self) -> io::Result<ExitStatus> {
        self.0.wait()
    }

    pub(crate) fn kill_group(&self) {
        #[cfg(unix)]
        if let Ok(group) = i32::try_from(self.0.id()).map(nix::unistd::Pid::from_raw) {
            _ = nix::sys::signal::killpg(group, nix::sys::signal::Signal::SIGKILL);
        }
    }

    pub(crate) fn kill_all(&self) {
        if !matches!(self.0.try_wait(), Ok(Some(_))) {
            self.kill_group();
            _ = self.0.kill();
        }
    }
}
