//! What a mnemonic says of its instruction, as the source text of a `Unit` and a `Shape`.

use std::collections::BTreeSet;

use crate::matrix;

/// Words that later generations added to the names of older operations.
const NOISE: [&str; 3] = ["dual", "nc", "num"];

/// Other spellings of an operation, and the one that the semantics use.
const SYNONYMS: [(&str, &str); 24] = [
    ("dx9_zero", "legacy"),
    ("and_not0", "andn1"),
    ("and_not1", "andn2"),
    ("or_not0", "orn1"),
    ("or_not1", "orn2"),
    ("s_add_co_ci", "s_addc"),
    ("s_sub_co_ci", "s_subb"),
    ("s_add_co", "s_add"),
    ("s_sub_co", "s_sub"),
    ("s_addk_co", "s_addk"),
    ("v_add_co_ci", "v_addc_co"),
    ("v_sub_co_ci", "v_subb_co"),
    ("v_subrev_co_ci", "v_subbrev_co"),
    ("v_mad_co", "v_mad"),
    ("legacy_u16", "u16"),
    ("legacy_i16", "i16"),
    ("legacy_f16", "f16"),
    ("dot2acc", "dot2c"),
    ("read2", "load_2addr"),
    ("read2st64", "load_2addr_stride64"),
    ("write2", "store_2addr"),
    ("write2st64", "store_2addr_stride64"),
    ("wrxchg", "swap"),
    ("storexchg", "swap"),
];

/// The first words of instructions that have a type in their name, but are no function of one lane.
const OWN: [&str; 22] = [
    "accvgpr",
    "bpermute",
    "call",
    "getpc",
    "getreg",
    "permlane16",
    "permlane32",
    "permlane64",
    "permlanex16",
    "permute",
    "readfirstlane",
    "readlane",
    "rfe",
    "sendmsg",
    "setpc",
    "setreg",
    "swappc",
    "swaprel",
    "swizzle",
    "writelane",
    "get",
    "cbranch",
];
const MATRIX: [&str; 4] = ["mfma", "smfmac", "swmmac", "wmma"];
const TRANSCENDENTAL: [&str; 7] = ["cos", "exp", "log", "rcp", "rsq", "sin", "sqrt"];

pub fn camel_case(name: &str) -> String {
    let capitalised = |word: &str| word[..1].to_uppercase() + &word[1..];
    name.split('_').map(capitalised).collect()
}

pub fn unit(mnemonic: &str, encoding: &str) -> &'static str {
    let has = |words: &[&str]| {
        mnemonic.split('_').skip(1).find(|&it| it != "s").is_some_and(|it| words.contains(&it))
    };
    match encoding {
        "sopp" => "Control",
        "sop1" | "sop2" | "sopc" | "sopk" => "Scalar",
        "smem" => "ScalarMemory",
        "ds" => "Lds",
        "flat" | "global" | "scratch" | "buffer" => "VectorMemory",
        _ if has(&MATRIX) => "Matrix",
        _ if has(&TRANSCENDENTAL) => "Transcendental",
        _ => "Vector",
    }
}

/// The stems and suffixes that the shapes so far have used.
#[derive(Default)]
pub struct Names {
    pub stems: BTreeSet<String>,
    pub suffixes: BTreeSet<String>,
}

impl Names {
    pub fn shape(&mut self, mnemonic: &str, encoding: &str) -> String {
        let kept = Vec::from_iter(mnemonic.split('_').filter(|word| !NOISE.contains(word)));
        let replace = |name: String, (from, to): (&str, &str)| {
            name.replace(&format!("_{from}_"), &format!("_{to}_"))
        };
        let name = SYNONYMS.into_iter().fold(format!("_{}_", kept.join("_")), replace);
        let words = Vec::from_iter(name.trim_matches('_').split('_'));
        let shape = cache(mnemonic).or_else(|| match (encoding, &words[1..]) {
            (_, [first, ..]) if OWN.contains(first) => None,
            (_, words @ [first, ..]) if MATRIX.contains(first) => matrix::shape(words),
            ("sopp", _) => None,
            ("smem" | "ds" | "flat" | "global" | "scratch" | "buffer", rest) => {
                self.memory(encoding, rest)
            }
            (_, ["swap", ..]) => None,
            (_, ["pk", rest @ ..]) => Some(format!("Packed({})", self.name(rest)?)),
            (_, rest) => self.arithmetic(rest),
        });
        shape.unwrap_or_else(|| "Own".into())
    }

    /// `STEM, SUFFIX`, if the words end with types.
    fn name(&mut self, words: &[&str]) -> Option<String> {
        let is_type = |word: &&str| {
            let kind = word.trim_end_matches(|c: char| c.is_ascii_digit());
            kind != *word && ["b", "bf", "f", "fp", "i", "iu", "u", "ubyte"].contains(&kind)
        };
        let (stem, suffix) = words.split_at(words.iter().rposition(|word| !is_type(word))? + 1);
        suffix.first()?;
        let [stem, suffix] = [stem, suffix].map(|words| camel_case(&words.join("_")));
        let name = format!("{stem}, {suffix}");
        self.stems.insert(stem);
        self.suffixes.insert(suffix);
        Some(name)
    }

