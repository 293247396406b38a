//! Writes a loop's `schedule`, `ordered` and `dist_schedule` clauses into a call before it, for the
//! LLVM pass of the same name.

use gcnrt_errata::SCHEDULE_MARK;

use crate::mlir::{Builder, Module, Op};
use crate::omp;

/// The groups of operands that hold the chunk sizes.
const CHUNK: usize = 6;
const TEAM_CHUNK: usize = 2;

pub fn run(module: &Module) {
    for each in omp::on_device(module, &["omp.wsloop", "omp.distribute"]) {
        if omp::whole_loop(each) == each {
            mark(each);
        }
    }
}

fn mark(whole: Op) {
    let part = |name| [whole, whole.body().ops()[0]].into_iter().find(|op| op.is(&[name]));
    let (teams, threads) = (part("omp.distribute"), part("omp.wsloop"));
    let kind = threads.and_then(|it| it.attribute("schedule_kind")).unwrap_or_default();
    let chunk = threads.and_then(|it| it.groups()[CHUNK].first().copied());
    // These are the numbers that clang passes to the runtime.
    let codes = [
        ("static", 34 - i64::from(chunk.is_some())),
        ("dynamic", 35),
        ("guided", 36),
        ("runtime", 37),
    ];
    let code = codes.iter().find(|(name, _)| kind.contains(name)).map(|&(_, code)| code);
    let is_ordered = threads.is_some_and(|it| it.has("ordered"));
    let code = if is_ordered { Some(code.unwrap_or(38) + 32) } else { code };
    if code.is_none() && !teams.is_some_and(|it| it.has("dist_schedule_static")) {
        return;
    }
    let builder = Builder::before(whole);
    let team_chunk = teams.and_then(|it| it.groups()[TEAM_CHUNK].first().copied());
    let [chunk, team_chunk] = [chunk, team_chunk]
        .map(|it| it.map_or_else(|| builder.constant("i64", 0), |it| builder.widen(it)));
    builder.call(SCHEDULE_MARK, &[builder.constant("i32", code.unwrap_or(0)), chunk, team_chunk]);
}
