//! The items that a machine reads: integers, regular rules, members of a set and whole symbols.
//!
//! Each is tried with its longest text first. A shorter one counts only if what follows can start
//! after it.

use super::notes::Fault;
use super::searcher::{Matched, Retry, Searcher};
use super::tables::{Callee, Reader, Scan, Skipping};
use crate::format::{Label, Neighbour};
use crate::runtime::parse::Goal;
use crate::runtime::tables::{bytes_at, Cause, Dfa, State, DEAD};
use crate::runtime::values::{Interval, Value, NO_NUMBER};

/// No integer of 64 bits has more digits.
const MOST_DIGITS: usize = 20;
const POWERS_OF_TEN: [u64; 9] =
    [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];
/// A parser takes about as long for a byte as a table does for so many.
const STEPS_PER_PARSED_BYTE: u64 = 8;

/// How many of the eight bytes at `at` are leading digits, and the value of those. It has no
/// branch, since none on the length of a number could be predicted.
#[inline(always)]
fn eight_digits(text: &[u8], at: usize) -> (usize, u64) {
    let digits = u64::from_le_bytes(bytes_at(text, at)) ^ 0x3030_3030_3030_3030;
    let others = (digits.wrapping_add(0x7676_7676_7676_7676) | digits) & 0x8080_8080_8080_8080;
    let len = others.trailing_zeros() / 8;
    // Two shifts, as one may not be by all 64 bits.
    let value = digits << (32 - 4 * len) << (32 - 4 * len);
    let value = (value.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let value = (value.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    (len as usize, value.wrapping_mul(10_000 << 32 | 1) >> 32)
}

/// The value of a `-` and digits, if that is how an integer is written.
fn numeral_value(bytes: &[u8]) -> Option<i128> {
    let digits = bytes.strip_prefix(b"-").unwrap_or(bytes);
    let is_plain =
        bytes == b"0" || matches!(digits, [b'1'..=b'9', ..]) && digits.len() <= MOST_DIGITS;
    let size = || digits.iter().fold(0, |sum, digit| 10 * sum + i128::from(digit - b'0'));
    is_plain.then(|| if digits.len() < bytes.len() { -size() } else { size() })
}

impl Searcher {
    /// An integer that no digit can follow.
    #[inline(always)]
    pub fn whole_integer(&mut self, range: &Interval, what: &'static str) -> Matched {
        let is_negative = range.is_signed && self.text[self.at] == b'-';
        let first = self.at + usize::from(is_negative);
        let (mut len, mut size) = eight_digits(&self.text, first);
        if len == 8 {
            let (more, lower) = eight_digits(&self.text, first + 8);
            len += more;
            size = size * POWERS_OF_TEN[more] + lower;
        }
        let number = if is_negative { -i128::from(size) } else { i128::from(size) };
        let (low, high) = range.ends_under(&self.values);
        let is_usual = (1..16).contains(&len) && self.text[first] != b'0';
        if is_usual && low <= number && number <= high {
            self.take_value(first + len, number)
        } else {
            self.unusual_integer(range, what)
        }
    }

    #[inline(never)]
    fn unusual_integer(&mut self, range: &Interval, what: &'static str) -> Matched {
        let end = self.end_of_numeral();
        match self.integer_up_to(end, range) {
            Some(number) => self.take_value(end, number),
            None => {
                self.note_integer(range, what);
                None
            }
        }
    }

    /// It looks no further than is needed to see that a numeral is too long.
    fn end_of_numeral(&self) -> usize {
        let first = self.at + usize::from(self.text[self.at] == b'-');
        first
            + self.text[first..]
                .iter()
                .take(MOST_DIGITS + 1)
                .take_while(|it| it.is_ascii_digit())
                .count()
    }

    fn integer_up_to(&self, end: usize, range: &Interval) -> Option<i128> {
        let (low, high) = range.ends_under(&self.values);
        numeral_value(&self.text[self.at..end]).filter(|number| (low..=high).contains(number))
    }

    /// Says what is wrong with the whole numeral here, if anything is.
    #[cold]
    fn note_integer(&mut self, range: &Interval, what: &'static str) {
        let end = self.end_of_numeral();
        if self.notes.is_none() || self.integer_up_to(end, range).is_some() {
            return;
        }
        if !self.text[self.at..end].last().map_or(false, u8::is_ascii_digit) {
            return self.note_at(self.at, &[what], None);
        }
        let value = Value { start: self.at as u32, end: end as u32, number: NO_NUMBER };
        let (low, high) = range.ends_under(&self.values);
        let broken = match numeral_value(value.bytes_in(&self.text)) {
            Some(number) if number < low => range.low.0,
            _ => range.high.0,
        };
        let said = broken.map(|label| self.values[label as usize].start);
        self.note_at(end, &[], Some(Fault::Outside { value, low, high, said }));
    }

    #[inline(always)]
    fn take_value(&mut self, end: usize, number: i128) -> Matched {
        self.last = Value { start: self.at as u32, end: end as u32, number };
        self.at = end;
        Some(())
    }

    /// A regular item that cannot go on where what follows can start.
    #[inline(always)]
    pub fn longest_text(&mut self, dfa: &Dfa, what: &'static str) -> Matched {
        let mut longest = None;
        let stop = self.walk_dfa(dfa, |_, end| longest = Some(end));
        if longest != Some(stop) {
            self.note_stop(stop, what);
        }
        self.at = longest?;
        Some(())
    }

    /// Tells each position where the DFA accepts, and returns where it stops.
    #[inline(always)]
    fn walk_dfa(&mut self, dfa: &Dfa, mut accept: impl FnMut(&mut Vec<usize>, usize)) -> usize {
        let (mut state, mut at) = (dfa.start, self.at);
        loop {
            if dfa.verdict_in(state) != 0 {
                accept(&mut self.ends, at);
            }
            state = State(dfa.table.at_column(state, dfa.table.column(self.text[at])).0);
            if state == DEAD {
                self.steps.spend_what_is_left((at - self.at) as u64);
                return at;
            }
            at += 1;
        }
    }

    /// A machine has stopped where it does not accept. Within a word, that word is what is wrong.
    #[cold]
    fn note_stop(&mut self, stop: usize, what: &'static str) {
        if self.notes.is_some() {
            let is_one_word =
                self.text[self.at..stop].iter().all(|&it| Neighbour::of(it) == Neighbour::Word);
            match is_one_word {
                true => self.note_at(self.at, &[what], None),
                false => self.note_at(stop, &[], Some(Fault::Inside(what))),
            }
        }
    }

    /// Any such item.
    pub fn any_text(&mut self, scan: &'static Scan) -> Matched {
        self.find_ends(scan, usize::MAX)?;
        let longest = self.ends.pop()?;
        // A symbol's machine has been asked only about the longest. An export would take `matches!`
        // for a use of the variant, and keep the whole parser.
        let may_end_sooner = match scan.reader {
            Reader::Symbol(_) => self.at < longest,
            _ => false,
        };
        if may_end_sooner || self.ends.iter().any(|&end| self.can_end_at(scan, end)) {
            self.first_visit(scan)?;
            self.leave_choice(Retry::Shorter(scan, longest as u32))?;
        }
        self.end_at(scan, longest)
    }

    /// Leaves a choice point for each end before `limit`, so that none is looked for again.
    pub(super) fn end_before(&mut self, scan: &'static Scan, limit: usize) -> Matched {
        self.find_ends(scan, limit)?;
        for index in 0..self.ends.len() {
            let end = self.ends[index];
            if end < limit && self.can_end_at(scan, end) {
                self.leave_choice(Retry::EndAt(scan, end as u32))?;
            }
        }
        None
    }

    pub(super) fn end_at(&mut self, scan: &Scan, end: usize) -> Matched {
        let number = match scan.reader {
            Reader::Integer(_) => numeral_value(&self.text[self.at..end])?,
            _ => NO_NUMBER,
        };
        self.take_value(end, number)
    }

    fn can_end_at(&self, scan: &Scan, end: usize) -> bool {
        let may_have_gap = match self.edges.is_empty() {
            true => self.allows_gap(Label::TokenEdge, end) || end == self.at,
            false => self.is_edge(end),
        };
        // A comment can start with a word byte.
        let has_comments = matches!(self.valued.map(|it| it.skipping), Some(Skipping::Comments(_)));
        scan.after.has_at_once(self.text[end])
            || (may_have_gap || has_comments) && self.admits(scan.after, end)
    }

    /// Sets `ends` to where the item can end, in ascending order. `limit` is the end that has been
    /// tried, if one has.
    fn find_ends(&mut self, scan: &'static Scan, limit: usize) -> Matched {
        self.ends.clear();
        match scan.reader {
            Reader::Integer(range) => {
                self.note_integer(range, scan.what);
                for end in self.at + 1..=self.end_of_numeral() {
                    let found = self.integer_up_to(end, range);
                    self.ends.extend(found.map(|_| end));
                }
            }
            Reader::Regular(dfa) => {
                let stop = self.walk_dfa(dfa, Vec::push);
                if self.ends.last() != Some(&stop) {
                    self.note_stop(stop, scan.what);
                }
            }
            Reader::Member(set) => self.find_members(set, scan),
            Reader::Symbol(callee) => {
                let found = self.find_texts_of(callee, scan, limit);
                self.within_limits(found)?;
            }
        }
        Some(())
    }

    fn find_members(&mut self, set: u32, scan: &Scan) {
        let last = self.len.min(self.at + self.sets.longest_in(set));
        for end in self.at..=last {
            let bytes = &self.text[self.at..end];
            // A mistake after a member is told there, unless the word goes on.
            let is_tried = self.can_end_at(scan, end)
                || self.notes.is_some() && self.allows_gap(Label::TokenEdge, end);
            self.steps.spend_what_is_left(1 + u64::from(is_tried) * bytes.len() as u64);
            if is_tried && self.sets.has_bytes(set, &self.text, bytes, NO_NUMBER) {
                self.ends.push(end);
            }
        }
        if self.ends.is_empty() {
            self.note_at(self.at, &[scan.what], Some(Fault::Stranger(set)));
        }
    }

    /// With no `limit`, it finds only the longest.
    fn find_texts_of(&mut self, callee: &Callee, scan: &Scan, limit: usize) -> Result<(), Cause> {
        let is_first = limit == usize::MAX;
        let stop = if is_first { self.stop_of(callee)? } else { limit - 1 };
        for end in (self.at..=stop).rev() {
            if self.can_end_at(scan, end) && self.is_text_of(callee, end)? {
                self.ends.push(end);
                if is_first {
                    break;
                }
            }
        }
        self.ends.reverse();
        if is_first && self.ends.last().map_or(true, |&end| self.after_blanks(end) < stop) {
            self.note_at(stop, &[], Some(Fault::InSymbol(scan.what)));
        }
        Ok(())
    }

    /// No text of `callee` that starts here goes past this.
    fn stop_of(&mut self, callee: &Callee) -> Result<usize, Cause> {
        let mut run = self.engines.start_machine(callee.machine, || (callee.parser, callee.start));
        let mut stop = self.at;
        while stop < self.len && run.feed(&self.text[stop..=stop])? {
            stop += 1;
        }
        self.steps.spend(STEPS_PER_PARSED_BYTE * (stop - self.at) as u64)?;
        Ok(stop)
    }

    fn is_text_of(&mut self, callee: &Callee, end: usize) -> Result<bool, Cause> {
        let text = &self.text[self.at..end];
        self.steps.spend(STEPS_PER_PARSED_BYTE * (1 + text.len() as u64))?;
        if callee.has_margins {
            let deriver = &mut self.engines.deriver;
            let matches = deriver.derive(callee.parser, callee.start, Goal::Derivation, text)?;
            let root = deriver.tape().last().filter(|_| matches);
            return Ok(root.map_or(false, |it| (it.end - it.start) as usize == text.len()));
        }
        let mut run = self.engines.start_machine(callee.machine, || (callee.parser, callee.start));
        run.feed(text).and_then(|_| run.finish())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_are_read_up_to_the_first_other_byte() {
        for len in 0..=8 {
            for other in [b'/', b':', b' ', 0xff, 0xb9] {
                let text = [&b"98765430"[..len], &[other], b"12345678"].concat();
                let value = std::str::from_utf8(&text[..len]).unwrap().parse().unwrap_or(0);
                assert_eq!(eight_digits(&text, 0), (len, value));
            }
        }
    }
}
