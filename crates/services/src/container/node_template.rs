//! The instance template that a pool's config stands for.

use super::{ranges, reserved, versions};
use crate::compute::{self, engine};
use crate::core::{Result, Tx};
use fauxzone_model::world::{Catalogue, Json, Name};
use serde_json::{Value, json};

/// The note on a template that says which version of GKE its nodes run.
pub(super) const VERSION: &str = "version";

const LOCAL_SSD_COUNTS: [&str; 4] = [
    "localSsdCount",
    "ephemeralStorageConfig.localSsdCount",
    "ephemeralStorageLocalSsdConfig.localSsdCount",
    "localNvmeSsdBlockConfig.localSsdCount",
];

fn is_arm(catalogue: &Catalogue, config: &Value) -> bool {
    catalogue
        .machine("", config.text("machineType"))
        .is_some_and(|machine| machine.arm)
}

/// The operating system, and its distribution as node labels name it.
pub(super) fn system(config: &Value) -> (&'static str, &'static str) {
    match config.text("imageType").split('_').next() {
        Some("UBUNTU") => ("linux", "ubuntu"),
        Some("WINDOWS") => ("windows", "windows_ltsc"),
        _ => ("linux", "cos"),
    }
}

/// The project and name of the node image for a config's system and architecture: the version's, or else the default one's.
pub(super) fn image<'a>(
    catalogue: &'a Catalogue,
    config: &Value,
    version: &str,
) -> Option<(&'static str, &'a String)> {
    let project = match system(config).1 {
        "ubuntu" => "ubuntu-os-gke-cloud",
        "windows_ltsc" => "gke-windows-node-images",
        _ => "gke-node-images",
    };
    let is_arm = is_arm(catalogue, config);
    let images = || {
        catalogue
            .images
            .get(project)
            .into_iter()
            .flatten()
            .filter(|(_, image)| image.arm == is_arm)
    };
    let of = |version: &str| {
        let exact = format!("gke-{}-", version.replace('.', ""));
        let minor = format!("-1-{}-", versions::minor(version));
        images().find(|(name, _)| name.starts_with(&exact) || name.contains(&minor))
    };
    let (name, _) = of(version)
        .or_else(|| of(&catalogue.gke.default_version))
        .or_else(|| images().next_back())?;
    Some((project, name))
}

pub(super) fn node_tag(cluster: &Value) -> String {
    format!(
        "gke-{}-{}-node",
        cluster.text("name"),
        ranges::short_id(cluster)
    )
}

/// `gke-<cluster>-<pool>`, where the two names share 32 characters and a short one leaves its room to the other.
fn stem(pool: &str, cluster: &Value) -> String {
    let (cluster_name, pool_name) = (pool.cluster(), pool.leaf());
    let cut = |name: &str, other: &str| {
        name.chars()
            .take(32 - other.len().min(16))
            .collect::<String>()
    };
    let prefix = if cluster.flag("autopilot.enabled") {
        "gk3"
    } else {
        "gke"
    };
    format!(
        "{prefix}-{}-{}",
        cut(cluster_name, pool_name),
        cut(pool_name, cluster_name)
    )
}

/// `kube-labels` and `kube-env`, from which the cluster autoscaler and Karpenter learn what a node will be like.
fn kube_metadata(tx: &Tx, name: &str, pool: &Value) -> Value {
    let config = pool.at("config");
    let ((os, distribution), machine) = (system(config), config.text("machineType"));
    let mut labels = json!({
        "cloud.google.com/gke-boot-disk": config.at("diskType"),
        "cloud.google.com/gke-container-runtime": "containerd",
        "cloud.google.com/gke-nodepool": name.leaf(),
        "cloud.google.com/gke-os-distribution": distribution,
        "cloud.google.com/machine-family": machine.split('-').next(),
    });
    for model in ["spot", "preemptible"]
        .into_iter()
        .filter(|model| config.flag(model))
    {
        labels[format!("cloud.google.com/gke-{model}")] = "true".into();
    }
    if let Some(accelerator) = config.list("accelerators").first() {
        labels["cloud.google.com/gke-accelerator"] = accelerator.at("acceleratorType").clone();
    }
    config
        .entries("labels")
        .for_each(|(key, value)| labels[key] = value.clone());
    let labels = labels
        .entries("")
        .map(|(key, value)| format!("{key}={}", value.text("")))
        .collect::<Vec<_>>()
        .join(",");
    let taint = |taint: &Value| {
        let effect = match taint.text("effect") {
            "NO_EXECUTE" => "NoExecute",
            "PREFER_NO_SCHEDULE" => "PreferNoSchedule",
            _ => "NoSchedule",
        };
        format!("{}={}:{effect}", taint.text("key"), taint.text("value"))
    };
    let taints = config
        .list("taints")
        .iter()
        .map(taint)
        .collect::<Vec<_>>()
        .join(",");
    let arch = if is_arm(&tx.catalogue, config) {
        "arm64"
    } else {
        "amd64"
    };
    let mut hints =
        format!("node_labels={labels};os={os};os_distribution={distribution};arch={arch}");
    if let Some(machine) = tx.catalogue.machine("", machine) {
        let (cpu, memory) = (
            reserved::millicores(&machine),
            reserved::memory_mib(&machine),
        );
        let disk = reserved::disk_gib(
            config
                .int("bootDisk.sizeGb")
                .unwrap_or_default()
                .unsigned_abs(),
        );
        hints += &format!(";kube_reserved=cpu={cpu}m,memory={memory}Mi,ephemeral-storage={disk}Gi");
        hints += &format!(
            ";evictionHard=memory.available={}Mi,nodefs.available={}%",
            reserved::FREE_MEMORY,
            reserved::FREE_DISK
        );
    }
    if !taints.is_empty() {
        hints += &format!(";node_taints={taints}");
    }
    if let Some(count) = config.int("ephemeralStorageLocalSsdConfig.localSsdCount") {
        hints += &format!(";ephemeral_storage_local_ssd_count={count}");
    }
    // A JSON string is a YAML one too, so whatever a label holds stays inside its value.
    let variables = [
        ("AUTOSCALER_ENV_VARS", &*hints),
        ("CLUSTER_NAME", name.cluster()),
        ("NODE_LABELS", &labels),
        ("NODE_TAINTS", &taints),
    ];
    let environment: String = variables
        .iter()
        .map(|(key, value)| format!("{key}: {}\n", json!(value)))
        .collect();
    json!({"kube-env": environment, "kube-labels": labels})
}

