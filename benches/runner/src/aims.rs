//! The aims that `docs/performance.md` states, and which of them a comparison misses.

use super::cold_paths::ColdPath;
use super::comparison::{Comparison, Row};
use super::fortran::Pair;

// Ratios of executed instructions.
const MAX_MEAN_TO_HAND_WRITTEN: f64 = 1.3;
const MAX_LOOP_TO_HAND_WRITTEN: f64 = 1.6;
const MAX_ROW_SUMS_TO_HAND_WRITTEN: f64 = 3.0;
const MAX_MEAN_TO_PEER: f64 = 0.40;
const MAX_TO_PEER: f64 = 1.01;
const MAX_FORTRAN_TO_C: f64 = 1.25;

/// With more, gfx90a holds fewer than its eight waves on a SIMD.
const MAX_COLD_VGPRS: u64 = 64;

/// A line for each aim that is missed. A mean is judged only if all of its kernels were measured.
pub fn missed(comparison: &Comparison) -> Vec<String> {
    let mut found = Vec::new();
    let mean = comparison.mean_to_hand_written();
    found.extend(above("the mean", mean, "hand-written", MAX_MEAN_TO_HAND_WRITTEN));
    found.extend(above("the mean", comparison.mean_to_peer(), "LLVM 22", MAX_MEAN_TO_PEER));
    for row in comparison.kernels() {
        let is_loop = Comparison::LOOPS.contains(&row.name.as_str());
        let limit = if is_loop { MAX_LOOP_TO_HAND_WRITTEN } else { MAX_ROW_SUMS_TO_HAND_WRITTEN };
        found.extend(above(&row.name, row.to_hand_written(), "hand-written", limit));
        if let Some(reason) = row.set_apart() {
            found.push(format!("there is no mean, since LLVM 22 {reason} on {}", row.name));
        }
    }
    for row in &comparison.rows {
        found.extend(above(&row.name, row.to_peer(), "LLVM 22", MAX_TO_PEER));
        found.extend(worse_than_release(row));
    }
    found.iter().map(|line| format!("{comparison}: {line}")).collect()
}

pub fn missed_by_fortran(pair: &Pair) -> Option<String> {
    let Pair { name, processor, units, .. } = pair;
    let what = format!("{processor}, {units} compute units: {name} in Fortran");
    above(&what, Some(pair.ratio()), "C", MAX_FORTRAN_TO_C)
}

pub fn missed_by_cold_path(path: &ColdPath) -> Vec<String> {
    let ColdPath { name, figures, dynamic_stack } = path;
    let mut found = Vec::new();
    if figures.vgprs > MAX_COLD_VGPRS {
        found.push(format!("{name} takes {} VGPRs; the aim is {MAX_COLD_VGPRS}", figures.vgprs));
    }
    if *name == "assert" && (figures.stack_bytes > 0 || *dynamic_stack) {
        found.push(format!("{name} needs scratch"));
    }
    found
}

fn above(what: &str, ratio: Option<f64>, other: &str, limit: f64) -> Option<String> {
    let ratio = ratio.filter(|&ratio| ratio > limit)?;
    Some(format!("{what} is {ratio:.3} of {other}; the aim is {limit}"))
}

fn worse_than_release(row: &Row) -> Vec<String> {
    let Row { name, ours, release: Some(release), .. } = row else { return Vec::new() };
    let mut found = Vec::new();
    if ours.memory_operations > release.memory_operations {
        let (now, then) = (ours.memory_operations, release.memory_operations);
        found.push(format!("{name} has {now} memory operations; the release had {then}"));
    }
    if ours.occupancy < release.occupancy {
        let (now, then) = (ours.occupancy, release.occupancy);
        found.push(format!("{name} has {now} waves per SIMD; the release had {then}"));
    }
    found
}

#[cfg(test)]
mod tests {
    use gcnrt_abi::processor::Processor;

    use super::*;
    use crate::measure::{Failure, Figures};
    use crate::programs::KERNELS;
    use crate::release::Released;

    fn executing(instructions: u64) -> Figures {
        Figures { instructions, ..Figures::default() }
    }

    fn workload(name: &str, ours: u64, peer: Result<u64, Failure>) -> Row {
        let (ours, peer) = (executing(ours), peer.map(executing));
        Row { name: name.into(), ours, peer, hand_written: None, release: None }
    }

