//! What Java, Node, Python and git need beyond `HTTPS_PROXY`: a file, an addition to a variable, or both.

use std::path::Path;

use http::uri::Authority;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;

use super::additions::{Addition, Join};
use super::folder::ClientFile;

pub(super) const TRUST_STORE: &str = "fauxzone-roots.jks";
const NODE_HOOK: &str = "fauxzone-hook.cjs";
const PYTHON_FOLDER: &str = "fauxzone-hook";

/// The hooks for Python and Node.
pub(super) fn files() -> Vec<ClientFile> {
    let file = |path: String, text: &str| ClientFile {
        path,
        text: text.into(),
        is_program: false,
    };
    vec![
        file(
            format!("{PYTHON_FOLDER}/sitecustomize.py"),
            include_str!("hooks/sitecustomize.py"),
        ),
        file(NODE_HOOK.into(), include_str!("hooks/node.cjs")),
    ]
}

/// The certificates of a PEM file as a JKS store, which every Java reads without a password.
pub(super) fn trust_store(pem: &str) -> Vec<u8> {
    const MAGIC_AND_VERSION: [u8; 8] = [0xfe, 0xed, 0xfe, 0xed, 0, 0, 0, 2];
    const TRUSTED_CERTIFICATE: u32 = 2;
    let text = |text: &str| [&(text.len() as u16).to_be_bytes(), text.as_bytes()].concat();
    let certificates: Vec<_> = CertificateDer::pem_slice_iter(pem.as_bytes())
        .flatten()
        .collect();
    let mut store = MAGIC_AND_VERSION.to_vec();
    store.extend((certificates.len() as u32).to_be_bytes());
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
    for unit in "changeit".encode_utf16() {
        checksum.update(&unit.to_be_bytes());
    }
    checksum.update(b"Mighty Aphrodite");
    checksum.update(&store);
    store.extend(checksum.finish().as_ref());
    store
}

/// What puts the files in `folder` to work. Clients reach the `unproxied` hosts by themselves.
pub(super) fn additions(
    emulator: &Authority,
    folder: &Path,
    unproxied: &[String],
) -> Vec<Addition> {
    let hook = folder
        .join(NODE_HOOK)
        .to_string_lossy()
        .replace('\\', r"\\")
        .replace('"', r#"\""#);
    let node_option = Join::Options {
        start: "--require \"",
        end: "fauxzone-hook.cjs\"",
    };
    vec![
        Addition::new("NODE_OPTIONS", node_option, format!("--require \"{hook}\"")),
        Addition::new(
            "PYTHONPATH",
            Join::Paths(PYTHON_FOLDER),
            folder.join(PYTHON_FOLDER).display(),
        ),
        java_proxy(emulator, unproxied),
    ]
}

fn java_proxy(emulator: &Authority, unproxied: &[String]) -> Addition {
    let host = emulator.host();
    let port = emulator.port_u16().unwrap_or(80);
    let domains = unproxied
        .iter()
        .map(|host| host.trim_start_matches(['*', '.']));
    let patterns: Vec<_> = domains
        .map(|domain| format!("{domain}|*.{domain}"))
        .collect();
    // Maven heeds the proxy only with the last of these.
    let options = format!(
        "-Dhttps.proxyHost={host} -Dhttps.proxyPort={port} -Dhttp.proxyHost={host} -Dhttp.proxyPort={port} \
         -Dhttp.nonProxyHosts={} -Daether.connector.http.useSystemProperties=true",
        patterns.join("|"),
    );
    let join = Join::Options {
        start: "-Dhttps.proxyHost=",
        end: "useSystemProperties=true",
    };
    Addition::new("JAVA_TOOL_OPTIONS", join, options)
}

/// Has Java trust the store in `folder`.
pub(super) fn java_trust(folder: &Path) -> Addition {
    // Java has no escapes here, but joins quoted parts as a shell does.
    let store = folder
        .join(TRUST_STORE)
        .to_string_lossy()
        .replace('"', r#""'"'""#);
    let options = format!(
        "-Djavax.net.ssl.trustStoreType=JKS -Djavax.net.ssl.trustStorePassword= -Djavax.net.ssl.trustStore=\"{store}\""
    );
    let join = Join::Options {
        start: "-Djavax.net.ssl.trustStoreType=",
        end: "fauxzone-roots.jks\"",
    };
    Addition::new("JAVA_TOOL_OPTIONS", join, options)
}

/// Lets git reach GitHub without the proxy. `NO_PROXY` cannot say that without letting GitHub's API through too.
pub(super) fn git_to_github() -> Addition {
    const SETTING: &str = "'http.https://github.com/.proxy='";
    Addition::new(
        "GIT_CONFIG_PARAMETERS",
        Join::Options {
            start: SETTING,
            end: "",
        },
        SETTING,
    )
}

#[cfg(test)]
mod tests {
    use super::super::{Variables, additions};
    use super::*;

    /// The variable after emulators with these folders have added to it, one after another.
    fn after(name: &str, own: &str, folders: &[&str]) -> String {
        let mut variables = Variables::from([(name.into(), Some(own.into()))]);
        for folder in folders {
            let mut all = additions(
                &format!("h:{}", folder.len()).parse().unwrap(),
                Path::new(folder),
                &["a".into()],
            );
            all.push(java_trust(Path::new(folder)));
            additions::apply(&all, &mut variables).unwrap();
        }
        variables[name].clone().unwrap()
    }

    #[test]
    fn a_second_emulator_replaces_the_first_and_keeps_the_users_own() {
        let java = after("JAVA_TOOL_OPTIONS", "-Xmx1g", &["/a", "/bb"]);
        assert_eq!(java, after("JAVA_TOOL_OPTIONS", "-Xmx1g", &["/bb"]));
        assert!(
            java.starts_with("-Xmx1g -Dhttps.proxyHost=h -Dhttps.proxyPort=3 "),
            "{java}"
        );
        let own = r#"--require "mine.js""#;
        let node = after("NODE_OPTIONS", own, &["/a", r#"/b "c""#]);
        assert_eq!(node, format!(r#"{own} --require "/b \"c\"/{NODE_HOOK}""#));
        assert_eq!(
            after("PYTHONPATH", "/mine", &["/a", "/b"]),
            "/b/fauxzone-hook:/mine"
        );
        assert_eq!(after("PYTHONPATH", "", &["/b"]), "/b/fauxzone-hook");
        assert_eq!(after("PYTHONPATH", "/mine", &["/a:b"]), "/mine");
    }
}