fn disks(tx: &Tx, config: &Value, version: &str) -> Vec<Value> {
    // While a pool is upgraded it shows its old version, and already the new one's image.
    let chosen = (
        config.text("nodeImageConfig.imageProject"),
        config.text("nodeImageConfig.image"),
    );
    let image = Some(chosen)
        .filter(|(project, name)| tx.catalogue.image(project, name).is_some())
        .or_else(|| {
            image(&tx.catalogue, config, version).map(|(project, name)| (project, name.as_str()))
        })
        .map(|(project, name)| compute::link(&format!("projects/{project}/global/images/{name}")));
    let parameters = json!({"diskSizeGb": config.at("bootDisk.sizeGb"), "diskType": config.at("diskType"), "sourceImage": image});
    let mut disks = vec![json!({"autoDelete": true, "boot": true, "initializeParams": parameters})];
    for field in LOCAL_SSD_COUNTS {
        let interface = if field == "localSsdCount" {
            "SCSI"
        } else {
            "NVME"
        };
        let disk = json!({"autoDelete": true, "initializeParams": {"diskType": "local-ssd"}, "interface": interface, "type": "SCRATCH"});
        // No machine takes more than 32.
        disks.extend(std::iter::repeat_n(
            disk,
            config.int(field).unwrap_or_default().clamp(0, 32) as usize,
        ));
    }
    disks
}

fn interface(pool: &Value) -> Value {
    let mut nic = json!({"subnetwork": pool.at("networkConfig.subnetwork")});
    if !pool.flag("networkConfig.enablePrivateNodes") {
        nic.push("accessConfigs", json!({}));
    }
    if let Some(range) = pool.given("networkConfig.podRange") {
        let size = format!("/{}", pool.int("podIpv4CidrSize").unwrap_or(24));
        nic.push(
            "aliasIpRanges",
            json!({"ipCidrRange": size, "subnetworkRangeName": range}),
        );
    }
    nic
}

/// Makes a template that the pool `name` owns, and gives its name.
pub(super) fn create(tx: &mut Tx, name: &str, cluster: &Value, pool: &Value) -> Result<String> {
    let leaf = format!("{}-{}", stem(name, cluster), tx.chance().hex::<4>());
    let template = format!(
        "projects/{}/regions/{}/instanceTemplates/{leaf}",
        name.project(),
        name.region()
    );
    let config = pool.at("config");
    let mut labels = json!({
        "goog-gke-node": "",
        "goog-k8s-cluster-location": name.location(),
        "goog-k8s-cluster-name": name.cluster(),
        "goog-k8s-node-pool-name": name.leaf(),
    });
    for (key, value) in cluster
        .entries("resourceLabels")
        .chain(config.entries("resourceLabels"))
    {
        labels[key] = value.clone();
    }
    let mut metadata = json!({"cluster-name": name.cluster(), "cluster-location": name.location(), "cluster-uid": cluster.at("id")});
    json_patch::merge(&mut metadata, &kube_metadata(tx, name, pool));
    let items = metadata
        .entries("")
        .chain(config.entries("metadata"))
        .map(|(key, value)| json!({"key": key, "value": value}));
    let mut tags = config.texts("tags");
    tags.push(node_tag(cluster));
    let accelerator = |given: &Value| json!({"acceleratorType": given.at("acceleratorType"), "acceleratorCount": given.int("acceleratorCount")});
    let mut properties = json!({
        "canIpForward": true,
        "disks": disks(tx, config, pool.text("version")),
        "guestAccelerators": config.list("accelerators").iter().map(accelerator).collect::<Vec<_>>(),
        "labels": labels,
        "machineType": config.at("machineType"),
        "metadata": {"items": items.collect::<Vec<_>>()},
        "minCpuPlatform": config.given("minCpuPlatform"),
        "networkInterfaces": [interface(pool)],
        "scheduling": {"preemptible": config.flag("preemptible")},
        "serviceAccounts": [{"email": config.at("serviceAccount"), "scopes": config.at("oauthScopes")}],
        "tags": {"items": tags},
    });
    if config
        .given("reservationAffinity.consumeReservationType")
        .is_some_and(|kind| kind.ends_with("_RESERVATION"))
    {
        properties.copy(config, &["reservationAffinity"]);
    }
    if !config.list("accelerators").is_empty() {
        properties.put("scheduling.onHostMaintenance", "TERMINATE");
    }
    if config.flag("spot") {
        properties.put("scheduling.provisioningModel", "SPOT");
    }
    engine::create(
        tx,
        &template,
        json!({ "properties": properties }),
        Some(name),
    )?;
    tx.set_note(&template, VERSION, pool.text("version"));
    Ok(template)
}