    /// Many instructions are another with its operands in other places.
    fn arithmetic(&mut self, words: &[&str]) -> Option<String> {
        let (first, rest, sources, effect) = match *words {
            [first, "saveexec", ref rest @ ..] => (first, rest, "AE", "SaveExec"),
            [first, "wrexec", ref rest @ ..] => (first, rest, "AE", "WriteExec"),
            ["s", first, ref rest @ ..] => (first, rest, "ABC", "ToScalar"),
            ["cvt", "pkaccum", ..] => ("cvt", &words[1..], "ABD", "Plain"),
            ["movk", _] => ("mov", &["b32"][..], "KD", "Plain"),
            ["cmovk", _] => ("cselect", &["b32"][..], "KD", "Plain"),
            [first, ref rest @ ..] => {
                let (first, sources, effect) = match first {
                    "mac" => ("mad", "ABD", "Plain"),
                    "fmac" | "dot2c" | "dot4c" | "dot8c" => {
                        (&first[..first.len() - 1], "ABD", "Plain")
                    }
                    "madak" | "fmaak" => (&first[..3], "ABK", "Plain"),
                    "madmk" | "fmamk" => (&first[..3], "AKB", "Plain"),
                    "addk" | "mulk" | "cmpk" => (&first[..3], "DK", "Plain"),
                    "cmov" => ("cselect", "AD", "Plain"),
                    "bitset0" | "bitset1" => (first, "AD", "Plain"),
                    "cmpx" => ("cmp", "ABC", "WriteExec"),
                    "movrels" => ("mov", "ABC", "Relative(0b0001)"),
                    "movreld" => ("mov", "ABC", "Relative(0b1000)"),
                    "movrelsd" => ("mov", "ABC", "Relative(0b1001)"),
                    _ => (first, "ABC", "Plain"),
                };
                (first, rest, sources, effect)
            }
            [] => return None,
        };
        let name = self.name(&[&[first], rest].concat())?;
        Some(format!("Arithmetic({name}, {sources}, {effect})"))
    }

    fn memory(&mut self, encoding: &str, words: &[&str]) -> Option<String> {
        match (encoding, words) {
            ("smem", ["buffer", rest @ ..]) => {
                Some(format!("InBuffer(&{})", self.memory(encoding, rest)?))
            }
            (_, ["load", "lds", rest @ ..]) => Some(format!("LoadToLds({})", format(rest)?)),
            (_, ["load" | "read", rest @ ..]) => Some(format!("Load({})", format(rest)?)),
            (_, ["store" | "write", rest @ ..]) => Some(format!("Store({})", format(rest)?)),
            ("ds", _) => {
                let name =
                    self.name(&Vec::from_iter(words.iter().copied().filter(|&it| it != "rtn")))?;
                Some(format!("Atomic({name}, Some({}))", words.contains(&"rtn")))
            }
            (_, ["atomic", rest @ ..]) => {
                let typed = with_type(rest);
                Some(format!("Atomic({}, None)", self.name(&Vec::from_iter(typed.split('_')))?))
            }
            _ => None,
        }
    }
}

/// The name that gfx11 gives to an older atomic operation.
fn with_type(words: &[&str]) -> String {
    let (stem, bits) = match *words {
        [stem] => (stem, 32),
        [stem, "x2"] => (stem, 64),
        _ => return words.join("_"),
    };
    match stem {
        "smin" | "smax" => format!("{}_i{bits}", &stem[1..]),
        "umin" | "umax" => format!("{}_u{bits}", &stem[1..]),
        "fmin" | "fmax" | "fcmpswap" => format!("{}_f{bits}", &stem[1..]),
        _ => format!("{stem}_u{bits}"),
    }
}

/// What the name of a load or a store says after its verb.
fn format(words: &[&str]) -> Option<String> {
    let (mut bytes, mut rest) = (0, String::new());
    for &word in words {
        match word {
            "d16" => rest += &format!(".half({})", words.contains(&"hi")),
            "2addr" => rest += if words.contains(&"stride64") { ".twice(64)" } else { ".twice(1)" },
            "addtid" => rest += ".by_lane()",
            "hi" | "stride64" => {}
            "byte" | "ubyte" | "sbyte" => bytes = 1,
            "short" | "ushort" | "sshort" => bytes = 2,
            "dword" => bytes = 4,
            _ => match word.strip_prefix("dwordx") {
                Some(count) => bytes = 4 * count.parse::<u32>().ok()?,
                None => bytes = word.strip_prefix(['b', 'u', 'i'])?.parse::<u32>().ok()? / 8,
            },
        }
        if matches!(word, "sbyte" | "sshort" | "i8" | "i16") {
            rest += ".signed()";
        }
    }
    Some(format!("Format::of({bytes}){rest}"))
}

fn cache(mnemonic: &str) -> Option<String> {
    let (level, writes_back, invalidates) = match mnemonic {
        "s_dcache_inv" | "s_dcache_inv_vol" | "s_gl1_inv" => ("Scalar", false, true),
        "s_dcache_wb" | "s_dcache_wb_vol" => ("Scalar", true, false),
        "buffer_gl0_inv" => ("L0", false, true),
        "buffer_gl1_inv" => ("L1", false, true),
        "buffer_wbinvl1" | "buffer_wbinvl1_vol" => ("L1", true, true),
        "buffer_invl2" => ("L2", false, true),
        "buffer_wbl2" => ("L2", true, false),
        "buffer_inv" | "global_inv" => ("ByScope", false, true),
        "global_wb" => ("ByScope", true, false),
        "global_wbinv" => ("ByScope", true, true),
        _ => return None,
    };
    let fields =
        format!("level: Level::{level}, writes_back: {writes_back}, invalidates: {invalidates}");
    Some(format!("Cache(CacheEffect {{ {fields} }})"))
}
