//! Generators and validators as a problem setter would write them, each for one format.

use crate::generators::Plain;
use std::io::{Result, Write};

const BILLION: i64 = 1_000_000_000;

/// A text of `cases.bnf` with `n` lines.
pub fn cases(n: usize, mut out: impl Write) -> Result<()> {
    let mut plain = Plain::new();
    writeln!(out, "{n}")?;
    for _ in 0..n {
        let place = 1 + plain.below(n);
        let value = plain.below(2 * BILLION as usize + 1) as i64 - BILLION;
        writeln!(out, "{place} {value}")?;
    }
    out.write_all(b"\0")?;
    out.flush()
}

/// A text of `permutation.bnf`, by Fisher and Yates.
pub fn permutation(n: usize, mut out: impl Write) -> Result<()> {
    let mut plain = Plain::new();
    let mut numbers = Vec::from_iter(1..=n as u32);
    for last in (1..n).rev() {
        numbers.swap(last, plain.below(last + 1));
    }
    write!(out, "{n}\n{}", numbers[0])?;
    for number in &numbers[1..] {
        write!(out, " {number}")?;
    }
    out.write_all(b"\n\0")?;
    out.flush()
}

/// Reads as strictly as testlib's validators do.
struct Cursor<'a>(&'a [u8]);

impl Cursor<'_> {
    fn byte(&mut self, wanted: u8) -> Option<()> {
        self.0 = self.0.strip_prefix(&[wanted])?;
        Some(())
    }

    fn integer(&mut self, low: i64, high: i64) -> Option<i64> {
        let is_negative = self.byte(b'-').is_some();
        let (mut size, mut len) = (0, 0);
        while let Some(digit @ b'0'..=b'9') = self.0.get(len).filter(|_| len < 18) {
            size = 10 * size + i64::from(digit - b'0');
            len += 1;
        }
        let is_plain = len > 0 && (self.0[0] != b'0' || len == 1 && !is_negative);
        self.0 = &self.0[len..];
        let value = if is_negative { -size } else { size };
        (is_plain && (low..=high).contains(&value)).then_some(value)
    }
}

pub fn has_valid_cases(text: &[u8]) -> bool {
    let read = |mut cursor: Cursor<'_>| {
        let n = cursor.integer(1, 200_000)?;
        cursor.byte(b'\n')?;
        for _ in 0..n {
            cursor.integer(1, n)?;
            cursor.byte(b' ')?;
            cursor.integer(-BILLION, BILLION)?;
            cursor.byte(b'\n')?;
        }
        cursor.0.is_empty().then_some(())
    };
    read(Cursor(text)).is_some()
}

pub fn is_permutation(text: &[u8]) -> bool {
    let read = |mut cursor: Cursor<'_>| {
        let n = cursor.integer(1, 1_000_000)?;
        let mut seen = vec![false; n as usize + 1];
        for index in 0..n {
            cursor.byte(if index == 0 { b'\n' } else { b' ' })?;
            let number = cursor.integer(1, n)?;
            (!std::mem::replace(&mut seen[number as usize], true)).then_some(())?;
        }
        (cursor.0 == b"\n").then_some(())
    };
    read(Cursor(text)).is_some()
}
