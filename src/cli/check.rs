//! `bnfkiln check`: what the compiler can say of each file, with no program built.

use super::arguments::Check;
use super::built::{read_grammar, Notice};
use crate::compiler::{Ambiguity, Compiled};
use bnfkiln::console::{Failure, Output};
use std::path::Path;

const MOST_UNREACHED: usize = 50;
const MOST_SLOW: usize = 5;

pub fn run(options: &Check, output: &mut Output) -> Result<(), Failure> {
    for path in &options.paths {
        match read_grammar(path) {
            Ok(bytes) => check(path, &bytes, options, output)?,
            Err(failure) => output.get_past(failure)?,
        }
        output.flush()?;
    }
    Ok(())
}

fn check(path: &Path, bytes: &[u8], options: &Check, output: &mut Output) -> Result<(), Failure> {
    let file = path.display();
    let compiled = Notice::during(&format!("checking {file}"), || Compiled::new(path, bytes));
    let mut lines = Vec::from_iter(compiled.diagnostics().map(|text| format!("{text}\n")));
    let warnings = compiled.diagnostics().filter(|text| text.starts_with("warning")).count();
    let notes = unreached(&compiled).into_iter().chain(slow(&compiled));
    lines.extend(notes.map(|note| format!("{file}: {note}")));
    lines.push(match (compiled.is_sound(), warnings) {
        (false, _) => format!("{file}: has errors"),
        (true, 0) => format!("{file}: ok"),
        (true, 1) => format!("{file}: ok, with 1 warning"),
        (true, _) => format!("{file}: ok, with {warnings} warnings"),
    });
    output.write(lines.join("\n") + "\n")?;
    output.flush()?;

    let search = || {
        Notice::during(&format!("searching {file} for an ambiguous text"), || {
            compiled.ambiguity(options.max_len)
        })
    };
    let found = options.ambiguity.then(search).flatten();
    if !compiled.is_sound() || matches!(found, Some(Ambiguity::Found { .. })) {
        output.note_rejection();
    }
    found.map_or(Ok(()), |found| {
        output.write(format!("{file}: {}", finding(found, options.max_len, compiled.has_skips())))
    })
}

fn unreached(compiled: &Compiled) -> Option<String> {
    let names = compiled.unreached();
    let shown = Vec::from_iter(names.iter().take(MOST_UNREACHED).map(|name| format!("<{name}>")))
        .join(", ");
    let more = if names.len() > MOST_UNREACHED {
        format!(" and {} more", names.len() - MOST_UNREACHED)
    } else {
        String::new()
    };
    (!names.is_empty()).then(|| format!("the start cannot reach {shown}{more}"))
}

fn slow(compiled: &Compiled) -> Vec<String> {
    let symbols = compiled.slow_symbols();
    let shown = symbols
        .iter()
        .take(MOST_SLOW)
        .map(|(name, kind, reason)| format!("<{name}> has the {kind} machine: {reason}"));
    let more = (symbols.len() > MOST_SLOW).then(|| {
        format!(
            "{} more symbols have slow machines, which `bnfkiln list` shows",
            symbols.len() - MOST_SLOW
        )
    });
    shown.chain(more).collect()
}

fn finding(ambiguity: Ambiguity, max_len: usize, has_skips: bool) -> String {
    let untried = if has_skips { "; texts with comments were not tried" } else { "" };
    match ambiguity {
        Ambiguity::Found { text, derivations } => {
            let [one, other] = derivations
                .map(|lines| String::from_iter(lines.lines().map(|line| format!("    {line}\n"))));
            format!("{text:?} is a shortest ambiguous text{untried}\n  One derivation:\n{one}  Another:\n{other}")
        }
        Ambiguity::NoneBelow(0) => {
            "the search for an ambiguous text reached its limit before it had tried any\n"
                .to_owned()
        }
        Ambiguity::NoneBelow(len) => {
            let limit = if len <= max_len { ", where the search reached its limit" } else { "" };
            format!(
                "no ambiguous text was found among those of up to {} bytes{limit}{untried}\n",
                len - 1
            )
        }
    }
}
