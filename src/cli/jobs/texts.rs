//! Takes generated texts to standard output or to a folder.

use super::folder::Folder;
use super::options::Generate;
use super::progress::Progress;
use bnfkiln::console::{Failure, Output};
use bnfkiln::runtime::api::LONGEST_TEXT;
use bnfkiln::runtime::suites::MOST_DISTINCT;
use bnfkiln::{Error, ErrorKind};

/// `texts` gives the same ones each time. Where their number must come first and only they know
/// it, they are made twice rather than kept.
pub fn deliver<I: Iterator<Item = Result<String, Error>>>(
    options: &Generate,
    output: &mut Output,
    texts: impl Fn() -> I,
) -> Result<(), Failure> {
    let most = options.wanted().and_then(|most| most.try_into().ok()).unwrap_or(usize::MAX);
    if options.unique && most > MOST_DISTINCT {
        return Err(Failure::new(format!(
            "--unique remembers at most {MOST_DISTINCT} texts; ask for fewer, or use --all, which repeats none"
        )));
    }
    let can_run_out = options.all || options.cover || options.unique;
    let total = if can_run_out && (options.count_line || options.out_dir.is_some()) {
        Some(texts().take(most).take_while(Result::is_ok).count() as u64)
    } else {
        options.wanted()
    };
    let mut sink = Texts::open(options, total, output)?;
    for text in texts().take(most) {
        sink.add(|separator, out| {
            out.extend(text?.into_bytes());
            out.push(separator);
            Ok(1)
        })?;
    }
    Ok(())
}

/// The library knows no flags.
pub fn with_advice(error: Error) -> Failure {
    match error.kind() {
        ErrorKind::Infinite => Failure::new(format!("{error}; give one with --max-len")),
        ErrorKind::TooLongToCount(bytes) => {
            Failure::new(format!("{error}; give --max-len {bytes} or less"))
        }
        ErrorKind::TooLong(LONGEST_TEXT) => {
            Failure::new(format!("{error}; keep its counts down with --set or --max-len"))
        }
        _ => error.into(),
    }
}

pub struct Texts<'a> {
    output: &'a mut Output,
    folder: Option<Folder<'a>>,
    separator: u8,
    total: Option<u64>,
    written: u64,
    progress: Option<Progress>,
}

impl<'a> Texts<'a> {
    pub fn open(
        options: &'a Generate,
        total: Option<u64>,
        output: &'a mut Output,
    ) -> Result<Self, Failure> {
        let separator = if options.nul { 0 } else { b'\n' };
        if let Some(total) = total.filter(|_| options.count_line) {
            output.write(format!("{total}{}", char::from(separator)))?;
        }
        let folder =
            options.out_dir.as_deref().zip(total).map(|(path, total)| Folder::open(path, total));
        Ok(Texts {
            output,
            folder: folder.transpose()?,
            separator,
            total,
            written: 0,
            progress: Progress::new(),
        })
    }

    /// `append` writes at most so many texts, each with the separator, and returns how many.
    pub fn write_batches(
        mut self,
        mut append: impl FnMut(u64, u8, &mut Vec<u8>) -> Result<u64, Error>,
    ) -> Result<(), Failure> {
        while let left @ 1.. = self.total.unwrap_or(0) - self.written {
            let most = if self.folder.is_some() { 1 } else { left };
            self.add(|separator, out| append(most, separator, out))?;
        }
        Ok(())
    }

    #[inline]
    fn add(
        &mut self,
        append: impl FnOnce(u8, &mut Vec<u8>) -> Result<u64, Error>,
    ) -> Result<(), Failure> {
        let pending = self.output.buffer();
        self.written += append(self.separator, pending).map_err(|error| {
            // A count line with no text after it would be no answer.
            pending.truncate(if self.written == 0 { 0 } else { pending.len() });
            with_advice(error)
        })?;
        if let Some(folder) = &self.folder {
            let mut text = std::mem::take(pending);
            text.pop();
            folder.write(self.written, &text)?;
        }
        self.output.flush_if_full()?;
        if let Some(progress) = self.progress.as_mut().filter(|_| self.output.buffer().is_empty()) {
            progress.show(self.written, self.total);
        }
        Ok(())
    }
}
