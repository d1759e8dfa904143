//! Taunt Bot: echoes each line and answers it from `grammars/taunt-bot.bnf`.

#[path = "taunt-bot/tokens.rs"]
mod tokens;

use bnfkiln::console::{judge, Failure, Input, Line, Output};
use bnfkiln::grammars::taunt_bot::{Generator, Matcher, Symbol};
use bnfkiln::Error;
use tokens::{echo_tokens, has_tokens};

const ABOUT: &str = "Echoes each line of standard input and answers it with taunts.";
const WORDS_PER_TAUNT: u64 = 3;

const TAUNT: Symbol = Symbol::Taunt; // taunt-bot.bnf must have a rule for <taunt>
const TRIGGER: Symbol = Symbol::HolyGrail; // taunt-bot.bnf must have a rule for <holy-grail>
const GESTURE: Symbol = Symbol::Gesture; // taunt-bot.bnf must have a rule for <gesture>

/// Each reply ends in a space and an empty line, which the very last one goes without.
const END_OF_REPLY: &str = " \n\n";
const END_OF_OUTPUT: &str = "\n";

fn main() {
    judge("taunt-bot", env!("CARGO_PKG_VERSION"), ABOUT, |input, output| {
        let mut bot = Bot { generator: Generator::new(), reply_is_open: false };
        let result = bot.converse(input, output);
        result.and(output.write(if bot.reply_is_open { END_OF_OUTPUT } else { "" }))
    })
}

struct Bot {
    generator: Generator,
    /// Whether the end of a reply is held back until it is known not to be the last.
    reply_is_open: bool,
}

#[clippy::msrv = "1.56"] // This file is exported for old compilers.
impl Bot {
    fn converse(&mut self, input: &mut Input, output: &mut Output) -> Result<(), Failure> {
        let mut matcher = Matcher::new();
        let is_watched = output.is_terminal();
        while let Some(lines) = input.next_lines(output)? {
            let triggers = find_triggers(&mut matcher, lines.as_bytes())?;
            for (line, is_triggered) in lines.iter().zip(triggers) {
                if has_tokens(line.text()) {
                    self.end_reply(output)?;
                    self.reply(line, is_triggered, output)?;
                }
            }
            // A person cannot wait for the next line to see this reply end.
            if is_watched {
                self.end_reply(output)?;
            }
        }
        Ok(())
    }

    /// Every three words earn a taunt, and so do any that are left over.
    fn reply(
        &mut self,
        line: Line<'_>,
        is_triggered: bool,
        output: &mut Output,
    ) -> Result<(), Failure> {
        self.reply_is_open = true;
        output.write("Knight: ")?;
        let words = echo_tokens(line.text(), output.buffer());
        let mut owed = (words + WORDS_PER_TAUNT - 1) / WORDS_PER_TAUNT;
        let mut symbol = if is_triggered { GESTURE } else { TAUNT };
        while owed > 0 {
            let paid = self.taunt(symbol, output.buffer()).map_err(|error| line.failure(error))?;
            output.write(".")?;
            owed = owed.saturating_sub(paid);
            symbol = TAUNT;
        }
        Ok(())
    }

    /// Starts a `Taunter:` line, and returns how many taunts it counts as: a `<taunt>` can
    /// hold another.
    fn taunt(&mut self, symbol: Symbol, out: &mut Vec<u8>) -> Result<u64, Error> {
        let start = out.len();
        let before = self.generator.expansions(symbol);
        out.extend_from_slice(b" \nTaunter: ");
        if let Err(error) = self.generator.generate(symbol, out) {
            out.truncate(start);
            return Err(error);
        }
        Ok(self.generator.expansions(symbol) - before)
    }

    fn end_reply(&mut self, output: &mut Output) -> Result<(), Failure> {
        if std::mem::take(&mut self.reply_is_open) {
            output.write(END_OF_REPLY)?;
        }
        Ok(())
    }
}

/// Whether each of `lines` speaks of the holy grail.
fn find_triggers(matcher: &mut Matcher, lines: &[u8]) -> Result<Vec<bool>, Error> {
    // Bytes that are not UTF-8 match nothing, so they are replaced before they can hide it.
    let mended = (!lines.is_ascii()).then(|| String::from_utf8_lossy(lines));
    let mut triggers = Vec::new();
    matcher.match_lines(TRIGGER, mended.as_deref().map_or(lines, str::as_bytes), &mut triggers)?;
    Ok(triggers)
}
