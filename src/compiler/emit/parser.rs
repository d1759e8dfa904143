//! The parsers' tables, and where each symbol starts in them.

use super::comment::{class_text, comment, describe, one_line};
use super::data::{number, row, saturated, Lists};
use super::emitter::Emitter;
use super::names::ident;
use crate::compiler::ir::Item;
use crate::compiler::machines::table::{Cell, TableState};
use crate::compiler::parsing::{
    column, Form, Gap, ParseAction, Parser, Placement, Role, Slot, Sort, Terminal, TerminalId,
    Writing,
};
use crate::format::{
    Trim, FIRST_ALTERNATIVE, FIRST_SYMBOL, FIRST_TURN, LATER_TURN, LIFTED, MAY_SKIP, TEXT, TURN,
};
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
    /// Where each symbol starts.
    pub(super) fn parsers(&self) -> TokenStream {
        let grammar = &self.program.grammar;
        let parsers = &self.program.parsers;
        let Some(starts) = parsers.for_trees.iter().copied().collect::<Option<Vec<_>>>() else {
            let message = "the grammar's tokens need a larger lexer than a table can hold";
            return quote!(compile_error!(#message););
        };
        let rows = self.data.lines(grammar.symbol_ids().zip(&starts).map(|(symbol, &start)| {
            let parser = parser_name(start.parser);
            format!("(&{parser}, {}), // {}", parsers.state(start), describe(grammar, symbol))
        }));
        let expectations = starts.chunks(MOVES_PER_ROW).map(|starts| {
            Vec::from_iter(starts.iter().map(|it| format!("&EXPECTATIONS_{},", it.parser)))
                .join(" ")
        });
        let expectations = self.data.lines(expectations);
        let about =
            comment("For each symbol: its parser, its first state, and what explains the states.");
        let count = number(grammar.symbols.len());
        quote! {
            #about
            static PARSERS: [(&Parser, u32); #count] = [#rows];
            static EXPECTATIONS: [&Expectations; #count] = [#expectations];
        }
    }

    pub(super) fn parser_tables(&self) -> TokenStream {
        let parsers = (0..self.program.parsers.all.len()).map(|index| self.parser(index));
        let comments = self.comments();
        quote!(#(#parsers)* #comments)
    }

    fn parser(&self, index: usize) -> TokenStream {
        let parser = &self.program.parsers.all[index];
        let placement = &parser.placement;
        let name = parser_name(index);
        let (lexer, lexer_cells) = self.lexer(parser, index);
        let (grid, grid_cells) = self.grid(parser, placement, &name);
        let first_action = number(placement.len);
        let actions = self.actions(parser, placement);
        let roles = self.data.numbers(
            parser
                .kinds
                .chains
                .iter()
                .flat_map(|chain| match chain.role {
                    Role::Symbol { symbol, .. } => {
                        [FIRST_SYMBOL + saturated(symbol.0), saturated(chain.inner)]
                    }
                    Role::Turn => [TURN, 0],
                    Role::Lifted => [LIFTED, 0],
                })
                .chain([TEXT, 0]),
        );
        let alternatives = self.data.numbers(
            parser
                .kinds
                .chains
                .iter()
                .map(|chain| match chain.role {
                    Role::Symbol { alternative, .. } => saturated(alternative),
                    Role::Turn | Role::Lifted => 0,
                })
                .chain([0]),
        );
        let labels = self.labels(parser);
        let implied_gap = self.data.inline(
            parser.implied_gap.map_or("None".to_owned(), |gap| format!("Some({})", test_of(gap))),
        );
        let has_empty_nodes = parser.has_empty_nodes;
        let order = match parser.lexer.sort {
            Sort::Modal { .. } => quote!(Preference::EarliestChoice),
            Sort::ContextAware | Sort::LongestMatch(_) => quote!(Preference::LongestItem),
        };
        let ranks = self.ranks(parser);
        let clashes = self.clashes(parser);
        let (shortcuts, shortcut_tables) = self.shortcuts(parser, index);
        quote! {
            static #name: Parser = Parser {
                lexer: #lexer, implied_gap: #implied_gap, grid: #grid, first_action: #first_action,
                actions: &[#actions], preference: #order, ranks: #ranks, #clashes,
                kinds: Kinds { roles: #roles, alternatives: #alternatives, labels: #labels }, has_empty_nodes: #has_empty_nodes, shortcuts: #shortcuts,
            };
            #lexer_cells
            #grid_cells
            #shortcut_tables
        }
    }

    /// An `Option<&Labels>`.
    fn labels(&self, parser: &Parser) -> TokenStream {
        let grammar = &self.program.grammar;
        if grammar.names.is_empty() {
            return quote!(None);
        }
        let mut lists = Lists::default();
        let by_kind = parser.kinds.chains.iter().flat_map(|chain| {
            let name = match chain.role {
                Role::Symbol { symbol, alternative } => {
                    grammar.as_written(symbol).get(alternative).and_then(|it| it.name)
                }
                Role::Turn | Role::Lifted => None,
            };
            let mut slots = vec![0; chain.labels.last().map_or(0, |last| last.item + 1)];
            for label in &chain.labels {
                slots[label.item] = 2 * (label.name.0 + 1) + usize::from(label.is_on_text);
            }
            [name.map_or(0, |name| name.0 + 1), lists.add(slots)]
        });
        let by_kind = self.data.numbers(by_kind.chain([0, 0]).map(saturated));
        let lists = self.data.numbers(lists.numbers);
        let names = self.data.words(&Vec::from_iter(&grammar.names), 0);
        quote!(Some(&Labels { names: #names, by_kind: #by_kind, lists: #lists }))
    }

    /// An `Option<&Shortcuts>`, and the item that it needs beside it.
    fn shortcuts(&self, parser: &Parser, index: usize) -> (TokenStream, TokenStream) {
        let Some(shortcuts) = &parser.shortcuts else { return (quote!(None), quote!()) };
        let name = ident(&format!("SHORTCUTS_{index}"));
        let table = &parser.lexer.table;
        let columns = table.columns.iter().map(|&it| it.into()).chain([table.end]);
        let height = 4 * (table.rows.len() + 1);
        let columns = self.data.array(&Vec::from_iter(columns.map(|it| saturated(it * height))));
        let lexer = shortcuts.lexer.as_flattened().iter().flat_map(|half| half.to_le_bytes());
        let lexer = self.data.bytes(&Vec::from_iter(lexer));
        let cells = self.data.bytes(&shortcuts.cells);
        let rows =
            self.data.bytes(&Vec::from_iter(shortcuts.rows.iter().flat_map(|it| it.to_le_bytes())));
        let state_shift = number(shortcuts.state_shift);
        let has_gaps = parser.productions.has_gaps();
        let about = comment("The same lexer and automaton, arranged for speed.");
        let tables = quote! {
            #about
            static #name: Shortcuts = Shortcuts {
                lexer: #lexer, columns: &#columns, cells: #cells,
                rows: #rows, state_shift: #state_shift, has_gaps: #has_gaps,
            };
        };
        (quote!(if Optional::ParserShortcuts.is_kept() { Some(&#name) } else { None }), tables)
    }

    fn ranks(&self, parser: &Parser) -> TokenStream {
        self.data.numbers(parser.productions.all.iter().flat_map(|production| {
            let alternative = match production.form {
                Form::FirstTurn => FIRST_TURN,
                Form::LaterTurn => LATER_TURN,
                Form::Alternative(nth) => FIRST_ALTERNATIVE + saturated(nth),
            };
            let absent = production.slots.iter().enumerate().filter(|slot| *slot.1 == Slot::Absent);
            [saturated(production.rank), alternative, absent.map(|(place, _)| 1 << place).sum()]
        }))
    }

    /// Two fields.
    fn clashes(&self, parser: &Parser) -> TokenStream {
        let lens = parser.productions.all.iter().map(|production| production.body.len());
        let firsts =
            Vec::from_iter(lens.scan(0, |next, len| Some(std::mem::replace(next, *next + len))));
        let clashes = || parser.clashes.iter();
        let symbols =
            self.data.numbers(clashes().map(|it| saturated(firsts[it.production] + it.index)));
        let productions = self.data.numbers(clashes().map(|it| saturated(it.forbidden)));
        quote!(clashing_symbols: #symbols, clashing_productions: #productions)
    }

    fn terminal_name(&self, parser: &Parser, terminal: TerminalId) -> String {
        let grammar = &self.program.grammar;
        let name = match &parser.productions.terminals[terminal.0] {
            Terminal::Item(Item::Text(text)) => format!("{:?}", text.written),
            Terminal::Item(Item::Class(class)) => class_text(&grammar[*class].matched),
            Terminal::Rule { rule, .. } | Terminal::Set { rule, .. } => {
                return describe(grammar, *rule)
            }
            Terminal::End | Terminal::Item(Item::Gap(_) | Item::Call(_)) => "end".to_owned(),
        };
        let mut characters = name.chars();
        let start: String = characters.by_ref().take(LONGEST_NAME).collect();
        one_line(&start) + characters.next().map_or("", |_| "…")
    }

    pub(super) fn terminal_names(&self, parser: &Parser, terminals: &[TerminalId]) -> String {
        let names =
            terminals.iter().take(MOST_NAMED).map(|&terminal| self.terminal_name(parser, terminal));
        Vec::from_iter(names.chain(terminals.get(MOST_NAMED).map(|_| "…".to_owned()))).join(" ")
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
            let mut pairs = vec![[0; 2]; placement.len];
            for (row, offset) in rows.iter().zip(&placement.offsets) {
                for &(column, cell) in row {
                    pairs[offset + column] = [column + 1, placement.value(cell)];
                }
            }
            let numbers = self.data.numbers(pairs.into_iter().flatten().map(saturated));
            return (quote!(Grid::Overlapped(Comb(#numbers))), quote!());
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
                        describe(&self.program.grammar, parser.productions.rule_of(production))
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
                    (Writing::UnitReduce(more), _) => {
 format!("ParseAction::unit_reduce({more},{column},{default_goto}),")
}
                    (Writing::Record(kind), None) => format!(
                        "ParseAction::reduce({len},{kind},{column},{default_goto},{first_symbol}),"
                    ),
                    (Writing::Record(kind), Some(Trim { start, end })) => format!(
                        "ParseAction::Copy(Reduction {{ len: {len}, kind: {kind}, column: {column}, \
                         default_goto: {default_goto}, first_symbol: {first_symbol} }}, \
                         Trim {{ start: {start}, end: {end} }}),"
                    ),
                }
            }
            ParseAction::Gap(gap, next) => {
                let gap = if parser.lexer.tested_gaps.contains(&gap) { Gap::Untested } else { gap };
                format!("ParseAction::Gap({},{}),", test_of(gap), placement.offsets[next])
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

fn test_of(gap: Gap) -> &'static str {
    match gap {
        Gap::Margin | Gap::Untested => "Label::Skip",
        Gap::Words => "Label::WordEdge",
        Gap::Tokens => "Label::TokenEdge",
    }
}
