//! The tables that stand in for a generator's functions: fused automata and the cycle.

use super::comment::{comment, describe, describe_all};
use super::data::{number, row, saturated};
use super::Emitter;
use crate::compiler::ir::RuleId;
use crate::compiler::optimise::fuse::{Fused, Move};
use crate::compiler::optimise::picks::{Mode, Pick, PickTable, BLOCK};
use proc_macro2::TokenStream;
use quote::quote;

impl Emitter<'_> {
    pub(super) fn tallies(&self) -> TokenStream {
        self.data.lines(self.program.tallies.0.iter().map(|tally| {
            let pairs: Vec<String> =
                tally.0.iter().map(|(symbol, count)| format!("({}, {count})", symbol.0)).collect();
            format!("&[{}],", pairs.join(", "))
        }))
    }

    pub(super) fn cycle(&self) -> Option<TokenStream> {
        let (grammar, cycle) = (&self.program.grammar, self.program.cycle.as_ref()?);
        let of_symbols = grammar.symbol_ids().zip(cycle.expansions.chunks(cycle.period as usize));
        let expansions = self.data.lines(of_symbols.flat_map(|(symbol, expansions)| {
            let rows = expansions.chunks(8).map(|expansions| {
                let entries = expansions.iter().map(|entry| match entry {
                    Some(expansion) => {
                        format!("Expansion({}, {}),", expansion.next, expansion.tally.0)
                    }
                    None => "Expansion::NONE,".to_owned(),
                });
                entries.collect::<Vec<_>>().join(" ")
            });
            std::iter::once(format!("// {}", describe(grammar, symbol))).chain(rows)
        }));
        let texts: Vec<&str> = cycle
            .expansions
            .iter()
            .map(|entry| entry.as_ref().map_or("", |expansion| &expansion.text))
            .collect();
        let (period, texts) = (number(cycle.period), self.data.words(&texts));
        let about = comment(&format!("`%choice global` repeats after {period} choices. This is each symbol's expansion at each k."));
        Some(quote! {
            #about
            static CYCLE: Cycle = Cycle { period: #period, expansions: &[#expansions], texts: #texts };
        })
    }

    pub(super) fn fused(&self) -> Option<TokenStream> {
        let fused = Some(&self.program.fused).filter(|fused| !fused.machines.is_empty())?;
        let machines =
            fused.machines.iter().map(|(symbol, machine)| self.fused_machine(*symbol, machine));
        let (mut slots, mut pieces, mut piece_count) = (Vec::new(), Vec::new(), 0);
        for table in fused.picks.tables.values() {
            let heading = self.pick_heading(table);
            pieces.push(heading.clone());
            slots.push(heading);
            let mut indices = Vec::new();
            for piece in &table.pieces {
                let (text, padding) =
                    (piece.text.as_bytes().escape_ascii(), " ".repeat(BLOCK - piece.text.len()));
                pieces.push(format!(
                    "Piece(*b\"{text}{padding}\", {}, {}),",
                    piece.text.len(),
                    piece.tally.0
                ));
                indices.extend(std::iter::repeat_n(saturated(piece_count), piece.slots));
                piece_count += 1;
            }
            slots.extend(indices.chunks(32).map(row));
        }
        let slot_count =
            number(fused.picks.tables.values().map(|table| table.pick.count).sum::<usize>());
        let (piece_count, slots, pieces) =
            (number(piece_count), self.data.lines(slots), self.data.lines(pieces));
        let about_slots =
            comment("Indices into `PIECES`, each repeated in proportion to its probability.");
        Some(quote! {
            #(#machines)*
            #about_slots
            static SLOTS: [u16; #slot_count] = [#slots];
            static PIECES: [Piece; #piece_count] = [#pieces];
        })
    }

    fn pick_heading(&self, table: &PickTable) -> String {
        let origins = describe_all(&self.program.grammar, &table.origins);
        format!(
            "// Pick({}, {}): {}",
            table.pick.first,
            table.pick.count,
            if origins.is_empty() { "fixed text" } else { &origins }
        )
    }

    fn fused_machine(&self, symbol: RuleId, machine: &Fused) -> TokenStream {
        let grammar = &self.program.grammar;
        let picks = machine
            .rows
            .iter()
            .flat_map(|row| &row.moves)
            .map(|step| step.picks.len())
            .max()
            .unwrap_or(0);
        let mut rows = vec![["Row(0, 0),"; Mode::COUNT].map(str::to_owned); machine.states];
        let (mut aliases, mut moves, mut first) = (Vec::new(), Vec::new(), 0);
        for row in &machine.rows {
            rows[row.state][row.mode.index()] = format!("Row({first}, {}),", row.moves.len());
            let origins = describe_all(grammar, &row.origins);
            moves.push(format!(
                "// Row({first}, {}): {}",
                row.moves.len(),
                if origins.is_empty() { "fixed text" } else { &origins }
            ));
            moves.extend(row.moves.iter().map(|step| move_row(step, picks)));
            let slots: Vec<String> = (alias_slots(&row.moves).into_iter().enumerate())
                .map(|(own, (threshold, other))| {
                    format!("AliasSlot({threshold}, [{}, {}]),", first + own, first + other)
                })
                .collect();
            aliases.extend(slots.chunks(4).map(|slots| slots.join(" ")));
            first += row.moves.len();
        }
        let about = comment(&format!(
            "Random {}, fused with the rules below it.",
            describe(grammar, symbol)
        ));
        let (name, picks) = (self.names.table("FUSED", symbol), number(picks));
        let (room, start) = (number(saturated(machine.room)), number(machine.rows[0].mode.index()));
        let rows = self.data.lines(rows.iter().map(|modes| modes.join(" ")));
        let (aliases, moves) = (self.data.lines(aliases), self.data.lines(moves));
        quote! {
            #about
            static #name: Fused<#picks> = Fused {
                room: #room, start: #start, rows: &[#rows], aliases: &[#aliases], moves: &[#moves], slots: &SLOTS, pieces: &PIECES,
            };
        }
    }
}

fn move_row(step: &Move, picks: usize) -> String {
    let padded = step.picks.iter().copied().chain(std::iter::repeat(Pick::EMPTY)).take(picks);
    let picks: Vec<String> =
        padded.map(|pick| format!("Pick({}, {})", pick.first, pick.count)).collect();
    let [below, above] =
        [0, 1].map(|index| step.pushes.get(index).map_or(0, |state| state * Mode::COUNT));
    format!(
        "Move {{ picks: [{}], tally: {}, states: [{below}, {above}], pushes: {}, mode: {} }},",
        picks.join(", "),
        step.tally.0,
        step.pushes.len(),
        step.mode.index(),
    )
}

/// Vose's construction for the alias method: for each move, the part of its slot
/// that it keeps, out of 2^32, and the move that gets the rest.
fn alias_slots(moves: &[Move]) -> Vec<(u32, usize)> {
    let mut share: Vec<f64> =
        moves.iter().map(|step| step.probability * moves.len() as f64).collect();
    let mut slots: Vec<(u32, usize)> = (0..moves.len()).map(|own| (0, own)).collect();
    let (mut small, mut large): (Vec<usize>, Vec<usize>) =
        (0..moves.len()).partition(|&own| share[own] < 1.0);
    while let (Some(own), Some(&other)) = (small.pop(), large.last()) {
        slots[own] = ((share[own] * 4_294_967_296.0) as u32, other);
        share[other] -= 1.0 - share[own];
        if share[other] < 1.0 {
            small.extend(large.pop());
        }
    }
    slots
}
