//! The edits to LLVM's text form that neither rustc nor `opt` has a flag for.
//!
//! `opt -S` prints each definition's header and each attribute group on a line of its own, with
//! the keywords in a fixed order, so every edit is to one line.

/// A function in a section named `llvm:ATTRIBUTES` gets those attributes and loses the section.
const ATTRIBUTE_SECTION: &str = " section \"llvm:";

/// A zeroed static in this section moves to LDS, where it has no initial value.
const LDS_SECTION: &str = " zeroinitializer, section \"llvm:lds\"";

/// Attributes that tie a function to one processor, or that were inferred for one.
const PROCESSOR_ATTRIBUTES: [&str; 4] =
    ["\"target-cpu\"", "\"target-features\"", "\"uniform-work-group-size\"", "\"amdgpu-no-"];

/// The first line of a function's or a variable's definition, with default linkage and visibility
/// or with `weak` linkage.
struct Export<'a> {
    /// `define `, or `@name = `.
    head: &'a str,
    name: &'a str,
    weak: bool,
    /// What follows the linkage.
    tail: &'a str,
}

impl<'a> Export<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let start = match line.starts_with('@') {
            true => line.find(" = ")? + " = ".len(),
            false => line.starts_with("define ").then_some("define ".len())?,
        };
        let (head, rest) = line.split_at(start);
        let weak = ["weak ", "weak_odr "].iter().find_map(|linkage| rest.strip_prefix(linkage));
        let tail = weak.unwrap_or(rest);
        let tail = tail.strip_prefix("dso_local ").unwrap_or(tail);
        let settled = [
            "private",
            "internal",
            "available_externally",
            "linkonce",
            "linkonce_odr",
            "common",
            "appending",
            "extern_weak",
            "external",
            "hidden",
            "protected",
        ];
        let name = symbol(line)?;
        (!settled.contains(&tail.split(' ').next()?)).then_some(Self {
            head,
            name,
            weak: weak.is_some(),
            tail,
        })
    }

    fn is_function(&self) -> bool {
        self.head == "define "
    }
}

/// The first symbol that a line names.
fn symbol(line: &str) -> Option<&str> {
    let (_, rest) = line.split_once('@')?;
    rest.split([' ', '(']).next().map(|name| name.trim_matches('"'))
}

/// Who may see a module's definitions.
#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq)]
pub enum Role {
    /// Part of the runtime. The host sees only what an IR file marks `protected`. A function
    /// outside OpenMP's and gcnrt's namespaces is weak, and gives way to a program's own.
    Runtime,
    /// A user's code. The host sees its kernels and its variables.
    Program,
}

/// The symbols that a hand-written IR file declares or defines as `protected`.
pub(crate) fn protected_symbols(ir: &str) -> impl Iterator<Item = &str> {
    ir.lines()
        .filter_map(|line| line.split(';').next())
        .filter(|code| code.split_whitespace().any(|word| word == "protected"))
        .filter_map(symbol)
}

/// Gives each definition its linkage, visibility and attributes, and makes the module fit any
/// processor.
pub(crate) fn finish(ir: &str, role: Role, protected: &[&str]) -> String {
    let finish_line = |line: &str| {
        if line.starts_with("attributes #") {
            return without_processor(line);
        }
        let line = with_section_attributes(line);
        Export::parse(&line).map(|export| publish(&export, role, protected)).unwrap_or(line)
    };
    let ir = with_formatting_out_of_line(&with_lds_variables(ir));
    ir.lines().map(|line| finish_line(line) + "\n").collect()
}

fn with_lds_variables(ir: &str) -> String {
    let mut moved = ir.to_owned();
    for line in ir.lines().filter(|line| line.starts_with('@')) {
        let Some((definition, rest)) = line.split_once(LDS_SECTION) else { continue };
        let Some((head, contents)) = definition.split_once(" addrspace(1) ") else { continue };
        let name = head.split(' ').next().unwrap_or_default();
        // `externally_initialized` makes an early read give some fixed value, and not `undef`.
        let lds = format!("{name} = internal addrspace(3) externally_initialized {contents} undef");
        // rustc only ever uses a static through a cast to the flat address space.
        let cast = |space| format!("(ptr addrspace({space}) {name} to ptr)");
        moved = moved.replace(line, &(lds + rest)).replace(&cast(1), &cast(3));
    }
    moved
}

/// rustc drops `#[inline(never)]` on this target, and LLVM inlines far more here than elsewhere:
/// `Debug` for one tuple grows to 80 KB. So what formats or panics stays a call unless it is `#[inline]`.
fn with_formatting_out_of_line(ir: &str) -> String {
    let mut edited = String::new();
    // The comment above a definition lists its attributes.
    for (above, line) in [""].into_iter().chain(ir.lines()).zip(ir.lines()) {
        let is_slow_path = line.starts_with("define ")
            && !above.contains("inline")
            && symbol(line)
                .is_some_and(|name| name.contains("4core3fmt") || name.contains("4core9panicking"));
        match is_slow_path {
            true => edited += &line.replacen(" unnamed_addr ", " unnamed_addr noinline ", 1),
            false => edited += line,
        }
        edited.push('\n');
    }
    edited
}

