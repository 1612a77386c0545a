//! Stopping on a signal, and passing signals on to a child.

use std::io;
use std::process::{Command, ExitStatus};

/// Completes on Ctrl-C or SIGTERM. It listens from the moment it is made, not from its first poll.
#[cfg(unix)]
pub(super) fn stop_requested() -> Result<impl Future<Output = ()>, String> {
    use tokio::signal::unix::{SignalKind, signal};
    let listen = |kind| signal(kind).map_err(|error| format!("cannot listen for signals: {error}"));
    let (mut interrupt, mut terminate) = (listen(SignalKind::interrupt())?, listen(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(not(unix))]
pub(super) fn stop_requested() -> Result<impl Future<Output = ()>, String> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}

/// Runs a child in the foreground until it ends. A terminal signals the child itself, so only signals that a process
/// sent are passed on: Terraform takes a second interrupt as an order to quit without saving.
#[cfg(unix)]
pub(super) fn supervise(mut command: Command) -> io::Result<ExitStatus> {
    use rustix::process::{Pid, Signal, kill_process};
    use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    use signal_hook::iterator::SignalsInfo;
    use signal_hook::iterator::exfiltrator::WithOrigin;

    let mut signals = SignalsInfo::<WithOrigin>::new([SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2])?;
    let mut child = command.spawn()?;
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        for origin in signals.wait() {
            let from_terminal =
                matches!(origin.signal, SIGINT | SIGQUIT) && origin.process.is_none_or(|sender| sender.pid == 0);
            if let Some(signal) =
                Signal::from_named_raw(origin.signal).filter(|_| origin.signal != SIGCHLD && !from_terminal)
            {
                let _ = kill_process(Pid::from_child(&child), signal);
            }
        }
    }
}

/// The console signals the child itself, and the emulator must outlast it.
#[cfg(not(unix))]
pub(super) fn supervise(mut command: Command) -> io::Result<ExitStatus> {
    tokio::spawn(async { while tokio::signal::ctrl_c().await.is_ok() {} });
    command.status()
}
