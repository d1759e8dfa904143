//! `expand`: a text for each symbol name.

use super::failure::Failure;
use super::input::Input;
use super::line::Line;
use super::names::LenientNames;
use super::output::Output;
use crate::runtime::api::Generator;
use crate::runtime::tables::SymbolId;

/// Reads symbol names, one a line, and prints a text of each, as `bnfkiln expand` does.
///
/// A name may have blanks and angle brackets around it, and another case. Blank lines are
/// skipped, and an unknown name is [rejected](Output::reject).
///
/// # Errors
///
/// If reading, writing or generating fails.
pub fn expand<S>(
    generator: &mut Generator<S>,
    input: &mut Input,
    output: &mut Output,
) -> Result<(), Failure> {
    let names = generator.grammar().names;
    let mut lenient = None;
    while let Some(lines) = input.next_lines(output)? {
        for (index, range) in lines.batch.ranges().enumerate() {
            let mut found = names.find_quickly(&lines.batch.buffer[range.start..], range.len());
            if found.is_none() {
                let lenient = lenient.get_or_insert_with(|| LenientNames::new(names));
                found = find_or_reject(lenient, lines.line_at(index), output)?;
            }
            if let Some(symbol) = found {
                let result = generator.generate_id(symbol, output.buffer());
                result.map_err(|error| lines.line_at(index).failure(error))?;
                output.write("\n")?;
            }
        }
    }
    Ok(())
}

#[inline(never)]
fn find_or_reject(
    names: &LenientNames,
    line: Line<'_>,
    output: &mut Output,
) -> Result<Option<SymbolId>, Failure> {
    let request = String::from_utf8_lossy(line.text());
    if request.trim().is_empty() {
        return Ok(None);
    }
    names.resolve(&request).map(Some).or_else(|why| output.reject(line, why).map(|()| None))
}
