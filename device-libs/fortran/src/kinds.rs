//! The `selected_*_kind` functions, for arguments that are not constant.

/// The first kind whose limit is at least `wanted`, or -1.
fn first(wanted: i64, limits: &[(i32, i64)]) -> i32 {
    limits.iter().find(|&&(_, limit)| wanted <= limit).map_or(-1, |&(kind, _)| kind)
}

pub fn integer(range: i64) -> i32 {
    first(range, &[(1, 2), (2, 4), (4, 9), (8, 18), (16, 38)])
}

pub fn logical(bits: i64) -> i32 {
    first(bits, &[(1, 8), (2, 16), (4, 32), (8, 64)])
}

/// The device has no kind beyond 8.
pub fn real(precision: i64, range: i64, radix: i64) -> i32 {
    let by_precision = first(precision, &[(2, 3), (4, 6), (8, 15)]);
    // Kind 3 has the range of kind 4, and two digits.
    let by_range = first(range, &[(2, 4), (if precision < 3 { 3 } else { 4 }, 37), (8, 307)]);
    match (by_precision, by_range) {
        _ if radix != 2 => -5,
        (-1, -1) => -3,
        (-1, _) => -1,
        (_, -1) => -2,
        _ => by_precision.max(by_range),
    }
}

pub fn character(name: &[u8]) -> i32 {
    let kinds = [("ascii", 1), ("default", 1), ("ucs-2", 2), ("iso_10646", 4), ("ucs-4", 4)];
    let is_named = |known: &str| name.trim_ascii_end().eq_ignore_ascii_case(known.as_bytes());
    kinds.into_iter().find(|(known, _)| is_named(known)).map_or(-1, |(_, kind)| kind)
}
