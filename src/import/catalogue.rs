//! The places and GKE versions that the reporter's Google had, and the emulator's catalogue lacks.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use fauxzone_model::world::{Catalogue, Json, Name, is_label, region_of, visit_path};

/// A patch for the catalogue, or null. `documents` are resources and the bodies of accepted writes, by name.
pub(super) fn patch(
    catalogue: &Catalogue,
    server_config: &Value,
    documents: &[(&str, &Value)],
) -> Value {
    let mut patch = Value::Null;
    let texts = |paths: &[&str]| {
        let mut found = BTreeSet::new();
        for (_, document) in documents
            .iter()
            .filter(|(name, _)| !name.cluster().is_empty())
        {
            for part in [*document, document.at("cluster"), document.at("nodePool")] {
                paths.iter().for_each(|path| {
                    visit_path(part, path, &mut |value| found.extend(value.as_str()))
                });
            }
        }
        found
    };

    let places = documents
        .iter()
        .map(|(name, _)| name.location())
        .filter(|place| is_label(place, 1..=63) && place.contains('-'));
    let mut unknown = BTreeSet::new();
    unknown.extend(
        places
            .filter(|place| !catalogue.has_zone(place) && !catalogue.regions.contains_key(*place)),
    );
    for (place, number) in unknown.into_iter().zip((0..=255).cycle()) {
        let region = region_of(place);
        let entry = &mut patch.slot("regions")[region];
        if entry.is_null() {
            *entry = match catalogue.regions.get(region) {
                Some(known) => json!({"zones": known.zones}),
                None => {
                    json!({"zones": ["a", "b", "c"], "autoSubnet": format!("10.254.{number}.0/24")})
                }
            };
        }
        let letter = place
            .strip_prefix(region)
            .and_then(|rest| rest.strip_prefix('-'));
        letter
            .filter(|letter| !entry.list("zones").contains(&json!(letter)))
            .into_iter()
            .for_each(|it| entry.push("zones", it));
    }

    let gke = &catalogue.gke;
    let mut used = texts(&[
        "currentMasterVersion",
        "initialClusterVersion",
        "version",
        "nodeVersion",
        "update.desiredMasterVersion",
    ]);
    used.retain(|version| version.contains("-gke."));
    let offers = [(
        String::from("gke"),
        server_config,
        "validMasterVersions",
        "defaultClusterVersion",
        &gke.versions,
    )];
    let channels = server_config.list("channels").iter().filter_map(|offer| {
        let (name, known) = gke.channels.get_key_value(offer.text("channel"))?;
        Some((
            format!("gke.channels.{name}"),
            offer,
            "validVersions",
            "defaultVersion",
            &known.versions,
        ))
    });
    for (path, offer, list, default, known) in offers.into_iter().chain(channels) {
        let offered = offer.texts(list);
        if !offered.is_empty() && BTreeSet::from_iter(&offered) != BTreeSet::from_iter(known) {
            patch.put(&format!("{path}.versions"), offered);
            patch.put(&format!("{path}.defaultVersion"), offer.given(default));
        }
    }
    used.retain(|version| {
        !gke.channels
            .values()
            .any(|channel| channel.versions.iter().any(|known| known == version))
    });
    let mut add = |path: &str, known: &[String], wanted: BTreeSet<String>| {
        let known = if patch.has(path) {
            patch.texts(path)
        } else {
            known.to_vec()
        };
        let new: Vec<_> = wanted
            .into_iter()
            .filter(|wanted| !known.contains(wanted))
            .collect();
        if !new.is_empty() {
            patch.put(path, [known, new].concat());
        }
    };
    let used: BTreeSet<String> = used.into_iter().map(Into::into).collect();
    for (name, channel) in texts(&["releaseChannel.channel"])
        .iter()
        .filter_map(|name| gke.channels.get_key_value(*name))
    {
        add(
            &format!("gke.channels.{name}.versions"),
            &channel.versions,
            used.clone(),
        );
    }
    add("gke.versions", &gke.versions, used);
    let types = texts(&["config.imageType", "nodeConfig.imageType"])
        .into_iter()
        .filter(|it| !it.is_empty());
    add(
        "gke.imageTypes",
        &gke.image_types,
        types.map(str::to_uppercase).collect(),
    );
    patch
}
