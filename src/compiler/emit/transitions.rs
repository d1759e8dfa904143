//! A machine's table, with rows that say where they go on what.

use super::data::{number, row};
use super::emitter::Emitter;
use super::names::ident;
use crate::compiler::machines::table::{Cell, Layout, Row, Table, TableState};
use indexmap::IndexMap;
use proc_macro2::{Ident, TokenStream};
use quote::quote;

const LONGEST_EXAMPLE: usize = 24;

/// What the comments on a table's rows say.
pub struct Legend<'a> {
    pub state: &'a dyn Fn(usize) -> String,
    /// For a cell that is no state.
    pub cell: &'a dyn Fn(Cell) -> String,
}

impl Emitter<'_> {
    /// A `Dfa`, and the item that it needs beside it.
    pub(super) fn dfa(
        &self,
        name: &Ident,
        table: &Table,
        verdict: impl Fn(u32) -> String,
    ) -> (TokenStream, TokenStream) {
        let start = number(table.offsets[0]);
        let examples = if table.layout == Layout::Dense { examples(table) } else { Vec::new() };
        let legend = Legend {
            state: &|state| examples[state].clone(),
            cell: &|cell| verdict(table.value(cell)),
        };
        let (table, cells) = self.table(name, table, &legend);
        (quote!(Dfa { start: State(#start), table: #table }), cells)
    }

    /// A `Table`, and the item that it needs beside it.
    pub(super) fn table(
        &self,
        name: &Ident,
        table: &Table,
        legend: &Legend<'_>,
    ) -> (TokenStream, TokenStream) {
        let columns = self.data.lines(
            (0..)
                .step_by(64)
                .zip(table.columns.map(u32::from).chunks(64))
                .map(|(first, columns)| format!("{} // from byte {first}", row(columns))),
        );
        let name = ident(&format!("CELLS_{name}"));
        let end = number(table.end);
        let (cells, item) = if table.layout == Layout::Dense {
            let typical = table.typical_bytes();
            let heading: String = typical
                .iter()
                .enumerate()
                .map(|(column, &byte)| format!("{column} {}, ", shown(byte)))
                .collect();
            let heading = format!(
                "// Pairs of a column and a cell. A byte of each column: {heading}{end} end"
            );
            let rows = table.rows.iter().enumerate().map(|(state, row)| {
                let pairs = row.iter().map(|&(column, cell)| match cell {
                    Cell::State(TableState(next)) => format!("{column},{}", next + 1),
                    _ => format!("{column},{}", table.value(cell)),
                });
                let pairs = pairs.collect::<Vec<_>>().join(", ");
                format!(
                    "&[{pairs}], // {} {}: {}",
                    state + 1,
                    (legend.state)(state),
                    in_words(row, &typical, legend)
                )
            });
            let rows = self.data.lines(std::iter::once(heading).chain(rows));
            let len = number(table.first_action);
            let width = number(table.end + 1);
            (
                quote!(Cells::Dense(&#name)),
                quote!(static #name: [u16; #len] = dense(#width, &[#rows]);),
            )
        } else if table.layout == Layout::Wide {
            let bytes: Vec<u8> =
                table.wide_cells().into_iter().flat_map(u16::to_le_bytes).collect();
            let bytes = self.data.bytes(&bytes);
            let height = number(table.first_action);
            (quote!(Cells::Wide(Columns { height: #height, bytes: #bytes })), quote!())
        } else {
            let cells = self.data.numbers(table.cells());
            (quote!(Cells::Sparse(#cells)), quote!())
        };
        (quote!(Table { classes: [#columns], end: #end, cells: #cells }), item)
    }
}

fn shown(byte: u8) -> String {
    if byte == b' ' {
        "␣".to_owned()
    } else {
        byte.escape_ascii().to_string()
    }
}

fn in_words(row: &Row, typical: &[u8], legend: &Legend<'_>) -> String {
    let mut by_cell: IndexMap<(Cell, bool), String> = IndexMap::new();
    for &(column, cell) in row {
        let byte = typical.get(column);
        by_cell
            .entry((cell, byte.is_none()))
            .or_default()
            .push_str(&byte.map_or("end".to_owned(), |&byte| shown(byte)));
    }
    let ways = by_cell.into_iter().map(|((cell, _), bytes)| match cell {
        Cell::State(TableState(next)) => format!("{bytes} → {}", next + 1),
        _ => format!("{bytes} → {}", (legend.cell)(cell)),
    });
    ways.collect::<Vec<_>>().join(", ")
}

/// For each state of a DFA, a shortest input that leads to it.
pub fn examples(table: &Table) -> Vec<String> {
    let typical = table.typical_bytes();
    let mut inputs: Vec<Option<Vec<u8>>> = vec![None; table.rows.len()];
    inputs[0] = Some(Vec::new());
    let mut queue = std::collections::VecDeque::from([0]);
    while let Some(state) = queue.pop_front() {
        let mut steps = table.rows[state].clone();
        steps.sort_by_key(|&(column, _)| !matches!(typical.get(column), Some(b' '..=b'~')));
        for (column, cell) in steps {
            if let (Cell::State(TableState(next)), Some(before)) = (cell, &inputs[state]) {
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
