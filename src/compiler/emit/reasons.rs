//! Says why a symbol is not on a plain table, and where the parser forks.

use super::comment::{definition, one_line};
use super::program::Program;
use crate::compiler::ir::RuleId;
use crate::compiler::machines::pushdown::{ConflictKind, LookaheadDepth};
use crate::compiler::machines::{Conflict, GaveUp, Machine};
use crate::compiler::parsing::Fork;
use indexmap::IndexSet;

const MOST_RULES: usize = 3;
const MOST_CONFLICTS: usize = 20;

/// The word for the machine of `symbol`, and its reason.
pub fn machine_of(program: &Program, symbol: RuleId) -> (&'static str, String) {
    let machine = &program.matchers.machines[symbol.0];
    let parsers = &program.parsers;
    let forks =
        parsers.for_trees[symbol.0].is_some_and(|it| parsers.all[it.parser].is_forking[it.root]);
    let of_parser = if forks { "forking" } else { "deterministic" };
    (machine.kind().unwrap_or(of_parser), place(machine) + &cause(program, machine))
}

/// The symbols that have no plain table, the start first. Of those with one cause, only the first.
pub fn slow_symbols(program: &Program) -> Vec<RuleId> {
    let mut told = IndexSet::from([String::new()]);
    let is_new =
        |symbol: &RuleId| told.insert(cause(program, &program.matchers.machines[symbol.0]));
    program.grammar.start_first().filter(is_new).collect()
}

/// A line for each conflict of the start symbol's parser, and for the rules that are worse than
/// linear.
pub fn conflicts(program: &Program) -> Vec<String> {
    if program.facts.values.is_valued[program.grammar.start] {
        return Vec::new();
    }
    let forks = Vec::from_iter(program.parsers.all.iter().flat_map(|parser| &parser.forks));
    let line = |Fork { before, token, going_on, ending, .. }: &Fork| {
        let next = token.as_ref().map_or("the end".to_owned(), |it| format!("\"{}\"", shown(it)));
        let ways = match (rules(program, going_on), rules(program, ending)) {
            (_, _) if ending.is_empty() => {
                format!("{} may go on in two ways", rules(program, going_on))
            }
            (_, ended) if going_on.is_empty() && ending.len() > 1 => {
                format!("{ended} may each end")
            }
            (_, ended) if going_on.is_empty() => format!("{ended} may end in two ways"),
            (going, ended) if going == ended => format!("{ended} may go on, or end"),
            (going, ended) => format!("{going} may go on, or {ended} may end"),
        };
        format!("the parser forks between \"{}\" and {next}, where {ways}", shown(before))
    };
    let more = forks.len().saturating_sub(MOST_CONFLICTS);
    let more = (more > 0).then(|| format!("the parser has {more} more conflicts"));
    let mut told = IndexSet::new();
    let pumped = forks.iter().flat_map(|fork| &fork.pumped).filter(|it| told.insert(&it.symbols));
    let slow = pumped.take(MOST_CONFLICTS).map(|it| {
        let [before, piece] = [&it.before, &it.piece].map(|text| shown(text));
        let symbols = rules(program, &it.symbols);
        let example = format!("\"{before}\" and then many \"{piece}\"");
        format!("parsing {symbols} can take worse than linear time, as on {example}")
    });
    forks.iter().copied().take(MOST_CONFLICTS).map(line).chain(more).chain(slow).collect()
}

fn place(machine: &Machine) -> String {
    let Machine::Forking(_, Conflict { example, .. }, _) = machine else { return String::new() };
    example.as_ref().map_or("in a long text, ".to_owned(), |text| {
        format!("at the last byte of \"{}\", ", shown(text))
    })
}

/// It is empty for a plain table.
fn cause(program: &Program, machine: &Machine) -> String {
    match machine {
        Machine::Dfa(_) | Machine::Deterministic(_) | Machine::Lexed | Machine::Search => {
            String::new()
        }
        Machine::Forking(_, Conflict { shifting, kind, .. }, depth) => {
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
            ways + budget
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
