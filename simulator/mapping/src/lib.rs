//! Finds the mistakes in a program's `map` clauses, and names their variables.
//!
//! A mapping is wrong if the program's result would differ were the host and the device to share their memory. The library
//! that holds this crate is preloaded, so the program's calls of libomptarget come here first. A plain run only
//! remembers the regions that are under way, to explain a pointer that is not mapped.
//!
//! | Question | Modules |
//! |---|---|
//! | What does the program ask for? | `exports`, `libomptarget`, `construct`, `region` |
//! | What is mapped, and who has changed it? | `table`, `mapping`, `kernel`, `host`, `result` |
//! | What orders two constructs? | `operation`, `ompt`, `tasks`, `threads` |
//! | What does the source call it, and how large is it? | `places`, `variable`, `dwarf`, `extent`, `unmapped` |
//! | What is copied, for `--stats`? | `copies` |
//! | What does the host hold there? | `process` |

mod construct;
mod copies;
mod dwarf;
mod exports;
mod extent;
mod host;
mod kernel;
mod libomptarget;
mod mapping;
mod ompt;
mod operation;
mod places;
mod process;
mod region;
mod result;
mod table;
mod tasks;
mod threads;
mod unmapped;
mod variable;

use std::sync::{Arc, LazyLock, RwLock};

use simulator::{Diagnosis, Memory, Site};
use simulator_report::{Detail, Finding, Line};

pub use copies::{Copied, on_copy};
pub use kernel::Kernel;

static MEMORY: RwLock<Option<Arc<Memory>>> = RwLock::new(None);

/// Tells it where the devices' memory is.
pub fn start(memory: Arc<Memory>) {
    *MEMORY.write().expect("a panic ends the process") = Some(memory);
}

/// There is none until HSA has started, and so nothing is mapped.
fn memory() -> Option<Arc<Memory>> {
    MEMORY.read().expect("a panic ends the process").clone()
}

fn is_checked() -> bool {
    static IS_CHECKED: LazyLock<bool> = LazyLock::new(|| {
        simulator_settings::Settings::from_env().is_ok_and(|settings| settings.check)
    });
    *IS_CHECKED && !simulator_report::process::is_forked()
}

/// An instruction that has a part in a finding. `part` comes before it.
pub fn site_detail(part: &str, site: &Site) -> Detail {
    let lines = site.locations.iter().map(|location| {
        let (file, number) =
            location.line.as_ref().map(|it| (it.file.clone(), it.line)).unwrap_or_default();
        Line { function: location.function.clone(), file, number }
    });
    Detail { text: format!("{part}{site}"), lines: lines.collect() }
}

/// What the checker has found, with its advice and the other instruction that has a part in it.
pub fn finding_of(diagnosis: &Diagnosis) -> Finding {
    let other = diagnosis.other_site().map(|(part, site)| site_detail(&format!("{part}: "), site));
    Finding {
        help: diagnosis.help(),
        details: Vec::from_iter(other),
        ..Finding::error(diagnosis.kind(), diagnosis.to_string())
    }
}

/// Says where in a kernel `finding` has happened.
pub fn in_kernel(mut finding: Finding, kernel: &str, site: &Site, seed: Option<u64>) -> Finding {
    finding.details.insert(0, site_detail("", site));
    finding.notes.extend(seed.map(|seed| format!("`--seed {seed}` repeats this")));
    if site.locations.iter().all(|location| location.line.is_none()) {
        finding
            .notes
            .push("with `-g`, this would name the source line, and the variable's element".into());
    }
    Finding { kernel: Some(kernel.into()), ..finding }
}
