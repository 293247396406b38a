//! The types that operations take and give, and how a closure's signature is read.

/// How an instruction reads an operand: its width, its constants and its modifiers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names are those of the mnemonics' suffixes")]
pub enum Type {
    None,
    B16,
    B32,
    U64,
    /// Unlike [`U64`](Self::U64), it extends a literal's sign.
    I64,
    F16,
    /// Two `f16` in one word.
    F16x2,
    F32,
    F64,
}

impl Type {
    /// The width of a value.
    pub const fn bits(self) -> u32 {
        match self {
            Self::None => 0,
            Self::B16 | Self::F16 => 16,
            Self::B32 | Self::F16x2 | Self::F32 => 32,
            Self::U64 | Self::I64 | Self::F64 => 64,
        }
    }

    /// The registers that a value takes.
    pub const fn words(self) -> usize {
        self.bits().div_ceil(32) as usize
    }

    /// Whether it is one floating-point number.
    pub const fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64)
    }
}

/// All that one lane of an operation may read. Bits beyond a source's width have any value.
#[derive(Default)]
pub struct Inputs {
    /// The sources.
    pub values: [u64; 3],
    /// The lane's bit of a mask, or SCC.
    pub flag: bool,
    /// The lane's number.
    pub lane: u32,
}

/// What a register holds.
pub trait Value: Copy + 'static {
    /// How instructions read it.
    const TYPE: Type;
    /// The value in the low bits.
    fn decode(bits: u64) -> Self;
    /// The value's bits, extended with zeros.
    fn encode(self) -> u64;
}

macro_rules! values {
    ($($value:ty: $type:ident, $bits:ty, $decode:expr, $encode:expr;)*) => {$(
        impl Value for $value {
            const TYPE: Type = Type::$type;
            #[inline(always)]
            fn decode(bits: u64) -> Self {
                $decode(bits as $bits)
            }
            #[inline(always)]
            fn encode(self) -> u64 {
                $encode(self).into()
            }
        }
    )*};
}

values! {
    u16: B16, u16, u16::from, u16::from;
    i16: B16, u16, u16::cast_signed, i16::cast_unsigned;
    u32: B32, u32, u32::from, u32::from;
    i32: B32, u32, u32::cast_signed, i32::cast_unsigned;
    u64: U64, u64, u64::from, u64::from;
    i64: I64, u64, u64::cast_signed, i64::cast_unsigned;
    f32: F32, u32, f32::from_bits, f32::to_bits;
    f64: F64, u64, f64::from_bits, f64::to_bits;
}

/// Two halves of a word, the low one first.
impl<T: Value> Value for [T; 2] {
    const TYPE: Type = if T::TYPE.is_float() { Type::F16x2 } else { Type::B32 };
    fn decode(bits: u64) -> Self {
        [T::decode(bits), T::decode(bits >> 16)]
    }
    fn encode(self) -> u64 {
        self[0].encode() | self[1].encode() << 16
    }
}

/// A floating-point format. `f64` holds every value of each exactly.
pub trait Float: Value + PartialOrd {
    /// The bits after the point.
    const FRACTION_BITS: u32;
    /// What is added to the exponent.
    const BIAS: i32;
    /// The sign bit.
    const SIGN: u64 = 1 << (Self::TYPE.bits() - 1);

    /// The same number.
    fn widen(self) -> f64;
    /// Rounds to the nearest value, and ties to even.
    fn narrow(value: f64) -> Self;
    /// `self * b + c`, rounded once.
    fn fma(self, b: Self, c: Self) -> Self;

    /// The exponent field, with its bias.
    #[inline(always)]
    fn exponent(self) -> i32 {
        ((self.encode() & !Self::SIGN) >> Self::FRACTION_BITS) as i32
    }

    /// A subnormal value becomes zero of the same sign.
    #[inline(always)]
    fn flushed(self) -> Self {
        if self.exponent() == 0 { Self::decode(self.encode() & Self::SIGN) } else { self }
    }

    /// Whether it is NaN.
    #[inline(always)]
    fn unordered(self) -> bool {
        self.partial_cmp(&self).is_none()
    }
}

macro_rules! floats {
    ($($float:ty),*) => {$(
        impl Float for $float {
            const FRACTION_BITS: u32 = Self::MANTISSA_DIGITS - 1;
            const BIAS: i32 = Self::MAX_EXP - 1;
            #[inline(always)]
            fn widen(self) -> f64 {
                self.into()
            }
            #[inline(always)]
            fn narrow(value: f64) -> Self {
                value as Self
            }
            #[inline(always)]
            fn fma(self, b: Self, c: Self) -> Self {
                self.mul_add(b, c)
            }
        }
    )*};
}

floats!(f32, f64);

/// The number of the lane, as an argument.
pub(super) struct Lane(pub u32);

/// An argument of an operation. Those that are no [`Value`] come last.
pub(super) trait Input {
    const TYPE: Type = Type::None;
    const IS_FLAG: bool = false;
    fn take(inputs: &Inputs, position: usize) -> Self;
}

impl<T: Value> Input for T {
    const TYPE: Type = T::TYPE;
    #[inline(always)]
    fn take(inputs: &Inputs, position: usize) -> Self {
        T::decode(inputs.values[position])
    }
}

impl Input for bool {
    const IS_FLAG: bool = true;
    #[inline(always)]
    fn take(inputs: &Inputs, _: usize) -> Self {
        inputs.flag
    }
}

impl Input for Lane {
    #[inline(always)]
    fn take(inputs: &Inputs, _: usize) -> Self {
        Self(inputs.lane)
    }
}

/// What an operation returns: a value, a flag, or both.
pub(super) trait Output {
    const TYPE: Type = Type::None;
    const WRITES_FLAG: bool = true;
    fn split(self) -> (u64, bool);
}

impl<T: Value> Output for T {
    const TYPE: Type = T::TYPE;
    const WRITES_FLAG: bool = false;
    #[inline(always)]
    fn split(self) -> (u64, bool) {
        (self.encode(), false)
    }
}

impl Output for bool {
    #[inline(always)]
    fn split(self) -> (u64, bool) {
        (0, self)
    }
}

impl<T: Value> Output for (T, bool) {
    const TYPE: Type = T::TYPE;
    #[inline(always)]
    fn split(self) -> (u64, bool) {
        (self.0.encode(), self.1)
    }
}

/// A closure that defines an operation.
pub(super) trait Function<Arguments>: Copy + Send + Sync + 'static {
    const SOURCES: [Type; 3];
    const READS_FLAG: bool;
    type Output: Output;
    fn call(&self, inputs: &Inputs) -> (u64, bool);
}

macro_rules! function {
    ($($argument:ident $position:literal),*) => {
        impl<F, R: Output, $($argument: Input),*> Function<($($argument,)*)> for F
        where
            F: Fn($($argument),*) -> R + Copy + Send + Sync + 'static,
        {
            const SOURCES: [Type; 3] = {
                let types = [$($argument::TYPE,)* Type::None, Type::None];
                [types[0], types[1], types[2]]
            };
            const READS_FLAG: bool = $($argument::IS_FLAG)||*;
            type Output = R;
            #[inline(always)]
            fn call(&self, inputs: &Inputs) -> (u64, bool) {
                self($($argument::take(inputs, $position)),*).split()
            }
        }
    };
}

function!(A 0);
function!(A 0, B 1);
function!(A 0, B 1, C 2);
function!(A 0, B 1, C 2, D 3);
