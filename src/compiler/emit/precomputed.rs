//! The tables that stand in for a generator's functions: fused automata and the cycle.

use super::comment::{comment, describe, describe_all};
use super::data::{number, saturated};
use super::emitter::Emitter;
use super::names::{ident, pick_name};
use crate::compiler::ir::{PerRule, RuleId};
use crate::compiler::sampling::finishing::Pace;
use crate::compiler::sampling::fuse::{Budget, Fused, Move};
use crate::compiler::sampling::picks::{Mode, Pick, PickTable};
use crate::compiler::sampling::tally::Tally;
use crate::format::EXPANSION_BLOCK;
use proc_macro2::{Literal, TokenStream};
use quote::quote;

const TURNS_PER_ROW: usize = 10;
const PIECES_PER_ROW: usize = 4;

impl Emitter<'_> {
    pub(super) fn precomputed(&self) -> TokenStream {
        let program = self.program;
        let grammar = &self.program.grammar;
        let mut entries = PerRule::filled(grammar, "None".to_owned());
        for &(symbol, _) in &program.fused.machines {
            entries[symbol] = format!("Some(&{})", self.names.table("FUSED", symbol));
        }
        let mut straight = TokenStream::new();
        for (symbol, code) in &program.fused.straight {
            let (entry, items) = self.straight(*symbol, code);
            entries[*symbol] = format!("Some(&{entry})");
            straight.extend(items);
        }
        let entries = self.data.lines(
            grammar
                .symbol_ids()
                .map(|symbol| format!("{}, // {}", entries[symbol], describe(grammar, symbol))),
        );
        let machines = program
            .fused
            .machines
            .iter()
            .map(|(symbol, machine)| self.fused_machine(*symbol, machine));
        let picks = program
            .fused
            .picks
            .tables
            .values()
            .enumerate()
            .map(|(index, table)| self.pick(Pick(index), table));
        let cycle = self.cycle();
        let tallies = self.tallies(program.tallies.0.iter());
        let [symbols, tally_count] = [grammar.symbols.len(), program.tallies.0.len()].map(number);
        let about_fused = comment(
            "Random generators with runs of choices fused. A row's slots pick one of its steps by the\n\
             alias method. A step has its picks, its tally, the next row, what it does to the stack,\n\
             and the row that it pushes. A piece has its text, its tally and its share of a pick.",
        );
        let about_tallies = comment("For each tally, the symbols that are expanded and how often.");
        quote! {
            #cycle
            #about_fused
            static FUSED: [Option<&dyn FusedGenerator>; #symbols] = [#entries];
            #straight
            #(#machines)*
            #(#picks)*
            #about_tallies
            static TALLIES: [Tally; #tally_count] = [#tallies];
        }
    }

    fn tallies<'a>(&self, tallies: impl Iterator<Item = &'a Tally>) -> TokenStream {
        self.data.lines(tallies.enumerate().map(|(index, tally)| {
            let pairs: Vec<String> =
                tally.0.iter().map(|(symbol, count)| format!("({},{count})", symbol.0)).collect();
            format!("&[{}], // {index}", pairs.join(","))
        }))
    }

    fn cycle(&self) -> Option<TokenStream> {
        let grammar = &self.program.grammar;
        let cycle = self.program.cycle.as_ref()?;
        let of_symbols = grammar.symbol_ids().zip(cycle.expansions.chunks(cycle.period as usize));
        let turns = self.data.lines(of_symbols.flat_map(|(symbol, expansions)| {
            (0..).step_by(TURNS_PER_ROW).zip(expansions.chunks(TURNS_PER_ROW)).map(
                move |(k, expansions)| {
                    let entries = expansions.iter().map(|entry| match entry {
                        Some(expansion) => format!("{},{}, ", expansion.text, expansion.next),
                        None => "NO_TEXT,0, ".to_owned(),
                    });
                    format!(
                        "{}// {} from k = {k}",
                        entries.collect::<String>(),
                        describe(grammar, symbol)
                    )
                },
            )
        }));
        let texts: Vec<&str> = cycle.texts.iter().map(|(text, _)| text.as_str()).collect();
        let period = number(cycle.period);
        let texts = self.data.words(&texts, EXPANSION_BLOCK);
        let tallies = self.tallies(cycle.texts.iter().map(|(_, tally)| tally));
        let about = comment(&format!("`%choice global` repeats after {period} choices. A turn is a text's number and the next k."));
        Some(quote! {
            #about
            static CYCLE: Cycle = Cycle { period: #period, turns: &[#turns], texts: #texts, tallies: &[#tallies] };
        })
    }

    fn pick(&self, pick: Pick, table: &PickTable) -> TokenStream {
        let pieces: Vec<String> = table
            .pieces
            .iter()
            .map(|piece| {
                format!(
                    "piece({},{},{}),",
                    Literal::string(&piece.text),
                    piece.tally.0,
                    piece.slots
                )
            })
            .collect();
        let pieces = match pieces.len() {
            ..=PIECES_PER_ROW => {
                self.data.inline(pieces.join(" ").trim_end_matches(',').to_owned())
            }
            _ => self.data.lines(pieces.chunks(PIECES_PER_ROW).map(|row| row.join(" "))),
        };
        let about = (!table.origins.is_empty()).then(|| comment(&self.origins(&table.origins)));
        let name = ident(&pick_name(pick));
        let slots = number(table.pieces.iter().map(|piece| piece.slots).sum::<usize>());
        quote! {
            #about
            static #name: [&Piece; #slots] = slots(&[#pieces]);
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
        let finishing = number(machine.states * Mode::COUNT);
        let (paces, steering, budget) = match machine.budget {
            Budget::None => (1, quote!(Unsteered), quote!(Unsteered)),
            Budget::NearLimit | Budget::Random => {
                let is_random = machine.budget == Budget::Random;
                (2, quote!(Budget), quote!(Budget { finishing: #finishing, is_random: #is_random }))
            }
        };
        let mut rows = vec![vec!["&[],".to_owned(); Mode::COUNT]; paces * machine.states];
        let mut moves = Vec::new();
        let mut first = 0;
        for row in &machine.rows {
            let slots: Vec<String> = (alias_slots(&row.moves).into_iter().enumerate())
                .map(|(own, (threshold, other))| {
                    format!("({threshold},[{},{}])", first + own, first + other)
                })
                .collect();
            let (state, pace) = match row.pace {
                Pace::Free => (row.state, ""),
                Pace::Finishing => (machine.states + row.state, ", finishing"),
            };
            rows[state][row.mode.index()] = format!("&[{}],", slots.join(","));
            let number = state * Mode::COUNT + row.mode.index();
            moves.push(format!(
                "// Row {number}{pace}, from step {first} on. {}",
                self.origins(&row.origins)
            ));
            moves.extend(row.moves.iter().map(|step| move_row(step, picks)));
            first += row.moves.len();
        }
        let about = comment(&format!(
            "Random {}, fused with the rules below it.",
            describe(&self.program.grammar, symbol)
        ));
        let name = self.names.table("FUSED", symbol);
        let picks = number(picks);
        let room = number(saturated(machine.room));
        let start = number(machine.rows[0].mode.index());
        let rows = self.data.lines(
            rows.iter()
                .zip((0..).step_by(Mode::COUNT))
                .map(|(modes, row)| format!("{} // from row {row}", modes.concat())),
        );
        let moves = self.data.lines(moves);
        quote! {
            #about
            static #name: Fused<#steering, #picks> = Fused { steering: #budget, room: #room, start: #start, rows: &[#rows], moves: &[#moves] };
        }
    }
}

fn move_row(step: &Move, picks: usize) -> String {
    let own = step.picks.iter().map(|&pick| format!("&{}", pick_name(pick)));
    let picks: Vec<String> =
        own.chain(std::iter::repeat("NOTHING".to_owned())).take(picks).collect();
    let top = step.pushes.last().unwrap_or(&0);
    let depth = step.pushes.len() as i8 - 1;
    format!(
        "step([{}],{},{},{depth},{}),",
        picks.join(","),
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
