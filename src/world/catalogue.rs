//! What Google offers to every project: places, machines, images and GKE versions. A scenario can patch it.

use super::region_of;
use ipnet::Ipv4Net;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

#[derive(Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Catalogue {
    /// The day whose replies are wanted, if not the present.
    pub as_of: Option<Date>,
    pub regions: BTreeMap<String, Region>,
    /// By name, where `*` stands for the number of CPUs.
    pub machine_types: BTreeMap<String, MachineSeries>,
    pub disk_types: BTreeMap<String, DiskType>,
    pub accelerator_types: BTreeMap<String, AcceleratorType>,
    /// By project, then name.
    pub images: BTreeMap<String, BTreeMap<String, Image>>,
    pub gke: Gke,
    #[serde(skip)]
    pub patches: Vec<Value>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Region {
    /// The letters that end its zones' names.
    pub zones: Vec<String>,
    /// The range of its subnetwork in an auto-mode network.
    pub auto_subnet: Ipv4Net,
    /// To the month, for the regions that are newer than mid-2022.
    opened: Option<Date>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct MachineSeries {
    pub cpus: Vec<u32>,
    pub memory_mb_per_cpu: f64,
    #[serde(default)]
    pub shared_cpu: bool,
    #[serde(default)]
    pub arm: bool,
    /// The accelerator that is built in.
    #[serde(default)]
    pub accelerator: Option<String>,
    /// The regions or zones that have it; all, if empty.
    #[serde(default)]
    pub locations: Vec<String>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct DiskType {
    pub min_gb: i64,
    pub max_gb: i64,
    pub default_gb: i64,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct AcceleratorType {
    pub max_cards: i64,
    #[serde(default)]
    pub locations: Vec<String>,
}

#[derive(Clone, Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Image {
    pub family: String,
    pub size_gb: i64,
    pub license: String,
    #[serde(default)]
    pub features: Vec<String>,
    #[serde(default)]
    pub deprecated: bool,
    #[serde(default)]
    pub arm: bool,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Gke {
    /// What a cluster in no channel may run.
    pub versions: Vec<String>,
    pub default_version: String,
    pub channels: BTreeMap<String, Channel>,
    pub image_types: Vec<String>,
    /// Each version that was once the default, by the day on which it no longer was.
    default_until: BTreeMap<Date, String>,
}

impl Gke {
    /// Offers the version that was the default on `day`, and makes it the default again.
    fn turn_back(&mut self, day: Date) {
        let Some((_, version)) = self.default_until.iter().find(|(until, _)| day < **until) else { return };
        let regular = self.channels.get_mut("REGULAR").map(|it| (&mut it.versions, &mut it.default_version));
        for (versions, default) in [(&mut self.versions, &mut self.default_version)].into_iter().chain(regular) {
            versions.push(version.clone());
            default.clone_from(version);
        }
    }
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Channel {
    pub versions: Vec<String>,
    pub default_version: String,
}

/// One machine type.
pub(crate) struct Machine<'a> {
    pub cpus: u32,
    pub memory_mb: u64,
    pub series: Option<&'a MachineSeries>,
}

impl Catalogue {
    pub(super) fn built_in() -> Arc<Self> {
        static BUILT_IN: LazyLock<Arc<Catalogue>> = LazyLock::new(|| {
            Arc::new(serde_json::from_str(include_str!("catalogue.json")).expect("the built-in catalogue is valid"))
        });
        BUILT_IN.clone()
    }

    /// Checks a merge patch against the built-in catalogue.
    pub fn check(patch: &Value) -> Result<(), String> {
        Self::built_in().patched(patch).map(drop)
    }

    pub(super) fn patched(&self, patch: &Value) -> Result<Self, String> {
        let mut whole = serde_json::to_value(self).map_err(|cause| cause.to_string())?;
        json_patch::merge(&mut whole, patch);
        let mut patched: Self =
            serde_path_to_error::deserialize(whole).map_err(|cause| format!("catalogue: {cause}"))?;
        let misnamed = |region: &Region| region.zones.is_empty() || region.zones.iter().any(|zone| zone.len() != 1);
        if let Some((name, _)) = patched.regions.iter().find(|(_, region)| misnamed(region)) {
            return Err(format!(
                "catalogue: regions.{name}.zones must list one or more single letters, such as [a, b]"
            ));
        }
        if let Some(day) = patched.as_of.filter(|day| self.as_of != Some(*day)) {
            patched.regions.retain(|_, region| region.opened.is_none_or(|opened| opened <= day));
            if patch.get("gke").is_none() {
                patched.gke.turn_back(day);
            }
        }
        let earlier = self.patches.iter().filter(|earlier| *earlier != patch);
        Ok(Self { patches: earlier.chain([patch]).cloned().collect(), ..patched })
    }

    pub fn zones_of(&self, region: &str) -> Vec<String> {
        self.regions.get(region).iter().flat_map(|r| &r.zones).map(|letter| format!("{region}-{letter}")).collect()
    }

    pub fn zones(&self) -> Vec<String> {
        self.regions.keys().flat_map(|region| self.zones_of(region)).collect()
    }

    pub fn has_zone(&self, zone: &str) -> bool {
        let (region, letter) = zone.rsplit_once('-').unwrap_or_default();
        self.regions.get(region).is_some_and(|region| region.zones.iter().any(|known| known == letter))
    }

    /// The names of a zone's predefined machine types.
    pub fn machine_names(&self, zone: &str) -> Vec<String> {
        let offered = self.machine_types.iter().filter(|(_, series)| offered_in(&series.locations, zone));
        offered.flat_map(|(name, series)| series.cpus.iter().map(|cpus| name.replace('*', &cpus.to_string()))).collect()
    }

    /// A predefined or custom machine type. An empty zone stands for any.
    pub fn machine(&self, zone: &str, name: &str) -> Option<Machine<'_>> {
        let predefined = self.machine_types.iter().find_map(|(pattern, series)| {
            let cpus = match pattern.split_once('*') {
                Some((start, end)) => name.strip_prefix(start)?.strip_suffix(end)?.parse().ok()?,
                None => *series.cpus.first().filter(|_| pattern == name)?,
            };
            let memory_mb = (f64::from(cpus) * series.memory_mb_per_cpu).round() as u64;
            if !series.cpus.contains(&cpus) || !offered_in(&series.locations, zone) {
                return None;
            }
            Some(Machine { cpus, memory_mb, series: Some(series) })
        });
        predefined.or_else(|| {
            let (cpus, memory) = name.trim_end_matches("-ext").split_once("custom-")?.1.split_once('-')?;
            let cpus = if matches!(cpus, "micro" | "small" | "medium") { 2 } else { cpus.parse().ok()? };
            let memory_mb = memory.parse::<u64>().ok().filter(|memory| memory % 256 == 0)?;
            if cpus == 1 || cpus % 2 == 0 { Some(Machine { cpus, memory_mb, series: None }) } else { None }
        })
    }

    /// A public image. Google keeps every earlier build of one, deprecated, so any earlier date is taken to have one.
    pub fn image(&self, project: &str, name: &str) -> Option<Image> {
        let images = self.images.get(project)?;
        images.get(name).cloned().or_else(|| {
            let (line, day) = build_of(name)?;
            let is_later = |other: &str| build_of(other).is_some_and(|other| other.0 == line && other.1 > day);
            let (_, later) = images.iter().find(|(other, _)| is_later(other))?;
            Some(Image { deprecated: true, ..later.clone() })
        })
    }

    pub fn accelerator(&self, zone: &str, name: &str) -> Option<&AcceleratorType> {
        self.accelerator_types.get(name).filter(|accelerator| offered_in(&accelerator.locations, zone))
    }
}

/// An image's name without its `-vYYYYMMDD`, and that date.
pub(crate) fn build_of(name: &str) -> Option<(String, Date)> {
    name.match_indices("-v").find_map(|(at, _)| {
        let day = Date::strptime("%Y%m%d", name.get(at + 2..at + 10)?).ok()?;
        Some((format!("{}{}", &name[..at], &name[at + 10..]), day))
    })
}

fn offered_in(locations: &[String], zone: &str) -> bool {
    zone.is_empty() || locations.is_empty() || locations.iter().any(|place| place == zone || place == region_of(zone))
}
