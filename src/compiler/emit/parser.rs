//! The parsers' tables, and where each symbol starts in them.

use super::comment::{class_text, comment, describe, one_line};
use super::data::{number, row, saturated};
use super::emitter::Emitter;
use super::names::ident;
use super::transitions::{examples, Legend};
use crate::compiler::ir::{Gap, Item};
use crate::compiler::machines::table::{ActionId, Cell, Layout, TableState};
use crate::compiler::parsing::Placement;
use crate::compiler::parsing::{
    column, Accept, ParseAction, Parser, Role, Terminal, TerminalId, Writing,
};
use crate::format::{Trim, BLANKS, FIRST_SYMBOL, LIFTED, MAY_SKIP, TURN};
use indexmap::IndexMap;
use proc_macro2::{Ident, TokenStream};
use quote::quote;

/// The rows of a larger table are only numbered.
const MOST_DESCRIBED: usize = 300;
/// A comment names so many terminals that do the same.
const MOST_NAMED: usize = 4;
const LONGEST_NAME: usize = 24;
const MOVES_PER_ROW: usize = 6;

pub fn parser_name(index: usize) -> Ident {
    ident(&format!("PARSER_{index}"))
}

impl Emitter<'_> {
    /// For each symbol, the number of its parser and the state where its texts start.
    pub(super) fn parser_starts(&self) -> Vec<Option<(usize, usize)>> {
        let mut starts = vec![None; self.program.grammar.symbols.len()];
        for (index, parser) in self.program.parsers.0.iter().enumerate() {
            for (root, &offset) in parser.roots.iter().zip(&parser.placement.offsets) {
                starts[root.0] = Some((index, offset));
            }
        }
        starts
    }

    pub(super) fn parser_tables(&self) -> TokenStream {
        let grammar = &self.program.grammar;
        let Some(starts) = self.parser_starts().into_iter().collect::<Option<Vec<_>>>() else {
            return quote!(compile_error!("the grammar has more fixed text than a parser's table can hold"););
        };
        let starts =
            self.data.lines(grammar.symbol_ids().zip(starts).map(|(symbol, (parser, state))| {
                format!("(&{}, {state}), // {}", parser_name(parser), describe(grammar, symbol))
            }));
        let parsers = (0..self.program.parsers.0.len()).map(|index| self.parser(index));
        let about = comment("What finds the derivations of each symbol, and from which state.");
        let count = number(grammar.symbols.len());
        quote! {
            #about
            static PARSERS: [(&Parser, u32); #count] = [#starts];
            #(#parsers)*
        }
    }

    fn parser(&self, index: usize) -> TokenStream {
        let parser = &self.program.parsers.0[index];
        let placement = &self.program.parsers.0[index].placement;
        let name = parser_name(index);
        let (lexer, lexer_cells) = self.lexer(parser, index);
        let (grid, grid_cells) = self.grid(parser, placement, &name);
        let first_action = number(placement.len);
        let actions = self.actions(parser, placement);
        let roles =
            self.data.numbers(parser.kinds.chains.iter().flat_map(|chain| match chain.role {
                Role::Symbol { symbol, .. } => {
                    [FIRST_SYMBOL + saturated(symbol.0), saturated(chain.inner)]
                }
                Role::Turn => [TURN, 0],
                Role::Lifted => [LIFTED, 0],
            }));
        let alternatives =
            self.data.numbers(parser.kinds.chains.iter().map(|chain| match chain.role {
                Role::Symbol { alternative, .. } => saturated(alternative),
                Role::Turn | Role::Lifted => 0,
            }));
        let index = number(index);
        quote! {
            static #name: Parser = Parser {
                number: #index, lexer: #lexer, grid: #grid, first_action: #first_action, actions: &[#actions], roles: #roles, alternatives: #alternatives,
            };
            #lexer_cells
            #grid_cells
        }
    }

    fn terminal_name(&self, parser: &Parser, terminal: TerminalId) -> String {
        let grammar = &self.program.grammar;
        let name = match &parser.productions.terminals[terminal.0] {
            Terminal::Item(Item::Text(text)) => format!("{:?}", text.written),
            Terminal::Item(Item::Class(class)) => class_text(&grammar[*class].matched),
            Terminal::Rule { rule, .. } => return describe(grammar, *rule),
            Terminal::End | Terminal::Item(Item::Gap(_) | Item::Call(_)) => "end".to_owned(),
        };
        let mut characters = name.chars();
        let start: String = characters.by_ref().take(LONGEST_NAME).collect();
        one_line(&start) + characters.next().map_or("", |_| "…")
    }

    fn terminal_names(&self, parser: &Parser, terminals: &[TerminalId]) -> String {
        let names =
            terminals.iter().take(MOST_NAMED).map(|&terminal| self.terminal_name(parser, terminal));
        Vec::from_iter(names.chain(terminals.get(MOST_NAMED).map(|_| "…".to_owned()))).join(" ")
    }

    /// A `Lexer`, and the item that it needs beside it.
    fn lexer(&self, parser: &Parser, index: usize) -> (TokenStream, TokenStream) {
        let table = &parser.lexer.table;
        let mut numbers = Vec::new();
        let mut by_place = IndexMap::new();
        for accept @ Accept { tokens, next, longer } in &parser.lexer.accepts {
            by_place.insert(Cell::Action(ActionId(numbers.len())), accept);
            numbers.extend([next.map_or(0, |next| table.offsets[next] as usize), tokens.len()]);
            numbers.extend(tokens.iter().flat_map(|token| {
                [
                    column(token.0),
                    parser.kinds.of_terminals[token.0 .0].clone().nth(token.1).unwrap_or(0),
                ]
            }));
            numbers.push(longer.len());
            numbers.extend(longer.iter().copied().map(column));
        }
        let examples = if table.layout == Layout::Dense { examples(table) } else { Vec::new() };
        let legend = Legend {
            state: &|state| examples[state].clone(),
            cell: &|cell| {
                let Accept { tokens, next, .. } = by_place[&cell];
                let names = self
                    .terminal_names(parser, &Vec::from_iter(tokens.iter().map(|token| token.0)));
                next.map_or(names.clone(), |next| format!("{names} or {}", next + 1))
            },
        };
        let starts = |blank: u8| {
            [table]
                .into_iter()
                .chain(&self.program.matchers.comments)
                .any(|table| table.cell(TableState::FIRST, Some(blank)).is_some())
        };
        let passed = BLANKS.map(|blank| blank as u8).into_iter().filter(|&blank| !starts(blank));
        let passed_blanks = number(passed.fold(0u64, |bits, blank| bits | 1 << blank));
        let blanks_are_both = parser.lexer.takes_blanks && parser.productions.has_gaps();
        let [start, first_accept] = [table.offsets[0], table.first_action].map(number);
        let accepts = self.data.numbers(numbers.into_iter().map(saturated));
        let (table, cells) = self.table(&ident(&format!("LEXER_{index}")), table, &legend);
        let lexer = quote! {
            Lexer { start: #start, table: #table, first_accept: #first_accept, accepts: #accepts, passed_blanks: #passed_blanks, blanks_are_both: #blanks_are_both, comments: &COMMENTS }
        };
        (lexer, cells)
    }

    /// A `Grid`, and the item that it needs beside it.
    fn grid(
        &self,
        parser: &Parser,
        placement: &Placement,
        name: &Ident,
    ) -> (TokenStream, TokenStream) {
        let rows = &parser.automaton.rows;
        if !placement.is_full {
            let mut numbers = vec![0];
            for row in rows {
                numbers.push(row.len());
                numbers
                    .extend(row.iter().flat_map(|&(column, cell)| [column, placement.value(cell)]));
            }
            let numbers = self.data.numbers(numbers.into_iter().map(saturated));
            return (quote!(Grid::Listed(Lists(#numbers))), quote!());
        }
        let lines = rows.iter().enumerate().map(|(state, cells)| {
            let pairs = cells.iter().flat_map(|&(column, cell)| match cell {
                Cell::State(TableState(next)) => [column, next + 1],
                _ => [column, placement.value(cell)],
            });
            let words = if rows.len() <= MOST_DESCRIBED {
                format!(": {}", self.moves_in_words(parser, cells))
            } else {
                String::new()
            };
            format!("&[{}], // {}{words}", row(&Vec::from_iter(pairs.map(saturated))), state + 1)
        });
        let lines = self
            .data
            .lines(std::iter::once("// Pairs of a column and a cell.".to_owned()).chain(lines));
        let name = ident(&format!("CELLS_{name}"));
        let len = number(placement.len);
        let width = number(parser.automaton.width + 1);
        (
            quote!(Grid::Full(Rows(&#name))),
            quote!(static #name: [u16; #len] = dense(#width, &[#lines]);),
        )
    }

    fn moves_in_words(&self, parser: &Parser, cells: &[(usize, Cell)]) -> String {
        let first = column(TerminalId::END);
        let mut by_cell = IndexMap::<Cell, Vec<TerminalId>>::new();
        let is_move = |cell: &&(usize, Cell)| {
            cell.0 != MAY_SKIP as usize && cell.0 < first + parser.productions.terminals.len()
        };
        for &(column, cell) in cells.iter().filter(is_move) {
            by_cell.entry(cell).or_default().extend(column.checked_sub(first).map(TerminalId));
        }
        let moves = by_cell.into_iter().map(|(cell, terminals)| {
            let what = match cell {
                Cell::Action(action) => match parser.automaton.actions[action.0] {
                    ParseAction::Reduce(production) => format!(
                        "end {}",
                        describe(&self.program.grammar, parser.productions.all[production].rule)
                    ),
                    ParseAction::Gap(_, next) => format!("gap and {}", next + 1),
                    ParseAction::Enter(next) => format!("enter {}", next + 1),
                    ParseAction::Fork(..) => "fork".to_owned(),
                    ParseAction::Accept => "yes".to_owned(),
                },
                Cell::State(TableState(next)) => (next + 1).to_string(),
                Cell::Verdict(_) => String::new(),
            };
            if terminals.is_empty() {
                what
            } else {
                format!("{} → {what}", self.terminal_names(parser, &terminals))
            }
        });
        Vec::from_iter(moves).join("; ")
    }

    fn actions(&self, parser: &Parser, placement: &Placement) -> TokenStream {
        let automaton = &parser.automaton;
        let mut symbols = 0;
        let mut code = |action: &ParseAction| match *action {
            ParseAction::Reduce(index) => {
                let production = &parser.productions.all[index];
                let len = production.body.len();
                let goto = automaton.gotos[production.head.0];
                let column = goto.column;
                let default_goto = placement.offsets[goto.default_goto];
                let first_symbol = symbols;
                symbols += len;
                match (parser.kinds.of_productions[index], production.trim) {
                    (Writing::UnitReduce(more), _) => format!("ParseAction::unit_reduce({more},{column},{default_goto}),"),
                    (Writing::Record(kind), None) => format!("ParseAction::reduce({len},{kind},{column},{default_goto},{first_symbol}),"),
                    (Writing::Record(kind), Some(Trim { start, end })) => format!(
                        "ParseAction::Copy(Reduction {{ len: {len}, kind: {kind}, column: {column}, default_goto: {default_goto}, first_symbol: {first_symbol} }}, Trim {{ start: {start}, end: {end} }}),"
                    ),
                }
            }
            ParseAction::Gap(gap, next) if parser.lexer.tested_gaps.contains(&gap) => {
                format!("ParseAction::Gap(Label::Skip,{}),", placement.offsets[next])
            }
            ParseAction::Gap(Gap::Words, next) => {
                format!("ParseAction::Gap(Label::WordEdge,{}),", placement.offsets[next])
            }
            ParseAction::Gap(Gap::Tokens, next) => {
                format!("ParseAction::Gap(Label::TokenEdge,{}),", placement.offsets[next])
            }
            ParseAction::Enter(next) => format!("ParseAction::Enter({}),", placement.offsets[next]),
            ParseAction::Fork(one, other) => {
                format!("ParseAction::Fork({},{}),", placement.value(one), placement.value(other))
            }
            ParseAction::Accept => "ParseAction::Accept,".to_owned(),
        };
        let actions: Vec<String> = automaton.actions.iter().map(&mut code).collect();
        let rows = actions.chunks(MOVES_PER_ROW).enumerate().map(|(row, actions)| {
            format!("{} // from {}", actions.concat(), placement.len + row * MOVES_PER_ROW)
        });
        self.data.lines(rows)
    }
}
