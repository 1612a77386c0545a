//! The variables that point Terraform, gcloud and Google's libraries at the emulator, and away from everything real.

use std::collections::BTreeMap;
use std::path::Path;

use super::{CA_FILE, CREDENTIALS_FILE, Client, GCLOUD_FOLDER, KUBECONFIG_FILE, Via, runtimes};
use crate::server::go_modules;

/// Values by name. `None` means that the variable must be unset.
pub(crate) type Variables = BTreeMap<String, Option<String>>;

const REGION: &str = "us-central1";
pub(crate) const ZONE: &str = "us-central1-a";

/// Loopback, and the public registries that clients fetch providers, modules and packages from.
const DIRECT: [&str; 16] = [
    "localhost",
    "127.0.0.1",
    "::1",
    "registry.terraform.io",
    "releases.hashicorp.com",
    "registry.opentofu.org",
    "github.com",
    "githubusercontent.com",
    "proxy.golang.org",
    "sum.golang.org",
    go_modules::BUCKET_HOST,
    "pypi.org",
    "files.pythonhosted.org",
    "registry.npmjs.org",
    "index.crates.io",
    "static.crates.io",
];

/// Variables that hold or choose a real identity, or that lead past the proxy.
const UNSET: [&str; 22] = [
    "ALL_PROXY",
    "CLOUDSDK_ACTIVE_CONFIG_NAME",
    "CLOUDSDK_AUTH_ACCESS_TOKEN_FILE",
    "CLOUDSDK_AUTH_CREDENTIAL_FILE_OVERRIDE",
    "CLOUDSDK_AUTH_IMPERSONATE_SERVICE_ACCOUNT",
    "CLOUDSDK_CORE_ACCOUNT",
    "GCLOUD_KEYFILE_JSON",
    "GOOGLE_API_KEY",
    "GOOGLE_BACKEND_CREDENTIALS",
    "GOOGLE_BACKEND_IMPERSONATE_SERVICE_ACCOUNT",
    "GOOGLE_BILLING_PROJECT",
    "GOOGLE_CLOUD_KEYFILE_JSON",
    "GOOGLE_CLOUD_QUOTA_PROJECT",
    "GOOGLE_CLOUD_UNIVERSE_DOMAIN",
    "GOOGLE_CREDENTIALS",
    "GOOGLE_CREDENTIALS_FILE",
    "GOOGLE_GHA_CREDS_PATH",
    "GOOGLE_IMPERSONATE_SERVICE_ACCOUNT",
    "GOOGLE_OAUTH_ACCESS_TOKEN",
    "GOOGLE_USE_DEFAULT_CREDENTIALS",
    "STORAGE_EMULATOR_HOST",
    "all_proxy",
];

/// Whole families of such variables, which are unset where they are found.
const UNSET_PREFIXES: [&str; 7] = [
    "CLOUDSDK_",
    "GCE_METADATA_",
    "GCP_SERVICE_ACCOUNT_",
    "GOOGLE_API_",
    "GOOGLE_EXTERNAL_ACCOUNT_",
    "TFC_DEFAULT_GCP_",
    "TFC_GCP_",
];

/// These tell gcloud how to run rather than whom to be or call.
const KEPT_PREFIXES: [&str; 2] = ["CLOUDSDK_PYTHON", "CLOUDSDK_ROOT_DIR"];

const FIXED: [(&str, &str); 13] = [
    ("CHECKPOINT_DISABLE", "1"),
    ("CLOUDSDK_AUTH_ACCESS_TOKEN", "fauxzone"),
    ("CLOUDSDK_COMPONENT_MANAGER_DISABLE_UPDATE_CHECK", "true"),
    ("CLOUDSDK_COMPUTE_REGION", REGION),
    ("CLOUDSDK_COMPUTE_ZONE", ZONE),
    ("CLOUDSDK_CORE_CHECK_GCE_METADATA", "false"),
    ("CLOUDSDK_CORE_DISABLE_USAGE_REPORTING", "true"),
    ("CLOUDSDK_SURVEY_DISABLE_PROMPTS", "true"),
    ("GOOGLE_API_USE_MTLS_ENDPOINT", "never"),
    ("GOOGLE_REGION", REGION),
    ("GOOGLE_ZONE", ZONE),
    ("METADATA_SERVER_DETECTION", "none"),
    ("NO_GCE_CHECK", "true"),
];

const PROJECT: [&str; 4] = ["CLOUDSDK_CORE_PROJECT", "GCLOUD_PROJECT", "GOOGLE_CLOUD_PROJECT", "GOOGLE_PROJECT"];

