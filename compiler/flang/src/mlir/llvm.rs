//! Operations of the LLVM dialect.

use super::{Block, Builder, Op, Recipe, Region, Value};

/// The type of a flat pointer.
pub const POINTER: &str = "!llvm.ptr";

impl<'m> Builder<'m> {
    pub fn constant(self, ty: &str, value: i64) -> Value<'m> {
        self.value("llvm.mlir.constant", ty, &[], &[("value", &format!("{value} : {ty}"))])
    }

    pub fn null(self) -> Value<'m> {
        self.value("llvm.mlir.zero", POINTER, &[], &[])
    }

    /// The flat address of a function, or of a global in address space `space`.
    pub fn address_of(self, name: &str, space: u32) -> Value<'m> {
        let (ty, symbol) = (format!("!llvm.ptr<{space}>"), format!("@\"{name}\""));
        let address = self.value("llvm.mlir.addressof", &ty, &[], &[("global_name", &symbol)]);
        if space == 0 {
            address
        } else {
            self.value("llvm.addrspacecast", POINTER, &[address], &[])
        }
    }

    /// The flat address of a text that ends with a null. It is the global `name`, which is added if it is new.
    pub fn string(self, name: &str, text: &str, space: u32) -> Value<'m> {
        let bytes = String::from_iter(text.bytes().map(|byte| format!("\\{byte:02X}")));
        let global = format!(
            "llvm.mlir.global private constant @\"{name}\"(\"{bytes}\\00\") {{addr_space = {space} : i32}}"
        );
        let address = self.address_of(name, space);
        address.module.define(name, &global);
        address
    }

    /// A signed integer as one of 64 bits.
    pub fn widen(self, value: Value<'m>) -> Value<'m> {
        match &*value.ty() {
            "i64" => value,
            "i128" => self.value("llvm.trunc", "i64", &[value], &[]),
            _ => self.value("llvm.sext", "i64", &[value], &[]),
        }
    }

    /// Calls the function `name`, which has no result. It is declared if the module lacks it.
    pub fn call(self, name: &str, arguments: &[Value<'m>]) {
        let types = Vec::from_iter(arguments.iter().map(|argument| argument.ty())).join(", ");
        let attributes = [("callee", &*format!("@\"{name}\"")), ("op_bundle_sizes", "array<i32>")];
        let recipe =
            Recipe { groups: &[arguments, &[]], attributes: &attributes, ..Recipe::default() };
        let text = format!("llvm.func @\"{name}\"({types}) attributes {{convergent, no_unwind}}");
        self.add("llvm.call", recipe).module.define(name, &text);
    }

    pub fn jump(self, to: Block<'m>, operands: &[Value<'m>]) {
        self.add("llvm.br", Recipe { operands, successors: &[to], ..Recipe::default() });
    }

    pub fn branch(self, condition: Value<'m>, yes: Block<'m>, no: Block<'m>) {
        let (groups, successors) = (&[&[condition][..], &[], &[]], &[yes, no]);
        self.add("llvm.cond_br", Recipe { groups, successors, ..Recipe::default() });
    }
}

impl<'m> Region<'m> {
    /// The operations that end it.
    pub fn ends(self) -> Vec<Op<'m>> {
        self.ops().into_iter().filter(|op| op.is(&["omp.yield", "omp.terminator"])).collect()
    }

    /// Moves its blocks to just before `next`, and has them run there on `arguments`. Returns what
    /// they yield.
    pub fn splice_before(self, next: Op<'m>, arguments: &[Value<'m>]) -> Vec<Value<'m>> {
        let (head, blocks, ends) = (next.block(), self.blocks(), self.ends());
        let rest = head.split_before(next);
        blocks[0].remove_arguments(arguments);
        Builder::at_end(head, next).jump(blocks[0], &[]);
        blocks.into_iter().for_each(|block| head.region().take(block));
        let yielded = ends.first().map(|end| end.operands()).unwrap_or_default();
        for end in ends {
            Builder::before(end).jump(rest, &end.operands());
            end.erase();
        }
        yielded.iter().map(|value| rest.add_argument(&value.ty())).collect()
    }
}
