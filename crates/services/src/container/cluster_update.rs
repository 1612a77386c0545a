//! `clusters.update`: where each field of a `ClusterUpdate` lands.

use super::{
    check_etag, drop_unset, endpoints, is_specified, pool_update, pools, ranges, versions,
};
use crate::core::{ApiError, Call, Result, Tx};
use fauxzone_model::world::{Json, Name};
use serde_json::{Value, json};

#[derive(Clone, Copy)]
enum Target {
    /// Replaces this path.
    At(&'static str),
    /// Replaces, below this path, each field that was given.
    Fields(&'static str),
    /// Sets this path to one field of what was given.
    Unwrapped(&'static str, &'static str),
    /// Goes, under this name, into an update of the pool that `desiredNodePoolId` names.
    Pool(&'static str),
    Code(fn(&mut Tx, &str, &mut Value, &Value) -> Result<()>),
    /// Qualifies another field.
    Qualifier,
}

use Target::{At, Code, Fields, Pool, Qualifier, Unwrapped};

/// The fields for which it is not simply so that `desiredFoo` replaces `foo`.
const IRREGULAR: &[(&str, Target)] = &[
    ("additionalPodRangesConfig", Code(add_pod_ranges)),
    (
        "desiredAdditionalIpRangesConfig",
        Unwrapped(
            "ipAllocationPolicy.additionalIpRangesConfigs",
            "additionalIpRangesConfigs",
        ),
    ),
    ("desiredAddonsConfig", Fields("addonsConfig")),
    (
        "desiredAmbientNetworkingConfig",
        At("networkConfig.ambientNetworkingConfig"),
    ),
    (
        "desiredAutoIpamConfig",
        At("ipAllocationPolicy.autoIpamConfig"),
    ),
    (
        "desiredAutopilotClusterPolicyConfig",
        At("autopilot.clusterPolicyConfig"),
    ),
    (
        "desiredAutopilotWorkloadPolicyConfig",
        At("autopilot.workloadPolicyConfig"),
    ),
    ("desiredClusterAutoscaling", Code(set_autoscaling)),
    (
        "desiredContainerdConfig",
        At("nodePoolDefaults.nodeConfigDefaults.containerdConfig"),
    ),
    ("desiredControlPlaneEndpointsConfig", Code(set_endpoints)),
    (
        "desiredDatapathProvider",
        At("networkConfig.datapathProvider"),
    ),
    (
        "desiredDefaultEnablePrivateNodes",
        At("networkConfig.defaultEnablePrivateNodes"),
    ),
    (
        "desiredDefaultSnatStatus",
        At("networkConfig.defaultSnatStatus"),
    ),
    (
        "desiredDisableL4LbFirewallReconciliation",
        At("networkConfig.disableL4LbFirewallReconciliation"),
    ),
    ("desiredDnsConfig", At("networkConfig.dnsConfig")),
    ("desiredEmulatedVersion", At("currentEmulatedVersion")),
    (
        "desiredEnableCiliumClusterwideNetworkPolicy",
        At("networkConfig.enableCiliumClusterwideNetworkPolicy"),
    ),
    (
        "desiredEnableFqdnNetworkPolicy",
        At("networkConfig.enableFqdnNetworkPolicy"),
    ),
    (
        "desiredEnableMultiNetworking",
        At("networkConfig.enableMultiNetworking"),
    ),
    ("desiredEnablePrivateEndpoint", Code(set_private_endpoint)),
    ("desiredEnterpriseConfig", Fields("enterpriseConfig")),
    (
        "desiredGatewayApiConfig",
        At("networkConfig.gatewayApiConfig"),
    ),
    (
        "desiredGcfsConfig",
        At("nodePoolDefaults.nodeConfigDefaults.gcfsConfig"),
    ),
    (
        "desiredHostMaintenancePolicy",
        At("nodePoolDefaults.nodeConfigDefaults.hostMaintenancePolicy"),
    ),
    ("desiredImage", Pool("image")),
    ("desiredImageProject", Pool("imageProject")),
    ("desiredImageType", Pool("imageType")),
    (
        "desiredInTransitEncryptionConfig",
        At("networkConfig.inTransitEncryptionConfig"),
    ),
    (
        "desiredIntraNodeVisibilityConfig",
        Unwrapped("networkConfig.enableIntraNodeVisibility", "enabled"),
    ),
    ("desiredK8sBetaApis", At("enableK8sBetaApis")),
    (
        "desiredL4ilbSubsettingConfig",
        Unwrapped("networkConfig.enableL4ilbSubsetting", "enabled"),
    ),
    ("desiredLocations", Code(set_locations)),
    ("desiredLoggingConfig", Fields("loggingConfig")),
    (
        "desiredMasterAuthorizedNetworksConfig",
        At("controlPlaneEndpointsConfig.ipEndpointsConfig.authorizedNetworksConfig"),
    ),
    (
        "desiredMasterVersion",
        Code(|tx, name, cluster, wanted| {
            versions::upgrade_master(tx, name, cluster, wanted.text(""))
        }),
    ),
    ("desiredMonitoringConfig", Fields("monitoringConfig")),
    (
        "desiredNetworkPerformanceConfig",
        At("networkConfig.networkPerformanceConfig"),
    ),
    (
        "desiredNetworkTierConfig",
        At("ipAllocationPolicy.networkTierConfig"),
    ),
    (
        "desiredNodeKubeletConfig",
        At("nodePoolDefaults.nodeConfigDefaults.nodeKubeletConfig"),
    ),
    (
        "desiredNodePoolAutoConfigKubeletConfig",
        At("nodePoolAutoConfig.nodeKubeletConfig"),
    ),
    (
        "desiredNodePoolAutoConfigLinuxNodeConfig",
        At("nodePoolAutoConfig.linuxNodeConfig"),
    ),
    (
        "desiredNodePoolAutoConfigNetworkTags",
        At("nodePoolAutoConfig.networkTags"),
    ),
    (
        "desiredNodePoolAutoConfigResourceManagerTags",
        At("nodePoolAutoConfig.resourceManagerTags"),
    ),
    ("desiredNodePoolAutoscaling", Pool("autoscaling")),
    ("desiredNodePoolId", Qualifier),
    (
        "desiredNodePoolLoggingConfig",
        At("nodePoolDefaults.nodeConfigDefaults.loggingConfig"),
    ),
    ("desiredNodeVersion", Pool("nodeVersion")),
    ("desiredPrivateClusterConfig", Code(set_private_config)),
    (
        "desiredPrivateIpv6GoogleAccess",
        At("networkConfig.privateIpv6GoogleAccess"),
    ),
    (
        "desiredPrivilegedAdmissionConfig",
        At("autopilot.privilegedAdmissionConfig"),
    ),
    ("desiredResourceUsageExportConfig", Code(set_usage_export)),
    ("desiredProtectConfig", Fields("protectConfig")),
    (
        "desiredSecurityPostureConfig",
        Fields("securityPostureConfig"),
    ),
    (
        "desiredServiceExternalIpsConfig",
        At("networkConfig.serviceExternalIpsConfig"),
    ),
    ("desiredStackType", At("ipAllocationPolicy.stackType")),
    ("enableK8sBetaApis", At("enableK8sBetaApis")),
    ("etag", Qualifier),
    ("gkeAutoUpgradeConfig", At("gkeAutoUpgradeConfig")),
    ("privateClusterConfig", Code(set_private_config)),
    ("removedAdditionalPodRangesConfig", Code(remove_pod_ranges)),
    ("userManagedKeysConfig", At("userManagedKeysConfig")),
];

const POD_RANGES: &str = "ipAllocationPolicy.additionalPodRangesConfig";

fn irregular(field: &str) -> Option<Target> {
    IRREGULAR
        .iter()
        .find(|(name, _)| *name == field)
        .map(|(_, target)| *target)
}

/// `foo`, for `desiredFoo`.
fn regular(field: &str) -> String {
    let (first, rest) = field
        .trim_start_matches("desired")
        .split_at_checked(1)
        .unwrap_or_default();
    first.to_lowercase() + rest
}

pub(super) fn update(tx: &mut Tx, call: &Call, cluster: &mut Value) -> Result<()> {
    check_etag(call.body.given("update.etag"), cluster)?;
    apply(tx, &call.resource, cluster, call.body.at("update").clone())
}

/// Applies a `ClusterUpdate` to a cluster, and to the pool that it names.
pub(super) fn apply(tx: &mut Tx, name: &str, cluster: &mut Value, mut update: Value) -> Result<()> {
    drop_unset(&mut update);
    let changes: Vec<_> = update
        .entries("")
        .filter(|(field, _)| !matches!(irregular(field), Some(Qualifier)))
        .collect();
    if changes.is_empty() {
        return Err(ApiError::bad_request("Must specify a field to update."));
    }
    let mut for_pool = Value::Null;
    let version_before = cluster.text("currentMasterVersion").to_string();
    for (field, value) in changes {
        match irregular(field) {
            None => cluster.put(&regular(field), value.clone()),
            Some(At(path)) => cluster.put(path, value.clone()),
            Some(Fields(path)) => replace_fields(cluster.slot(path), value),
            Some(Unwrapped(path, inner)) => cluster.put(path, value.at(inner).clone()),
            Some(Pool(field)) => for_pool.put(field, value.clone()),
            Some(Code(change)) => change(tx, name, cluster, value)?,
            Some(Qualifier) => {}
        }
    }
    let soaks = update.has("desiredRollbackSafeUpgrade.controlPlaneSoakDuration");
    versions::emulate(cluster, &version_before, soaks);
    if for_pool.is_null() {
        return Ok(());
    }
    let pool = match (update.given("desiredNodePoolId"), &pools::of(tx, name)[..]) {
        (Some(pool), _) => format!("{name}/nodePools/{pool}"),
        (None, [only]) => only.to_string(),
        (None, _) => {
            return Err(ApiError::bad_request("Node_pool_id must be specified."));
        }
    };
    pools::revise(tx, &pool, cluster, |tx, pool| {
        pool_update::apply(tx, cluster, pool, &for_pool)
    })
}

fn replace_fields(target: &mut Value, given: &Value) {
    if !target.is_object() {
        *target = json!({});
    }
    for (field, value) in given.entries("") {
        target.put(field, value.clone());
    }
}

fn set_autoscaling(_: &mut Tx, _: &str, cluster: &mut Value, given: &Value) -> Result<()> {
    let mut autoscaling = given.clone();
    for kept in ["autoscalingProfile", "defaultComputeClassConfig"] {
        autoscaling.fill(kept, cluster.at("autoscaling").at(kept).clone());
    }
    if cluster.flag("autopilot.enabled") {
        autoscaling.put("enableNodeAutoprovisioning", true);
    }
    cluster.put("autoscaling", autoscaling);
    Ok(())
}

fn set_endpoints(_: &mut Tx, _: &str, cluster: &mut Value, given: &Value) -> Result<()> {
    for (kind, settings) in given.entries("") {
        replace_fields(
            cluster.slot("controlPlaneEndpointsConfig").slot(kind),
            settings,
        );
    }
    Ok(())
}

fn set_private_endpoint(_: &mut Tx, _: &str, cluster: &mut Value, private: &Value) -> Result<()> {
    cluster.put(
        "controlPlaneEndpointsConfig.ipEndpointsConfig.enablePublicEndpoint",
        private != true,
    );
    Ok(())
}

fn set_private_config(_: &mut Tx, _: &str, cluster: &mut Value, private: &Value) -> Result<()> {
    // Nothing else can be changed this way.
    endpoints::absorb_private_config(
        cluster,
        &json!({"masterGlobalAccessConfig": private.at("masterGlobalAccessConfig")}),
    );
    Ok(())
}

/// An export that is updated to nothing is gone from the cluster. Terraform's provider crashes on one that is there and
/// empty, and its test `withResourceUsageExportConfig` removes one.
fn set_usage_export(_: &mut Tx, _: &str, cluster: &mut Value, wanted: &Value) -> Result<()> {
    if wanted.as_object().is_some_and(|fields| fields.is_empty()) {
        cluster.pull("resourceUsageExportConfig");
    } else {
        cluster.put("resourceUsageExportConfig", wanted.clone());
    }
    Ok(())
}

/// The cluster's zones become those of every pool.
fn set_locations(tx: &mut Tx, name: &str, cluster: &mut Value, zones: &Value) -> Result<()> {
    cluster.put("locations", zones.clone());
    let update = json!({ "locations": zones });
    for pool in pools::of(tx, name) {
        pools::revise(tx, &pool, cluster, |tx, pool| {
            pool_update::apply(tx, cluster, pool, &update)
        })?;
    }
    Ok(())
}

fn add_pod_ranges(tx: &mut Tx, name: &str, cluster: &mut Value, given: &Value) -> Result<()> {
    remove_pod_ranges(tx, name, cluster, given)?;
    for range in given.texts("podRangeNames") {
        ranges::existing(
            tx,
            "Pod",
            cluster.text("networkConfig.subnetwork").relative(),
            &range,
        )?;
        cluster
            .slot(POD_RANGES)
            .push("podRangeInfo", json!({ "rangeName": range }));
        cluster.slot(POD_RANGES).push("podRangeNames", range);
    }
    Ok(())
}

fn remove_pod_ranges(_: &mut Tx, _: &str, cluster: &mut Value, given: &Value) -> Result<()> {
    let mut ranges = cluster.pull(POD_RANGES);
    ranges.discard("podRangeNames", |range| {
        given.list("podRangeNames").contains(range)
    });
    ranges.discard("podRangeInfo", |info| {
        given.list("podRangeNames").contains(info.at("rangeName"))
    });
    if is_specified(ranges.at("podRangeNames")) {
        cluster.put(POD_RANGES, ranges);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use fauxzone_model::spec::{self, Api, Type};

    fn method(api: &'static Api, id: &str) -> &'static spec::Method {
        api.methods().iter().find(|method| method.id == id).unwrap()
    }

    fn follow(api: &Api, from: Type, path: &str) -> Option<Type> {
        path.split('.')
            .try_fold(from, |of, step| Some(api.schema(of)?.field(step)?.of))
    }

    #[test]
    fn every_update_field_lands_on_a_cluster_field_of_its_own_type() {
        for api in spec::versions("container") {
            let update = follow(
                api,
                method(api, "container.clusters.update").request,
                "update",
            )
            .unwrap();
            let cluster = method(api, "container.clusters.get").response;
            for field in &api.schema(update).unwrap().fields {
                let (path, sent) = match irregular(field.name) {
                    None => (regular(field.name), Some(field.of)),
                    Some(At(path) | Fields(path)) => (path.into(), Some(field.of)),
                    Some(Unwrapped(path, inner)) => (path.into(), follow(api, field.of, inner)),
                    Some(Pool(_) | Code(_) | Qualifier) => continue,
                };
                let stored = follow(api, cluster, &path);
                let has_own_message = field.name == "desiredEnterpriseConfig";
                assert!(
                    stored.is_some() && (stored == sent || has_own_message),
                    "{} in {}",
                    field.name,
                    api.version
                );
            }
        }
    }
}
