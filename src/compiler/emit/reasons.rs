//! Says why a symbol is not on a plain table.

use super::comment::{definition, one_line};
use super::program::Program;
use crate::compiler::ir::RuleId;
use crate::compiler::machines::pushdown::{ConflictKind, LookaheadDepth};
use crate::compiler::machines::{Conflict, GaveUp, Machine};
use indexmap::IndexSet;

const MOST_RULES: usize = 3;

/// One line, which is empty for a plain table.
pub fn reason(program: &Program, machine: &Machine) -> String {
    match machine {
        Machine::Dfa(_) | Machine::Deterministic(_) => String::new(),
        Machine::Forking(_, Conflict { shifting, kind, example }, depth) => {
            let place = example.as_ref().map_or("in a long text".to_owned(), |text| {
                format!("at the last byte of \"{}\"", shown(text))
            });
            let shifting = rules(program, shifting);
            let ways = match kind {
                ConflictKind::ShiftReturn(ending) => match rules(program, ending) {
                    ending if ending == shifting => format!("{ending} may go on, or end before it"),
                    ending => format!("{shifting} may go on, or {ending} may end before it"),
                },
                ConflictKind::ShiftSkip => {
                    format!("{shifting} may go on, or a `%skip` symbol may take it")
                }
            };
            let budget = match depth {
                LookaheadDepth::Unlimited => "",
                LookaheadDepth::Shallow | LookaheadDepth::Zero => {
                    "; a table that looks further ahead ran out of budget"
                }
            };
            format!("{place}, {ways}{budget}")
        }
        Machine::General(GaveUp::Work) => "the budget of build steps for tables ran out".to_owned(),
        // A pushdown table that forks at every conflict can fail in no other way.
        Machine::General(_) => "the budget of table states ran out".to_owned(),
    }
}

fn shown(text: &[u8]) -> String {
    let chunks = text
        .utf8_chunks()
        .map(|chunk| format!("{}{}", chunk.valid().escape_debug(), chunk.invalid().escape_ascii()));
    chunks.collect::<String>().replace("\\'", "'")
}

fn rules(program: &Program, rules: &[RuleId]) -> String {
    let symbols: IndexSet<RuleId> = rules.iter().map(|&rule| program.grammar[rule].owner).collect();
    let named = symbols.iter().take(MOST_RULES).map(|&symbol| {
        format!("<{}> ({})", program.grammar.name(symbol), definition(program, symbol).0)
    });
    let more = (symbols.len() > MOST_RULES).then(|| format!("{} more", symbols.len() - MOST_RULES));
    let margin = symbols.is_empty().then(|| "an outer rule".to_owned());
    one_line(&named.chain(more).chain(margin).collect::<Vec<_>>().join(" and "))
}
