//! Small structs, each with the reduction `merge`.
//!
//! A struct can be made from an `unsigned`, added to and hashed: by members in C++, and by functions
//! in C. The one made from 0 is the reduction's identity. No field of a new one exceeds 15, so sums
//! stay exact in every type.

use crate::Language;
use crate::code::Code;
use crate::generator::Generator;
use crate::types::{SCALARS, Type};

struct Field {
    name: String,
    ty: String,
    /// Its value in a struct made from `v`.
    initial: String,
    /// The statement that adds the field of `other`.
    add: String,
    hash: String,
}

impl Generator {
    pub fn define_record(&mut self) -> Code {
        let ty = Type::Record(self.language, self.records.len());
        let mut fields: Vec<_> = (0..self.dice.roll(1..=3)).map(|n| self.field(n)).collect();
        fields.extend((self.features.complex && self.records.is_empty()).then(complex_field));
        self.records.push(ty);

        let join = |separator, part: fn(&Field) -> String| {
            fields.iter().map(part).collect::<Vec<_>>().join(separator)
        };
        let members = join(" ", |field| format!("{} {};", field.ty, field.name));
        let add = join(" ", |field| field.add.clone());
        let hash = join(" + ", |field| field.hash.clone());
        let mut code = Code::default();
        match self.language {
            Language::C => {
                let values = join(", ", |field| field.initial.clone());
                code.line(format!("typedef struct {{ {members} }} {ty};"));
                code.line(format!("{ty} make_{ty}(unsigned v) {{ return ({ty}){{{values}}}; }}"));
                code.line(format!("void add_{ty}({ty} *self, {ty} other) {{ {add} }}"));
                code.line(format!(
                    "unsigned hash_{ty}({ty} it) {{ {ty} *self = &it; return {hash}; }}"
                ));
            }
            _ => {
                let values = join(", ", |field| format!("{}({})", field.name, field.initial));
                code.line(format!("struct {ty} {{"));
                code.line(members);
                code.line(format!("{ty}(unsigned v = 0) : {values} {{}}"));
                code.line(format!("void operator+=(const {ty} &other) {{ {add} }}"));
                code.line(format!("unsigned hash() const {{ return {hash}; }}"));
                code.line("};");
            }
        }
        let (add, identity) = (ty.add("omp_out", "omp_in"), ty.make("0"));
        code.directive(format!(
            "declare reduction(merge : {ty} : {add}) initializer(omp_priv = {identity})"
        ));
        code
    }

    fn field(&self, number: u32) -> Field {
        let (scalar, name) = (self.dice.pick(&SCALARS), format!("m{number}"));
        let own = if self.language == Language::C { format!("self->{name}") } else { name.clone() };
        let add = match self.dice.roll(0..=4) {
            0 => format!("if ({own} < other.{name}) {own} = other.{name};"),
            1 if scalar.is_integer() => format!("{own} ^= other.{name};"),
            _ => format!("{own} += other.{name};"),
        };
        Field {
            ty: scalar.to_string(),
            initial: format!("({scalar})(v >> {} & 15)", 2 * number),
            add,
            hash: format!("{} * {}", Type::Scalar(scalar).hash(&own), 1 + 1000 * number),
            name,
        }
    }
}

fn complex_field() -> Field {
    Field {
        name: "z".into(),
        ty: "std::complex<double>".into(),
        initial: "std::complex<double>(v & 3, v >> 2 & 3) * std::complex<double>(1, 2)".into(),
        add: "z += other.z;".into(),
        hash: "(unsigned)(int)(z.real() + 7 * z.imag())".into(),
    }
}
