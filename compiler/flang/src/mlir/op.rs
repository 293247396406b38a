//! Operations and values.

use std::fmt;
use std::iter::successors;

use super::{Block, Module, Region, printed, read, sys};

/// An operation.
#[derive(Clone, Copy)]
pub struct Op<'m> {
    pub(super) raw: sys::Op,
    pub module: &'m Module,
}

/// An operation's result, or a block's argument.
#[derive(Clone, Copy)]
pub struct Value<'m> {
    pub(super) raw: sys::Value,
    pub(super) module: &'m Module,
}

/// A line of the program.
pub struct Place {
    pub file: String,
    pub line: usize,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file.escape_debug(), self.line)
    }
}

/// The attribute that says how an operation's operands fall into groups.
pub(super) const GROUP_SIZES: &str = "operandSegmentSizes";

pub(super) fn group_sizes(groups: &[impl AsRef<[sys::Value]>]) -> String {
    let sizes = Vec::from_iter(groups.iter().map(|group| group.as_ref().len().to_string()));
    format!("array<i32: {}>", sizes.join(", "))
}

pub(super) fn raw(values: &[Value]) -> Vec<sys::Value> {
    values.iter().map(|value| value.raw).collect()
}

impl<'m> Op<'m> {
    pub fn name(self) -> String {
        read(mlir!(mlirIdentifierStr(sys::mlirOperationGetName(self.raw))))
    }

    /// Whether it has one of `names`.
    pub fn is(self, names: &[&str]) -> bool {
        names.contains(&&*self.name())
    }

    pub fn parent(self) -> Option<Self> {
        mlir!(mlirOperationGetParentOperation(self.raw)).map(|raw| self.module.op(raw))
    }

