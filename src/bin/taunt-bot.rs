//! Taunt Bot: echoes each line and answers it from `grammars/taunt-bot.bnf`.

use bnfkiln::console::{Batch, Console, Failure, Flow, Input};
use bnfkiln::grammars::taunt_bot::{Generator, Matcher, Symbol};
use bnfkiln::runtime::tables::words::append_start;
use bnfkiln::runtime::text::bitmask::{bitmask, BLOCK};
use bnfkiln::Error;
use std::ops::Range;

const ABOUT: &str = "Echoes each line of standard input and answers it with taunts.";
const WORDS_PER_TAUNT: u64 = 3;

const TAUNT: Symbol = Symbol::Taunt; // taunt-bot.bnf must have a rule for <taunt>
const TRIGGER: Symbol = Symbol::HolyGrail; // taunt-bot.bnf must have a rule for <holy-grail>
const GESTURE: Symbol = Symbol::Gesture; // taunt-bot.bnf must have a rule for <gesture>

/// Ends each reply but the last, which ends in a bare line feed.
const BETWEEN_REPLIES: &[u8] = b" \n\n";

fn main() {
    Console::judge("taunt-bot", ABOUT, run)
}

fn run(console: &mut Console, input: Input) -> Result<Flow, Failure> {
    let mut bot = Bot {
        generator: Generator::new(),
        matcher: Matcher::new(),
        triggered: Vec::new(),
        is_interactive: Console::is_interactive(),
        reply_is_open: false,
    };
    let result = console.answer(input, |console, batch| bot.answer(console, batch));
    if bot.reply_is_open {
        console.out.push(b'\n');
    }
    result
}

struct Bot {
    generator: Generator,
    matcher: Matcher,
    /// For each line of the batch, 1 if it holds the trigger.
    triggered: Vec<u32>,
    /// A person needs each reply ended at once, before it is known whether it is the last.
    is_interactive: bool,
    reply_is_open: bool,
}

#[clippy::msrv = "1.56"] // This file is exported for old compilers.
impl Bot {
    fn answer(&mut self, console: &mut Console, batch: &Batch<'_>) -> Result<Flow, Failure> {
        self.find_triggers(batch)?;
        for (index, line) in batch.ranges().enumerate() {
            if batch.padded()[line.clone()].iter().all(|&byte| is_separator(byte)) {
                continue;
            }
            if self.reply_is_open {
                console.out.extend_from_slice(BETWEEN_REPLIES);
            }
            self.reply_is_open = true;
            console.out.extend_from_slice(b"Knight: ");
            let words = echo(batch.padded(), line, &mut console.out);
            let mut owed = (words + WORDS_PER_TAUNT - 1) / WORDS_PER_TAUNT;
            let mut symbol = if self.triggered[index] == 1 { GESTURE } else { TAUNT };
            while owed > 0 {
                let paid = self
                    .taunt(symbol, &mut console.out)
                    .map_err(|error| batch.failure(index, error))?;
                owed = owed.saturating_sub(paid);
                symbol = TAUNT;
                console.flush_if_full()?;
            }
            if self.is_interactive {
                console.out.extend_from_slice(BETWEEN_REPLIES);
                self.reply_is_open = false;
            }
        }
        Ok(Flow::Continue)
    }

    /// Bytes that are not UTF-8 match nothing, so they are replaced before they can hide a trigger.
    fn find_triggers(&mut self, batch: &Batch<'_>) -> Result<(), Error> {
        self.matcher.match_batch(TRIGGER, batch, &mut self.triggered)?;
        if std::str::from_utf8(batch.bytes()).is_err() {
            for (triggered, line) in self.triggered.iter_mut().zip(batch.lines()) {
                *triggered =
                    u32::from(self.matcher.matches(TRIGGER, &*String::from_utf8_lossy(line))?);
            }
        }
        Ok(())
    }

    /// Writes one `Taunter:` line and returns how many taunts it counts as.
    fn taunt(&mut self, symbol: Symbol, out: &mut Vec<u8>) -> Result<u64, Error> {
        let (start, before) = (out.len(), self.generator.expansions(symbol));
        out.extend_from_slice(b" \nTaunter: ");
        if let Err(error) = self.generator.generate(symbol, out) {
            out.truncate(start);
            return Err(error);
        }
        out.push(b'.');
        Ok(self.generator.expansions(symbol) - before)
    }
}

fn is_separator(byte: u8) -> bool {
    (byte == b' ') | (byte == b'\t')
}

/// Writes the tokens of `padded[line]`, one space apart, and returns how many hold a
/// letter. It works on a bit for each byte, as a branch for each byte is often mispredicted.
fn echo(padded: &[u8], line: Range<usize>, out: &mut Vec<u8>) -> u64 {
    let (start, mut words) = (out.len(), 0);
    let (mut ended_in_token, mut ended_in_word) = (false, false);
    for at in line.clone().step_by(BLOCK) {
        let in_line = u64::MAX >> BLOCK.saturating_sub(line.end - at);
        let mut bytes = [0; 2 * BLOCK];
        for (byte, &typed) in bytes.iter_mut().zip(&padded[at..at + BLOCK]) {
            *byte = if is_separator(typed) { b' ' } else { typed };
        }
        let tokens = bitmask(&bytes, |byte| byte != b' ') & in_line;
        let letters = bitmask(&bytes, |byte| byte.is_ascii_alphabetic()) & in_line;

        // Adding its letters to a token's bits carries a one past the end of the token.
        let sum = u128::from(tokens) + u128::from(letters) + u128::from(ended_in_word);
        words += u64::from((sum as u64 & !tokens).count_ones());
        ended_in_word = sum >> BLOCK != 0;

        let mut kept = (tokens | tokens << 1 | u64::from(ended_in_token)) & in_line;
        ended_in_token = tokens >> (BLOCK - 1) != 0;
        while kept != 0 {
            let first = kept.trailing_zeros();
            let len = (kept >> first).trailing_ones();
            append_start::<BLOCK>(&bytes[first as usize..], len as usize, out);
            kept &= kept.wrapping_add(1 << first);
        }
    }
    out.truncate(out.len() - usize::from(out[start..].ends_with(b" ")));
    words + u64::from(ended_in_word)
}
