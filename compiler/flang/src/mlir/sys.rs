//! The part of MLIR's C API that is used, as `mlir-c/IR.h` and its neighbours declare it.

use std::ffi::c_void;
use std::ptr::NonNull;

macro_rules! handles {
    ($($name:ident)+) => {$(
        #[repr(transparent)]
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub struct $name(NonNull<c_void>);
    )+};
}

handles!(Attribute Block Context Diagnostic Identifier Location Op PassManager Region Type Use Value);

#[repr(C)]
pub struct Text(*const u8, usize);

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self(text.as_ptr(), text.len())
    }
}

impl Text {
    /// # Safety
    ///
    /// Its bytes must be live.
    pub unsafe fn read(self) -> String {
        if self.1 == 0 {
            return String::new();
        }
        // SAFETY: the caller vouches for them.
        String::from_utf8_lossy(unsafe { std::slice::from_raw_parts(self.0, self.1) }).into_owned()
    }
}

#[repr(C)]
pub struct NamedAttribute(pub Identifier, pub Attribute);

/// `MlirOperationState`, which only MLIR's functions look into.
#[repr(C)]
pub struct OpState([usize; 14]);

pub type Printer = unsafe extern "C" fn(Text, *mut c_void);
/// It returns whether it has dealt with the diagnostic.
pub type Handler = extern "C" fn(Diagnostic, *mut c_void) -> bool;

pub const SEVERITY_ERROR: u32 = 0;

