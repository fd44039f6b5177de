//! Works out the bytes that each operand covers, from its region, type and width.

use sched_desc::tables::{Access, Barrier, Opcode, Span, Tables, Trait};

use super::operand::{Base, Region, Written};
use super::statement::{Predicate, Statement};
use crate::syntax::collector::Collector;
use crate::{Error, Machine, Operand, Place};

/// The files that the syntax gives a meaning to.
#[derive(Clone, Copy)]
pub struct Classes {
    accumulator: Option<u8>,
    address: Option<u8>,
}

impl Classes {
    pub fn of(tables: &Tables) -> Self {
        Self {
            accumulator: tables.file_of_class("accumulator"),
            address: tables.file_of_class("address"),
        }
    }
}

pub struct Footprints<'a, 't> {
    pub out: &'a mut Collector<'t>,
    pub machine: &'a Machine,
    pub classes: Classes,
    pub statement: &'a Statement<'t>,
}

pub fn has_destination(opcode: &Opcode) -> bool {
    opcode.barrier == Barrier::None || opcode.is(Trait::Call)
}

pub fn is_null(tables: &Tables, operand: &Written<'_>) -> bool {
    matches!(operand.base, Base::Register(span) if tables.files[usize::from(span.file)].null.is_some())
}

impl Footprints<'_, '_> {
    fn add(&mut self, access: Access, place: Place) -> Result<(), Error> {
        let operand = Operand { place, access, partial: false };
        self.out.operand(self.machine, operand, self.statement.code)
    }

    /// `length` bytes from `offset` bytes into a register, as far as its file goes. One that
    /// starts beyond the file may wrap round to anywhere in it.
    fn within_file(&self, register: Span, offset: u32, length: u32) -> Place {
        let whole = self.machine.tables().whole(register.file);
        let start = register.start + offset;
        let end = start.saturating_add(length).min(whole.end);
        Place::of_span(if start < end { Span { start, end, ..whole } } else { whole })
    }

    pub fn bytes(
        &mut self,
        access: Access,
        register: Span,
        offset: u32,
        length: u32,
    ) -> Result<(), Error> {
        self.add(access, self.within_file(register, offset, length))
    }

    pub fn space(
        &mut self,
        access: Access,
        space: Span,
        start: u32,
        length: u32,
    ) -> Result<(), Error> {
        self.add(access, Place::of_span(space).bytes(start..start.saturating_add(length.max(1))))
    }

    pub fn address_register(&mut self) -> Result<(), Error> {
        let whole =
            self.classes.address.map(|file| Place::of_span(self.machine.tables().whole(file)));
        whole.map_or(Ok(()), |place| self.add(Access::Read, place))
    }

    pub fn indirect(&mut self, access: Access) -> Result<(), Error> {
        let place = Place::of_span(self.machine.tables().whole(0));
        self.out.operand(
            self.machine,
            Operand { place, access, partial: true },
            self.statement.code,
        )?;
        self.address_register()
    }

    /// `count` runs of `size` bytes, `step` bytes apart.
    fn runs(
        &mut self,
        access: Access,
        register: Span,
        offset: u32,
        (count, step, size): (u32, u32, u32),
    ) -> Result<(), Error> {
        let length = (count - 1) * step + size;
        let place = self.within_file(register, offset, length);
        let is_exact = place.end - place.start == length && step > size && step <= u16::MAX.into();
        self.add(access, if is_exact { place.strided(step as u16, size as u16) } else { place })
    }

    fn region(
        &mut self,
        access: Access,
        register: Span,
        operand: &Written<'_>,
        element: u32,
    ) -> Result<(), Error> {
        let (width, offset) = (self.statement.width, operand.sub_register * element);
        let (vertical, columns, horizontal) = match operand.region {
            Region::Unstated => (0, width, 1),
            Region::Stride(0) if access == Access::Write => (0, width, 1),
            Region::Stride(stride) | Region::Rows(0, stride) => (0, width, stride),
            Region::Rows(vertical, 0) => (vertical, 1, 0),
            Region::Rows(vertical, stride) => (vertical, (vertical / stride).max(1), stride),
            Region::Full(vertical, columns, stride) => (vertical, columns.clamp(1, 32), stride),
        };
        let rows = if vertical == 0 { 1 } else { width.div_ceil(columns) };
        let (row_step, step) = (vertical * element, horizontal * element);
        if rows == 1 || vertical == columns * horizontal {
            self.runs(access, register, offset, (rows * columns, step, element))
        } else if horizontal <= 1 || columns == 1 {
            self.runs(access, register, offset, (rows, row_step, (columns - 1) * step + element))
        } else {
            (0..rows).try_for_each(|row| {
                self.runs(access, register, offset + row * row_step, (columns, step, element))
            })
        }
    }

    /// The flag bits of the instruction's lanes, widened to whole groups of `group` lanes.
    fn flag(&mut self, access: Access, flag: &Written<'_>, group: u32) -> Result<(), Error> {
        let Base::Register(register) = flag.base else { return Ok(()) };
        let first = flag.sub_register * 16 + self.statement.first_lane;
        let (start, end) = (
            first / group * group / 8,
            (first + self.statement.width).next_multiple_of(group).div_ceil(8),
        );
        self.bytes(access, register, start, end - start)
    }