    /// The operations that it lies in, the innermost first.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        successors(self.parent(), |op| op.parent())
    }

    pub fn block(self) -> Block<'m> {
        let raw = mlir!(mlirOperationGetBlock(self.raw)).expect("it is in a block");
        Block { raw, module: self.module }
    }

    /// The next one in its block.
    pub fn next(self) -> Option<Self> {
        mlir!(mlirOperationGetNextInBlock(self.raw)).map(|raw| self.module.op(raw))
    }

    pub fn regions(self) -> Vec<Region<'m>> {
        let region = |index| mlir!(mlirOperationGetRegion(self.raw, index));
        (0..mlir!(mlirOperationGetNumRegions(self.raw)))
            .map(|index| Region { raw: region(index), module: self.module })
            .collect()
    }

    /// The first block of its first region.
    pub fn body(self) -> Block<'m> {
        self.regions()[0].blocks()[0]
    }

    /// The operations that lie directly in its regions.
    pub fn children(self) -> Vec<Self> {
        self.regions().into_iter().flat_map(Region::ops).collect()
    }

    /// The operations in it, at any depth, that have one of `names`; outer ones first.
    pub fn find(self, names: &[&str]) -> Vec<Self> {
        let (mut found, mut pending) = (Vec::new(), vec![self]);
        while let Some(op) = pending.pop() {
            found.extend((op != self && op.is(names)).then_some(op));
            pending.extend(op.children().into_iter().rev());
        }
        found
    }

    fn value(self, raw: sys::Value) -> Value<'m> {
        Value { raw, module: self.module }
    }

    pub fn operands(self) -> Vec<Value<'m>> {
        (0..mlir!(mlirOperationGetNumOperands(self.raw)))
            .map(|index| self.value(mlir!(mlirOperationGetOperand(self.raw, index))))
            .collect()
    }

    pub fn results(self) -> Vec<Value<'m>> {
        (0..mlir!(mlirOperationGetNumResults(self.raw)))
            .map(|index| self.value(mlir!(mlirOperationGetResult(self.raw, index))))
            .collect()
    }

    /// Its first result.
    pub fn result(self) -> Value<'m> {
        self.results()[0]
    }

    pub fn set_operands(self, operands: &[Value<'m>]) {
        mlir!(mlirOperationSetOperands(self.raw, operands.len(), raw(operands).as_ptr()));
    }

    /// Its operands in their groups. An OpenMP operation has one for each clause.
    pub fn groups(self) -> Vec<Vec<Value<'m>>> {
        let mut operands = self.operands().into_iter();
        let take = |size: &String| operands.by_ref().take(size.parse().expect("a size")).collect();
        self.list(GROUP_SIZES).iter().map(take).collect()
    }

    pub fn set_group(self, index: usize, operands: &[Value<'m>]) {
        let mut groups = self.groups();
        groups[index] = operands.to_vec();
        self.set_operands(&groups.concat());
        let sizes = group_sizes(&Vec::from_iter(groups.iter().map(|group| raw(group))));
        self.set_attribute(GROUP_SIZES, &sizes);
    }

    /// An attribute as it is printed, or a string's own text.
    pub fn attribute(self, name: &str) -> Option<String> {
        let attribute = mlir!(mlirOperationGetAttributeByName(self.raw, name.into()))?;
        Some(match mlir!(mlirAttributeIsAString(attribute)) {
            true => read(mlir!(mlirStringAttrGetValue(attribute))),
            false => printed(|printer, text| mlir!(mlirAttributePrint(attribute, printer, text))),
        })
    }

    pub fn has(self, attribute: &str) -> bool {
        mlir!(mlirOperationGetAttributeByName(self.raw, attribute.into())).is_some()
    }

    /// The items of an attribute such as `[@a, @b]` or `array<i1: true, false>`.
    pub fn list(self, name: &str) -> Vec<String> {
        let text = self.attribute(name).unwrap_or_default();
        let items = text.split_once(['[', ':']).map_or("", |(_, rest)| &rest[..rest.len() - 1]);
        items.split(',').map(str::trim).filter(|it| !it.is_empty()).map(String::from).collect()
    }

    pub fn set_attribute(self, name: &str, text: &str) {
        mlir!(mlirOperationSetAttributeByName(self.raw, name.into(), self.module.attribute(text)));
    }

    /// Removes one of the attributes that its kind of operation may have.
    pub fn clear_attribute(self, name: &str) {
        mlir!(mlirOperationSetInherentAttributeByName(self.raw, name.into(), None));
    }

    /// Where it was written, if that is known.
    pub fn place(self) -> Option<Place> {
        let location = first_part(mlir!(mlirOperationGetLocation(self.raw)))?;
        mlir!(mlirLocationIsAFileLineColRange(location)).then(|| Place {
            file: read(mlir!(mlirIdentifierStr(sys::mlirLocationFileLineColRangeGetFilename(
                location
            )))),
            line: mlir!(mlirLocationFileLineColRangeGetStartLine(location)) as usize,
        })
    }

    /// Makes its location a name and one place. That of included text has several.
    pub fn name_location(self, name: &str) {
        let mut location = mlir!(mlirOperationGetLocation(self.raw));
        if mlir!(mlirLocationIsAName(location)) {
            location = mlir!(mlirLocationNameGetChildLoc(location));
        }
        let (context, place) = (mlir!(mlirOperationGetContext(self.raw)), first_part(location));
        let named = mlir!(mlirLocationNameGet(context, name.into(), place.unwrap_or(location)));
        mlir!(mlirOperationSetLocation(self.raw, named));
    }

    /// Takes it out of its block. Nothing may use its results.
    pub fn erase(self) {
        assert!(self.results().iter().all(|result| result.users().is_empty()));
        // What it uses may go before it does.
        self.set_operands(&[]);
        mlir!(mlirOperationRemoveFromParent(self.raw));
        self.module.erased.borrow_mut().push(self.raw);
    }
}

fn first_part(mut location: sys::Location) -> Option<sys::Location> {
    while mlir!(mlirLocationIsAFused(location)) {
        let mut parts = vec![location; mlir!(mlirLocationFusedGetNumLocations(location)) as _];
        mlir!(mlirLocationFusedGetLocations(location, parts.as_mut_ptr()));
        location = *parts.first()?;
    }
    Some(location)
}

impl<'m> Value<'m> {
    pub fn ty(self) -> String {
        let ty = mlir!(mlirValueGetType(self.raw));
        printed(|printer, text| mlir!(mlirTypePrint(ty, printer, text)))
    }

    /// The operation that it is a result of.
    pub fn source(self) -> Option<Op<'m>> {
        mlir!(mlirValueIsAOpResult(self.raw))
            .then(|| self.module.op(mlir!(mlirOpResultGetOwner(self.raw))))
    }

    /// What uses it, once for each use.
    pub fn users(self) -> Vec<Op<'m>> {
        successors(mlir!(mlirValueGetFirstUse(self.raw)), |&it| mlir!(mlirOpOperandGetNextUse(it)))
            .map(|it| self.module.op(mlir!(mlirOpOperandGetOwner(it))))
            .collect()
    }

    pub fn replace_with(self, new: Self) {
        mlir!(mlirValueReplaceAllUsesOfWith(self.raw, new.raw));
    }
}
