//! Which of the provider's tests are scored, and under which heading.

pub struct Suite {
    pub title: &'static str,
    pub group: &'static str,
    /// What its tests' names have between `TestAcc` and the first underscore.
    stems: &'static [&'static str],
}

/// Each group's short name and heading.
pub const GROUPS: [(&str, &str); 2] = [("gke", "GKE and managed instance groups"), ("compute", "The rest of Compute")];

const fn suite(group: &'static str, title: &'static str, stems: &'static [&'static str]) -> Suite {
    Suite { title, group, stems }
}

pub const SUITES: [Suite; 16] = [
    suite("gke", "Clusters", &["ContainerCluster", "ContainerClusterCustomServiceAccount"]),
    suite("gke", "Node pools", &["ContainerNodePool"]),
    suite("gke", "Container data sources", &["ContainerClusterDatasource", "ContainerEngineVersions"]),
    suite("gke", "Instance group managers", &["InstanceGroupManager", "RegionInstanceGroupManager"]),
    suite("gke", "Per-instance configs", &["ComputePerInstanceConfig", "ComputeRegionPerInstanceConfig"]),
    suite("gke", "Resize requests", &["ComputeResizeRequest"]),
    suite("gke", "Autoscalers", &["ComputeAutoscaler", "ComputeRegionAutoscaler"]),
    suite("compute", "Instances", &["ComputeInstance", "ComputeInstanceConfidentialInstanceConfigMain"]),
    suite("compute", "Instance templates", &["ComputeInstanceTemplate", "ComputeRegionInstanceTemplate"]),
    suite("compute", "Instance groups", &["ComputeInstanceGroup"]),
    suite("compute", "Disks", &["ComputeDisk"]),
    suite("compute", "Networks and subnetworks", &["ComputeNetwork", "ComputeSubnetwork"]),
    suite("compute", "Firewalls", &["ComputeFirewall"]),
    suite("compute", "Routers and NAT", &["ComputeRouter", "ComputeRouterNat"]),
    suite(
        "compute",
        "Health checks",
        &["ComputeHealthCheck", "ComputeRegionHealthCheck", "ComputeHttpHealthCheck", "ComputeHttpsHealthCheck"],
    ),
    suite("compute", "Target pools", &["ComputeTargetPool"]),
];

/// These skip themselves whatever they run against.
const NEVER_RUN: [&str; 3] = [
    "TestAccComputeInstance_with18TbScratchDisk",
    "TestAccContainerNodePool_tpuTopology",
    "TestAccContainerNodePool_writableCgroups",
];

pub fn of(test: &str) -> Option<&'static Suite> {
    let stem = test.strip_prefix("TestAcc")?.split('_').next()?;
    SUITES.iter().find(|suite| suite.stems.contains(&stem) && !NEVER_RUN.contains(&test))
}

/// Whether `--only` with this value selects a test.
pub fn selects(only: &str, test: &str) -> bool {
    match GROUPS.iter().any(|(group, _)| *group == only) {
        true => of(test).is_some_and(|suite| suite.group == only),
        false => test.contains(only),
    }
}
