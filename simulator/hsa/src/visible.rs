//! `ROCR_VISIBLE_DEVICES`, which picks and orders the GPUs that a process sees.

use crate::process;

const VARIABLE: &str = "ROCR_VISIBLE_DEVICES";

/// The UUIDs of the visible ones among so many devices.
pub fn uuids(devices: u32) -> Vec<String> {
    let all = Vec::from_iter((1..=devices).map(|number| format!("GPU-{number:016x}")));
    let Some(list) = std::env::var_os(VARIABLE) else { return all };
    if list.is_empty() {
        process::say(&format!("warning: {VARIABLE} is empty, which hides every device\n"));
        return Vec::new();
    }
    // A list that names none of these is about the machine's GPUs. `-1` hides those, and so asks for the simulator.
    Some(choose(&all, &list.to_string_lossy())).filter(|chosen| !chosen.is_empty()).unwrap_or(all)
}

/// An item is a place or a UUID. As in ROCr, the list ends at one that names no device, or one named before.
fn choose(all: &[String], list: &str) -> Vec<String> {
    let find = |item: &str| match item.parse::<usize>() {
        Ok(place) => all.get(place),
        Err(_) => all.iter().find(|uuid| uuid.eq_ignore_ascii_case(item)),
    };
    let mut chosen = Vec::new();
    for uuid in list.split(',').map(str::trim).map_while(find) {
        if chosen.contains(uuid) {
            break;
        }
        chosen.push(uuid.clone());
    }
    chosen
}

#[test]
fn a_list_picks_and_orders_until_its_first_bad_item() {
    let all = ["GPU-a", "GPU-b", "GPU-c"].map(String::from);
    for (list, expected) in
        [("2, 0", "GPU-c GPU-a"), ("gpu-B,7,0", "GPU-b"), ("1,1,0", "GPU-b"), ("", ""), ("-1", "")]
    {
        assert_eq!(choose(&all, list).join(" "), expected, "{list}");
    }
}
