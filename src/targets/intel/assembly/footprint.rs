//! Works out the bytes that each operand covers, from its region, type and width.

use std::ops::Range;

use sched_desc::tables::{
    Access, ConditionFlag, Extent, Factor, Form, FormOperand, Opcode, Span, Tables,
};

use super::gather::RegisterLists;
use super::operand::{Base, Region, Written};
use super::statement::{Predicate, Statement};
use crate::error::Error;
use crate::ir::{Masking, Operand};
use crate::machine::Machine;
use crate::place::Place;
use crate::text::Collector;

/// The numbers of the register files to which the syntax gives a special meaning.
#[derive(Clone, Copy)]
pub struct Classes {
    accumulator: Option<u8>,
    pub address: Option<u8>,
    pub scalar: Option<u8>,
}

impl Classes {
    pub fn of(tables: &Tables) -> Self {
        Self {
            accumulator: tables.file_of_class("accumulator"),
            address: tables.file_of_class("address"),
            scalar: tables.file_of_class("scalar"),
        }
    }
}

/// A builder that adds the accesses of one statement to `out`.
pub struct Footprints<'a, 't> {
    pub out: &'a mut Collector<'t>,
    pub machine: &'a Machine,
    pub classes: Classes,
    pub lists: &'a RegisterLists,
    pub statement: &'a Statement<'t>,
    /// The text of the operand being worked out, or of the whole instruction for an access that no
    /// operand names.
    pub text: &'t str,
    /// Whether `text` names a register that renaming could replace.
    pub is_named: bool,
}

/// How closely a place matches what an operand touches.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fit {
    /// The operand touches at most these bytes.
    UpperBound,
    /// The match is exact, but lanes share bytes.
    Shared,
    /// The match is exact, and each lane has bytes of its own, this many bytes apart.
    ByLane(u32),
    /// As `ByLane`, but the place holds only `count` of the instruction's lanes, from lane `first` on.
    SomeLanes { first: u32, count: u32, stride: u32 },
    /// The match is exact, with a bit for each lane.
    ByBit,
    /// The hardware does not use the place, but Intel's assembler says that it does.
    Assumed,
}

/// `count` runs of `size` bytes, `step` bytes apart.
#[derive(Clone, Copy)]
struct Runs {
    count: u32,
    step: u32,
    size: u32,
}

pub fn is_null(tables: &Tables, operand: &Written<'_>) -> bool {
    matches!(operand.base, Base::Register(span) if tables.files[usize::from(span.file)].null.is_some())
}

fn applies(extent: &Extent, register: Span, type_name: &str) -> bool {
    extent.file.is_none_or(|file| file == register.file)
        && (extent.types.is_empty() || extent.types.iter().any(|it| it == type_name))
}

impl<'a, 't> Footprints<'a, 't> {
    pub fn new(
        out: &'a mut Collector<'t>,
        machine: &'a Machine,
        classes: Classes,
        lists: &'a RegisterLists,
        statement: &'a Statement<'t>,
    ) -> Self {
        Self { out, machine, classes, lists, statement, text: statement.code, is_named: false }
    }

    /// Makes `operand` the origin of the accesses that are added from now on.
    pub fn start_operand(&mut self, operand: &Written<'t>) {
        let is_within = |it: Span| operand.sub_register * operand.element < it.end - it.start;
        (self.text, self.is_named) = (operand.text, operand.register().is_some_and(is_within));
    }

    pub fn add_fitting(&mut self, access: Access, place: Place, fit: Fit) -> Result<(), Error> {
        let Statement { is_unmasked, first_lane, width, .. } = *self.statement;
        let masking = match fit {
            _ if is_unmasked => Masking::Unmasked,
            Fit::ByLane(stride) => Masking::by_lane(first_lane, width, stride),
            Fit::SomeLanes { first, count, stride } => {
                Masking::by_lane(first_lane + first, count, stride)
            }
            Fit::ByBit => Masking::by_bit(first_lane, width),
            _ => Masking::Unknown,
        };
        let operand = Operand {
            partial: matches!(fit, Fit::UpperBound | Fit::Assumed),
            masking,
            is_fixed: !self.is_named,
            is_assumed: fit == Fit::Assumed,
            ..Operand::new(place, access)
        };
        self.out.operand(self.machine, operand, self.text)
    }

    pub fn add(&mut self, access: Access, place: Place) -> Result<(), Error> {
        self.add_fitting(access, place, Fit::UpperBound)
    }

    /// Returns the `length` bytes that start `offset` bytes into a register, cut off at the end of
    /// its file. An access that starts beyond the file may wrap round to anywhere in it, and so gets
    /// the whole file.
    pub fn within_file(&self, register: Span, offset: u32, length: u32) -> Place {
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
        self.add(access, Place::of_span(self.machine.tables().whole(0)))?;
        self.address_register()
    }

