//! `translate` by lines, within the grammar's framing.

use super::failure::Failure;
use super::input::{Input, Terminator};
use super::line::{Line, Lines};
use super::matching::explain_line;
use super::output::Output;
use crate::format::{ANSWER_BLOCK, ANSWER_SHIFT, MATCH};
use crate::runtime::api::Matcher;
use crate::runtime::tables::{
    Answers, Error, Extent, Framing, Prefix, SymbolId, Translation, Unmatched,
};

/// Prints the translation of each line as `symbol`, as `bnfkiln translate` does.
///
/// It follows the grammar's `%first-line`, `%header`, `%prefix`, `%otherwise`, `%stop` and
/// `%footer`. Without `%otherwise`, a line that does not match is explained and
/// [rejected](Output::reject).
///
/// # Errors
///
/// If reading or writing fails, a limit is reached, or the count of cases is missing or too high.
pub fn translate<S: Copy + Into<SymbolId>>(
    matcher: &mut Matcher<S>,
    symbol: S,
    input: &mut Input,
    output: &mut Output,
) -> Result<(), Failure> {
    let framing = matcher.grammar().framing;
    let mut cases = Cases { matcher, symbol, framing, taken: 0, verdicts: Vec::new() };
    output.write(framing.header)?;
    match framing.extent {
        Extent::EveryLine => cases.answer_up_to(u64::MAX, input, output)?,
        Extent::Counted => {
            let count = read_count(input, output)?;
            cases.answer_up_to(count, input, output)?;
            if cases.taken < count && !input.stopped {
                let cause = format!(
                    "the first line counts {} cases, but the input ends after {}",
                    count, cases.taken
                );
                return Err(input.fault(cause));
            }
        }
    }
    output.write(framing.footer)
}

fn read_count(input: &mut Input, output: &mut Output) -> Result<u64, Failure> {
    const WANTED: &str = "expected the number of cases on the first line";
    let line = match input.next_line(output)? {
        Some(line) => line,
        None => return Err(input.fault(format_args!("{}, but the input is empty", WANTED))),
    };
    let text = String::from_utf8_lossy(line.text());
    text.trim().parse().map_err(|_| {
        let shown: String = text.chars().take(40).collect();
        Failure::of_input(line.place(), format_args!("{}, found {:?}", WANTED, shown))
    })
}

struct Cases<'a, S> {
    matcher: &'a mut Matcher<S>,
    symbol: S,
    framing: &'static Framing,
    /// How many came before the lines in hand.
    taken: u64,
    verdicts: Vec<u32>,
}

impl<S: Copy + Into<SymbolId>> Cases<'_, S> {
    fn answer_up_to(
        &mut self,
        count: u64,
        input: &mut Input,
        output: &mut Output,
    ) -> Result<(), Failure> {
        while self.taken < count && !input.stopped {
            let most = usize::try_from(count - self.taken).unwrap_or(usize::MAX);
            let outcome = match input.terminator {
                Terminator::LineFeed => {
                    input.take_lines(most, output)?.map(|lines| self.answer_lines(lines, output))
                }
                Terminator::Nul(_) => input.next_line(output)?.map(|text| {
                    self.taken += 1;
                    self.work_out_line(text, self.taken, output)
                }),
            };
            match outcome {
                Some(outcome) => input.stopped = outcome? == Outcome::Stopped,
                None => break,
            }
        }
        Ok(())
    }

    fn answer_lines(&mut self, lines: Lines<'_>, output: &mut Output) -> Result<Outcome, Failure> {
        let outcome = match self.matcher.grammar().translations[self.symbol.into().0] {
            Translation::Answers(answers) => self.look_up(answers, lines, output),
            Translation::AsTyped(_)
            | Translation::WithoutComments(..)
            | Translation::Derived(..)
            | Translation::Searched(_) => self.work_out(lines, output),
        };
        self.taken += lines.batch.feeds.len() as u64;
        outcome
    }

    #[inline(never)]
    fn look_up(
        &mut self,
        answers: &'static Answers,
        lines: Lines<'_>,
        output: &mut Output,
    ) -> Result<Outcome, Failure> {
        self.matcher.lanes.judge_lines(&answers.dfa, lines.batch, &mut self.verdicts);
        let Framing { prefix, unmatched, .. } = *self.framing;
        for (index, &verdict) in self.verdicts.iter().enumerate() {
            match unmatched {
                _ if verdict & MATCH != 0 => return Ok(Outcome::Stopped),
                Unmatched::Rejected if verdict == 0 => {
                    explain_line(self.matcher, self.symbol, lines.line_at(index), output)?
                }
                _ => {
                    write_prefix(prefix, self.taken + index as u64 + 1, output);
                    answers.texts.append::<ANSWER_BLOCK>(verdict >> ANSWER_SHIFT, output.buffer());
                    output.flush_if_full()?;
                }
            }
        }
        Ok(Outcome::Answered)
    }

    fn work_out(&mut self, lines: Lines<'_>, output: &mut Output) -> Result<Outcome, Failure> {
        for (line, case) in lines.iter().zip(self.taken + 1..) {
            if self.work_out_line(line, case, output)? == Outcome::Stopped {
                return Ok(Outcome::Stopped);
            }
        }
        Ok(Outcome::Answered)
    }

    fn work_out_line(
        &mut self,
        line: Line<'_>,
        case: u64,
        output: &mut Output,
    ) -> Result<Outcome, Failure> {
        let start = output.pending.len();
        write_prefix(self.framing.prefix, case, output);
        let outcome = answer_text(self.matcher, self.symbol, line.text(), output.buffer());
        if outcome != Ok(Outcome::Answered) {
            output.pending.truncate(start);
        }
        match outcome.map_err(|error| line.failure(error))? {
            Outcome::Answered => output.flush_if_full()?,
            Outcome::Rejected => explain_line(self.matcher, self.symbol, line, output)?,
            Outcome::Stopped => return Ok(Outcome::Stopped),
        }
        Ok(Outcome::Answered)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outcome {
    Answered,
    Rejected,
    Stopped,
}

/// Appends the translation of `text`, or `%otherwise`, and a line feed.
pub(super) fn answer_text<S: Copy + Into<SymbolId>>(
    matcher: &mut Matcher<S>,
    symbol: S,
    text: &[u8],
    out: &mut Vec<u8>,
) -> Result<Outcome, Error> {
    if matcher.is_stop(text)? {
        return Ok(Outcome::Stopped);
    }
    if !matcher.translate(symbol, text, out)? {
        match matcher.grammar().framing.unmatched {
            Unmatched::Answered(otherwise) => out.extend_from_slice(otherwise.as_bytes()),
            Unmatched::Rejected => return Ok(Outcome::Rejected),
        }
    }
    out.push(b'\n');
    Ok(Outcome::Answered)
}

#[inline(always)]
fn write_prefix(prefix: Prefix, case: u64, output: &mut Output) {
    match prefix {
        Prefix::Absent => {}
        Prefix::Parts(parts) => {
            output.pending.extend_from_slice(parts.join(&case.to_string()).as_bytes())
        }
    }
}