fn publish(export: &Export, role: Role, protected: &[&str]) -> String {
    let Export { head, name, tail, .. } = export;
    if name.starts_with("gcnrt.") && !protected.contains(name) {
        return format!("{head}internal {tail}");
    }
    let reserved = ["__kmpc_", "omp_", "ompx_", "gcnrt_"].iter().any(|ours| name.starts_with(ours));
    let replaceable = role == Role::Runtime && export.is_function() && !reserved;
    let linkage = if export.weak || replaceable { "weak " } else { "" };
    let for_host = protected.contains(name)
        || tail.starts_with("amdgpu_kernel ")
        || role == Role::Program && !export.is_function();
    let visibility = if for_host { "protected" } else { "hidden" };
    format!("{head}{linkage}{visibility} {tail}")
}

fn with_section_attributes(line: &str) -> String {
    let edit = || {
        let (before, rest) = line.strip_prefix("define ")?.split_once(ATTRIBUTE_SECTION)?;
        let (attributes, after) = rest.split_once('"')?;
        Some(format!("define {before} {}{after}", attributes.replace(r"\22", "\"")))
    };
    edit().unwrap_or_else(|| line.into())
}

fn without_processor(group: &str) -> String {
    let neutral = |word: &&str| !PROCESSOR_ATTRIBUTES.iter().any(|name| word.starts_with(name));
    // An empty group does not parse, and nothing unwinds on a GPU.
    group.split(' ').filter(neutral).collect::<Vec<_>>().join(" ").replace("{ }", "{ nounwind }")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(role: Role, before: &str, after: &str) {
        assert_eq!(finish(before, role, &["seen"]).trim_end(), after);
    }

    #[test]
    fn the_runtime_shows_the_host_only_what_it_lists() {
        for (before, after) in [
            ("define i32 @omp_f() {", "define hidden i32 @omp_f() {"),
            ("define i64 @strlen(ptr %s) {", "define weak hidden i64 @strlen(ptr %s) {"),
            ("define void @gcnrt.fence() {", "define internal void @gcnrt.fence() {"),
            ("define internal void @f() {", "define internal void @f() {"),
            ("@seen = weak global i32 0", "@seen = weak protected global i32 0"),
            ("@other = dso_local global i32 0", "@other = hidden global i32 0"),
            ("@other = external global i32", "@other = external global i32"),
        ] {
            check(Role::Runtime, before, after);
        }
    }

    #[test]
    fn a_program_shows_its_kernels_and_variables() {
        for (before, after) in [
            ("define amdgpu_kernel void @k() {", "define protected amdgpu_kernel void @k() {"),
            ("define void @f() {", "define hidden void @f() {"),
            ("@v = global i32 0", "@v = protected global i32 0"),
        ] {
            check(Role::Program, before, after);
        }
    }

    #[test]
    fn a_section_carries_attributes() {
        check(
            Role::Program,
            r#"define internal void @f() #0 section "llvm:noinline \22a\22=\22b\22" {"#,
            r#"define internal void @f() #0 noinline "a"="b" {"#,
        );
    }

    #[test]
    fn a_section_moves_a_static_to_lds() {
        check(
            Role::Program,
            "@a = internal addrspace(1) global [8 x i8] zeroinitializer, section \"llvm:lds\", align 8\n\
             ret ptr addrspacecast (ptr addrspace(1) @a to ptr)\n\
             ret ptr addrspacecast (ptr addrspace(1) @ab to ptr)",
            "@a = internal addrspace(3) externally_initialized global [8 x i8] undef, align 8\n\
             ret ptr addrspacecast (ptr addrspace(3) @a to ptr)\n\
             ret ptr addrspacecast (ptr addrspace(1) @ab to ptr)",
        );
    }

    #[test]
    fn formatting_is_only_inlined_where_its_source_asks() {
        let function = |attributes, name, added| {
            format!(
                "; Function Attrs: {attributes}\ndefine internal void @{name}() unnamed_addr {added}#1 {{"
            )
        };
        for (attributes, name, added) in [
            ("nounwind", "_RNvNtCs1_4core3fmt5write", "noinline "),
            ("inlinehint nounwind", "_RNvNtCs1_4core3fmt3new", ""),
            ("nounwind", "_RNvCs1_4demo4step", ""),
        ] {
            check(
                Role::Program,
                &function(attributes, name, ""),
                &function(attributes, name, added),
            );
        }
    }

    #[test]
    fn only_processor_attributes_are_dropped() {
        check(
            Role::Runtime,
            r#"attributes #0 = { noinline "llvm.assume"="x" "target-cpu"="generic-hsa" }"#,
            r#"attributes #0 = { noinline "llvm.assume"="x" }"#,
        );
    }

    #[test]
    fn comments_protect_nothing() {
        let ir = "; @a is protected\n@b = external protected global i32\n@c = global i32 0";
        assert_eq!(protected_symbols(ir).collect::<Vec<_>>(), ["b"]);
    }
}
