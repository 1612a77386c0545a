//! Stands in for the module registry, on loopback. One checkout of a module is every release of it, which is how the
//! modules' own CI runs their examples.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::thread;

use anyhow::Result;
use serde_json::{Value, json};

/// Serves the folders in `modules` until the process ends. Gives the block that sends Terraform there.
pub fn serve(modules: PathBuf) -> Result<String> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let url = format!("http://{}/", listener.local_addr()?);
    thread::spawn(move || listener.incoming().flatten().for_each(|stream| drop(answer(&stream, &modules))));
    Ok(format!("host \"registry.terraform.io\" {{\n  services = {{ \"modules.v1\" = {url:?} }}\n}}\n"))
}

fn answer(mut stream: &TcpStream, modules: &Path) -> Result<()> {
    let head: Vec<_> = BufReader::new(stream).lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
    // The request is for /NAMESPACE/NAME/PROVIDER/versions, or for /NAMESPACE/NAME/PROVIDER/VERSION/download.
    let module = head.first().and_then(|line| line.split('/').nth(2)).map(|name| modules.join(name));
    let reply = match module.filter(|folder| folder.is_dir()) {
        Some(folder) => format!("200 OK\r\nX-Terraform-Get: file://{}", folder.display()),
        None => "404 Not Found".into(),
    };
    Ok(write!(stream, "HTTP/1.1 {reply}\r\nConnection: close\r\n\r\n{}", releases())?)
}

/// Enough releases to meet any constraint that the examples have.
fn releases() -> Value {
    let minors = (0..60).flat_map(|major| (0..20).map(move |minor| format!("{major}.{minor}")));
    let versions = minors.flat_map(|minor| [0, 99].map(|patch| json!({"version": format!("{minor}.{patch}")})));
    json!({"modules": [{"versions": versions.collect::<Vec<_>>()}]})
}
