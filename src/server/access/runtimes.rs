//! What Java, Node and Python need beyond `HTTPS_PROXY`. Each gets a file, and an addition to a variable of its own.

use std::path::Path;
use std::{env, fs, io};

use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;

use super::Variables;

const TRUST_STORE: &str = "fauxzone-roots.jks";
const NODE_HOOK: &str = "fauxzone-hook.cjs";
const PYTHON_FOLDER: &str = "fauxzone-hook";

/// How the Java options that an emulator sets start.
const JAVA_PROXY: &str = "-Dhttps.proxyHost=";

pub(super) fn write_files(folder: &Path, roots: &str) -> io::Result<()> {
    fs::create_dir_all(folder.join(PYTHON_FOLDER))?;
    fs::write(folder.join(PYTHON_FOLDER).join("sitecustomize.py"), include_str!("hooks/sitecustomize.py"))?;
    fs::write(folder.join(NODE_HOOK), include_str!("hooks/node.cjs"))?;
    fs::write(folder.join(TRUST_STORE), trust_store(roots))
}

/// The certificates of a PEM file as a JKS store, which every Java reads without a password.
fn trust_store(pem: &str) -> Vec<u8> {
    const MAGIC_AND_VERSION: [u8; 8] = [0xfe, 0xed, 0xfe, 0xed, 0, 0, 0, 2];
    const TRUSTED_CERTIFICATE: u32 = 2;
    let text = |text: &str| [&(text.len() as u16).to_be_bytes(), text.as_bytes()].concat();
    let certificates: Vec<_> = CertificateDer::pem_slice_iter(pem.as_bytes()).flatten().collect();
    let mut store = [&MAGIC_AND_VERSION[..], &(certificates.len() as u32).to_be_bytes()].concat();
    for (number, certificate) in certificates.iter().enumerate() {
        store.extend(TRUSTED_CERTIFICATE.to_be_bytes());
        store.extend(text(&format!("root-{number}")));
        store.extend(0_u64.to_be_bytes());
        store.extend(text("X.509"));
        store.extend((certificate.len() as u32).to_be_bytes());
        store.extend_from_slice(certificate);
    }
    // The store ends with a checksum under its password, here Java's customary one.
    let mut checksum = ring::digest::Context::new(&ring::digest::SHA1_FOR_LEGACY_USE_ONLY);
    checksum.update(&"changeit".encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>());
    checksum.update(b"Mighty Aphrodite");
    checksum.update(&store);
    store.extend(checksum.finish().as_ref());
    store
}

/// Adds to what this process has in each variable, in place of what an earlier emulator added.
pub(super) fn variables(address: &http::uri::Authority, folder: &Path, direct: &[&str]) -> Result<Variables, String> {
    let own = |name: &str| match env::var(name) {
        Err(env::VarError::NotUnicode(_)) => Err(format!("cannot add to {name}, which is not UTF-8 text")),
        found => Ok(found.unwrap_or_default()),
    };
    let file = |name: &str| folder.join(name).to_string_lossy().into_owned();
    let values = [
        ("JAVA_TOOL_OPTIONS", java_options(&own("JAVA_TOOL_OPTIONS")?, address, &file(TRUST_STORE), direct)),
        ("NODE_OPTIONS", node_options(&own("NODE_OPTIONS")?, &file(NODE_HOOK))),
        ("PYTHONPATH", python_path(&own("PYTHONPATH")?, folder)),
    ];
    Ok(values.into_iter().map(|(name, value)| (name.into(), Some(value))).collect())
}

fn java_options(own: &str, address: &http::uri::Authority, trust_store: &str, direct: &[&str]) -> String {
    // Java has no escapes here, but joins quoted parts as a shell does.
    let quoted = |text: &str| format!("\"{}\"", text.replace('"', r#""'"'""#));
    let domains = direct.iter().map(|host| host.trim_start_matches(['*', '.']));
    let direct: Vec<_> = domains.map(|host| format!("{host}|*.{host}")).collect();
    let (host, port) = (address.host(), address.port_u16().unwrap_or(80));
    let added = format!(
        "{JAVA_PROXY}{host} -Dhttps.proxyPort={port} -Dhttp.nonProxyHosts={} -Djavax.net.ssl.trustStoreType=JKS \
         -Djavax.net.ssl.trustStorePassword= -Djavax.net.ssl.trustStore={}",
        direct.join("|"),
        quoted(trust_store),
    );
    joined(&without(own, JAVA_PROXY, TRUST_STORE), &added)
}

fn node_options(own: &str, hook: &str) -> String {
    const REQUIRE: &str = "--require \"";
    let escaped = hook.replace('\\', r"\\").replace('"', r#"\""#);
    joined(&without(own, REQUIRE, NODE_HOOK), &format!("{REQUIRE}{escaped}\""))
}

/// `PYTHONPATH` has no way to name a folder with its separator in the name, and then stays as it is.
fn python_path(own: &str, folder: &Path) -> String {
    let others = env::split_paths(own).filter(|path| !own.is_empty() && !path.ends_with(PYTHON_FOLDER));
    let path = env::join_paths(std::iter::once(folder.join(PYTHON_FOLDER)).chain(others));
    path.map_or(own.into(), |path| path.to_string_lossy().into_owned())
}

/// Takes out the options from `start` to the quoted path of `file`.
fn without(options: &str, start: &str, file: &str) -> String {
    let Some((before, after)) = options.split_once(&format!("{file}\"")) else { return options.into() };
    joined(before.rsplit_once(start).map_or(before, |(earlier, _)| earlier), after)
}

fn joined(first: &str, second: &str) -> String {
    format!("{} {}", first.trim(), second.trim()).trim().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_emulator_replaces_the_first_and_keeps_the_users_own() {
        let java = |own: &str, port: &str| {
            java_options(own, &format!("h:{port}").parse().unwrap(), &format!("/{port}/{TRUST_STORE}"), &["a"])
        };
        assert_eq!(java(&(java("-Xmx1g", "1") + " -ea"), "2"), java("-Xmx1g -ea", "2"));
        let node = |own: &str, folder: &str| node_options(own, &format!("{folder}/{NODE_HOOK}"));
        let own = r#"--require "mine.js""#;
        assert_eq!(node(&node(own, "/a"), r#"/b "c""#), format!(r#"{own} --require "/b \"c\"/{NODE_HOOK}""#));
        let python = |own: &str, folder: &str| python_path(own, Path::new(folder));
        assert_eq!(python(&python("/mine", "/a"), "/b"), "/b/fauxzone-hook:/mine");
        assert_eq!(python("", "/b"), "/b/fauxzone-hook");
        assert_eq!(python("/mine", "/a:b"), "/mine");
    }
}
