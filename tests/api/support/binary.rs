//! Running the `fauxzone` command.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use super::Client;

/// A temporary folder to run commands in.
pub struct Folder(tempfile::TempDir);

/// What a finished command left. `text` is both of its streams.
#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub text: String,
}

/// A `fauxzone serve` on a free port, which is killed when dropped.
pub struct Served {
    pub child: Child,
    pub client: Client,
}

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        for (name, content) in files {
            std::fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
            std::fs::write(folder.path(name), content).unwrap();
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// The command, with none of the caller's settings and a cache under `target/`.
    pub fn command(&self, arguments: &[&str]) -> Command {
        // A shell's background job ignores SIGINT, and so would its children. They do not inherit a handler.
        #[cfg(unix)]
        signal_hook::flag::register_conditional_default(
            signal_hook::consts::SIGINT,
            std::sync::Arc::new(true.into()),
        )
        .unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_fauxzone"));
        command
            .args(arguments)
            .current_dir(self.0.path())
            .stdin(Stdio::null())
            .env_clear();
        command.envs(std::env::vars_os().filter(|(name, _)| {
            ["PATH", "TMPDIR", "SYSTEMROOT"]
                .iter()
                .any(|kept| name == kept)
        }));
        command.env(
            "XDG_CACHE_HOME",
            Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"),
        );
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        finish(&mut self.command(arguments))
    }

    pub fn serve(&self, arguments: &[&str]) -> Served {
        let mut command = self.command(&["serve", "--listen", "127.0.0.1:0", "--log", "json"]);
        let log = std::fs::File::create(self.path("serve.log")).unwrap();
        let mut child = command
            .args(arguments)
            .stdout(Stdio::piped())
            .stderr(log)
            .spawn()
            .unwrap();
        let mut banner = String::new();
        BufReader::new(child.stdout.take().unwrap())
            .read_line(&mut banner)
            .unwrap();
        let banner: serde_json::Value =
            serde_json::from_str(&banner).unwrap_or_else(|_| panic!("{}", self.read("serve.log")));
        Served {
            child,
            client: Client::new(banner["url"].as_str().unwrap()),
        }
    }
}

pub fn finish(command: &mut Command) -> Ran {
    let output = command.output().unwrap();
    let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
    Ran {
        code: output.status.code(),
        text: format!("{}{stdout}", String::from_utf8_lossy(&output.stderr)),
        stdout,
    }
}

impl Ran {
    /// Asserts the exit status, and that the output has each text.
    #[track_caller]
    pub fn expect(self, code: i32, texts: &[&str]) -> Ran {
        assert_eq!(self.code, Some(code), "{}", self.text);
        for text in texts {
            assert!(
                self.text.contains(text),
                "`{text}` is not in:\n{}",
                self.text
            );
        }
        self
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {}", self.text))
    }
}

#[cfg(unix)]
pub fn signal(child: &Child, signal: rustix::process::Signal) {
    rustix::process::kill_process(rustix::process::Pid::from_child(child), signal).unwrap();
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
