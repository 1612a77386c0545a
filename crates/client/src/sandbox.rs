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
    use std::sync::mpsc::{Sender, channel};
    use std::thread;

    use landlock::{
        AccessNet, CompatLevel, Compatible, NetPort, Ruleset, RulesetAttr, RulesetCreated,
        RulesetCreatedAttr, RulesetError,
    };

    /// Work for the confined thread, which is told why if it could not be confined.
    type Job = Box<dyn FnOnce(Result<(), String>) + Send>;

    /// Confining a thread copies a rule for every port. So one thread is confined once, and starts all the commands.
    pub(crate) struct Sandbox(Sender<Job>);

    impl Sandbox {
        /// An error says why this system cannot have one. The rules are made while the emulator starts.
        pub(crate) fn closing(ports: &[u16]) -> Result<Sandbox, &'static str> {
            let ruleset = empty_ruleset()
                .map_err(|_| "it takes Linux 6.7 or later, with Landlock turned on")?;
            let closed = ports.to_vec();
            let (sender, jobs) = channel::<Job>();
            thread::spawn(move || {
                let confined = confine_this_thread(ruleset, &closed)
                    .map_err(|error| format!("cannot make the sandbox: {error}"));
                for job in jobs {
                    job(confined.clone());
                }
            });
            Ok(Sandbox(sender))
        }

        /// Calls `spawn` on a thread that is confined, and whose children therefore are.
        pub(crate) fn confine<T: Send + 'static>(
            &self,
            spawn: impl FnOnce() -> io::Result<T> + Send + 'static,
        ) -> io::Result<T> {
            let (sender, outcome) = channel();
            let job: Job = Box::new(move |confined| {
                let _ = sender.send(confined.map_err(io::Error::other).and_then(|()| spawn()));
            });
            let ended = || io::Error::other("the sandbox's thread has ended");
            self.0.send(job).map_err(|_| ended())?;
            outcome.recv().map_err(|_| ended())?
        }
    }

    /// Landlock has only lists of what is allowed, and each port takes a system call. So two threads make the list.
    fn confine_this_thread(ruleset: RulesetCreated, closed: &[u16]) -> io::Result<()> {
        thread::scope(|scope| {
            let upper = scope.spawn(|| allow(ruleset.try_clone()?, 32768..=u16::MAX, closed));
            allow(ruleset.try_clone()?, 0..=32767, closed)?;
            upper
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })?;
        ruleset.restrict_self().map_err(io::Error::other)?;
        Ok(())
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
