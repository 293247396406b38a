//! `cargo xtask fences`: shows that a test needs each of the runtime's fences and barriers, by
//! removing one at a time from a copy of the runtime.

mod cases;
mod runtime;
mod sites;

use std::num::NonZero;
use std::sync::Mutex;
use std::thread;

use anyhow::{Result, bail, ensure};
use harness::gcnrt::{Gcnrt, target_dir};
use toolchain::{Workspace, cache};

use self::cases::{Guard, Run, Tester};
use self::runtime::Runtime;
use self::sites::Site;

pub fn run(workspace: &Workspace, filters: &[String]) -> Result<()> {
    let (sites, guards) = (sites::find(&workspace.root)?, cases::guards(&workspace.root)?);
    let mut chosen = Vec::from_iter(sites.iter().enumerate());
    let is_named = |site: &Site| filters.iter().any(|it| place(site).contains(it));
    chosen.retain(|(_, site)| filters.is_empty() || is_named(site));
    ensure!(!chosen.is_empty(), "no fence or barrier is selected");

    let (gcnrt, dir) = (Gcnrt::get(workspace)?, target_dir(workspace).join("fences"));
    let _lock = cache::lock(&dir)?;
    let runtime = Runtime::build(workspace, &sites, &dir)?;
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let tester = |core| Tester { gcnrt: &gcnrt, dir: dir.join(format!("job-{core}")) };
    let testers = Vec::from_iter((0..cores).map(tester));

    let mut runs = cases::runs()?;
    chosen.retain(|(_, site)| {
        let is_guarded = guards.iter().any(|it| it.covers(site));
        let is_elsewhere = is_guarded && !runs.iter().any(|run| is_guarded_by(site, run, &guards));
        if is_elsewhere {
            println!("{} {}: left out, since its case is for another LLVM", place(site), site.call);
        }
        !is_elsewhere
    });
    runs.retain(|run| chosen.iter().any(|(_, site)| is_guarded_by(site, run, &guards)));
    let intact = runtime.archive(None, &dir)?;
    share(&testers, &runs, |tester, run| match tester.failure(run, &intact)? {
        Some(failure) => bail!("with nothing removed, {failure}"),
        None => Ok(()),
    })?;

    let needed = share(&testers, &chosen, |tester, &(index, site)| {
        let archive = runtime.archive(Some(index), &tester.dir)?;
        let own = runs.iter().filter(|run| is_guarded_by(site, run, &guards));
        let failure = own.map(|run| tester.failure(run, &archive)).find_map(Result::transpose);
        let failure = failure.transpose()?;
        println!(
            "{} {}: {}",
            place(site),
            site.call,
            failure.as_deref().unwrap_or("NOTHING FAILS")
        );
        Ok(failure.is_some())
    })?;
    let (tried, unguarded) = (needed.len(), needed.iter().filter(|&&it| !it).count());
    ensure!(unguarded == 0, "no test needs {unguarded} of the {tried} fences and barriers");
    println!("a test needs each of the {tried} fences and barriers");
    Ok(())
}

fn place(site: &Site) -> String {
    format!("{}:{}", site.file, site.line)
}

fn is_guarded_by(site: &Site, run: &Run, guards: &[Guard]) -> bool {
    guards.iter().any(|guard| guard.covers(site) && run.is_of(&guard.case))
}

/// Gives each item to whichever tester is free, until one meets an error. The results are in no order.
fn share<T: Sync, R: Send>(
    testers: &[Tester],
    items: &[T],
    work: impl Fn(&Tester, &T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let queue = Mutex::new(items.iter());
    let lock = || queue.lock().expect("a tester panicked");
    let serve = |tester| -> Result<Vec<R>> {
        let results = std::iter::from_fn(|| lock().next()).map(|item| work(tester, item));
        results.collect::<Result<_>>().inspect_err(|_| *lock() = [].iter())
    };
    thread::scope(|scope| {
        let threads = Vec::from_iter(testers.iter().map(|it| scope.spawn(move || serve(it))));
        let mut results = Vec::new();
        for thread in threads {
            results.extend(thread.join().expect("a tester panicked")?);
        }
        Ok(results)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sites_and_guards() -> (Vec<Site>, Vec<Guard>) {
        let root = &Workspace::here().root;
        (sites::find(root).unwrap(), cases::guards(root).unwrap())
    }

    #[test]
    fn a_case_guards_each_site() {
        let (mut sites, guards) = sites_and_guards();
        sites.retain(|site| !guards.iter().any(|it| it.covers(site)));
        assert!(sites.is_empty(), "no case in tests/{} guards {sites:#?}", cases::FOLDER);
    }

    #[test]
    fn each_guarded_function_has_a_site() {
        let (sites, guards) = sites_and_guards();
        for guard in &guards {
            for function in &guard.functions {
                let is_named = |site: &Site| guard.covers(site) && site.function == *function;
                assert!(sites.iter().any(is_named), "{}: `{function}` has no site", guard.case);
            }
        }
    }
}
