//! Runs one kernel, and turns what goes wrong in it into findings.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

use simulator::machine::Launch;
use simulator::{Diagnosis, Dispatch, Fault, FaultKind, STANDSTILL, Site, Supervisor};
use simulator_mapping::{Kernel, finding_of, in_kernel};
use simulator_report::{Finding, ending, process, report};

use crate::{Failure, System, failure, records};

/// How long the kernels that are running get to notice that the process ends.
const GRACE: Duration = Duration::from_secs(5);

static IS_ENDING: AtomicBool = AtomicBool::new(false);
/// The launches that have not been recorded yet.
static RUNNING: AtomicUsize = AtomicUsize::new(0);

/// Ends the kernels that are running, and writes the records with what they had done.
pub(crate) fn wind_up() {
    let start = Instant::now();
    // Without one, the program may still launch from its own last handlers.
    IS_ENDING.fetch_or(RUNNING.load(SeqCst) > 0, SeqCst);
    while RUNNING.load(SeqCst) > 0 && start.elapsed() < GRACE {
        std::thread::sleep(Duration::from_millis(1));
    }
    records::write();
}

struct Watch<'a> {
    launch: &'a Launch<'a>,
    cancel: Option<&'a AtomicBool>,
    kernel: &'a Kernel<'a>,
    seed: Option<u64>,
}

impl System {
    /// Runs a kernel to its end, unless ROCr would have no room for its stacks on a real card. Only the program's own
    /// kernels are recorded.
    ///
    /// A finding ends the process here, and so does any fault of a checked run. The client could only add that it does
    /// not know what has happened.
    pub fn run(
        &self,
        device: usize,
        dispatch: &Dispatch,
        is_programs: bool,
    ) -> Result<(), Failure> {
        let device = &self.devices[device];
        let (launch, config) = (device.launch(dispatch)?, device.config());
        Failure::of_scratch_pool(&launch).map_or(Ok(()), Err)?;
        if config.check && is_programs {
            simulator_report::kernel_has_run();
        }
        let kernel = Kernel::new(&launch, config.seed);
        let watch =
            Watch { launch: &launch, cancel: dispatch.cancel, kernel: &kernel, seed: config.seed };

        RUNNING.fetch_add(1, SeqCst);
        let (cost, measured, fault) =
            device.run(&launch, &watch, kernel.observer().filter(|_| is_programs));
        if let Some(measured) = measured.filter(|_| is_programs) {
            records::add(cost, measured, fault.is_none());
        }
        let finding = fault.as_ref().and_then(|fault| watch.explain(fault, config.check));
        let must_stop = finding.map(|it| report(Finding { is_final: true, ..it })).is_some()
            || kernel.must_stop();
        RUNNING.fetch_sub(1, SeqCst);
        if must_stop {
            ending::stop();
        }
        match fault {
            // Nobody is left to tell, and the launch must not seem to have finished.
            Some(Fault { kind: FaultKind::Cancelled, .. }) if IS_ENDING.load(SeqCst) => {
                while !dispatch.cancel.is_cancelled() {
                    std::thread::sleep(Duration::from_millis(10));
                }
                Ok(())
            }
            fault => fault.map_or(Ok(()), |fault| Err(fault.into())),
        }
    }
}

impl Watch<'_> {
    fn finding(&self, diagnosis: &Diagnosis, site: &Site) -> Finding {
        let mut finding = finding_of(diagnosis);
        if let Some(address) = diagnosis.address() {
            self.kernel.name_variable(&mut finding, address);
        }
        in_kernel(finding, &self.launch.kernel, site, self.seed)
    }

    /// A plain run has a finding only for a pointer that is not mapped.
    fn explain(&self, fault: &Fault, is_checked: bool) -> Option<Finding> {
        let site = fault.site.as_deref()?;
        let explained = match fault.kind {
            FaultKind::Diagnosis(ref diagnosis) => return Some(self.finding(diagnosis, site)),
            FaultKind::WildPointer { access, address, bytes, .. } => {
                self.kernel.explain_miss(access, address, bytes)
            }
            _ => None,
        };
        let kind = if fault.kind == FaultKind::Deadlock { "deadlock" } else { "fault" };
        let plain = || Finding {
            help: failure::help(fault),
            ..Finding::error(kind, fault.kind.to_string())
        };
        Some(in_kernel(explained.or(is_checked.then(plain))?, &self.launch.kernel, site, self.seed))
    }
}

impl Supervisor for Watch<'_> {
    fn is_cancelled(&self) -> bool {
        self.cancel.is_cancelled() || self.kernel.must_stop() || IS_ENDING.load(SeqCst)
    }

    fn standstill(&self, site: &Site) {
        process::say(&format!(
            "warning: kernel `{}` has stood still for {} s: every wave waits at a barrier or polls device memory\n  \
             {site}\nhelp: if nothing will write there, it is a deadlock; `--check` stops at one\n",
            self.launch.kernel.escape_debug(),
            STANDSTILL.as_secs()
        ));
    }

    fn found(&self, diagnosis: &Diagnosis, site: &Site) -> ControlFlow<()> {
        report(self.finding(diagnosis, site))
    }
}

#[test]
fn every_kind_of_the_checkers_can_be_switched_off() {
    for (kind, _) in simulator::check::KINDS {
        assert_eq!(simulator_report::parse_kind(kind).unwrap(), kind);
    }
}
