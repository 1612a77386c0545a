//! Stopping on a signal, and passing signals on to a child.

use std::io;
use std::process::{Command, ExitStatus};

use fauxzone_client::Launcher;

/// Completes on Ctrl-C, SIGTERM or, except under `nohup` on Linux, SIGHUP. It listens from the moment it is made, not from its
/// first poll.
#[cfg(unix)]
pub(super) fn stop_requested() -> Result<impl Future<Output = ()>, String> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut kinds = vec![SignalKind::interrupt(), SignalKind::terminate()];
    if !is_ignored(SignalKind::hangup().as_raw_value()) {
        kinds.push(SignalKind::hangup());
    }
    let listeners: io::Result<Vec<_>> = kinds.into_iter().map(signal).collect();
    let mut listeners = listeners.map_err(|error| format!("cannot listen for signals: {error}"))?;
    Ok(async move {
        let arrivals = listeners
            .iter_mut()
            .map(|listener| Box::pin(listener.recv()));
        futures_util::future::select_all(arrivals).await;
    })
}

#[cfg(not(unix))]
pub(super) fn stop_requested() -> Result<impl Future<Output = ()>, String> {
    Ok(async {
        let _ = tokio::signal::ctrl_c().await;
    })
}

/// Runs a child in the foreground until it ends. A terminal signals the child itself, so only signals that a process
/// sent are passed on: Terraform takes a second interrupt as an order to quit without saving.
#[cfg(unix)]
pub(super) fn supervise(launcher: &Launcher, command: Command) -> io::Result<ExitStatus> {
    use rustix::process::{Pid, Signal, kill_process};
    use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    use signal_hook::iterator::SignalsInfo;
    use signal_hook::iterator::exfiltrator::WithOrigin;

    // A child inherits an ignored signal only if nothing listens for it yet. It may still choose to handle it.
    let (ignored, heeded): (Vec<_>, Vec<_>) = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2]
        .into_iter()
        .partition(|signal| is_ignored(*signal));
    let mut signals = SignalsInfo::<WithOrigin>::new(heeded)?;
    signals.add_signal(SIGCHLD)?;
    let mut child = launcher.spawn(command)?;
    for signal in ignored {
        signals.add_signal(signal)?;
    }
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        for origin in signals.wait() {
            let from_terminal = matches!(origin.signal, SIGINT | SIGQUIT)
                && origin.process.is_none_or(|sender| sender.pid == 0);
            if origin.signal != SIGCHLD
                && !from_terminal
                && let Some(signal) = Signal::from_named_raw(origin.signal)
            {
                let _ = kill_process(Pid::from_child(&child), signal);
            }
        }
    }
}

/// The console signals the child itself, and the emulator must outlast it.
#[cfg(not(unix))]
pub(super) fn supervise(launcher: &Launcher, command: Command) -> io::Result<ExitStatus> {
    tokio::spawn(async { while tokio::signal::ctrl_c().await.is_ok() {} });
    launcher.spawn(command)?.wait()
}

/// Whether this process ignores a signal. Only Linux tells that without unsafe code. Elsewhere SIGHUP is taken to be
/// ignored, so that nothing listens for it and `nohup` keeps its effect.
#[cfg(unix)]
fn is_ignored(signal: i32) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let Some(mask) = status.lines().find_map(|line| line.strip_prefix("SigIgn:")) else {
        return signal == signal_hook::consts::SIGHUP;
    };
    u128::from_str_radix(mask.trim(), 16).is_ok_and(|mask| mask & (1 << (signal - 1)) != 0)
}
