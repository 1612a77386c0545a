//! A client of a running emulator's control API. It ignores proxy settings, which may well point at that emulator.

use std::time::Duration;

use bytes::Bytes;
use clap::Args;
use http::uri::Authority;
use http::{Method, Request, header};
use http_body_util::{BodyExt, Full};
use hyper_util::rt::TokioIo;
use serde::de::DeserializeOwned;
use serde_json::Value;

use fauxzone_server::control::BASE;

pub(super) const DEFAULT_ADDRESS: &str = "127.0.0.1:8787";

/// Longer than any wait that the control API itself makes.
const TIMEOUT: Duration = Duration::from_secs(120);

#[derive(Args)]
#[command(next_help_heading = "Connection")]
pub(super) struct Remote {
    /// The running emulator
    #[arg(long, env = "FAUXZONE_URL", global = true, default_value = "http://127.0.0.1:8787", value_parser = authority)]
    url: Authority,
    /// Its control token, if it has one
    #[arg(
        long,
        env = "FAUXZONE_CONTROL_TOKEN",
        global = true,
        hide_env_values = true,
        value_name = "TOKEN"
    )]
    control_token: Option<String>,
}

fn authority(url: &str) -> Result<Authority, String> {
    let authority = url
        .strip_prefix("http://")
        .unwrap_or(url)
        .trim_end_matches('/');
    authority
        .parse()
        .map_err(|_| "expected http://HOST:PORT".into())
}

/// A route with the query parameters that have a value.
pub(super) fn route(path: &str, parameters: &[(&str, Option<String>)]) -> String {
    let present = parameters
        .iter()
        .filter_map(|(name, value)| Some((name, value.as_ref()?)));
    let query = form_urlencoded::Serializer::new(String::new())
        .extend_pairs(present)
        .finish();
    format!("{path}?{query}")
}

impl Remote {
    pub(super) fn url(&self) -> String {
        format!("http://{}", self.url)
    }

    pub(super) async fn get<T: DeserializeOwned>(&self, route: &str) -> Result<T, String> {
        self.parse(&self.send(Method::GET, route, Bytes::new()).await?)
    }

    pub(super) async fn post<T: DeserializeOwned>(
        &self,
        route: &str,
        body: &Value,
    ) -> Result<T, String> {
        let reply = self
            .send(Method::POST, route, body.to_string().into())
            .await?;
        self.parse(&reply)
    }

    fn parse<T: DeserializeOwned>(&self, body: &[u8]) -> Result<T, String> {
        serde_json::from_slice(body)
            .map_err(|error| format!("{} does not answer as fauxzone does: {error}", self.url()))
    }

    /// The body of a successful answer.
    pub(super) async fn send(
        &self,
        verb: Method,
        route: &str,
        body: Bytes,
    ) -> Result<Bytes, String> {
        let exchange = tokio::time::timeout(TIMEOUT, self.exchange(verb, route, body)).await;
        let exchange = exchange.unwrap_or_else(|_| Err("it does not answer".into()));
        let url = self.url();
        let (status, body) = exchange.map_err(|error| {
            format!("cannot reach an emulator at {url}: {error}\nStart one with `fauxzone serve`, or pass --url.")
        })?;
        if status.is_success() {
            return Ok(body);
        }
        let refusal: Value = serde_json::from_slice(&body).unwrap_or_default();
        match refusal["error"]["message"].as_str() {
            Some(message) => Err(message.into()),
            None => Err(format!("{url} answered {status}")),
        }
    }

    async fn exchange(
        &self,
        verb: Method,
        route: &str,
        body: Bytes,
    ) -> Result<(http::StatusCode, Bytes), Box<dyn std::error::Error>> {
        let host = self.url.host().trim_matches(['[', ']']);
        let port = self.url.port_u16().unwrap_or(80);
        let stream = tokio::net::TcpStream::connect((host, port)).await?;
        let (mut sender, connection) =
            hyper::client::conn::http1::handshake(TokioIo::new(stream)).await?;
        tokio::spawn(connection);
        let mut request = Request::builder()
            .method(verb)
            .uri(format!("{BASE}{route}"))
            .header(header::HOST, self.url.as_str());
        if let Some(token) = &self.control_token {
            request = request.header(header::AUTHORIZATION, format!("Bearer {token}"));
        }
        let response = sender.send_request(request.body(Full::new(body))?).await?;
        let status = response.status();
        let body = response.into_body().collect().await?;
        Ok((status, body.to_bytes()))
    }
}
