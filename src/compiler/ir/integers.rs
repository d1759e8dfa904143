//! `<1..100>`: a name that stands for the decimal integers in a range.

/// Both ends are included, and both fit an `i64` or both a `u64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Integers {
    pub low: i128,
    pub high: i128,
}

/// The numerals that have `start`, one of the digits `next`, and then `free` digits of any kind.
#[derive(Debug, PartialEq, Eq)]
pub struct Block {
    pub start: String,
    pub next: (char, char),
    pub free: u32,
}

impl Block {
    pub fn count(&self) -> u128 {
        (self.next.1 as u128 - self.next.0 as u128 + 1) * 10u128.pow(self.free)
    }
}

impl Integers {
    /// `None` if `name` does not look like a range, and an error if it is a faulty one.
    pub fn named(name: &str) -> Option<Result<Integers, &'static str>> {
        let (low, high) = name.split_once("..")?;
        let is_numeral = |end: &str| {
            let digits = end.strip_prefix(['-', '+']).unwrap_or(end);
            !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
        };
        (is_numeral(low) && is_numeral(high)).then(|| Integers::between(low, high))
    }

    fn between(low: &str, high: &str) -> Result<Integers, &'static str> {
        const TOO_WIDE: &str = "its ends must both fit 64 bits, signed or unsigned";
        let value = |end: &str| match end.parse::<i128>() {
            Ok(value) if value.to_string() == end => Ok(value),
            Ok(_) => Err("write its ends with no `+` or leading zero"),
            Err(_) => Err(TOO_WIDE),
        };
        let (low, high) = (value(low)?, value(high)?);
        let highest = if low < 0 { i64::MAX.into() } else { u64::MAX.into() };
        if low > high {
            Err("it is empty; write the lower end first")
        } else if low < i64::MIN.into() || high > highest {
            Err(TOO_WIDE)
        } else {
            Ok(Integers { low, high })
        }
    }

    pub fn only(value: i128) -> Integers {
        Integers { low: value, high: value }
    }

    pub fn count(self) -> u128 {
        self.high.abs_diff(self.low) + 1
    }

    /// Each value is in exactly one block. They come in the order of their values.
    pub fn blocks(self) -> Vec<Block> {
        let mut blocks = Vec::new();
        add_blocks("-", -self.high.min(-1), -self.low, &mut blocks);
        blocks.reverse();
        add_blocks("", self.low.max(0), self.high, &mut blocks);
        blocks
    }
}

/// From `low` on, takes each time the most free digits and then the most next ones that fit.
fn add_blocks(sign: &str, mut low: i128, high: i128, blocks: &mut Vec<Block>) {
    while low <= high {
        let fits = |free: &u32| low % 10i128.pow(*free) == 0 && low + 10i128.pow(*free) - 1 <= high;
        let free = (1..=low.checked_ilog10().unwrap_or(0)).take_while(fits).last().unwrap_or(0);
        let unit = 10i128.pow(free);
        let above = low / unit / 10;
        let first = low / unit % 10;
        let last = (first + (high + 1 - low) / unit - 1).min(9);
        let start = if above > 0 { format!("{sign}{above}") } else { sign.to_owned() };
        let digit = |value: i128| char::from(b'0' + value as u8);
        blocks.push(Block { start, next: (digit(first), digit(last)), free });
        low += (last - first + 1) * unit;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn numerals(block: &Block) -> Vec<String> {
        let starts = (block.next.0..=block.next.1).map(|next| format!("{}{next}", block.start));
        (0..block.free).fold(starts.collect(), |starts: Vec<String>, _| {
            starts.iter().flat_map(|start| (0..10).map(move |d| format!("{start}{d}"))).collect()
        })
    }

    #[test]
    fn the_blocks_hold_each_value_once_and_nothing_else() {
        let ends =
            [-1234, -1000, -101, -10, -9, -1, 0, 1, 9, 10, 19, 99, 100, 205, 999, 1000, 2110];
        for (low, high) in ends.iter().flat_map(|&low| ends.map(|high| (low, high))) {
            let mut found =
                Vec::from_iter(Integers { low, high }.blocks().iter().flat_map(numerals));
            let mut wanted = Vec::from_iter((low..=high).map(|value| value.to_string()));
            found.sort();
            wanted.sort();
            assert_eq!(found, wanted, "{low}..{high}");
        }
    }

    #[test]
    fn the_widest_ranges_have_few_blocks_that_add_up() {
        for name in ["-9223372036854775808..9223372036854775807", "0..18446744073709551615"] {
            let blocks = Integers::named(name).unwrap().unwrap().blocks();
            assert_eq!(blocks.iter().map(Block::count).sum::<u128>(), 1 << 64);
            assert!(blocks.len() < 80);
        }
    }

    #[test]
    fn only_two_numerals_make_a_range_and_a_faulty_one_says_why() {
        for name in ["a..z", "1..", "1...5", "1.5..2", "1 .. 5", "-..1"] {
            assert_eq!(Integers::named(name), None, "{name}");
        }
        let faults = [
            ("5..1", "empty"),
            ("01..12", "leading zero"),
            ("-0..+1", "leading zero"),
            ("0..18446744073709551616", "64 bits"),
            ("-1..9223372036854775808", "64 bits"),
        ];
        for (name, cause) in faults {
            assert!(Integers::named(name).unwrap().unwrap_err().contains(cause), "{name}");
        }
    }
}
