//! Projects a stored resource, which holds the fields of every version, onto the version that was called.

use super::{Api, COMPUTE_LINK, CONTAINER_LINK, Field, Schema, Shape, Type};
use serde_json::Value;

/// Outside Compute, false, 0 and "" are left out unless the field tracks its own presence. Discovery does not mark
/// those fields. An entry with no field stands for all of the schema's.
const EXPLICIT_PRESENCE: &[(&str, &[&str])] = &[
    ("AdvancedDatapathObservabilityConfig", &["enableRelay"]),
    ("AdvancedMachineFeatures", &[]),
    ("AutoIpamConfig", &[]),
    ("AutoprovisioningNodePoolDefaults", &["insecureKubeletReadonlyPortEnabled"]),
    ("ClusterNetworkPerformanceConfig", &[]),
    ("DNSEndpointConfig", &[]),
    ("IPEndpointsConfig", &["enabled", "enablePublicEndpoint"]),
    ("MasterAuthorizedNetworksConfig", &["gcpPublicCidrsAccessEnabled", "privateEndpointEnforcementEnabled"]),
    ("Metric", &["intValue"]),
    (
        "NetworkConfig",
        &[
            "defaultEnablePrivateNodes",
            "disableL4LbFirewallReconciliation",
            "enableCiliumClusterwideNetworkPolicy",
            "enableFqdnNetworkPolicy",
        ],
    ),
    ("NetworkPerformanceConfig", &[]),
    ("NodeConfig", &["flexStart"]),
    ("NodeKubeletConfig", &["cpuCfsQuota", "insecureKubeletReadonlyPortEnabled", "singleProcessOomKill"]),
    ("NodeNetworkConfig", &["enablePrivateNodes"]),
    ("PodAutoscaling", &[]),
    ("ProtectConfig", &[]),
    ("RBACBindingConfig", &[]),
    ("RotationConfig", &[]),
    ("SecretManagerConfig", &[]),
    ("SecurityPostureConfig", &[]),
    ("StandardRolloutPolicy", &[]),
    ("SwapConfig", &[]),
    ("WorkloadPolicyConfig", &[]),
];

/// Links that identify a token's issuer, and so are the same in every version.
const ISSUERS: [&str; 1] = ["identityProvider"];

impl Api {
    pub fn project(&self, value: &mut Value, of: Type) {
        match (value, of.shape()) {
            (Value::Object(fields), Shape::Object) => {
                let Some(schema) = self.schema(of) else { return };
                fields.retain(|key, value| {
                    let Some(field) = schema.field(key) else { return false };
                    if !ISSUERS.contains(&field.name) {
                        self.project(value, field.of);
                    }
                    !self.leaves_out(schema, field, value)
                });
            }
            (Value::Object(entries), Shape::Map(item)) => entries.values_mut().for_each(|v| self.project(v, item)),
            (Value::Array(items), Shape::List(item)) => items.iter_mut().for_each(|v| self.project(v, item)),
            (Value::String(text), Shape::Text) if self.version != "v1" => self.relink(text),
            _ => {}
        }
    }

    fn leaves_out(&self, schema: &Schema, field: &Field, value: &Value) -> bool {
        let zero = match (value, field.of.shape()) {
            (Value::Null, _) => return true,
            (Value::Array(items), _) => return items.is_empty(),
            (Value::Object(entries), shape) => return entries.is_empty() && matches!(shape, Shape::Map(_)),
            _ if self.is_compute() => return false,
            (Value::String(text), Shape::Enum(values)) => values.split('|').next() == Some(text),
            (Value::String(text), Shape::Int64) => text == "0",
            (Value::String(text), _) => text.is_empty(),
            (Value::Bool(flag), _) => !flag,
            (Value::Number(number), _) => number.as_f64() == Some(0.0),
        };
        let explicit = |(name, fields): &(&str, &[&str])| {
            *name == schema.name && (fields.is_empty() || fields.contains(&field.name))
        };
        zero && !EXPLICIT_PRESENCE.iter().any(explicit)
    }

    /// An API's links to its own resources name the version that was called.
    fn relink(&self, text: &mut String) {
        let own = if self.is_compute() { COMPUTE_LINK } else { CONTAINER_LINK };
        if text.starts_with(own) {
            text.replace_range(own.len() - "v1/".len()..own.len() - 1, self.version);
        }
    }
}
