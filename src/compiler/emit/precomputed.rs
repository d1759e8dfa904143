//! The tables that stand in for a generator's functions: fused automata and the cycle.

use super::comment::{comment, describe, describe_all};
use super::data::{number, saturated};
use super::emitter::Emitter;
use super::names::ident;
use crate::compiler::ir::RuleId;
use crate::compiler::sampling::fuse::{Fused, Move};
use crate::compiler::sampling::picks::{Mode, Pick, PickTable};
use crate::format::PIECE_BLOCK;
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
        let picks = fused
            .picks
            .tables
            .values()
            .enumerate()
            .map(|(index, table)| self.pick(Pick(index), table));
        Some(quote!(#(#machines)* #(#picks)*))
    }

    fn pick(&self, pick: Pick, table: &PickTable) -> TokenStream {
        let pieces = self.data.lines(table.pieces.iter().map(|piece| {
            let (text, padding) =
                (piece.text.as_bytes().escape_ascii(), " ".repeat(PIECE_BLOCK - piece.text.len()));
            format!(
                "(Piece(*b\"{text}{padding}\", {}, {}), {}),",
                piece.text.len(),
                piece.tally.0,
                piece.slots
            )
        }));
        let about = comment(&format!(
            "{}: each piece, and its share of the slots.",
            self.origins(&table.origins)
        ));
        let list = ident(&format!("PIECES_{}", pick.0));
        let (name, slots) = (
            ident(&pick_name(pick)),
            number(table.pieces.iter().map(|piece| piece.slots).sum::<usize>()),
        );
        quote! {
            #about
            static #list: &[(Piece, usize)] = &[#pieces];
            static #name: [&Piece; #slots] = slots(#list);
        }
    }

    fn origins(&self, rules: &[RuleId]) -> String {
        if rules.is_empty() {
            return "Fixed text".to_owned();
        }
        format!("From {}", describe_all(&self.program.grammar, rules))
    }

    fn fused_machine(&self, symbol: RuleId, machine: &Fused) -> TokenStream {
        let picks = machine
            .rows
            .iter()
            .flat_map(|row| &row.moves)
            .map(|step| step.picks.len())
            .max()
            .unwrap_or(0);
        let mut rows = vec![vec!["&[],".to_owned(); Mode::COUNT]; machine.states];
        let (mut moves, mut first) = (Vec::new(), 0);
        for row in &machine.rows {
            let slots: Vec<String> = (alias_slots(&row.moves).into_iter().enumerate())
                .map(|(own, (threshold, other))| {
                    format!("AliasSlot({threshold}, [{}, {}])", first + own, first + other)
                })
                .collect();
            rows[row.state][row.mode.index()] = format!("&[{}],", slots.join(", "));
            let number = row.state * Mode::COUNT + row.mode.index();
            moves.push(format!(
                "// Row {number}, from move {first} on. {}",
                self.origins(&row.origins)
            ));
            moves.extend(row.moves.iter().map(|step| move_row(step, picks)));
            first += row.moves.len();
        }
        let about = comment(&format!(
            "Random {}, fused with the rules below it.",
            describe(&self.program.grammar, symbol)
        ));
        let (name, picks) = (self.names.table("FUSED", symbol), number(picks));
        let is_flat = machine.rows[0]
            .moves
            .iter()
            .all(|step| step.pushes.is_empty() && step.longest as u64 <= machine.room);
        let (room, start) = (number(saturated(machine.room)), number(machine.rows[0].mode.index()));
        let (rows, moves) =
            (self.data.lines(rows.iter().map(|modes| modes.join(" "))), self.data.lines(moves));
        quote! {
            #about
            static #name: Fused<#picks> = Fused { room: #room, is_flat: #is_flat, start: #start, rows: &[#rows], moves: &[#moves] };
        }
    }
}

fn pick_name(pick: Pick) -> String {
    format!("PICK_{}", pick.0)
}

fn move_row(step: &Move, picks: usize) -> String {
    let own = step.picks.iter().map(|&pick| format!("&{}", pick_name(pick)));
    let picks: Vec<String> =
        own.chain(std::iter::repeat("NOTHING".to_owned())).take(picks).collect();
    let (top, depth) = (step.pushes.last().unwrap_or(&0), step.pushes.len() as i8 - 1);
    format!(
        "Move {{ picks: [{}], tally: {}, next: {}, depth: {depth}, waiting: {} }},",
        picks.join(", "),
        step.tally.0,
        top * Mode::COUNT + step.mode.index(),
        if depth > 0 { step.pushes[0] * Mode::COUNT } else { 0 },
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
