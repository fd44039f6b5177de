//! Starts the application, passes signals on to it, and ends as it did.

use std::collections::BTreeMap;
use std::ffi::{CString, OsStr, OsString};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::process::ExitCode;
use std::sync::Arc;

use nix::libc::{SI_KERNEL, SIGCHLD};
use nix::spawn::{PosixSpawnAttr, PosixSpawnFileActions, PosixSpawnFlags, posix_spawnp};
use nix::sys::resource::{Resource, setrlimit};
use nix::sys::signal::{SigSet, SigmaskHow, Signal, kill};
use nix::sys::signalfd::{SfdFlags, SignalFd};
use nix::sys::wait::{WaitPidFlag, WaitStatus, waitpid};
use nix::unistd::{Pid, getpid, getsid};

use crate::cli::messages::tell;

/// The signals that are passed on. Those of job control are left out, as they must stop this process too.
const PASSED: [Signal; 10] = [
    Signal::SIGHUP,
    Signal::SIGINT,
    Signal::SIGQUIT,
    Signal::SIGABRT,
    Signal::SIGUSR1,
    Signal::SIGUSR2,
    Signal::SIGALRM,
    Signal::SIGTERM,
    Signal::SIGXCPU,
    Signal::SIGWINCH,
];

/// These exit statuses are a shell's: for a program that cannot run, one that is missing, and before a signal's number.
const CANNOT_RUN: u8 = 126;
const NOT_FOUND: u8 = 127;
const SIGNALLED: u8 = 128;

pub struct Signals {
    incoming: SignalFd,
    /// The signals that were blocked when this process started.
    inherited: SigSet,
}

pub enum Ending {
    Status(u8),
    Signal(Signal),
}

impl Signals {
    /// Keeps the signals for `run` to read. It applies to this thread, and to those that it starts.
    pub fn block() -> io::Result<Self> {
        // If this signal were inherited as ignored, the application's exit status would be thrown away.
        signal_hook::flag::register(SIGCHLD, Arc::default())?;
        let blocked: SigSet = PASSED.into_iter().chain([Signal::SIGCHLD]).collect();
        let inherited = blocked.thread_swap_mask(SigmaskHow::SIG_BLOCK)?;
        Ok(Self { incoming: SignalFd::with_flags(&blocked, SfdFlags::SFD_CLOEXEC)?, inherited })
    }

    /// Runs a command with these environment variables added, and waits for its end.
    pub fn run(self, command: &[OsString], variables: &[(&str, OsString)]) -> io::Result<Ending> {
        let child = self.spawn(command, variables)?;
        loop {
            match waitpid(child, Some(WaitPidFlag::WNOHANG)) {
                Ok(WaitStatus::Exited(_, status)) => return Ok(Ending::Status(status as u8)),
                Ok(WaitStatus::Signaled(_, signal, _)) => return Ok(Ending::Signal(signal)),
                Ok(_) => {}
                // A real-time signal has ended it, which `nix` has no name for.
                Err(_) => return Ok(Ending::Status(SIGNALLED)),
            }
            let Ok(Some(received)) = self.incoming.read_signal() else { continue };
            let signal = Signal::try_from(received.ssi_signo as i32)?;
            // The terminal signals the application too, except that only a session's leader is told of a hang-up.
            let is_for_leader = signal == Signal::SIGHUP && getsid(None) == Ok(getpid());
            let has_it = (received.ssi_code == SI_KERNEL && !is_for_leader)
                || received.ssi_pid == child.as_raw() as u32;
            if signal != Signal::SIGCHLD && !has_it {
                _ = kill(child, signal);
            }
        }
    }

    fn spawn(&self, command: &[OsString], variables: &[(&str, OsString)]) -> io::Result<Pid> {
        let added = variables.iter().map(|(name, value)| (name.into(), value.clone()));
        let all: BTreeMap<OsString, OsString> = std::env::vars_os().chain(added).collect();
        let all = all.iter().map(|it| CString::new([it.0.as_bytes(), it.1.as_bytes()].join(&b'=')));
        let all = all.collect::<Result<Vec<_>, _>>()?;
        let words =
            command.iter().map(|it| CString::new(it.as_bytes())).collect::<Result<Vec<_>, _>>()?;
        let mut attributes = PosixSpawnAttr::init()?;
        attributes.set_sigmask(&self.inherited)?;
        // Rust's runtime ignores this signal, which the application would inherit.
        attributes.set_sigdefault(&Signal::SIGPIPE.into())?;
        attributes.set_flags(
            PosixSpawnFlags::POSIX_SPAWN_SETSIGMASK | PosixSpawnFlags::POSIX_SPAWN_SETSIGDEF,
        )?;
        Ok(posix_spawnp(&words[0], &PosixSpawnFileActions::init()?, &attributes, &words, &all)?)
    }
}

impl Ending {
    /// Returns the application's exit status, or dies of the signal that it died of.
    pub fn pass_on(self) -> ExitCode {
        match self {
            Self::Status(status) => status.into(),
            Self::Signal(signal) => {
                // A core file of this process could replace the application's.
                _ = setrlimit(Resource::RLIMIT_CORE, 0, 0);
                _ = signal_hook::low_level::emulate_default_handler(signal as i32);
                (SIGNALLED + signal as u8).into()
            }
        }
    }
}

pub fn cannot_start(program: &OsStr, error: io::Error) -> ExitCode {
    tell(&format!("error: cannot run {}: {error}", program.display()));
    if error.kind() == io::ErrorKind::NotFound { NOT_FOUND } else { CANNOT_RUN }.into()
}