    fn runs(
        &mut self,
        access: Access,
        register: Span,
        offset: u32,
        runs: Runs,
        fit: Fit,
    ) -> Result<(), Error> {
        let Runs { count, step, size } = runs;
        let length = (count - 1) * step + size;
        let place = self.within_file(register, offset, length);
        if place.end - place.start != length || step > u16::MAX.into() {
            return self.add(access, place);
        }
        self.add_fitting(
            access,
            if step > size { place.strided(step as u16, size as u16) } else { place },
            fit,
        )
    }

    /// Adds the bytes that an operand's region, such as `<8;8,1>`, selects.
    fn region(
        &mut self,
        access: Access,
        register: Span,
        operand: &Written<'_>,
    ) -> Result<(), Error> {
        let (width, element) = (self.statement.width, operand.element);
        let offset = operand.sub_register * element;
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
        let is_even = rows == 1 || vertical == columns * horizontal;
        let stride = match width {
            1 => element,
            _ if rows * columns != width => 0,
            _ if columns == 1 => row_step,
            _ if is_even => step,
            _ => 0,
        };
        let fit = if stride > 0 { Fit::ByLane(stride) } else { Fit::Shared };
        if is_even {
            self.runs(
                access,
                register,
                offset,
                Runs { count: rows * columns, step, size: element },
                fit,
            )
        } else if horizontal <= 1 || columns == 1 {
            let size = (columns - 1) * step + element;
            self.runs(access, register, offset, Runs { count: rows, step: row_step, size }, fit)
        } else {
            let row = Runs { count: columns, step, size: element };
            (0..rows)
                .try_for_each(|at| self.runs(access, register, offset + at * row_step, row, fit))
        }
    }

    /// Adds an access to the flag bits of the instruction's lanes, widened to whole groups of `group`
    /// lanes.
    fn flag(&mut self, access: Access, flag: &Written<'t>, group: u32) -> Result<(), Error> {
        let Base::Register(register) = flag.base else { return Ok(()) };
        let first = flag.sub_register * 16 + self.statement.first_lane;
        let (start, end) = (
            first / group * group / 8,
            (first + self.statement.width).next_multiple_of(group).div_ceil(8),
        );
        let is_exact = group == 1 && 8 * (end - start) == self.statement.width;
        // One field names both flags of an instruction, and a compacted one has few choices in it.
        let has_both =
            self.statement.predicate.is_some() && self.statement.condition_flag.is_some();
        let is_free = !has_both && !self.statement.has_option("Compacted");
        (self.text, self.is_named) = (flag.text, is_free && end <= register.end - register.start);
        let bytes = Runs { count: 1, step: 0, size: end - start };
        self.runs(
            access,
            register,
            start,
            bytes,
            if is_exact { Fit::ByBit } else { Fit::UpperBound },
        )?;
        match access {
            Access::Read => self.widen(access, register, start..end, ""),
            _ => Ok(()),
        }
    }

