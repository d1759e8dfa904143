//! Writes the outputs of a derivation from left to right, on a heap stack.

use super::chart::{Chart, Stop};
use crate::format::Part;
use crate::runtime::tables::{keep_room, make_room, Cause, ErrorKind, TranslatorTables, NIL};

/// `$1$1` doubles a translation at each level, so both its size and its steps are limited.
const LONGEST_OUTPUT: usize = 1 << 30;
const OUTPUT_TOO_LONG: Cause =
    Cause(ErrorKind::MemoryLimit, "has a translation here that is longer than the limit of 1 GiB");
const MOST_PARTS: u64 = 1 << 29;
const TOO_MANY_PARTS: Cause = Cause(
    ErrorKind::WorkLimit,
    "has a translation here of more parts than the limit of 536 million",
);

/// An alternative whose output is being written.
struct Task {
    parts: &'static [Part<&'static str>],
    /// Its first stop. Each item lies between one stop and the next, except that
    /// a tail call's own stops follow directly.
    first: usize,
    /// The stops that are needed until this task is done.
    stops_in_use: usize,
}

#[derive(Default)]
pub struct Assembler {
    stops: Vec<Stop>,
    tasks: Vec<Task>,
    start: usize,
    gap: bool,
}

impl Assembler {
    pub fn assemble(
        &mut self,
        tables: &TranslatorTables,
        chart: &mut Chart,
        text: &[u8],
        out: &mut Vec<u8>,
    ) -> Result<(), Cause> {
        self.stops.clear();
        self.tasks.clear();
        self.start = out.len();
        self.gap = false;
        self.open_call(tables, chart, chart.last, out);
        while let Some(task) = self.tasks.last_mut() {
            self.stops.truncate(task.stops_in_use);
            let first = task.first;
            let part = match task.parts.split_first() {
                Some((&part, rest)) => {
                    task.parts = rest;
                    part
                }
                None => {
                    self.tasks.pop();
                    continue;
                }
            };
            let stops = &self.stops[first..];
            let span = |item: usize| stops[item].at as usize..stops[item + 1].at as usize;
            match part {
                Part::Text(text) => self.write(text.as_bytes(), out),
                Part::Gap => self.gap = out.len() > self.start,
                Part::Typed(item, trim) => {
                    let typed = &text[stops[item].callee.ink.trim(span(item), trim)];
                    make_room(out, typed.len() + 1).map_err(|cause| self.give_up(cause, out))?;
                    self.write(typed, out);
                }
                Part::Turn(item) if span(item).is_empty() => {}
                Part::Turn(item) | Part::Translated(item) => match stops[item].callee.thread {
                    NIL => self.open_alternative(tables, first + item + 1, out),
                    callee => self.open_call(tables, chart, callee, out),
                },
            }
            chart.work += 1;
            let too_long = out.len() - self.start > LONGEST_OUTPUT;
            if too_long || chart.work > MOST_PARTS {
                return Err(
                    self.give_up(if too_long { OUTPUT_TOO_LONG } else { TOO_MANY_PARTS }, out)
                );
            }
            let room =
                keep_room(out).and(keep_room(&mut self.stops)).and(keep_room(&mut self.tasks));
            room.map_err(|cause| self.give_up(cause, out))?;
        }
        Ok(())
    }

    fn give_up(&self, cause: Cause, out: &mut Vec<u8>) -> Cause {
        out.truncate(self.start);
        cause
    }

    fn open_call(
        &mut self,
        tables: &TranslatorTables,
        chart: &mut Chart,
        last: u32,
        out: &mut Vec<u8>,
    ) {
        let first = self.stops.len();
        let is_marked = |stop: &Stop| tables.marks.get(stop.state - tables.first_state) != 0;
        self.stops.extend(chart.path_to(last).filter(is_marked));
        self.open_alternative(tables, first, out);
    }

    fn open_alternative(&mut self, tables: &TranslatorTables, first: usize, out: &mut Vec<u8>) {
        let output = tables.marks.get(self.stops[first].state - tables.first_state) - 2;
        match tables.templates.get(output as usize) {
            Some(parts) => self.tasks.push(Task { parts, first, stops_in_use: self.stops.len() }),
            None => self.write(
                tables.constants.nth(output - tables.templates.len() as u32).as_bytes(),
                out,
            ),
        }
    }

    fn write(&mut self, text: &[u8], out: &mut Vec<u8>) {
        if !text.is_empty() {
            if std::mem::take(&mut self.gap) {
                out.push(b' ');
            }
            out.extend_from_slice(text);
        }
    }
}
