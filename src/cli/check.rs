//! `bnfkiln check`: what the compiler can say of each file, with no program built.

use super::arguments::Check;
use super::built::{read_grammar, Notice};
use crate::compiler::{Ambiguity, Compiled};
use bnfkiln::console::{Failure, Output};

const MOST_UNREACHED: usize = 50;
const MOST_SLOW: usize = 5;

/// The status tells of every file, even if nobody reads the reports to their end.
pub fn run(options: &Check, output: &mut Output) -> Result<(), Failure> {
    let mut written = Ok(());
    let mut say = |report: String, is_fault: bool, output: &mut Output| {
        if is_fault {
            output.note_rejection();
        }
        if written.is_ok() {
            written = output.write(report).and_then(|()| output.flush());
        }
    };
    for path in &options.paths {
        let (file, bytes) = match read_grammar(path) {
            Ok(bytes) => (path.display().to_string(), bytes),
            Err(failure) => {
                output.get_past(failure)?;
                continue;
            }
        };
        let (report, compiled) = Notice::during(&format!("checking {file}"), || {
            let compiled = Compiled::new(path, &bytes);
            (report(&file, &compiled), compiled)
        });
        say(report, !compiled.is_sound(), output);
        let activity = format!("searching {file} for an ambiguous text");
        let max_len = usize::from(options.max_len);
        if options.ambiguity && compiled.uses_values() {
            let refusal = "no ambiguous text can be searched for, since the texts depend on values";
            output.get_past(Failure::of_input(&file, refusal))?;
        } else if let Some(found) = options
            .ambiguity
            .then(|| Notice::during(&activity, || compiled.ambiguity(max_len)))
            .flatten()
        {
            let is_fault = matches!(found, Ambiguity::Found { .. });
            say(
                format!("{file}: {}", finding(found, max_len, &compiled.unsearched())),
                is_fault,
                output,
            );
        }
    }
    written
}

fn report(file: &str, compiled: &Compiled) -> String {
    let warnings = compiled.diagnostics().filter(|text| text.starts_with("warning")).count();
    let verdict = match (compiled.is_sound(), warnings) {
        (false, _) => "has errors".to_owned(),
        (true, 0) => "no errors".to_owned(),
        (true, 1) => "no errors, 1 warning".to_owned(),
        (true, _) => format!("no errors, {warnings} warnings"),
    };
    let notes = unreached(compiled)
        .into_iter()
        .chain(slow(compiled))
        .chain(compiled.conflicts())
        .chain([verdict]);
    compiled
        .diagnostics()
        .map(|text| format!("{text}\n\n"))
        .chain(notes.map(|note| format!("{file}: {note}\n")))
        .collect()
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

fn finding(ambiguity: Ambiguity, max_len: usize, unsearched: &[&str]) -> String {
    let untried = match unsearched {
        [] => String::new(),
        _ => format!("; the search leaves out {}", unsearched.join(", and ")),
    };
    match ambiguity {
        Ambiguity::Found { text, is_shortest, derivations } => {
            let article = if is_shortest { "a shortest" } else { "an" };
            let [one, other] = derivations
                .map(|lines| String::from_iter(lines.lines().map(|line| format!("    {line}\n"))));
            format!("{text:?} is {article} ambiguous text{untried}\n  One derivation:\n{one}  Another:\n{other}")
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