const CA: [&str; 7] = [
    "CLOUDSDK_CORE_CUSTOM_CA_CERTS_FILE",
    "CURL_CA_BUNDLE",
    "GRPC_DEFAULT_SSL_ROOTS_FILE_PATH",
    "HTTPLIB2_CA_CERTS",
    "NODE_EXTRA_CA_CERTS",
    "REQUESTS_CA_BUNDLE",
    "SSL_CERT_FILE",
];

/// A library that looks for a metadata server in spite of the rest asks the emulator.
const METADATA: [&str; 3] = ["GCE_METADATA_HOST", "GCE_METADATA_IP", "GCE_METADATA_ROOT"];

const GCLOUD_ENDPOINT: &str = "CLOUDSDK_API_ENDPOINT_OVERRIDES_";

/// The X of the Terraform provider's `GOOGLE_X_CUSTOM_ENDPOINT`, and its path.
const TERRAFORM_ENDPOINTS: [(&str, &str); 31] = [
    ("ARTIFACT_REGISTRY", "/artifactregistry/v1/"),
    ("CERTIFICATE_MANAGER", "/certificatemanager/v1/"),
    ("CLOUD_BILLING", "/cloudbilling/v1/"),
    ("CLOUD_RUN_V2", "/run/v2/"),
    ("COMPUTE", "/compute/v1/"),
    ("COMPUTE_BETA", "/compute/beta/"),
    ("CONTAINER", "/v1/"),
    ("CONTAINER_BETA", "/v1beta1/"),
    ("DNS", "/dns/v1/"),
    ("GKE_HUB", "/gkehub/v1/"),
    ("GKE_HUB2", "/gkehub/v1/"),
    ("IAM", "/iam/v1/"),
    ("IAM_BETA", "/iam/v1/"),
    ("IAM_CREDENTIALS", "/iamcredentials/v1/"),
    ("IAP", "/iap/v1/"),
    ("KMS", "/cloudkms/v1/"),
    ("NETWORK_CONNECTIVITY", "/networkconnectivity/v1/"),
    ("NETWORK_CONNECTIVITYV1", "/networkconnectivity/v1/"),
    ("NETWORK_SECURITY", "/networksecurity/v1/"),
    ("NETWORK_SERVICES", "/networkservices/v1/"),
    ("ORG_POLICY", "/orgpolicy/v2/"),
    ("PUBSUB", "/pubsub/v1/"),
    ("RESOURCE_MANAGER", "/cloudresourcemanager/v1/"),
    ("RESOURCE_MANAGER_V3", "/cloudresourcemanager/v3/"),
    ("SECRET_MANAGER", "/secretmanager/v1/"),
    ("SERVICE_DIRECTORY", "/servicedirectory/v1/"),
    ("SERVICE_NETWORKING", "/servicenetworking/v1/"),
    ("SERVICE_USAGE", "/serviceusage/v1/"),
    ("STORAGE", "/storage/v1/"),
    ("TAGS", "/cloudresourcemanager/v3/"),
    ("VPC_ACCESS", "/vpcaccess/v1/"),
];

