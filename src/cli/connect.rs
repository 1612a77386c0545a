//! `env`, and the options that shape a client's environment.

use std::path::PathBuf;

use bytes::Bytes;
use clap::Args;
use http::Method;

use super::remote::{Remote, route};
use super::{Outcome, terminal};
use crate::scenario::{self, Scenario};
use crate::server::access::{self, Client, Format, Via};

/// The ways out of a client's environment.
#[derive(Args)]
pub(super) struct RouteArgs {
    /// How clients reach the emulator [default: proxy, or endpoints on macOS and Windows]
    #[arg(long, env = "FAUXZONE_VIA")]
    pub via: Option<Via>,
    /// Let clients reach this host and its subdomains without the proxy [repeatable]
    #[arg(long, env = "FAUXZONE_DIRECT", value_name = "HOST", value_delimiter = ',')]
    pub direct: Vec<String>,
}

#[derive(Args)]
pub(super) struct ClientArgs {
    /// The clients' default project [default: demo]
    #[arg(long, env = "FAUXZONE_PROJECT", value_name = "ID")]
    pub project: Option<String>,
    #[command(flatten)]
    route: RouteArgs,
}

impl ClientArgs {
    pub(super) fn resolve(self, scenarios: &[Scenario]) -> Client {
        scenario::client(scenarios, self.route.via, self.project, self.route.direct)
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
        let (client, url) = (self.client.resolve(&[]), self.remote.url());
        let name = url.trim_start_matches("http://").replace(|letter: char| !letter.is_alphanumeric(), "-");
        let folder = self.dir.or_else(|| Some(crate::files::cache_folder()?.join(name)));
        let folder = folder.and_then(|folder| std::path::absolute(folder).ok());
        let folder = folder.ok_or("there is no cache folder for the CA and the credential; name one with --dir")?;
        let variables = client.variables_here(&url, &folder)?;

        let fetch = async |route: &str| {
            let body = self.remote.send(Method::GET, route, Bytes::new()).await?;
            Ok::<_, String>(String::from_utf8_lossy(&body).into_owned())
        };
        let credentials = fetch(&route("credentials.json", &[("project", Some(client.project))])).await?;
        access::write_files(&folder, &fetch("ca.pem").await?, &credentials)?;
        terminal::data(self.format.render(&variables).as_bytes())
    }
}