    /// The five kernels, whose hand-written twins execute 100 instructions.
    fn kernels(ours: [u64; 5], peer: u64) -> Vec<Row> {
        let hand_written = Some(executing(100));
        let row = |(name, ours)| Row { hand_written, ..workload(name, ours, Ok(peer)) };
        KERNELS.into_iter().zip(ours).map(row).collect()
    }

    #[track_caller]
    fn check(rows: Vec<Row>, expected: &[&str]) {
        let processor = Processor::from_name("gfx90a").unwrap();
        let expected = expected.iter().map(|line| format!("gfx90a, 8 compute units: {line}"));
        assert_eq!(missed(&Comparison { processor, units: 8, rows }), Vec::from_iter(expected));
    }

    #[test]
    fn the_mean_to_hand_written_is_geometric_and_leaves_out_row_sums() {
        check(kernels([160, 160, 160, 60, 300], 1000), &[]);
        check(
            kernels([131, 131, 131, 131, 10], 1000),
            &["the mean is 1.310 of hand-written; the aim is 1.3"],
        );
    }

    #[test]
    fn each_kernel_has_a_limit_of_its_own() {
        check(
            kernels([100, 161, 100, 100, 301], 1000),
            &[
                "dot is 1.610 of hand-written; the aim is 1.6",
                "row_sums is 3.010 of hand-written; the aim is 3",
            ],
        );
    }

    #[test]
    fn the_mean_to_the_peer_is_over_the_five_kernels_alone() {
        check(kernels([100; 5], 251), &[]);
        let mut rows = kernels([100, 100, 100, 100, 200], 251);
        rows.push(workload("nested", 1, Ok(1000)));
        check(rows, &["the mean is 0.458 of LLVM 22; the aim is 0.4"]);
    }

    #[test]
    fn a_selection_has_no_mean() {
        check(kernels([150; 5], 150).split_off(1), &[]);
    }

    #[test]
    fn a_kernel_on_which_the_peer_fails_does_not_pass_in_silence() {
        let mut rows = kernels([100; 5], 100);
        rows[1].peer = Err(Failure::Hang);
        check(rows, &["there is no mean, since LLVM 22 hangs on dot"]);
    }

    #[test]
    fn no_workload_is_above_the_peer_unless_it_is_set_apart() {
        let rows = vec![
            workload("barriers", 101, Ok(100)),
            workload("critical", 102, Ok(100)),
            workload("moments", 200, Ok(100)),
            workload("nested", 200, Err(Failure::Trap)),
        ];
        check(rows, &["critical is 1.020 of LLVM 22; the aim is 1.01"]);
    }

    #[test]
    fn the_release_binds_even_a_workload_that_is_set_apart() {
        let nested = |memory_operations, occupancy| Row {
            ours: Figures { memory_operations, occupancy, ..Figures::default() },
            release: Some(Released { memory_operations: 50, occupancy: 8 }),
            ..workload("nested", 0, Err(Failure::Trap))
        };
        check(vec![nested(50, 8), nested(49, 9)], &[]);
        check(
            vec![nested(51, 7)],
            &[
                "nested has 51 memory operations; the release had 50",
                "nested has 7 waves per SIMD; the release had 8",
            ],
        );
    }

    #[test]
    fn fortran_may_take_a_quarter_more_than_c() {
        let missed = |fortran| {
            missed_by_fortran(&Pair { name: "dot", processor: "gfx90a", units: 8, fortran, c: 100 })
        };
        assert_eq!(missed(125), None);
        assert_eq!(
            missed(126).unwrap(),
            "gfx90a, 8 compute units: dot in Fortran is 1.260 of C; the aim is 1.25"
        );
    }

    #[test]
    fn cold_paths_keep_to_64_vgprs_and_assert_to_no_scratch() {
        let missed = |name, vgprs, stack_bytes, dynamic_stack| {
            let figures = Figures { vgprs, stack_bytes, ..Figures::default() };
            missed_by_cold_path(&ColdPath { name, figures, dynamic_stack })
        };
        assert!(missed("printf", 64, 16, true).is_empty());
        assert!(missed("assert", 64, 0, false).is_empty());
        assert_eq!(missed("task", 65, 0, false), ["task takes 65 VGPRs; the aim is 64"]);
        assert_eq!(missed("assert", 14, 16, false), ["assert needs scratch"]);
        assert_eq!(missed("assert", 14, 0, true), ["assert needs scratch"]);
    }
}
