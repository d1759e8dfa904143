//! The commands that answer input line by line: `expand`, `match` and `translate`.

use super::{Batch, Console, Failure, Flow, Input, Names};
use crate::runtime::api::grammar::{Grammar, SymbolId};
use crate::runtime::generate::Producer;
use crate::runtime::matching::Recogniser;
use crate::runtime::parse::{Answers, Translation};

/// Prints an expansion for each symbol name.
pub struct Expand {
    names: Names,
    producer: Producer,
}

impl Expand {
    pub fn new(grammar: &'static Grammar, producer: Producer) -> Self {
        Expand { names: Names::new(grammar), producer }
    }

    pub fn lines(&mut self, console: &mut Console, input: Input) -> Result<Flow, Failure> {
        console.answer(input, |console, batch| {
            for (index, range) in batch.ranges().enumerate() {
                let symbol = match self.names.find_quickly(batch.padded(), range) {
                    Some(symbol) => symbol,
                    None => match self.find_or_reject(console, batch, index)? {
                        Some(symbol) => symbol,
                        None => continue,
                    },
                };
                self.producer
                    .generate(symbol, &mut console.out)
                    .map_err(|error| batch.failure(index, error))?;
                console.out.push(b'\n');
                console.flush_if_full()?;
            }
            Ok(Flow::Continue)
        })
    }

    #[inline(never)]
    fn find_or_reject(
        &mut self,
        console: &mut Console,
        batch: &Batch<'_>,
        index: usize,
    ) -> Result<Option<SymbolId>, Failure> {
        let request = String::from_utf8_lossy(batch.line(index));
        if request.trim().is_empty() {
            return Ok(None);
        }
        match self.names.find(&request) {
            Ok(symbol) => Ok(Some(symbol)),
            Err(message) => console
                .reject_with(format_args!("{}: {}", batch.place(index), message))
                .map(|()| None),
        }
    }
}

/// Prints `yes` or `no`, or a translation, for each line or each whole input.
pub struct Check {
    recogniser: Recogniser,
    symbol: SymbolId,
    verdicts: Vec<u32>,
}

impl Check {
    pub fn new(grammar: &'static Grammar, symbol: SymbolId) -> Self {
        Check { recogniser: Recogniser::new(grammar), symbol, verdicts: Vec::new() }
    }

    pub fn match_lines(
        &mut self,
        console: &mut Console,
        input: Input,
        explain: bool,
    ) -> Result<Flow, Failure> {
        console.answer(input, |console, batch| {
            let result = self.recogniser.match_batch(self.symbol, batch, &mut self.verdicts);
            if explain {
                for index in 0..self.verdicts.len() {
                    write_verdicts(&self.verdicts[index..=index], console);
                    if self.verdicts[index] == 0 {
                        self.explain_line(console, batch, index)?;
                    }
                }
            } else {
                write_verdicts(&self.verdicts, console);
            }
            result.map_err(|error| batch.failure(self.verdicts.len(), error))?;
            Ok(Flow::Continue)
        })
    }

    pub fn match_whole(
        &mut self,
        console: &mut Console,
        mut input: Input,
        explain: bool,
    ) -> Result<Flow, Failure> {
        if !explain {
            let matches = self.recogniser.matches_input(self.symbol, &mut input)?;
            write_verdicts(&[u32::from(matches)], console);
            return Ok(Flow::Continue);
        }
        let text = input.read_whole()?;
        let matches =
            self.recogniser.matches(self.symbol, &text).map_err(|error| input.failure(error))?;
        write_verdicts(&[u32::from(matches)], console);
        if !matches {
            self.explain_whole(console, &input, &text)?;
        }
        Ok(Flow::Continue)
    }

