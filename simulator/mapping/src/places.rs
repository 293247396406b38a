//! Reads the names and places that the compilers give libomptarget.

use std::collections::BTreeMap;
use std::sync::Mutex;

use simulator_report::{Line, lock};

/// What flang has for the file of every construct.
const FLANGS_FILE: &str = "FIRModule";

/// The function and line of each target region, by the address that stands for it.
static REGIONS: Mutex<BTreeMap<u64, Line>> = Mutex::new(BTreeMap::new());

/// Splits `;FIRST;SECOND;LINE;COLUMN;;`.
fn fields(text: &str) -> (&str, &str, u32) {
    let mut fields = text.trim_end_matches(';').rsplitn(4, ';').skip(1);
    let number = fields.next().and_then(|number| number.parse().ok()).unwrap_or(0);
    let [second, first] =
        [(); 2].map(|()| fields.next().unwrap_or_default().trim_start_matches(';'));
    (first, second, number)
}

/// Reads a file and a function.
pub fn line(text: &str) -> Line {
    match fields(text) {
        (.., 0) => Line::default(),
        (file, function, number) => Line { function: function.into(), file: file.into(), number },
    }
}

fn is_fortran(file: &str) -> bool {
    let ending = file.rsplit_once('.').map(|it| it.1.to_lowercase()).unwrap_or_default();
    matches!(
        &*ending,
        "f" | "for" | "ftn" | "fpp" | "f77" | "f90" | "f95" | "f03" | "f08" | "f18" | "inc"
    )
}

/// Whether the description of a map is flang 22's, which has the file first. Any other has it second.
fn is_flangs(first: &str, second: &str) -> bool {
    // No name in Fortran has a full stop, and nearly every file in C has.
    !second.contains('.') && (first.starts_with('/') || is_fortran(first))
}

/// What a map's clause calls it, or nothing.
pub fn name(map: &str) -> String {
    let (first, second, _) = fields(map);
    let name =
        if is_flangs(first, second) { second } else { map.split(';').nth(1).unwrap_or_default() };
    if name == "unknown" { String::new() } else { name.into() }
}

/// Notes the name of a region's kernel, such as `__omp_offloading_fe00_51c1__QMgridPrelax_l90`.
pub fn add_region(address: u64, kernel: &str) {
    let Some((function, line)) = kernel.rsplit_once("_l") else { return };
    let function = function.rsplit('P').next().unwrap_or_default().into();
    let number = line.split('_').next().and_then(|it| it.parse().ok()).unwrap_or(0);
    lock(&REGIONS).insert(address, Line { function, number, ..Line::default() });
}

/// The line of a construct. flang gives no file, and for a `region` no line, but its maps and its kernel have those.
pub fn of_construct(text: &str, first_map: &str, region: u64) -> Line {
    let (own, (first, second, _)) = (line(text), fields(first_map));
    let file = if is_flangs(first, second) {
        Some(first)
    } else {
        Some(second).filter(|it| is_fortran(it))
    };
    match (own.file.as_str(), file) {
        (FLANGS_FILE | "", Some(file)) => {
            Line { file: file.into(), ..lock(&REGIONS).get(&region).cloned().unwrap_or(own) }
        }
        _ => own,
    }
}

#[test]
fn a_place_is_read_from_its_end() {
    let place = line(";/my;files/a.c;ns::solve;12;1;;");
    assert_eq!((&*place.file, &*place.function, place.number), ("/my;files/a.c", "ns::solve", 12));
    assert!(!line(";unknown;unknown;0;0;;").is_known() && !line("").is_known());
}

#[test]
fn each_compiler_has_its_own_order() {
    let maps = [";s.f;a.c;3;1;;", ";a.F90;grid%v(1:n);3;1;;", ";/a.f90;unknown;3;1;;", ""];
    assert_eq!(maps.map(name), ["s.f", "grid%v(1:n)", "", ""]);
    add_region(8, "__omp_offloading_fe00_51c1__QMgridPrelax_l90");
    let place = of_construct(";unknown;unknown;0;0;;", maps[1], 8);
    assert_eq!((&*place.file, &*place.function, place.number), ("a.F90", "relax", 90));
    assert_eq!(of_construct("", ";grid%v(1:n);a.F90;3;1;;", 8).file, place.file);
}