    pub fn predicate(&mut self) -> Result<(), Error> {
        let Some(Predicate { flag, control }) = &self.statement.predicate else { return Ok(()) };
        let lanes = control.trim_matches(|c: char| c.is_ascii_alphabetic()).parse::<u32>();
        match (flag.base, lanes) {
            _ if control.is_empty() => self.flag(Access::Read, flag, 1),
            (_, Ok(lanes @ 1..=32)) => self.flag(Access::Read, flag, lanes),
            (Base::Register(register), _) => {
                self.add(Access::Read, Place::of_span(self.machine.tables().whole(register.file)))
            }
            _ => Ok(()),
        }
    }

    /// Any instruction but a message. Returns the size of its destination's elements.
    pub fn ordinary(&mut self, opcode: &Opcode) -> Result<u32, Error> {
        let statement = self.statement;
        let destination = statement.operands.first().filter(|_| has_destination(opcode));
        for (position, operand) in (usize::from(destination.is_none())..).zip(&statement.operands) {
            let access = if position == 0 { Access::Write } else { Access::Read };
            match operand.base {
                Base::Indirect => self.indirect(access)?,
                Base::Register(_) if is_null(self.machine.tables(), operand) => {}
                Base::Register(register) => self.register(opcode, position, register, operand)?,
                Base::Immediate(_) | Base::Label if position == 0 => {
                    return Err(self.out.error(operand.text, "expected a destination register"));
                }
                Base::Immediate(_) | Base::Label => {}
            }
            if let Some(extra) = operand.math_macro {
                self.add(access, Place::of_span(extra))?;
            }
        }
        if let Some(flag) =
            statement.condition_flag.as_ref().filter(|_| !opcode.is(Trait::NamesFlag))
        {
            self.flag(Access::Write, flag, 1)?;
        }
        let element = destination.map_or(4, |operand| operand.element);
        let element = if opcode.lane_elements > 1 { element.max(4) } else { element };
        self.accumulator(
            opcode,
            element,
            destination.is_some_and(|operand| operand.type_name == "f"),
        )?;
        Ok(element)
    }

    /// `position` is 0 for the destination, and counts the sources from 1.
    fn register(
        &mut self,
        opcode: &Opcode,
        position: usize,
        register: Span,
        operand: &Written<'_>,
    ) -> Result<(), Error> {
        let access = if position == 0 { Access::Write } else { Access::Read };
        let (width, element) = (self.statement.width, operand.element);
        let (offset, size) = (operand.sub_register * element, register.end - register.start);
        if opcode.is(Trait::Systolic) {
            return self.matrix(position, register, operand);
        } else if opcode.is(Trait::WholeRegisters) {
            self.bytes(access, register, 0, (offset + width * element).next_multiple_of(size))?;
        } else if position == 1 && opcode.is(Trait::Coefficients) {
            self.bytes(access, register, offset, 4 * element)?;
        } else if position == 2 && opcode.is(Trait::PairedSource)
            || position == 0 && opcode.is(Trait::PairedResult)
        {
            self.bytes(access, register, 0, 2 * (offset + width * element).next_multiple_of(size))?;
        }
        let is_product = position == 0
            && opcode.is(Trait::WideProduct)
            && matches!(operand.type_name, "d" | "ud");
        let is_wide = is_product && Some(register.file) == self.classes.accumulator;
        if is_wide && operand.sub_register != 0 {
            self.region(access, register, operand, element)?;
        }
        self.region(access, register, operand, element << u32::from(is_wide))
    }

    /// `dpas.DEPTHxREPEAT`: a result and an addend of REPEAT rows, then the two factors.
    fn matrix(
        &mut self,
        position: usize,
        register: Span,
        operand: &Written<'_>,
    ) -> Result<(), Error> {
        let mnemonic = self.statement.mnemonic;
        let shape = mnemonic.split_once('.').and_then(|(_, shape)| shape.split_once('x'));
        let Some((Ok(depth @ 1..), Ok(repeat @ 1..))) =
            shape.map(|(a, b)| (a.parse::<u8>(), b.parse::<u8>()))
        else {
            return Err(self.out.error(mnemonic, "expected a depth and a repeat count, as `.8x8`"));
        };
        let (depth, repeat, width) = (u32::from(depth), u32::from(repeat), self.statement.width);
        let length = match position {
            0 | 1 => repeat * width * operand.element,
            2 => depth * width * 4,
            _ => repeat * depth * 4,
        };
        let access = if position == 0 { Access::Write } else { Access::Read };
        self.bytes(access, register, 0, operand.sub_register * operand.element + length)
    }

    /// The opcode table has the unnamed accesses. A write is listed too, as timing depends on it.
    fn accumulator(&mut self, opcode: &Opcode, element: u32, is_float: bool) -> Result<(), Error> {
        let enabled = self.statement.has_option("AccWrEn");
        let Some(file) = self.classes.accumulator.filter(|_| enabled || !opcode.effects.is_empty())
        else {
            return Ok(());
        };
        let uses =
            |access| opcode.effects.iter().any(|it| it.span.file == file && it.access == access);
        let tables = self.machine.tables();
        let (whole, size) = (tables.whole(file), tables.files[usize::from(file)].bytes);
        let length =
            (self.statement.width * element * u32::from(opcode.lane_elements.max(1))).max(size);
        let writes = enabled || uses(Access::Write);
        if writes {
            self.bytes(Access::Write, whole, 0, length)?;
        }
        // The later lanes of a float may use the next accumulator.
        if is_float && length == size && self.statement.first_lane * element / size % 2 == 1 {
            let access = if writes { Access::Clobber } else { Access::MayRead };
            self.bytes(access, whole, size, size)?;
        }
        Ok(())
    }
}
