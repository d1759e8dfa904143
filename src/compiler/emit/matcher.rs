//! Each symbol's DFA or place in the pushdown automaton, and the tables they share.

use super::comment::{comment, describe_all, rule_comment};
use super::data::{number, row, saturated};
use super::emitter::Emitter;
use crate::compiler::ir::RuleId;
use crate::compiler::machines::dfa::Dfa;
use crate::compiler::machines::pushdown::{Action, Pushdown};
use crate::compiler::machines::table::{Cell, Table};
use crate::compiler::machines::Machine;
use indexmap::IndexSet;
use proc_macro2::TokenStream;
use quote::quote;

const LONGEST_EXAMPLE: usize = 40;

impl Emitter<'_> {
    pub(super) fn matcher(&self) -> TokenStream {
        let (grammar, matchers) = (&self.program.grammar, &self.program.matchers);
        let symbols = grammar.symbol_ids().map(|symbol| self.machine(symbol));
        let machines = self.data.lines(
            grammar.symbol_ids().map(|symbol| format!("{},", self.names.table("MACHINE", symbol))),
        );
        let count = number(grammar.symbols.len());
        let pushdown = matchers
            .pushdown
            .as_ref()
            .map_or_else(|| quote!(Pushdown::NONE), |pushdown| self.pushdown(pushdown));
        let network = self.matching_network();
        let starts = self.data.numbers(matchers.starts.iter().map(|start| start.0));

        let mut byte_sets = IndexSet::new();
        let openers: Vec<u32> = matchers
            .lookahead
            .openers
            .0
            .iter()
            .map(|set| saturated(byte_sets.insert_full(set).0))
            .collect();
        // A rule's second automaton, if it has one, matches the same texts as its first.
        let openers =
            self.data.numbers(openers.iter().copied().cycle().take(self.automaton_count()));
        let byte_sets = self.data.lines(
            byte_sets.iter().map(|[a, b, c, d]| format!("[{a:#x}, {b:#x}, {c:#x}, {d:#x}],")),
        );
        let (answers, translator) = (self.answers(), self.translator());
        quote! {
            #(#symbols)*
            #answers
            static MACHINES: [Machine; #count] = [#machines];
            pub static TABLES: MatcherTables = MatcherTables {
                machines: &MACHINES,
                pushdown: #pushdown,
                network: #network,
                starts: #starts,
                openers: #openers,
                byte_sets: &[#byte_sets],
                translator: #translator,
            };
        }
    }

    fn machine(&self, symbol: RuleId) -> TokenStream {
        let matchers = &self.program.matchers;
        let (about, name) =
            (rule_comment(self.program, symbol), self.names.table("MACHINE", symbol));
        let entry = matchers.network.entry(symbol).0;
        let (note, machine) = match (&matchers.machines[symbol.0], &matchers.pushdown) {
            (Machine::Dfa(dfa), _) => {
                let dfa = self.dfa(dfa);
                (
                    format!("A DFA. In the network it starts at state {entry}."),
                    quote!(Machine::Dfa(&#dfa)),
                )
            }
            (&Machine::Deterministic(state), Some(pushdown)) => {
                let start = number(pushdown.table.offsets[state]);
                (format!("Row {start} of the pushdown automaton. In the network it starts at state {entry}."), quote!(Machine::Deterministic(#start)))
            }
            _ => (format!("The network, from state {entry}."), quote!(Machine::General)),
        };
        let note = comment(&note);
        quote! {
            #about
            #note
            const #name: Machine = #machine;
        }
    }

    pub(super) fn dfa(&self, dfa: &Dfa) -> TokenStream {
        let start = number(dfa.table.offsets[0]);
        let examples = if dfa.table.is_dense { examples(&dfa.table) } else { Vec::new() };
        let table = self.table(&dfa.table, |state| examples[state].clone());
        quote!(Dfa { start: #start, table: #table })
    }

    fn pushdown(&self, pushdown: &Pushdown) -> TokenStream {
        let offsets = &pushdown.table.offsets;
        let frames = pushdown.resumes.first().map_or(0, Vec::len);
        let table = self.table(&pushdown.table, |state| match &pushdown.places[state][..] {
            [] => "at an end of the text".to_owned(),
            rules => format!("in {}", describe_all(&self.program.grammar, rules)),
        });
        let actions =
            self.data.lines(pushdown.actions.iter().enumerate().map(|(index, action)| {
                let action = match action {
                    Action::Push(pushed, next) => format!("Push(&{pushed:?}, {})", offsets[*next]),
                    Action::Pop(pop) => format!("Pop({})", pop * frames),
                    Action::Accept => "Accept".to_owned(),
                };
                format!("Action::{action}, // {}", pushdown.table.len as usize + index)
            }));
        let resumes = self.data.numbers(
            pushdown.resumes.iter().flatten().map(|state| state.map_or(0, |state| offsets[state])),
        );
        let first_action = number(pushdown.table.len);
        quote!(Pushdown { table: #table, first_action: #first_action, actions: &[#actions], resumes: #resumes })
    }

    /// `about` describes a state, for the comment on its row.
    fn table(&self, table: &Table, about: impl Fn(usize) -> String) -> TokenStream {
        let columns = self.data.lines(table.columns.map(u32::from).chunks(32).map(row));
        let cells = table.cells();
        let cells = if table.is_dense {
            let rows = cells.chunks(table.end + 1).enumerate().map(|(index, cells)| {
                match index.checked_sub(1) {
                    Some(state) => {
                        format!("{} // {}: {}", row(cells), table.offsets[state], about(state))
                    }
                    None => format!("{} // 0: no match", row(cells)),
                }
            });
            let rows = self
                .data
                .lines(std::iter::once(format!("// columns: {}", legend(table))).chain(rows));
            quote!(Cells::Dense(&[#rows]))
        } else {
            let cells = self.data.numbers(cells);
            quote!(Cells::Sparse(#cells))
        };
        let end = number(table.end);
        quote!(Table { classes: [#columns], end: #end, cells: #cells })
    }
}

/// For each column, the byte in it that reads best.
fn typical_bytes(table: &Table) -> Vec<u8> {
    let mut typical = vec![0; table.end];
    let mut bytes: Vec<u8> = (0..=u8::MAX).rev().collect();
    bytes.sort_by_key(|byte| {
        (matches!(byte, b' '..=b'~'), byte.is_ascii_alphanumeric(), byte.is_ascii_lowercase())
    });
    for byte in bytes {
        typical[usize::from(table.columns[usize::from(byte)])] = byte;
    }
    typical
}

fn legend(table: &Table) -> String {
    let columns: String =
        typical_bytes(table).iter().map(|byte| format!("'{}' ", byte.escape_ascii())).collect();
    columns + "end"
}

/// For each state of a DFA, a shortest input that leads to it.
fn examples(table: &Table) -> Vec<String> {
    let typical = typical_bytes(table);
    let mut inputs: Vec<Option<Vec<u8>>> = vec![None; table.rows.len()];
    inputs[0] = Some(Vec::new());
    let mut queue = std::collections::VecDeque::from([0]);
    while let Some(state) = queue.pop_front() {
        let mut steps = table.rows[state].clone();
        steps.sort_by_key(|&(column, _)| !matches!(typical.get(column), Some(b' '..=b'~')));
        for (column, cell) in steps {
            if let (Cell::State(next), Some(before)) = (cell, &inputs[state]) {
                let input =
                    [&before[before.len().saturating_sub(LONGEST_EXAMPLE)..], &[typical[column]]]
                        .concat();
                if inputs[next].is_none() {
                    inputs[next] = Some(input);
                    queue.push_back(next);
                }
            }
        }
    }
    let shown = |input: Vec<u8>| {
        format!(
            "after \"{}{}\"",
            if input.len() > LONGEST_EXAMPLE { "…" } else { "" },
            input.escape_ascii()
        )
    };
    inputs.into_iter().map(|input| shown(input.unwrap_or_default())).collect()
}
