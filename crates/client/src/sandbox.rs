//! Closes ports to a command and all that it starts, whatever they do with their environment.
//!
//! It uses Landlock, which needs no privilege, and which Docker and Ubuntu allow where they forbid user namespaces.
//! Landlock knows ports and not addresses, so the emulator relays what may be reached on those ports.

#[cfg(target_os = "linux")]
pub(super) use linux::Sandbox;

#[cfg(target_os = "linux")]
mod linux {
    use std::io;
    use std::ops::RangeInclusive;
    use std::sync::LazyLock;

    use landlock::{
        AccessNet, CompatLevel, Compatible, NetPort, Ruleset, RulesetAttr, RulesetCreated,
        RulesetCreatedAttr, RulesetError,
    };

    /// Landlock has only lists of what is allowed, and each port takes a system call. So two threads make the list,
    /// while the emulator starts.
    const HALVES: [RangeInclusive<u16>; 2] = [0..=32767, 32768..=u16::MAX];

    type Finished = Result<RulesetCreated, String>;

    pub(crate) struct Sandbox(LazyLock<Finished, Box<dyn FnOnce() -> Finished + Send>>);

    impl Sandbox {
        /// An error says why this system cannot have one.
        pub(crate) fn closing(ports: &[u16]) -> Result<Sandbox, &'static str> {
            let ruleset = empty_ruleset()
                .map_err(|_| "it takes Linux 6.7 or later, with Landlock turned on")?;
            let threads = HALVES.map(|half| {
                let handle = ruleset.try_clone();
                let closed = ports.to_vec();
                std::thread::spawn(move || allow(handle?, half, &closed))
            });
            let finish = move || {
                for thread in threads {
                    let allowed = thread
                        .join()
                        .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                    allowed.map_err(|error| format!("cannot make the sandbox: {error}"))?;
                }
                Ok(ruleset)
            };
            Ok(Sandbox(LazyLock::new(Box::new(finish))))
        }

        /// Calls `spawn` on a thread that is confined, and whose children therefore are.
        pub(crate) fn confine<T: Send>(
            &self,
            spawn: impl FnOnce() -> io::Result<T> + Send,
        ) -> io::Result<T> {
            let ruleset = self
                .0
                .as_ref()
                .map_err(|cause| io::Error::other(cause.clone()))?
                .try_clone()?;
            let confined = || {
                ruleset.restrict_self().map_err(io::Error::other)?;
                spawn()
            };
            let joined = std::thread::scope(|scope| scope.spawn(confined).join());
            joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        }
    }

    fn empty_ruleset() -> Result<RulesetCreated, RulesetError> {
        // HTTP/3 goes over UDP, which only recent kernels can limit.
        Ruleset::default()
            .set_compatibility(CompatLevel::HardRequirement)
            .handle_access(AccessNet::ConnectTcp)?
            .set_compatibility(CompatLevel::BestEffort)
            .handle_access(AccessNet::ConnectSendUdp)?
            .create()
    }

    fn allow(
        mut ruleset: RulesetCreated,
        ports: RangeInclusive<u16>,
        closed: &[u16],
    ) -> io::Result<()> {
        for port in ports.filter(|port| !closed.contains(port)) {
            let rule = NetPort::new(port, AccessNet::ConnectTcp | AccessNet::ConnectSendUdp);
            (&mut ruleset).add_rule(rule).map_err(io::Error::other)?;
        }
        Ok(())
    }
}

#[cfg(not(target_os = "linux"))]
pub(super) struct Sandbox;

#[cfg(not(target_os = "linux"))]
impl Sandbox {
    pub(super) fn closing(_: &[u16]) -> Result<Sandbox, &'static str> {
        Err("it takes Linux")
    }

    pub(super) fn confine<T>(
        &self,
        spawn: impl FnOnce() -> std::io::Result<T>,
    ) -> std::io::Result<T> {
        spawn()
    }
}
