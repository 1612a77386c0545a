//! Closes ports to a command and all that it starts, whatever they do with their environment.
//!
//! It uses Landlock, which needs no privilege, and which Docker and Ubuntu allow where they forbid user namespaces.
//! Landlock knows ports and not addresses, so the emulator relays what may be reached on those ports.

#[cfg(target_os = "linux")]
pub(super) use linux::Sandbox;

#[cfg(target_os = "linux")]
mod linux {
    use std::io;

    use landlock::{
        AccessNet, CompatLevel, Compatible, NetPort, Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr,
        RulesetError,
    };

    pub(in crate::server::access) struct Sandbox(RulesetCreated);

    impl Sandbox {
        /// An error says why this system cannot have one.
        pub(in crate::server::access) fn closing(ports: &[u16]) -> Result<Sandbox, &'static str> {
            let ruleset = ruleset(ports).map_err(|_| "it takes Linux 6.7 or later, with Landlock turned on")?;
            Ok(Sandbox(ruleset))
        }

        /// Calls `spawn` on a thread that is confined, and whose children therefore are.
        pub(in crate::server::access) fn confine<T: Send>(
            &self,
            spawn: impl FnOnce() -> io::Result<T> + Send,
        ) -> io::Result<T> {
            let ruleset = self.0.try_clone()?;
            let confined = || {
                ruleset.restrict_self().map_err(io::Error::other)?;
                spawn()
            };
            let joined = std::thread::scope(|scope| scope.spawn(confined).join());
            joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        }
    }

    fn ruleset(closed: &[u16]) -> Result<RulesetCreated, RulesetError> {
        // HTTP/3 goes over UDP, which only recent kernels can limit.
        let mut ruleset = Ruleset::default()
            .set_compatibility(CompatLevel::HardRequirement)
            .handle_access(AccessNet::ConnectTcp)?
            .set_compatibility(CompatLevel::BestEffort)
            .handle_access(AccessNet::ConnectSendUdp)?
            .create()?;
        // Landlock has only lists of what is allowed.
        for port in (0..=u16::MAX).filter(|port| !closed.contains(port)) {
            (&mut ruleset).add_rule(NetPort::new(port, AccessNet::ConnectTcp | AccessNet::ConnectSendUdp))?;
        }
        Ok(ruleset)
    }
}

#[cfg(not(target_os = "linux"))]
pub(super) struct Sandbox;

#[cfg(not(target_os = "linux"))]
impl Sandbox {
    pub(super) fn closing(_: &[u16]) -> Result<Sandbox, &'static str> {
        Err("it takes Linux")
    }

    pub(super) fn confine<T>(&self, spawn: impl FnOnce() -> std::io::Result<T>) -> std::io::Result<T> {
        spawn()
    }
}
