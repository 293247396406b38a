//! Each kernel's arithmetic against its traffic, below what the card can do.

use simulator_timing::Card;

use super::{colour, escape};
use crate::summary::Kernel;
use crate::text::amount;

/// Maps whole decades onto a span of the picture.
struct Axis {
    decades: [i32; 2],
    pixels: [f64; 2],
}

impl Axis {
    fn around(values: impl Iterator<Item = f64> + Clone, pixels: [f64; 2]) -> Self {
        let logarithms = values.map(f64::log10);
        let (low, high) =
            (logarithms.clone().fold(f64::MAX, f64::min), logarithms.fold(f64::MIN, f64::max));
        Self { decades: [(low - 0.1).floor() as i32, (high + 0.1).ceil() as i32], pixels }
    }

    fn at(&self, value: f64) -> f64 {
        let ([low, high], [start, end]) = (self.decades.map(f64::from), self.pixels);
        start + (end - start) * (value.log10() - low) / (high - low)
    }

    fn ticks(&self) -> impl Iterator<Item = f64> {
        (self.decades[0]..=self.decades[1]).map(|decade| 10f64.powi(decade))
    }

    fn least(&self) -> f64 {
        10f64.powi(self.decades[0])
    }
}

/// Its operations for each byte, and in each second.
fn point(kernel: &Kernel) -> Option<(f64, f64)> {
    let (traffic, seconds) = (kernel.traffic(), kernel.seconds()?);
    let (flops, bytes) =
        (traffic.flops() as f64, (traffic.global_bytes + traffic.scratch_bytes) as f64);
    (flops > 0.0 && bytes > 0.0).then_some((flops / bytes, flops / seconds))
}

pub fn draw(card: &Card, kernels: &[Kernel]) -> String {
    let points = Vec::from_iter(
        kernels.iter().enumerate().filter_map(|(index, it)| Some((index, point(it)?))),
    );
    let [single, double] = card.peak_flops();
    let x = Axis::around(points.iter().map(|it| it.1.0).chain([0.05, 300.0]), [70.0, 1080.0]);
    let lowest_roof = card.memory.bytes_per_second * x.least();
    let y =
        Axis::around(points.iter().map(|it| it.1.1).chain([lowest_roof, single]), [380.0, 10.0]);
    let ([left, right], [bottom, top]) = (x.pixels, y.pixels);

    let mut svg = String::new();
    for tick in x.ticks() {
        let (at, label) = (
            x.at(tick),
            if tick < 1.0 { format!("1/{:.0}", 1.0 / tick) } else { format!("{tick:.0}") },
        );
        svg += &format!(
            "<path class=\"grid\" d=\"M{at:.0} {top}V{bottom}\"/><text x=\"{at:.0}\" y=\"398\" text-anchor=\"middle\">{label}</text>\n"
        );
    }
    for tick in y.ticks() {
        let (at, label) = (y.at(tick), amount(tick));
        svg += &format!(
            "<path class=\"grid\" d=\"M{left} {at:.0}H{right}\"/><text x=\"62\" y=\"{:.0}\" text-anchor=\"end\">{label}</text>\n",
            at + 4.0
        );
    }
    // The labels are staggered, since two levels may be nearly as fast.
    for (step, level) in card.levels().enumerate() {
        let (rate, start) = (level.bytes_per_second, x.least());
        let end = (x.at(single / rate), y.at(single));
        let slope = (end.1 - y.at(start * rate)).atan2(end.0 - left).to_degrees();
        let (below, along) = (if step % 2 == 1 { 14 } else { -5 }, 10);
        svg += &format!(
            "<path class=\"roof\" d=\"M{left} {0:.0}L{1:.0} {2:.0}\"/>\
             <text transform=\"translate({left} {0:.0}) rotate({slope:.1})\" x=\"{along}\" y=\"{below}\">{3}: {4}B/s</text>\n",
            y.at(start * rate),
            end.0,
            end.1,
            level.name,
            amount(rate)
        );
    }
    for (peak, bits, below) in [(single, 32, -5.0), (double, 64, 14.0)] {
        let (start, at) = (x.at(peak / card.caches[0].bytes_per_second), y.at(peak));
        svg += &format!(
            "<path class=\"roof\" d=\"M{start:.0} {at:.0}H{right}\"/>\
             <text x=\"{}\" y=\"{:.0}\" text-anchor=\"end\">{bits} bits: {}flop/s</text>\n",
            right - 6.0,
            at + below,
            amount(peak)
        );
    }
    // The costliest kernel lies on top.
    for &(index, (intensity, rate)) in points.iter().rev() {
        svg += &format!(
            "<g transform=\"translate({:.0} {:.0})\"><circle r=\"10\" fill=\"{}\"><title>{}: {intensity:.2} flops for each byte, \
             an estimated {}flop/s</title></circle><text class=\"number\" y=\"4\">{}</text></g>\n",
            x.at(intensity),
            y.at(rate),
            colour(index),
            escape(&kernels[index].name),
            amount(rate),
            index + 1
        );
    }
    let left_out = match kernels.len() - points.len() {
        0 => String::new(),
        count => format!(
            " Left out, for lack of either: {}.",
            super::counted(count, "kernel", "kernels")
        ),
    };
    format!(
        "<p class=\"hint\">Estimated floating-point operations in a second, over those for each byte that lanes load or store. \
         The flat roofs leave out matrix instructions.{left_out}</p>\n\
         <svg viewBox=\"0 0 1100 424\" role=\"img\" aria-label=\"Roofline\">\n{svg}\
         <text x=\"575\" y=\"418\" text-anchor=\"middle\">flops for each byte</text>\n\
         <text transform=\"translate(12 195) rotate(-90)\" text-anchor=\"middle\">flop/s</text>\n</svg>\n"
    )
}