#[rustfmt::skip]
unsafe extern "C" {
    pub fn mlirAttributeParseGet(context: Context, text: Text) -> Option<Attribute>;
    pub fn mlirAttributePrint(attribute: Attribute, printer: Printer, to: *mut c_void);
    pub fn mlirIdentifierGet(context: Context, text: Text) -> Identifier;
    pub fn mlirIdentifierStr(identifier: Identifier) -> Text;
    pub fn mlirStringAttrGetValue(attribute: Attribute) -> Text;
    pub fn mlirTypeParseGet(context: Context, text: Text) -> Option<Type>;
    pub fn mlirTypePrint(ty: Type, printer: Printer, to: *mut c_void);
    pub fn mlirAttributeIsAString(attribute: Attribute) -> bool;

    pub fn mlirPassManagerCreate(context: Context) -> PassManager;
    pub fn mlirPassManagerAddOwnedPass(manager: PassManager, pass: *mut c_void);
    pub fn mlirPassManagerRunOnOp(manager: PassManager, op: Op) -> i8;
    pub fn mlirPassManagerDestroy(manager: PassManager);

    pub fn mlirContextAttachDiagnosticHandler(context: Context, handler: Handler, data: *mut c_void, free: *const c_void) -> u64;
    pub fn mlirDiagnosticGetSeverity(diagnostic: Diagnostic) -> u32;

    pub fn mlirLocationIsAFileLineColRange(location: Location) -> bool;
    pub fn mlirLocationFileLineColRangeGetFilename(location: Location) -> Identifier;
    pub fn mlirLocationFileLineColRangeGetStartLine(location: Location) -> i32;
    pub fn mlirLocationIsAName(location: Location) -> bool;
    pub fn mlirLocationNameGetChildLoc(location: Location) -> Location;
    pub fn mlirLocationNameGet(context: Context, name: Text, child: Location) -> Location;
    pub fn mlirOperationSetLocation(op: Op, location: Location);
    pub fn mlirLocationIsAFused(location: Location) -> bool;
    pub fn mlirLocationFusedGetNumLocations(location: Location) -> u32;
    pub fn mlirLocationFusedGetLocations(location: Location, to: *mut Location);

    pub fn mlirOperationStateGet(name: Text, location: Location) -> OpState;
    pub fn mlirOperationStateAddAttributes(state: &mut OpState, count: usize, items: *const NamedAttribute);
    pub fn mlirOperationStateAddOperands(state: &mut OpState, count: usize, items: *const Value);
    pub fn mlirOperationStateAddOwnedRegions(state: &mut OpState, count: usize, items: *const Region);
    pub fn mlirOperationStateAddResults(state: &mut OpState, count: usize, items: *const Type);
    pub fn mlirOperationStateAddSuccessors(state: &mut OpState, count: usize, items: *const Block);
    pub fn mlirOperationCreate(state: &mut OpState) -> Op;
    pub fn mlirOperationCreateParse(context: Context, text: Text, name: Text) -> Option<Op>;
    pub fn mlirOperationClone(op: Op) -> Op;
    pub fn mlirOperationDestroy(op: Op);
    pub fn mlirOperationRemoveFromParent(op: Op);

    pub fn mlirOperationGetAttributeByName(op: Op, name: Text) -> Option<Attribute>;
    pub fn mlirOperationGetBlock(op: Op) -> Option<Block>;
    pub fn mlirOperationGetContext(op: Op) -> Context;
    pub fn mlirOperationGetLocation(op: Op) -> Location;
    pub fn mlirOperationGetName(op: Op) -> Identifier;
    pub fn mlirOperationGetNextInBlock(op: Op) -> Option<Op>;
    pub fn mlirOperationGetNumOperands(op: Op) -> usize;
    pub fn mlirOperationGetNumRegions(op: Op) -> usize;
    pub fn mlirOperationGetNumResults(op: Op) -> usize;
    pub fn mlirOperationGetOperand(op: Op, index: usize) -> Value;
    pub fn mlirOperationGetParentOperation(op: Op) -> Option<Op>;
    pub fn mlirOperationGetRegion(op: Op, index: usize) -> Region;
    pub fn mlirOperationGetResult(op: Op, index: usize) -> Value;
    pub fn mlirOperationSetAttributeByName(op: Op, name: Text, attribute: Attribute);
    pub fn mlirOperationSetInherentAttributeByName(op: Op, name: Text, attribute: Option<Attribute>);
    pub fn mlirOperationSetOperands(op: Op, count: usize, items: *const Value);

    pub fn mlirRegionCreate() -> Region;
    pub fn mlirRegionGetFirstBlock(region: Region) -> Option<Block>;
    pub fn mlirRegionAppendOwnedBlock(region: Region, block: Block);
    pub fn mlirRegionInsertOwnedBlockAfter(region: Region, reference: Block, block: Block);

    pub fn mlirBlockCreate(count: usize, types: *const Type, locations: *const Location) -> Block;
    pub fn mlirBlockInsertArgument(block: Block, index: usize, ty: Type, at: Location) -> Value;
    pub fn mlirBlockDetach(block: Block);
    pub fn mlirBlockEraseArgument(block: Block, index: u32);
    pub fn mlirBlockGetArgument(block: Block, index: usize) -> Value;
    pub fn mlirBlockGetFirstOperation(block: Block) -> Option<Op>;
    pub fn mlirBlockGetNextInRegion(block: Block) -> Option<Block>;
    pub fn mlirBlockGetNumArguments(block: Block) -> usize;
    pub fn mlirBlockGetParentOperation(block: Block) -> Option<Op>;
    pub fn mlirBlockGetParentRegion(block: Block) -> Option<Region>;
    pub fn mlirBlockInsertOwnedOperationBefore(block: Block, reference: Option<Op>, op: Op);

    pub fn mlirValueGetFirstUse(value: Value) -> Option<Use>;
    pub fn mlirValueGetType(value: Value) -> Type;
    pub fn mlirValueIsAOpResult(value: Value) -> bool;
    pub fn mlirValueReplaceAllUsesOfWith(value: Value, new: Value);
    pub fn mlirOpResultGetOwner(value: Value) -> Op;
    pub fn mlirOpOperandGetNextUse(operand: Use) -> Option<Use>;
    pub fn mlirOpOperandGetOwner(operand: Use) -> Op;
}

/// The operation that holds a block, if it lies in one yet.
///
/// # Safety
///
/// The block must be live.
pub unsafe fn owner_of(block: Block) -> Option<Op> {
    // SAFETY: the caller vouches for it.
    unsafe { mlirBlockGetParentOperation(block) }
}