    /// Widens an access to these bytes of a register by each extent that is marked `everywhere`, and
    /// adds the wider access as a possible read or a clobber.
    fn widen(
        &mut self,
        access: Access,
        register: Span,
        bytes: Range<u32>,
        type_name: &str,
    ) -> Result<(), Error> {
        let tables = self.machine.tables();
        for extent in tables.assembly.extents.iter().filter(|it| applies(it, register, type_name)) {
            let unit = if extent.whole_registers {
                tables.files[usize::from(register.file)].bytes
            } else {
                1
            };
            let (size, file) = (unit * u32::from(extent.times.max(1)), tables.whole(register.file));
            let (start, end) = (register.start + bytes.start, register.start + bytes.end);
            if !(start.is_multiple_of(size) && end.is_multiple_of(size)) {
                let doubt = if access == Access::Write { Access::Clobber } else { Access::MayRead };
                let first = start - start % size;
                self.bytes(doubt, file, first, end.next_multiple_of(size) - first)?;
            }
        }
        Ok(())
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

    /// Adds the accesses of any instruction that is not a message. Returns the size of its
    /// destination's elements.
    pub fn ordinary(&mut self, opcode: &Opcode, form: &Form) -> Result<u32, Error> {
        let (statement, mut destination) = (self.statement, None);
        for (operand, slot) in statement.operands.iter().zip(form.each()) {
            self.start_operand(operand);
            if slot.role.is_read() {
                self.operand(Access::Read, operand, slot)?;
            }
            if slot.role.is_written() {
                self.operand(Access::Write, operand, slot)?;
                destination = destination.or(Some(operand));
            }
        }
        if let Some(flag) = statement
            .condition_flag
            .as_ref()
            .filter(|_| opcode.condition_flag == ConditionFlag::Written)
        {
            self.flag(Access::Write, flag, 1)?;
        }
        (self.text, self.is_named) = (statement.code, false);
        form.implied.iter().try_for_each(|it| self.add(it.access, Place::of_span(it.span)))?;
        let element = destination.map_or(4, |operand| operand.element);
        let element = if opcode.lane_elements > 1 { element.max(4) } else { element };
        let type_name = destination.map_or("", Written::type_name);
        self.accumulator(opcode, element.max(self.widest_lane()), type_name)?;
        Ok(element)
    }

    /// Returns the bytes of the accumulator that one lane may take: the size of the instruction's
    /// widest type, or its destination's stride if that is more.
    fn widest_lane(&self) -> u32 {
        let operands = &self.statement.operands;
        let Some(destination) = operands.first() else { return 0 };
        let stride = if let Region::Stride(stride) = destination.region { stride } else { 1 };
        let widest = operands.iter().map(|it| it.element).max().unwrap_or(0);
        widest.max(destination.element * stride)
    }

    fn operand(
        &mut self,
        access: Access,
        operand: &Written<'_>,
        slot: &FormOperand,
    ) -> Result<(), Error> {
        match operand.base {
            Base::Indirect => self.indirect(access)?,
            Base::Gathered(..) => {
                return Err(self
                    .out
                    .error(operand.text, "only a message's payload can be gathered"));
            }
            Base::Register(_) if is_null(self.machine.tables(), operand) => {}
            Base::Register(register) => {
                let mut extents =
                    slot.extents.iter().filter(|it| applies(it, register, operand.type_name()));
                extents
                    .clone()
                    .try_for_each(|extent| self.extent(access, register, operand, extent))?;
                if !extents.any(|extent| extent.replaces_region) {
                    self.region(access, register, operand)?;
                }
                let first = operand.sub_register * operand.element;
                let lanes = operand.region.single_stride(self.statement.width).unwrap_or(1)
                    * (self.statement.width - 1);
                let bytes = first..first + (lanes + 1) * operand.element;
                self.widen(access, register, bytes, operand.type_name())?;
                if Some(register.file) == self.classes.accumulator
                    && self.widest_lane() > operand.element
                {
                    let end = (operand.sub_register + self.statement.width) * self.widest_lane();
                    let access = if access == Access::Read { Access::MayRead } else { access };
                    self.bytes(access, register, 0, end)?;
                }
            }
            _ if access == Access::Write => {
                return Err(self.out.error(operand.text, "expected a destination register"));
            }
            Base::Immediate(_) | Base::Label => {}
        }
        operand.math_macro.map_or(Ok(()), |extra| self.add(access, Place::of_span(extra)))
    }

    /// Adds the bytes that `extent` gives an operand. Where the elements are wider than their type,
    /// it is unclear which of the two sizes the sub-register and the stride count in, so the access
    /// covers both readings.
    fn extent(
        &mut self,
        access: Access,
        register: Span,
        operand: &Written<'_>,
        extent: &Extent,
    ) -> Result<(), Error> {
        let statement = self.statement;
        let no_shape =
            || self.out.error(statement.mnemonic, "expected a depth and a repeat count, as `.8x8`");
        let mut length = 1u32;
        for factor in extent.factors.iter() {
            length = length.saturating_mul(match factor {
                Factor::Lanes => statement.width,
                Factor::Element => operand.element,
                Factor::Depth => statement.shape().ok_or_else(no_shape)?.depth.into(),
                Factor::Repeats => statement.shape().ok_or_else(no_shape)?.repeats.into(),
            });
        }
        let (offset, times) = (operand.sub_register * operand.element, u32::from(extent.times));
        let (start, end) = if extent.whole_registers {
            let size = register.end - register.start;
            (
                0,
                offset
                    .saturating_add(length)
                    .div_ceil(size)
                    .saturating_mul(size)
                    .saturating_mul(times),
            )
        } else if let (Region::Stride(stride), Access::Write, false) =
            (operand.region, access, extent.replaces_region)
        {
            (
                offset,
                offset.saturating_add(length.saturating_mul(stride.max(1))).saturating_mul(times),
            )
        } else {
            (offset, offset.saturating_add(length.saturating_mul(times)))
        };
        self.bytes(access, register, start, (end - start).max(1))
    }

    /// Adds the accesses to the accumulator that no operand names, as far as they go beyond those in
    /// the opcode table. A write is added even if the table has it, as timing depends on it.
    fn accumulator(&mut self, opcode: &Opcode, element: u32, type_name: &str) -> Result<(), Error> {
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
        } else if uses(Access::Read) && length > size {
            self.bytes(Access::MayRead, whole, 0, length)?;
        }
        if writes || uses(Access::Read) {
            self.widen(
                if writes { Access::Write } else { Access::Read },
                whole,
                0..length,
                type_name,
            )?;
        }
        // The later lanes of a float may use the next accumulator.
        if type_name == "f" && length == size && self.statement.first_lane * element / size % 2 == 1
        {
            let access = if writes { Access::Clobber } else { Access::MayRead };
            self.bytes(access, whole, size, size)?;
        }
        Ok(())
    }
}
