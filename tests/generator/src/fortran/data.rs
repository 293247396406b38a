//! Kernels that move data: maps of sections, data regions and `target update`.
//!
//! Before an update, one side changes the section and the other side changes the rest. The side
//! that receives it then holds what one memory would, unless too much or too little was copied.

use super::Generator;
use super::scope::Scope;
use super::types::{INTEGER, NUMBERS, Type};
use super::variable::{Storage, Variable};
use crate::code::Code;

/// The first and last subscripts in each dimension.
type Section = Vec<(i64, i64)>;

impl Generator {
    pub(super) fn data_kernel(&self, number: u32, scope: &Scope) -> Code {
        let mut code = Code::default();
        let array = self.mapped_array(scope, &mut code);
        let name = &array.name;
        code.append(self.fill(scope, &array).code);
        let print = |label: &str| self.print(number, scope, &array, &format!("{name} {label}"));
        if self.dice.chance(50) {
            let section = self.contiguous_section(&array);
            code.append(self.change(scope, &array, &section, None, true));
            code.append(print("after a map of a section"));
        }

        let (structured, all) = (self.dice.chance(50), whole(&array));
        if structured {
            code.omp(format!("target data map(tofrom: {name})"));
        } else if self.dice.chance(50) {
            code.omp(format!("target enter data map(to: {name})"));
        } else {
            code.omp(format!("target enter data map(alloc: {name})"));
            code.omp(format!("target update to({name})"));
        }
        let inwards = self.dice.chance(50);
        code.append(self.exchange(scope, &array, inwards));
        code.append(print(if inwards { "after update to" } else { "after update from" }));
        code.append(self.change(scope, &array, &all, None, true));
        match structured {
            true => code.omp("end target data"),
            false => code.omp(format!("target exit data map(from: {name})")),
        }
        code.append(print("at the end"));
        code
    }

    /// An array of any storage, or a component. `code` gets what allocates the latter.
    fn mapped_array(&self, scope: &Scope, code: &mut Code) -> Variable {
        use Storage::*;
        let rank = self.rank();
        let component = self.dice.chance(30);
        let storages = [Fixed, Allocatable, Pointer, Automatic, AssumedShape];
        let mut array = Variable {
            name: self.names.fresh("field"),
            ty: self.dice.pick(NUMBERS),
            shape: self.shape(rank, [0, 60, 12, 6][rank as usize]),
            storage: self.dice.pick(&storages[..if component { 3 } else { 5 }]),
        };
        if !component {
            return scope.unit.declare(array);
        }
        let state = self.names.fresh("state");
        let members = Code::of(["integer :: before", &array.declaration(), "real(8) :: after"]);
        self.types.borrow_mut().append(members.within(format!("type :: {state}_t"), "end type"));
        scope.unit.records.borrow_mut().line(format!("type({state}_t) :: {state}"));
        array.name = format!("{state}%{}", array.name);
        code.append(Code::of(array.allocation()));
        array
    }

    /// Updates a section in one direction, then the whole in the other.
    fn exchange(&self, scope: &Scope, array: &Variable, inwards: bool) -> Code {
        let section = match self.dice.chance(45) {
            true => self.contiguous_section(array),
            false => whole(array).into_iter().map(|it| self.part(it)).collect(),
        };
        let mask = scope.unit.declare(Variable {
            name: self.names.fresh("rest"),
            ty: Type::Logical,
            ..array.stored(Storage::Fixed)
        });
        let mut code = Code::from(format!("{} = .true.", mask.name));
        code.line(format!("{} = .false.", designate(&mask, &section)));
        code.append(self.change(scope, array, &section, None, !inwards));
        code.append(self.change(scope, array, &whole(array), Some(&mask), inwards));
        let [there, back] = if inwards { ["to", "from"] } else { ["from", "to"] };
        code.omp(format!("target update {there}({})", designate(array, &section)));
        code.omp(format!("target update {back}({})", array.name));
        code
    }

    /// Changes the elements of a section where `mask` is true, on the device or on the host.
    fn change(
        &self,
        scope: &Scope,
        array: &Variable,
        section: &Section,
        mask: Option<&Variable>,
        on_device: bool,
    ) -> Code {
        let counters =
            Vec::from_iter(section.iter().map(|_| self.scalar(scope, "i", INTEGER).name));
        let element = |of: &Variable| of.at(|n, _| counters[n].clone());
        let place = element(array);
        let value = array.ty.make(&self.mix([array.ty.hash(&place), counters[0].clone()]));
        let condition = mask.map_or(String::new(), |mask| format!("if ({}) ", element(mask)));
        let mut nest = Code::from(format!("{condition}{place} = {value}"));
        for (counter, &(first, last)) in counters.iter().zip(section) {
            nest = nest.within(format!("do {counter} = {first}, {last}"), "end do");
        }
        if !on_device {
            return nest;
        }
        // Only a contiguous section can be mapped. For another, the whole array is there already.
        let mapped = match is_contiguous(array, section) {
            true => designate(array, section),
            false => array.name.clone(),
        };
        let mut code = Code::default();
        let rank = section.len();
        code.omp(format!(
            "target teams distribute parallel do collapse({rank}) map(tofrom: {mapped})"
        ));
        code.append(nest);
        code
    }

    /// Whole dimensions, then a part of one, then single subscripts.
    fn contiguous_section(&self, array: &Variable) -> Section {
        let mut section = whole(array);
        let cut = self.dice.roll(0..=section.len() as u32 - 1) as usize;
        for (n, range) in section.iter_mut().enumerate().skip(cut) {
            let (first, last) = self.part(*range);
            *range = (if n == cut { first } else { last }, last);
        }
        section
    }

    fn part(&self, (lower, upper): (i64, i64)) -> (i64, i64) {
        let trim = || i64::from(self.dice.roll(0..=(upper - lower + 1) as u32 / 3));
        (lower + trim(), upper - trim())
    }
}

fn whole(array: &Variable) -> Section {
    array.shape.iter().map(|it| (it.lower, it.upper())).collect()
}

fn is_contiguous(array: &Variable, section: &Section) -> bool {
    let rest = section.iter().zip(whole(array)).skip_while(|(part, all)| *part == all);
    rest.skip(1).all(|(&(first, last), _)| first == last)
}

fn designate(array: &Variable, section: &Section) -> String {
    if *section == whole(array) {
        return array.name.clone();
    }
    array.at(|n, dimension| match section[n] {
        (first, last) if (first, last) == (dimension.lower, dimension.upper()) => ":".into(),
        (first, last) if first == last => first.to_string(),
        (first, last) => format!("{first}:{last}"),
    })
}
