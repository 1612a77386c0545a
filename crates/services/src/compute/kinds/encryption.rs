//! Encryption keys of disks, images and snapshots. Google keeps a supplied key's hash, and a KMS
//! key's version.

use crate::cloudkms;
use crate::core::{ApiError, Call, Result, Tx};
use base64::Engine;
use base64::prelude::{BASE64_STANDARD, BASE64_STANDARD_NO_PAD};
use fauxzone_model::world::{Json, Name, digest};
use serde_json::Value;

/// Brings the key at `field`, if there is one, to the form in which it is stored and shown.
pub(super) fn seal(tx: &Tx, holder: &mut Value, field: &str) -> Result<()> {
    let mut key = holder.pull(field);
    let given: Vec<_> = ["kmsKeyName", "rawKey", "rsaEncryptedKey"]
        .into_iter()
        .filter(|form| key.given(form).is_some())
        .collect();
    let refuse = |part: &str, shown: &str, why: &str| {
        ApiError::invalid(&format!("resource.{field}{part}"), shown, why)
    };
    match given[..] {
        [] if key.given("sha256").is_none() => return Ok(()),
        [] => {}
        ["kmsKeyName"] => {
            let name = key.text("kmsKeyName");
            key.put(
                "kmsKeyName",
                cloudkms::version_in_use(tx, name)
                    .map_err(|why| refuse(".kmsKeyName", name, &why))?,
            );
        }
        [supplied] => {
            // Only Google can unwrap a wrapped key, so that one is hashed as it is.
            let bits = if supplied == "rawKey" { 256 } else { 2048 };
            let bytes =
                BASE64_STANDARD_NO_PAD.decode(key.pull(supplied).text("").trim_end_matches('='));
            let why = format!("The key must be {bits} bits long, and encoded in base64.");
            let bytes = bytes.ok().filter(|bytes| bytes.len() * 8 == bits);
            let bytes = bytes.ok_or_else(|| refuse(&format!(".{supplied}"), "", &why))?;
            key.put("sha256", BASE64_STANDARD.encode(digest::<32>(&bytes)));
        }
        _ => {
            return Err(refuse(
                "",
                "",
                "Only one of kmsKeyName, rawKey and rsaEncryptedKey can be given.",
            ));
        }
    }
    holder.put(field, key);
    Ok(())
}

/// Refuses to use a resource that has a customer-supplied key, unless `offered` is that key,
/// sealed.
pub(super) fn unlock(resource: &Value, offered: &Value) -> Result<()> {
    let fields = [
        "diskEncryptionKey.sha256",
        "imageEncryptionKey.sha256",
        "snapshotEncryptionKey.sha256",
    ];
    let Some(wanted) = fields.into_iter().find_map(|field| resource.given(field)) else {
        return Ok(());
    };
    let name = resource.text("selfLink");
    match offered.given("sha256") {
        Some(given) if given == wanted => Ok(()),
        Some(_) => {
            let message =
                format!("'{name}' is protected with another encryption key than the one provided.");
            Err(ApiError::bad_request(message).because("customerEncryptionKeyIsIncorrect"))
        }
        None => {
            let message = format!(
                "'{name}' is protected with a customer supplied encryption key, \
                 but none was provided."
            );
            let error = ApiError::bad_request(message);
            Err(error.because("resourceIsEncryptedWithCustomerEncryptionKey"))
        }
    }
}

/// Moves a resource to the KMS key that a call names, or else to its own key's primary version.
pub(super) fn rotate(tx: &mut Tx, call: &Call, resource: &mut Value, field: &str) -> Result<()> {
    let current = resource.at(field).given("kmsKeyName");
    let current = current.ok_or_else(|| {
        ApiError::bad_request(format!("'{}' has no Cloud KMS key.", call.resource))
    })?;
    let key = call
        .body
        .given("kmsKeyName")
        .unwrap_or(current.parent().parent())
        .to_string();
    resource.slot(field).put("kmsKeyName", key);
    seal(tx, resource, field)
}
