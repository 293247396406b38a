//! The names under which processors are sold.

use super::Processor;

/// How a product's name starts, in lower case and without its brand, and its processor. The first
/// match counts.
const PRODUCTS: [(&str, &str); 25] = [
    ("mi100", "gfx908"),
    ("mi210", "gfx90a"),
    ("mi200", "gfx90a"),
    ("mi250", "gfx90a"),
    ("mi25", "gfx900"),
    ("mi30", "gfx942"),
    ("mi325", "gfx942"),
    ("mi35", "gfx950"),
    ("mi50", "gfx906"),
    ("mi60", "gfx906"),
    ("rx660", "gfx1032"),
    ("rx67", "gfx1031"),
    ("rx68", "gfx1030"),
    ("rx69", "gfx1030"),
    ("rx76", "gfx1102"),
    ("rx77", "gfx1101"),
    ("rx78", "gfx1101"),
    ("rx79", "gfx1100"),
    ("rx9060", "gfx1200"),
    ("rx9070", "gfx1201"),
    ("vii", "gfx906"),
    ("w6800", "gfx1030"),
    ("w7700", "gfx1101"),
    ("w7800", "gfx1100"),
    ("w7900", "gfx1100"),
];

impl Processor {
    /// The processor in a product of the Instinct or Radeon lines.
    ///
    /// ```
    /// use gcnrt_abi::processor::Processor;
    ///
    /// assert_eq!(Processor::of_product("MI300X").unwrap().name, "gfx942");
    /// assert_eq!(Processor::of_product("Radeon RX 7900 XTX").unwrap().name, "gfx1100");
    /// assert!(Processor::of_product("mips").is_none());
    /// ```
    pub fn of_product(name: &str) -> Option<&'static Self> {
        let mut name = name;
        for brand in ["amd", "instinct", "radeon", "pro"] {
            name = after(name, brand).unwrap_or(name);
        }
        Self::from_name(PRODUCTS.iter().find(|(start, _)| after(name, start).is_some())?.1)
    }
}

/// What follows `start` in `text`, whatever its letter case, spaces and hyphens.
fn after<'a>(text: &'a str, start: &str) -> Option<&'a str> {
    start.chars().try_fold(text, |rest, wanted| {
        rest.trim_start_matches([' ', '-', '_']).strip_prefix([wanted, wanted.to_ascii_uppercase()])
    })
}

#[test]
fn every_product_has_a_processor() {
    for (product, processor) in PRODUCTS {
        assert_eq!(Processor::of_product(product).map(|it| it.name), Some(processor));
    }
}
