//! Reads a parser's frontier in the words of its grammar.

use super::brackets::{closer_of, is_closing_bracket, is_quote};
use super::exits::TokenDfa;
use super::listing::Prospect;
use crate::runtime::parse::{Deriver, Frontier, StackHead};
use crate::runtime::tables::{Expectations, Lexer, SymbolId};

/// The numbers of one state in `Expectations::rows`.
const ROW_LEN: u32 = 5;

#[derive(Clone, Copy)]
enum Field {
    Detailed,
    Brief,
    Inside,
    Ended,
    Bracket,
}

/// A named symbol whose text has begun.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Lexeme {
    pub symbol: SymbolId,
    pub offset: usize,
    /// Whether it is the symbol that the whole text is to match.
    pub is_whole: bool,
}

/// A prospect of one stack.
pub(super) struct Wish<'a> {
    pub prospect: Prospect<'a>,
    /// The named symbols that it would continue, from the innermost.
    pub lexemes: Vec<Lexeme>,
    /// Whether one of those is complete as it is.
    pub is_extension: bool,
}

/// How things stand before the byte at `offset`.
pub(super) struct Scene<'a> {
    pub offset: usize,
    pub detailed: Vec<Wish<'a>>,
    /// The same, with a name for every symbol.
    pub brief: Vec<Wish<'a>>,
    /// Whether only a comment has got this far.
    pub is_in_comment: bool,
    /// The start of a comment that is not finished.
    pub open_comment: Option<usize>,
    /// The offset of the innermost bracket or quote that is open.
    pub bracket: Option<usize>,
}

pub(super) struct SceneReader<'a, 'd> {
    pub deriver: &'d Deriver,
    pub lexer: &'a Lexer,
    pub tables: &'static Expectations,
    pub symbol: SymbolId,
    /// What was surveyed.
    pub text: &'a [u8],
}

impl<'a> SceneReader<'a, '_> {
    /// `word` is the word or sign that the text ends with.
    pub fn scene(&self, frontier: &Frontier, word: &'a str) -> Scene<'a> {
        let top = frontier.heads.first().or_else(|| frontier.begun.first().map(|it| &it.below));
        Scene {
            offset: self.text.len(),
            detailed: self.wishes(frontier, word, Field::Detailed),
            brief: self.wishes(frontier, word, Field::Brief),
            is_in_comment: top.is_none(),
            open_comment: frontier.comment.filter(|it| it.0).map(|it| it.1),
            bracket: top.and_then(|&top| self.open_bracket(top)),
        }
    }

    fn field(&self, state: u32, field: Field) -> u32 {
        self.tables.rows.get(ROW_LEN * self.tables.index_of(state) + field as u32)
    }

    fn lexeme(&self, symbol: u32, offset: usize) -> Option<Lexeme> {
        let symbol = SymbolId(symbol.checked_sub(1)? as usize);
        Some(Lexeme { symbol, offset, is_whole: symbol == self.symbol })
    }

    /// The named symbols that the top of `stack` lies inside of, from the innermost.
    fn lexemes(&self, stack: impl Iterator<Item = (u32, u32)>) -> Vec<Lexeme> {
        let mut lexemes: Vec<Lexeme> = Vec::new();
        for (state, from) in stack {
            match self.lexeme(self.field(state, Field::Inside), from as usize) {
                Some(lexeme) => {
                    let is_same = lexemes.last().map(|last| last.symbol) == Some(lexeme.symbol);
                    lexemes.truncate(lexemes.len() - usize::from(is_same));
                    lexemes.push(lexeme);
                }
                None => break,
            }
        }
        lexemes
    }

    fn wishes(&self, frontier: &Frontier, word: &'a str, form: Field) -> Vec<Wish<'a>> {
        let cut = self.text.len();
        let ended = |&head: &StackHead| {
            let (state, from) = self.deriver.stack_of(head).next()?;
            self.lexeme(self.field(state, Field::Ended), from as usize)
        };
        let finished: Vec<Lexeme> = frontier.heads.iter().filter_map(ended).collect();
        let is_finished = |lexeme: &Lexeme| !lexeme.is_whole && finished.contains(lexeme);
        let plain = |prospect| Wish { prospect, lexemes: Vec::new(), is_extension: false };
        let mut wishes = Vec::new();
        for &head in &frontier.heads {
            let lexemes = self.lexemes(self.deriver.stack_of(head));
            // The state before it has given its name.
            if lexemes.iter().any(|lexeme| !lexeme.is_whole && lexeme.offset == cut) {
                continue;
            }
            let is_extension = lexemes.iter().any(is_finished);
            wishes.extend(self.tables.lists.list(self.field(head.state, form)).map(|entry| {
                let prospect =
                    if frontier.is_blocked { Prospect::Parting } else { self.prospect(entry) };
                Wish { prospect, lexemes: lexemes.clone(), is_extension }
            }));
        }
        for token in &frontier.begun {
            let own = self.lexeme(self.tables.symbols.get(token.terminal), token.start);
            let top = Some((token.shifted, token.start as u32)).into_iter();
            let around = self.lexemes(top.chain(self.deriver.stack_of(token.below)));
            let is_complete = self.lexer.has_read(token.lexer_state, token.terminal);
            let is_extension = own.map_or(false, |own| is_complete && !own.is_whole)
                || around.iter().any(is_finished);
            let typed = if own.is_none() && token.start + word.len() <= cut { word } else { "" };
            let prospect = Prospect::Characters(token.terminal, token.lexer_state, typed);
            if (TokenDfa { lexer: self.lexer, terminal: token.terminal }).goes_on(token.lexer_state)
            {
                wishes.push(Wish {
                    prospect,
                    lexemes: own.into_iter().chain(around).collect(),
                    is_extension,
                });
            }
        }
        let others = [
            (frontier.needs_blank, Prospect::Parting),
            (matches!(frontier.comment, Some((true, _))), Prospect::RestOfComment),
            (frontier.can_end, Prospect::EndOfText),
        ];
        wishes.extend(others.iter().filter(|other| other.0).map(|other| plain(other.1)));
        wishes
    }

    fn prospect(&self, entry: u32) -> Prospect<'a> {
        let number = entry / 2;
        if entry % 2 == 1 {
            return Prospect::Named(number as usize);
        }
        match self.tables.words.nth(number) {
            "" => Prospect::Characters(number, self.lexer.start, ""),
            word => Prospect::Word(word),
        }
    }

    /// A symbol on the stack has been closed if its closer lies above it.
    fn open_bracket(&self, head: StackHead) -> Option<usize> {
        let mut closers = Vec::new();
        for (state, from) in self.deriver.stack_of(head) {
            let byte = self.field(state, Field::Bracket) as u8;
            if closer_of(byte).is_some() && closers.last().copied() == closer_of(byte) {
                closers.pop();
            } else if is_closing_bracket(byte) {
                closers.push(byte);
            // Outside of a named symbol, a single quote is likely an apostrophe.
            } else if byte == b'"' || byte != 0 && !is_quote(byte) {
                let rest = &self.text[from as usize..];
                return rest.iter().position(|&it| it == byte).map(|at| from as usize + at);
            }
        }
        None
    }
}
