//! The emulator as its users meet it: over HTTP, through the library and on the command line.
//! It is one binary because linking dominates the time these tests take.

mod cases;
#[cfg(unix)]
mod cli;
mod client_habits;
mod cluster_networks;
mod cluster_versions;
mod clusters;
mod compute;
mod console;
mod control;
mod databases;
mod fault_effects;
mod faults;
mod fidelity;
mod fuzz;
mod groups;
mod grpc;
mod hierarchy;
mod history;
mod iam;
#[cfg(unix)]
mod import;
mod in_use;
mod invariants;
mod journal;
mod lag;
#[cfg(unix)]
mod limits;
mod locks;
mod metadata;
mod node_pools;
mod org_policies;
mod paging;
mod permissions;
mod platform;
mod platform_services;
mod policies;
mod presets;
mod projects;
mod proxy;
mod release;
mod resource_rules;
mod rollouts;
mod rules;
#[cfg(unix)]
mod scenarios;
mod secrets;
mod services;
mod shortages;
mod snapshots;
mod standard_engine;
#[cfg(unix)]
mod state;
mod steps;
mod storage;
mod stress;
mod strict;
mod support;
mod supporting_apis;
#[cfg(unix)]
mod sweep;
mod timing;
mod transport;
mod upgrades;
