//! The tables of a parser's lexer.

use super::data::{number, saturated, Lists};
use super::emitter::Emitter;
use super::names::ident;
use super::parser::parser_name;
use super::transitions::{examples, Legend};
use crate::compiler::ir::{Effect, ModeChange};
use crate::compiler::machines::table::{Cell, Layout};
use crate::compiler::parsing::{column, Accept, Lexed, Outcome, Parser, Sort};
use crate::format::{
    FIRST_TYPE, NO_COLUMN, POP_MODE, PUSH_MODE, READ_MORE, SET_MODE, SKIP_TEXT, TOO_DEEP,
};
use proc_macro2::TokenStream;
use quote::quote;
use std::ops::Range;

impl Emitter<'_> {
    /// The DFAs of the `%skip` symbols.
    pub(super) fn comments(&self) -> TokenStream {
        if !self.program.parsers.all.iter().any(|parser| self.skips_comments(parser)) {
            return TokenStream::new();
        }
        let tables = self.program.matchers.comments.iter().enumerate();
        let dfa = |(index, table)| {
            self.dfa(&ident(&format!("SKIP_{index}")), table, |_| "skipped".to_owned())
        };
        let (comments, cells): (Vec<_>, Vec<_>) = tables.map(dfa).unzip();
        let count = number(comments.len());
        quote!(static COMMENTS: [Dfa; #count] = [#(#comments),*]; #(#cells)*)
    }

    fn skips_comments(&self, parser: &Parser) -> bool {
        parser.lexer.blanks.0 != 0 && !self.program.matchers.comments.is_empty()
    }

    /// A `Lexer`, and the item that it needs beside it.
    pub(super) fn lexer(&self, parser: &Parser, index: usize) -> (TokenStream, TokenStream) {
        let lexer = &parser.lexer;
        let table = &lexer.table;
        let mut lists = Lists::default();
        let mut accepts = Vec::new();
        for Accept { tokens, next, mark, reachable, .. } in &lexer.accepts {
            let token = |&(lexed, alternative): &(Lexed, usize)| match lexed {
                Lexed::Terminal(it) => [column(it), parser.kinds.of_token(it, alternative)],
                Lexed::Skipped | Lexed::Foreign => [terminal_of(lexed), 0],
            };
            accepts.extend([next.map_or(0, |next| table.offsets[next] as usize), *mark as usize]);
            accepts.push(lists.add(tokens.iter().flat_map(token)));
            accepts.push(lists.add(reachable.iter().copied().map(terminal_of)));
        }
        let examples = if table.layout == Layout::Dense { examples(table) } else { Vec::new() };
        let legend = Legend {
            state: &|state| {
                if state == 1 {
                    "between tokens".to_owned()
                } else {
                    examples[state].clone()
                }
            },
            cell: &|cell| match cell {
                Cell::Action(action) => self.accept_in_words(parser, &lexer.accepts[action.0]),
                _ => String::new(),
            },
        };
        let [start, first_accept] = [table.offsets[0], table.first_action].map(number);
        let accepts = self.data.numbers(accepts.into_iter().map(saturated));
        let scanning = self.scanning(parser, &mut lists);
        let lists = self.data.numbers(lists.numbers);
        let blanks = number(lexer.blanks.0);
        let (table, cells) = self.table(&ident(&format!("LEXER_{index}")), table, &legend);
        let lexer = quote! {
            Lexer {
                start: #start, table: #table,
                first_accept: #first_accept, accepts: #accepts, lists: #lists,
                blanks: Blanks(#blanks), scanning: #scanning,
            }
        };
        (lexer, cells)
    }

    fn accept_in_words(&self, parser: &Parser, Accept { tokens, next, .. }: &Accept) -> String {
        let own = tokens.iter().filter_map(|token| match token.0 {
            Lexed::Terminal(terminal) => Some(terminal),
            Lexed::Skipped | Lexed::Foreign => None,
        });
        let names = self.terminal_names(parser, &Vec::from_iter(own));
        let names = if names.is_empty() { "no token".to_owned() } else { names };
        next.map_or(names.clone(), |next| format!("{names} or {}", next + 1))
    }

    /// The runtime's list of them.
    fn commands(&self, outcome: Option<Outcome>) -> Vec<usize> {
        let pattern = match outcome.zip(self.program.grammar.antlr.as_ref()) {
            Some((Outcome::Pattern(index), antlr)) => &antlr.patterns[index],
            Some((Outcome::TooDeep, _)) => return vec![TOO_DEEP as usize],
            None => return Vec::new(),
        };
        let effect = match pattern.effect {
            Effect::Skip => SKIP_TEXT as usize,
            Effect::More => READ_MORE as usize,
            Effect::Token(token) => FIRST_TYPE as usize + token.0,
        };
        let changes = pattern.changes.iter().map(|change| match change {
            ModeChange::Pop => POP_MODE as usize,
            ModeChange::Push(mode) => PUSH_MODE as usize + 2 * mode,
            ModeChange::Set(mode) => SET_MODE as usize + 2 * mode,
        });
        [effect].into_iter().chain(changes).collect()
    }

    fn scanning(&self, parser: &Parser, lists: &mut Lists) -> TokenStream {
        let parsers = &self.program.parsers;
        let lexer = &parser.lexer;
        let nested = match &lexer.sort {
            Sort::ContextAware => {
                let comments =
                    if self.skips_comments(parser) { quote!(COMMENTS) } else { quote!([]) };
                return quote!(Scanning::ContextAware(&#comments));
            }
            Sort::Modal { starts, .. } => {
                let commands = lexer.accepts.iter().map(|it| lists.add(self.commands(it.outcome)));
                let commands = self.data.numbers(commands.map(saturated));
                let starts =
                    starts.iter().map(|&it| [lexer.table.offsets[it], saturated(4 * (it + 1))]);
                let starts = self.data.numbers(starts.flatten());
                return quote!(Scanning::Modal(&Modes { starts: #starts, commands: #commands }));
            }
            Sort::LongestMatch(nested) => nested,
        };
        let nested = self.data.lines(nested.iter().filter_map(|&(symbol, lexed)| {
            let start = parsers.for_prefix[symbol.0]?;
            Some(format!(
                "Nested {{ parser: &{}, start: {}, terminal: {}, kinds: &{:?} }},",
                parser_name(start.parser),
                parsers.state(start),
                terminal_of(lexed),
                Vec::from_iter(kinds_of(parser, lexed)),
            ))
        }));
        quote!(Scanning::LongestMatch(&[#nested]))
    }
}

fn terminal_of(lexed: Lexed) -> usize {
    match lexed {
        Lexed::Skipped => 0,
        Lexed::Foreign => NO_COLUMN as usize,
        Lexed::Terminal(terminal) => column(terminal),
    }
}

/// The kinds of its records, by alternative. There is at least one, which may be 0.
fn kinds_of(parser: &Parser, lexed: Lexed) -> Range<usize> {
    match lexed {
        Lexed::Terminal(terminal) if !parser.kinds.of_terminals[terminal.0].is_empty() => {
            parser.kinds.of_terminals[terminal.0].clone()
        }
        _ => 0..1,
    }
}