/// Unsets the variables of this process that only a pattern can name.
fn inherited() -> Variables {
    let starts = |name: &str, prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
    std::env::vars_os()
        .filter_map(|(name, _)| name.into_string().ok())
        .filter(|name| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_'))
        .filter(|name| {
            starts(name, &UNSET_PREFIXES) && !starts(name, &KEPT_PREFIXES)
                || name.starts_with("GOOGLE_") && name.ends_with("_CUSTOM_ENDPOINT")
        })
        .map(|name| (name, None))
        .collect()
}

/// What stands for an unset variable where one can only be given a value. Most readers take an empty one for unset.
pub(super) fn stand_in(name: &str) -> String {
    let api = name.strip_prefix(GCLOUD_ENDPOINT).map(str::to_ascii_lowercase);
    match api.as_deref() {
        Some(api @ ("compute" | "dns" | "storage")) => format!("https://{api}.googleapis.com/{api}/v1/"),
        Some(api) => format!("https://{api}.googleapis.com/"),
        None if name == "GOOGLE_CLOUD_UNIVERSE_DOMAIN" => "googleapis.com".into(),
        None => String::new(),
    }
}

fn address(url: &str) -> Result<http::uri::Authority, String> {
    url.trim_start_matches("http://").parse().map_err(|_| format!("`{url}` is not the URL of an emulator"))
}

impl Client {
    /// [`Self::variables`], and those that follow from this process's own, for a client that inherits them.
    pub(crate) fn variables_here(&self, url: &str, folder: &Path) -> Result<Variables, String> {
        let (mut variables, address) = (inherited(), address(url)?);
        variables.extend(self.variables(url, folder)?);
        variables.extend(runtimes::variables(&address, folder, &self.direct_hosts(&address))?);
        Ok(variables)
    }

    fn direct_hosts<'a>(&'a self, emulator: &'a http::uri::Authority) -> Vec<&'a str> {
        let own_host = Some(emulator.host().trim_matches(['[', ']'])).filter(|host| !DIRECT.contains(host));
        DIRECT.into_iter().chain(own_host).chain(self.direct.iter().map(String::as_str)).collect()
    }

    /// The variables for an emulator at `url`, whose CA and credential are in `folder`.
    pub(crate) fn variables(&self, url: &str, folder: &Path) -> Result<Variables, String> {
        self.check()?;
        let address = address(url)?;
        if folder.to_str().is_none_or(|text| text.contains('\0')) {
            return Err(format!("a variable cannot name the folder {folder:?}; choose one whose path is UTF-8 text"));
        }
        let file = |name| folder.join(name).to_string_lossy().into_owned();

        let mut variables: Variables = UNSET.iter().map(|name| (name.to_string(), None)).collect();
        let mut set = |names: &[&str], value: &str| {
            variables.extend(names.iter().map(|name| (name.to_string(), Some(value.to_owned()))));
        };
        for (name, value) in FIXED {
            set(&[name], value);
        }
        set(&["FAUXZONE_URL", "HTTPS_PROXY", "https_proxy", "grpc_proxy"], url);
        set(&["NO_PROXY", "no_proxy", "no_grpc_proxy"], &self.direct_hosts(&address).join(","));
        set(&["GOOGLE_APPLICATION_CREDENTIALS"], &file(CREDENTIALS_FILE));
        set(&["CLOUDSDK_CONFIG"], &file(GCLOUD_FOLDER));
        set(&["KUBECONFIG"], &file(KUBECONFIG_FILE));
        set(&CA, &file(CA_FILE));
        set(&PROJECT, &self.project);
        set(&METADATA, address.as_str());
        for (name, path) in endpoints() {
            let value = match self.via {
                Via::Endpoints => Some(format!("{url}{path}")),
                Via::Proxy => None,
            };
            variables.insert(name, value);
        }
        Ok(variables)
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        let made_of = |text: &str, marks: &str| {
            !text.is_empty() && text.chars().all(|letter| letter.is_ascii_alphanumeric() || marks.contains(letter))
        };
        if !made_of(&self.project, "-.:") {
            return Err(format!("`{}` is not a project id", self.project));
        }
        for host in &self.direct {
            let suffix = host.trim_start_matches(['*', '.']).split(':').next().unwrap_or_default().to_ascii_lowercase();
            if !made_of(host, "-._:*/") {
                return Err(format!("--direct takes a host name such as example.com, not `{host}`"));
            }
            // Some clients match any suffix, even one that starts in the middle of a label.
            let sign_in = ["oauth2.googleapis.com", "www.googleapis.com", "accounts.google.com"];
            let mut answered = crate::spec::apis().iter().map(|api| api.host).chain(sign_in);
            if !host.starts_with(':')
                && let Some(covered) = answered.find(|answered| answered.ends_with(&suffix))
            {
                return Err(format!("--direct {host} would send calls for {covered} to Google; name a narrower host"));
            }
        }
        Ok(())
    }
}

/// Each endpoint variable, with its path.
fn endpoints() -> impl Iterator<Item = (String, &'static str)> {
    let terraform = TERRAFORM_ENDPOINTS.iter().map(|(name, path)| (format!("GOOGLE_{name}_CUSTOM_ENDPOINT"), *path));
    // gcloud adds the version itself, except for the classic APIs. Cloud Run's host names a region.
    let gcloud = crate::spec::apis().iter().filter(|api| api.version == "v1" && api.name != "run").map(|api| {
        let path = if api.is_classic() { api.plain_base } else { api.plain_base.trim_end_matches("v1/") };
        (format!("{GCLOUD_ENDPOINT}{}", api.name.to_ascii_uppercase()), path)
    });
    terraform.chain(gcloud)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_terraform_endpoint_is_served() {
        for (name, path) in TERRAFORM_ENDPOINTS {
            assert!(crate::spec::apis().iter().any(|api| api.plain_base == path), "{name}");
        }
    }

    #[test]
    fn direct_hosts_cannot_lead_to_google() {
        let check = |host: &str| Client { direct: vec![host.into()], ..Client::default() }.check();
        for host in ["*", "com", ".googleapis.com", "*.GoogleAPIs.com", "compute.googleapis.com:443", "google.com"] {
            assert!(check(host).unwrap_err().contains("to Google"), "{host}");
        }
        assert!(check("a.example,googleapis.com").is_err());
        assert_eq!(check("example.com"), Ok(()));
    }
}
