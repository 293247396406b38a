//! Copies and kernels, one after the other.

use std::collections::HashMap;

use super::{colour, escape};
use crate::summary::Kernel;
use crate::{Direction, Stats, text};

const LEFT: f64 = 110.0;
const WIDTH: f64 = 960.0;
const LANES: [&str; 3] = ["to the device", "kernels", "from the device"];
const LANE_HEIGHT: usize = 28;
const COPY_COLOUR: &str = "#8b949e";

struct Event {
    lane: usize,
    seconds: f64,
    colour: &'static str,
    name: String,
}

fn events<'a>(stats: &'a Stats, kernels: &'a [Kernel]) -> Vec<Event> {
    let places: HashMap<_, _> =
        kernels.iter().enumerate().map(|(place, it)| (&it.launches[0].kernel, place)).collect();
    let (mut events, mut copies) = (Vec::new(), stats.copies.iter().peekable());
    for before in 0..=stats.launches.len() {
        while let Some(copy) = copies.next_if(|it| it.launches_before <= before) {
            let lane = if copy.direction == Direction::ToDevice { 0 } else { 2 };
            let name = format!("{} {}", text::size(copy.bytes), copy.describe());
            events.push(Event {
                lane,
                seconds: copy.estimated_seconds.unwrap_or(0.0),
                colour: COPY_COLOUR,
                name,
            });
        }
        events.extend(stats.launches.get(before).map(|launch| {
            let (place, seconds) =
                (places[&launch.kernel], launch.estimated_seconds.unwrap_or(0.0));
            Event { lane: 1, seconds, colour: colour(place), name: kernels[place].name.clone() }
        }));
    }
    events
}

pub fn draw(stats: &Stats, kernels: &[Kernel]) -> String {
    let events = events(stats, kernels);
    let total = events.iter().map(|it| it.seconds).sum::<f64>().max(1e-9);
    let bottom = LANES.len() * LANE_HEIGHT;
    let mut svg = String::new();
    for (lane, name) in LANES.into_iter().enumerate() {
        svg += &format!(
            "<text x=\"{}\" y=\"{}\" text-anchor=\"end\">{name}</text>\n",
            LEFT - 8.0,
            lane * LANE_HEIGHT + 18
        );
    }
    for tick in 0..=4 {
        let (x, label) =
            (LEFT + WIDTH * f64::from(tick) / 4.0, text::time(total * f64::from(tick) / 4.0));
        svg += &format!(
            "<path class=\"grid\" d=\"M{x} 0V{bottom}\"/><text x=\"{x}\" y=\"{}\" text-anchor=\"middle\">{label}</text>\n",
            bottom + 16
        );
    }
    // An event that would lie within the bar before it is not drawn, so the picture has a bounded size.
    let (mut x, mut drawn_to) = (LEFT, [0.0; 3]);
    for Event { lane, seconds, colour, name } in events {
        let width = WIDTH * seconds / total;
        if x + width > drawn_to[lane] {
            let shown = (width - 0.5).max(1.0);
            drawn_to[lane] = x + shown;
            svg += &format!(
                "<rect x=\"{x:.1}\" y=\"{}\" width=\"{shown:.1}\" height=\"20\" fill=\"{colour}\"><title>{}: {}</title></rect>\n",
                lane * LANE_HEIGHT + 4,
                escape(&name),
                text::time(seconds)
            );
        }
        x += width;
    }
    format!(
        "<p class=\"hint\">Estimates, end to end. The host's own time is left out, and nothing overlaps. Point at a bar for its name.</p>\n\
         <svg viewBox=\"0 0 1100 {}\" role=\"img\" aria-label=\"Timeline of copies and kernels\">\n{svg}</svg>\n",
        bottom + 28
    )
}
