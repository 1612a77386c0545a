//! A shell command whose output is captured, and which leaves no process behind.

use std::io::{Read, Write};
use std::path::Path;
use std::process::{ExitStatus, Stdio};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::oneshot;

use super::format::Signal;
use super::output::Output;
use fauxzone_client::{Launcher, Variables};

/// How to run a command.
pub(crate) struct Invocation<'a> {
    pub script: &'a str,
    pub dir: &'a Path,
    pub env: Variables,
    /// Whether the output also goes to standard error as it comes.
    pub echo: bool,
    /// Texts that must stay in the output, however much follows them.
    pub sought: Vec<String>,
}

pub(crate) struct Process {
    child: tokio::process::Child,
    /// The id of its process group, until that has been killed.
    group: Option<u32>,
    output: Arc<Mutex<Output>>,
    drained: oneshot::Receiver<()>,
}

impl Process {
    pub(crate) fn spawn(
        launcher: &Launcher,
        invocation: Invocation<'_>,
    ) -> Result<Process, String> {
        let Invocation {
            script,
            dir,
            env,
            echo,
            sought,
        } = invocation;
        let failed = |error| format!("cannot run `{script}` in {}: {error}", dir.display());
        let (mut reader, writer) = std::io::pipe().map_err(failed)?;
        let mut command = shell(script);
        command
            .current_dir(dir)
            .stdin(Stdio::null())
            .stdout(writer.try_clone().map_err(failed)?)
            .stderr(writer);
        apply(&env, command.env("PWD", dir));
        command.env("PATH", search_path(env.get("PATH").cloned().flatten()));
        let mut command = tokio::process::Command::from(command);
        command.kill_on_drop(true);
        let child = launcher.spawn_async(command).map_err(failed)?;

        let output = Arc::new(Mutex::new(Output::seeking(sought)));
        let (done, drained) = oneshot::channel();
        let kept = output.clone();
        std::thread::spawn(move || {
            let mut chunk = [0; 16 << 10];
            while let Ok(length @ 1..) = reader.read(&mut chunk) {
                if echo {
                    let _ = std::io::stderr().write_all(&chunk[..length]);
                }
                kept.lock().push(&chunk[..length]);
            }
            done.send(())
        });
        Ok(Process {
            group: child.id(),
            child,
            output,
            drained,
        })
    }

    /// The exit status as a shell reports it.
    pub(crate) async fn wait(&mut self) -> i32 {
        self.child.wait().await.map_or(-1, exit_code)
    }

    /// Signals the command and all that it started, as a terminal does.
    #[cfg(unix)]
    pub(super) fn signal(&mut self, signal: Signal) {
        use rustix::process::{self, Pid};
        let signal = match signal {
            Signal::Int => process::Signal::INT,
            Signal::Term => process::Signal::TERM,
            Signal::Kill => process::Signal::KILL,
        };
        if let Some(group) = self.group
            && let Some(group) = Pid::from_raw(group.cast_signed())
        {
            let _ = process::kill_process_group(group, signal);
        }
    }

    #[cfg(not(unix))]
    pub(super) fn signal(&mut self, _: Signal) {
        let _ = self.child.start_kill();
    }

    /// Kills whatever still runs, and gives the output without its colour codes.
    pub(crate) async fn finish(mut self) -> String {
        self.signal(Signal::Kill);
        self.group = None;
        // A daemon that left the group may hold the pipe open for ever.
        let _ = tokio::time::timeout(Duration::from_secs(2), &mut self.drained).await;
        self.output.lock().text()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.signal(Signal::Kill);
    }
}

#[cfg(unix)]
fn shell(script: &str) -> std::process::Command {
    use std::os::unix::process::CommandExt;
    let mut command = std::process::Command::new("sh");
    // With the trap, an interrupted shell waits for its command to wind down, and passes on that command's status.
    command
        .arg("-c")
        .arg(format!("trap 'exit $?' INT TERM; {script}"))
        .process_group(0);
    command
}

#[cfg(windows)]
fn shell(script: &str) -> std::process::Command {
    use std::os::windows::process::CommandExt;
    let mut command = std::process::Command::new("cmd");
    command.arg("/C").raw_arg(script);
    command
}

/// `PATH` for steps, which can call fauxzone itself even where it is not installed. It extends `path`, or this process's.
pub(super) fn search_path(path: Option<String>) -> std::ffi::OsString {
    let own_folder = std::env::current_exe()
        .ok()
        .and_then(|program| Some(program.parent()?.to_owned()));
    let path = path
        .map(Into::into)
        .or(std::env::var_os("PATH"))
        .unwrap_or_default();
    std::env::join_paths(std::env::split_paths(&path).chain(own_folder)).unwrap_or(path)
}

/// Sets and unsets variables on a command.
pub(crate) fn apply(variables: &Variables, command: &mut std::process::Command) {
    for (name, value) in variables {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
}

/// The status, or 128 plus the signal that ended the process.
pub(crate) fn exit_code(status: ExitStatus) -> i32 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal;
    }
    status.code().unwrap_or(-1)
}
