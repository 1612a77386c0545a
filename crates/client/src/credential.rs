//! A service-account file for clients to sign their token requests with. The emulator never checks the signature
//! and Google has never seen the key, so it grants nothing anywhere.

use std::sync::OnceLock;

use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::pki_types::pem::PemObject;
use serde_json::json;

use crate::files;

/// The file's JSON, for an emulator at `url`.
pub fn service_account(url: &str, project: &str) -> Result<String, String> {
    static KEY: OnceLock<Result<String, String>> = OnceLock::new();
    let account = json!({
        "type": "service_account",
        "project_id": project,
        "private_key_id": "fauxzone",
        "private_key": KEY.get_or_init(cached_key).as_ref()?,
        "client_email": format!("fauxzone@{project}.iam.gserviceaccount.com"),
        "client_id": "100000000000000000001",
        "auth_uri": "https://accounts.google.com/o/oauth2/auth",
        "token_uri": format!("{url}/token"),
    });
    Ok(format!("{account:#}\n"))
}

/// Making an RSA key takes many times longer than the rest of start-up, so the user's cache keeps one.
fn cached_key() -> Result<String, String> {
    let path = files::cache_folder().map(|folder| folder.join("service-account-key.pem"));
    if let Some(path) = &path
        && let Ok(pem) = std::fs::read_to_string(path)
        && is_rsa_key(&pem)
    {
        return Ok(pem);
    }
    let pem = new_key().map_err(|error| format!("cannot make a service-account key: {error}"))?;
    if let Some(path) = path {
        let _ = files::write_atomically(&path, pem.as_bytes());
    }
    Ok(pem)
}

fn is_rsa_key(pem: &str) -> bool {
    let Ok(key) = PrivatePkcs8KeyDer::from_pem_slice(pem.as_bytes()) else {
        return false;
    };
    ring::signature::RsaKeyPair::from_pkcs8(key.secret_pkcs8_der()).is_ok()
}

fn new_key() -> Result<String, Box<dyn std::error::Error>> {
    let seed = ring::rand::generate(&ring::rand::SystemRandom::new())
        .map_err(|_| "no source of randomness")?;
    fauxzone_services::private_key(seed.expose())
}
