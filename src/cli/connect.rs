//! `env`, and the options that shape a client's environment.

use std::io::{IsTerminal, Write};
use std::path::PathBuf;
use std::sync::Arc;

use bytes::Bytes;
use clap::{Args, ValueEnum};
use http::Method;

use super::remote::{Remote, route};
use super::{Outcome, terminal};
use crate::scenario::{self, Scenario};
use fauxzone_client::{Client, Format, Launcher, Variables, Via, guard};

/// The ways out of a client's environment.
#[derive(Args)]
pub(super) struct RouteArgs {
    /// How clients reach the emulator [default: proxy, or endpoints on macOS and Windows]
    #[arg(long, env = "FAUXZONE_VIA")]
    pub via: Option<Via>,
    /// Let clients reach this host and its subdomains for real [repeatable]
    #[arg(
        long,
        env = "FAUXZONE_DIRECT",
        value_name = "HOST",
        value_delimiter = ','
    )]
    pub direct: Vec<String>,
}

#[derive(Args)]
pub(super) struct ClientArgs {
    /// The clients' default project [default: demo]
    #[arg(long, env = "FAUXZONE_PROJECT", value_name = "ID")]
    pub project: Option<String>,
    #[command(flatten)]
    pub route: RouteArgs,
}

impl ClientArgs {
    pub(super) fn resolve(self, scenarios: &[Scenario]) -> Client {
        scenario::client(scenarios, self.route.via, self.project, self.route.direct)
    }
}

#[derive(Args)]
pub(super) struct SandboxArgs {
    /// Let commands connect anywhere, so that a client that ignores the proxy can reach Google
    #[arg(long, env = "FAUXZONE_NO_SANDBOX", value_parser = clap::builder::FalseyValueParser::new())]
    no_sandbox: bool,
}

impl SandboxArgs {
    pub(super) fn launcher(
        &self,
        direct: &[String],
        warn: fn(&str),
    ) -> Result<Arc<Launcher>, String> {
        Launcher::new(direct, !self.no_sandbox, warn).map(Arc::new)
    }
}

/// Print the variables that point clients at a running emulator
#[derive(Args)]
#[command(after_help = "\
Examples:
  eval \"$(fauxzone env)\"
  fauxzone env --format fish | source
  fauxzone env --format github >> \"$GITHUB_ENV\"")]
pub(super) struct Env {
    /// Who reads the output
    #[arg(long, default_value = "sh")]
    format: Format,
    /// Where to save the CA and the credential [default: in the user's cache folder]
    #[arg(long, value_name = "FOLDER")]
    dir: Option<PathBuf>,
    #[command(flatten)]
    client: ClientArgs,
    #[command(flatten)]
    remote: Remote,
}

impl Env {
    pub(super) async fn run(self) -> Outcome {
        let format = self.format;
        match self.variables().await {
            Ok(variables) => terminal::data(format.render(&variables).as_bytes()),
            Err(cause) => {
                fail_closed(format);
                Err(cause)
            }
        }
    }

    async fn variables(self) -> Result<Variables, String> {
        let url = self.remote.url();
        let folder = self.dir.or_else(|| default_folder(&url));
        let client = self.client.resolve(&[]);
        let Some(Ok(folder)) = folder.map(std::path::absolute) else {
            return Err(
                "there is no cache folder for the CA and the credential; name one with --dir"
                    .into(),
            );
        };
        let mut variables = client.variables_here(&url, &folder, None, &Variables::new())?;

        let fetch = async |route: &str| {
            let body = self.remote.send(Method::GET, route, Bytes::new()).await?;
            Ok::<_, String>(String::from_utf8_lossy(&body).into_owned())
        };
        let query = [("project", Some(client.project))];
        let credentials = fetch(&route("credentials.json", &query)).await?;
        let ca = fetch("ca.pem").await?;
        fauxzone_client::write_files(&folder, &ca, &credentials)?;
        if self.format == Format::Github {
            move_path_to_github(&mut variables)?;
        }
        Ok(variables)
    }
}

/// A folder in the user's cache that is named after the emulator's address.
fn default_folder(url: &str) -> Option<PathBuf> {
    let address = url.trim_start_matches("http://");
    let name = address.replace(|letter: char| !letter.is_alphanumeric(), "-");
    Some(fauxzone_client::files::cache_folder()?.join(name))
}

/// GitHub's runner puts the folders of `$GITHUB_PATH` before `PATH`, so the guard's have to be among them.
fn move_path_to_github(variables: &mut Variables) -> Result<(), String> {
    let Some(file) = std::env::var_os("GITHUB_PATH") else {
        return Ok(());
    };
    let path = variables.remove("PATH").flatten().unwrap_or_default();
    let mut lines = String::new();
    for folder in std::env::split_paths(&path).filter(|folder| guard::is_stand_in(folder)) {
        let folder = folder.to_string_lossy();
        if folder.contains(['\n', '\r']) {
            return Err("$GITHUB_PATH cannot name a folder that has a line break; choose another with --dir".into());
        }
        lines += &format!("{folder}\n");
    }
    let opened = std::fs::File::options()
        .append(true)
        .create(true)
        .open(&file);
    opened
        .and_then(|mut file| file.write_all(lines.as_bytes()))
        .map_err(|error| format!("cannot add to $GITHUB_PATH: {error}"))
}

/// Prints variables that lead nowhere. `eval` of no output succeeds, and would leave the real credentials in force.
fn fail_closed(format: Format) {
    if std::io::stdout().is_terminal() {
        return;
    }
    let script = format.render(&fauxzone_client::closed()) + format.failure();
    let _ = terminal::data(script.as_bytes());
    terminal::note(
        "The variables that were printed lead nowhere. Run `fauxzone env` again, or open a new shell.",
    );
}

/// Does the same if the command line, which cannot be parsed, is one for `env`.
pub(super) fn fail_closed_if_env() {
    let words: Vec<_> = std::env::args_os()
        .map(|word| word.to_string_lossy().into_owned())
        .collect();
    if words.get(1).is_some_and(|command| command == "env") {
        let format = words
            .iter()
            .find_map(|word| Format::from_str(word.trim_start_matches("--format="), true).ok());
        fail_closed(format.unwrap_or(Format::Sh));
    }
}
