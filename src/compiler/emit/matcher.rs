//! Each symbol's DFA or place in the pushdown automaton.

use super::comment::{comment, describe, describe_all};
use super::data::number;
use super::emitter::Emitter;
use super::names::ident;
use super::reasons::{conflicts, machine_of};
use super::transitions::Legend;
use crate::compiler::ir::RuleId;
use crate::compiler::machines::pushdown::{Action, Pushdown};
use crate::compiler::machines::table::{ActionId, Cell};
use crate::compiler::machines::Machine;
use crate::format::NAME_KEY;
use proc_macro2::{Literal, TokenStream};
use quote::quote;

const ACTIONS_PER_ROW: usize = 8;

impl Emitter<'_> {
    pub(super) fn machine(&self, symbol: RuleId) -> String {
        let matchers = &self.program.matchers;
        let machine = match (&matchers.machines[symbol.0], &matchers.pushdown) {
            (Machine::Dfa(_), _) => format!("Dfa(&{})", self.names.table("DFA", symbol)),
            (&Machine::Deterministic(state), Some(pushdown)) => {
                format!("Deterministic(&PUSHDOWN, State({}))", pushdown.table.offsets[state.0])
            }
            (&Machine::Forking(state, ..), Some(pushdown)) => {
                format!("Forking(&PUSHDOWN, State({}))", pushdown.table.offsets[state.0])
            }
            (Machine::Search, _) => "Search".to_owned(),
            _ => "Parser".to_owned(),
        };
        format!("Machine::{machine}")
    }

    pub(super) fn machines(&self) -> TokenStream {
        let grammar = &self.program.grammar;
        let machines =
            self.data.lines(grammar.symbol_ids().map(|symbol| {
                format!("{}, // {}", self.machine(symbol), describe(grammar, symbol))
            }));
        let about = comment("What matches each symbol.");
        let count = number(grammar.symbols.len());
        quote! {
            #about
            static MACHINES: [Machine; #count] = [#machines];
        }
    }

    pub(super) fn matcher_tables(&self) -> TokenStream {
        let grammar = &self.program.grammar;
        let matchers = &self.program.matchers;
        let dfas = grammar.symbol_ids().zip(&matchers.machines).filter_map(|(symbol, machine)| {
            let Machine::Dfa(dfa) = machine else { return None };
            let about = comment(&describe(grammar, symbol));
            let name = self.names.table("DFA", symbol);
            let (dfa, cells) = self.dfa(&name, &dfa.table, |_| "yes".to_owned());
            Some(quote!(#about static #name: Dfa = #dfa; #cells))
        });
        let pushdown = matchers.pushdown.as_ref().map(|pushdown| self.pushdown(pushdown));
        let names = self.symbol_names();
        let item_dfas = self.item_dfas();
        let reasons = self.data.lines(grammar.symbol_ids().map(|symbol| {
            let (kind, reason) = machine_of(self.program, symbol);
            format!("({kind:?}, {}),", Literal::string(&reason))
        }));
        let conflicts = conflicts(self.program);
        let conflict_count = number(conflicts.len());
        let conflicts =
            self.data.lines(conflicts.iter().map(|it| format!("{},", Literal::string(it))));
        let about = comment(
            "Each symbol's machine, why that is no plain table, and where the parser forks.",
        );
        let count = number(grammar.symbols.len());
        quote! {
            #(#dfas)* #item_dfas #pushdown #names
            #about
            static REASONS: [(&str, &str); #count] = [#reasons];
            static CONFLICTS: [&str; #conflict_count] = [#conflicts];
        }
    }

    fn pushdown(&self, pushdown: &Pushdown) -> TokenStream {
        let offsets = &pushdown.table.offsets;
        let (rows, gotos) = pushdown.table.overlap_gotos(&pushdown.gotos);
        let legend = Legend {
            state: &|state| match &pushdown.rules[state][..] {
                [] => "between rules".to_owned(),
                rules => format!("in {}", describe_all(&self.program.grammar, rules)),
            },
            cell: &|cell| match cell {
                Cell::Action(action) => match pushdown.action(action) {
                    Action::Push(_, next) => format!("push and {}", next.0 + 1),
                    Action::Pop(_) => "pop".to_owned(),
                    Action::Fork(..) => "fork".to_owned(),
                    Action::Accept => "yes".to_owned(),
                },
                _ => String::new(),
            },
        };
        let (table, cells) = self.table(&ident("PUSHDOWN"), &pushdown.table, &legend);
        let actions = pushdown.actions.iter().map(|action| match action {
            Action::Push(pushed, next) => {
                let pushed: Vec<usize> = pushed.iter().map(|frame| frame.0).collect();
                format!("Push(&{pushed:?},State({})),", offsets[next.0]).replace(' ', "")
            }
            Action::Pop(pop) => format!("Pop({}),", rows[pop.0]),
            Action::Fork(shift, other) => {
                format!(
                    "Fork(Cell({}),Cell({})),",
                    pushdown.table.value(*shift),
                    pushdown.table.value(*other)
                )
            }
            Action::Accept => "Accept,".to_owned(),
        });
        let actions: Vec<String> = actions.map(|action| format!("Action::{action}")).collect();
        let actions =
            self.data.lines(actions.chunks(ACTIONS_PER_ROW).enumerate().map(|(row, actions)| {
                format!(
                    "{} // from {}",
                    actions.concat(),
                    pushdown.table.value(Cell::Action(ActionId(row * ACTIONS_PER_ROW)))
                )
            }));
        let gotos = self.data.numbers(gotos);
        let first_action = number(pushdown.table.first_action);
        quote! {
            static PUSHDOWN: Pushdown = Pushdown { table: #table, first_action: #first_action, actions: &[#actions], gotos: #gotos };
            #cells
        }
    }

    fn symbol_names(&self) -> TokenStream {
        let symbols = &self.program.grammar.symbols;
        let table = &self.program.name_table;
        let names: Vec<&str> = symbols.iter().map(|symbol| symbol.name.as_str()).collect();
        let texts = self.data.words(&names, NAME_KEY);
        let slots = self.data.array(&table.slots);
        let multiplier = Literal::u64_unsuffixed(table.multiplier);
        let about = comment("The symbols' names, and the symbol in each slot of their hash table.");
        quote! {
            #about
            static NAMES: SymbolNames = SymbolNames { texts: #texts, multiplier: #multiplier, by_hash: &#slots };
        }
    }
}
