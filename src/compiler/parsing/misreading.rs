//! Whether the lexer of `%longest-match` reads each generated text as it was written.
//!
//! It does if a space follows every token, and no token can go on with a space, start with one or
//! be skipped. That is so for most programming languages. The other grammars have each text matched
//! before it is given.

use super::lexer::{Lexed, Lexer, Sort};
use super::productions::{Gap, Productions, TerminalId};

pub fn may_misread(productions: &Productions, lexer: &Lexer, implied_gap: Option<Gap>) -> bool {
    let nested = match &lexer.sort {
        Sort::ContextAware => return false,
        Sort::LongestMatch(nested) => nested,
        Sort::Modal { .. } => return true,
    };
    let dfa = &lexer.dfa;
    let is_own = |terminal: TerminalId| terminal.0 < productions.terminals.len();
    let is_unsafe = |state: usize| {
        let meanings = || dfa.tokens(state).iter().map(|token| lexer.meanings[token.0 .0]);
        dfa.tokens(state).iter().any(|token| is_own(token.0))
            && (dfa.next(state, Some(b' ')).is_some()
                || meanings().any(|it| it == Some(Lexed::Skipped)))
    };
    let starts_blank = |byte| lexer.blanks.contains(byte) && dfa.next(0, Some(byte)).is_some();
    implied_gap.is_none()
        || !nested.is_empty()
        || (0..=u8::MAX).any(starts_blank)
        || (0..dfa.table.rows.len()).any(is_unsafe)
}