    pub fn translate_lines(
        &mut self,
        console: &mut Console,
        input: Input,
    ) -> Result<Flow, Failure> {
        let tables = &self.recogniser.grammar.matcher.translator;
        console.answer(input, |console, batch| {
            if let (Translation::Answers(answers), Some(_)) =
                (tables.translations[self.symbol.0], tables.otherwise)
            {
                return self.look_up_answers(answers, console, batch);
            }
            for (index, line) in batch.lines().enumerate() {
                match self.translate(line, console).map_err(|error| batch.failure(index, error))? {
                    Outcome::Answered => console.flush_if_full()?,
                    Outcome::Rejected => self.explain_line(console, batch, index)?,
                    Outcome::Stopped => return Ok(Flow::Stop),
                }
            }
            Ok(Flow::Continue)
        })
    }

    pub fn translate_whole(
        &mut self,
        console: &mut Console,
        mut input: Input,
    ) -> Result<Flow, Failure> {
        let text = input.read_whole()?;
        match self.translate(&text, console).map_err(|error| input.failure(error))? {
            Outcome::Answered => {}
            Outcome::Rejected => self.explain_whole(console, &input, &text)?,
            Outcome::Stopped => return Ok(Flow::Stop),
        }
        Ok(Flow::Continue)
    }

    fn look_up_answers(
        &mut self,
        answers: &'static Answers,
        console: &mut Console,
        batch: &Batch<'_>,
    ) -> Result<Flow, Failure> {
        self.recogniser.run_lines(&answers.dfa, batch, &mut self.verdicts);
        for &verdict in &self.verdicts {
            if verdict % 2 == 1 {
                return Ok(Flow::Stop);
            }
            answers.texts.append::<96>(verdict / 2, &mut console.out);
            console.flush_if_full()?;
        }
        Ok(Flow::Continue)
    }

    fn translate(
        &mut self,
        text: &[u8],
        console: &mut Console,
    ) -> Result<Outcome, crate::runtime::tables::error::Error> {
        if self.recogniser.is_stop(text)? {
            return Ok(Outcome::Stopped);
        }
        if !self.recogniser.translate(self.symbol, text, &mut console.out)? {
            match self.recogniser.grammar.matcher.translator.otherwise {
                Some(otherwise) => console.out.extend_from_slice(otherwise.as_bytes()),
                None => return Ok(Outcome::Rejected),
            }
        }
        console.out.push(b'\n');
        Ok(Outcome::Answered)
    }

    fn explain_line(
        &mut self,
        console: &mut Console,
        batch: &Batch<'_>,
        index: usize,
    ) -> Result<(), Failure> {
        let mismatch = self.recogniser.explain(self.symbol, batch.line(index));
        mismatch.map_err(|error| batch.failure(index, error))?.map_or(Ok(()), |why| {
            console.reject_with(format_args!("{}:{}: {}", batch.place(index), why.column(), why))
        })
    }

    fn explain_whole(
        &mut self,
        console: &mut Console,
        input: &Input,
        text: &[u8],
    ) -> Result<(), Failure> {
        let mismatch = self.recogniser.explain(self.symbol, text);
        mismatch.map_err(|error| input.failure(error))?.map_or(Ok(()), |why| {
            console.reject_with(format_args!(
                "{}:{}:{}: {}",
                input.name(),
                why.line(),
                why.column(),
                why
            ))
        })
    }
}

enum Outcome {
    Answered,
    Rejected,
    Stopped,
}

/// Writes four bytes for every verdict and steps back one after a `no`, with no branch.
fn write_verdicts(verdicts: &[u32], console: &mut Console) {
    const WORDS: [&[u8; 4]; 2] = [b"no\n ", b"yes\n"];
    let start = console.out.len();
    console.out.resize(start + 4 * verdicts.len(), 0);
    let out = &mut console.out[start..];
    let mut len = 0;
    for &verdict in verdicts {
        let yes = usize::from(verdict != 0);
        out[len..len + 4].copy_from_slice(WORDS[yes]);
        len += 3 + yes;
    }
    console.out.truncate(start + len);
    if len < 4 * verdicts.len() {
        console.reject();
    }
}
