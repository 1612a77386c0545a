//! `--state FILE`: loaded at start, saved as the state changes and at exit.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::Shared;
use super::applied::Applied;
use fauxzone_client::files;
use fauxzone_engine::read_snapshot;

const SHORTEST_PAUSE: Duration = Duration::from_millis(200);

/// The pause after a save is this many times as long as the save, so saving a large state takes a fixed share of time.
const PAUSE_FACTOR: u32 = 5;

pub struct StateFile {
    path: PathBuf,
    shared: Arc<Shared>,
    /// Whether the state came from the file.
    pub loaded: bool,
    /// The emulator's activity when its state was last the same as the file's.
    saved: Option<u64>,
    _lock: File,
}

impl StateFile {
    /// Claims the file and loads it if it exists. On an error nothing has been written to it.
    pub fn open(path: &Path, shared: Arc<Shared>) -> Result<StateFile, String> {
        let name = path.display();
        // Every name of the file must lead to the same lock.
        let path = &files::follow_links(path)
            .map_err(|error| format!("cannot use the state file {name}: {error}"))?;
        let lock = File::options()
            .create(true)
            .write(true)
            .truncate(false)
            .open(files::with_suffix(path, ".lock"))
            .map_err(|error| format!("cannot write beside the state file {name}: {error}"))?;
        // A file system without locks is no reason to refuse.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(format!("another emulator is using the state file {name}"));
        }
        let loaded = match fs::read(path) {
            Ok(json) => load(&shared, &json).map(|()| true),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
            Err(error) => Err(error.to_string()),
        };
        let loaded = loaded.map_err(|cause| {
            format!("cannot load the state file {name}: {cause}\nThe file is unchanged. Move it away to start afresh.")
        })?;
        files::remove_drafts(path);
        let saved = if loaded {
            Some(shared.activity())
        } else {
            None
        };
        Ok(StateFile {
            path: path.to_owned(),
            shared,
            loaded,
            saved,
            _lock: lock,
        })
    }

    fn save(&self) -> Result<(), String> {
        let mut snapshot = self.shared.backend.snapshot(None)?;
        let objects = self.shared.add_kubernetes_objects(&mut snapshot);
        self.shared.applied.lock().save(&mut snapshot);
        serde_json::to_vec(&snapshot)
            .map_err(std::io::Error::from)
            .and_then(|json| files::write_atomically(&self.path, &json))
            .map_err(|error| {
                format!("cannot save the state to {}: {error}", self.path.display())
            })?;
        objects.map_err(|cause| {
            format!("{cause}; the rest is saved, with the objects as they were last known")
        })
    }

    /// Saves in the background from now on. `warn` hears of the first failure in a row.
    pub fn keep_current(self, warn: fn(&str)) -> Saver {
        let (stop, stopping) = mpsc::channel();
        let thread = std::thread::spawn(move || self.save_until(&stopping, warn));
        Saver { stop, thread }
    }

    /// Saves whenever the state has changed, and once more when the sender of `stopping` is dropped.
    fn save_until(mut self, stopping: &mpsc::Receiver<()>, warn: fn(&str)) -> Result<(), String> {
        let mut is_failing = false;
        let mut pause = SHORTEST_PAUSE;
        while stopping.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
            let activity = Some(self.shared.activity());
            let started = Instant::now();
            if activity != self.saved {
                match self.save() {
                    Ok(()) => self.saved = activity,
                    Err(message) if !is_failing => warn(&message),
                    Err(_) => {}
                }
                is_failing = self.saved != activity;
            }
            pause = SHORTEST_PAUSE.max(started.elapsed() * PAUSE_FACTOR);
        }
        self.save()
    }
}

fn load(shared: &Shared, json: &[u8]) -> Result<(), String> {
    let mut snapshot = read_snapshot(json)?;
    *shared.applied.lock() = Applied::take_from(&mut snapshot);
    shared.backend.load(snapshot, None)
}

/// The thread that keeps the file current.
pub struct Saver {
    stop: mpsc::Sender<()>,
    thread: JoinHandle<Result<(), String>>,
}

impl Saver {
    /// Saves one last time.
    pub fn finish(self) -> Result<(), String> {
        drop(self.stop);
        self.thread
            .join()
            .unwrap_or_else(|_| Err("the thread that saves the state panicked".into()))
    }
}
