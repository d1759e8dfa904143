//! The `lisp` format: a line a text, as ANTLR's `toStringTree` writes it.

use super::text::{push_char, write_escaped};
use super::walk::{walk, Visit};
use bnfkiln::console::{Failure, Output};
use bnfkiln::runtime::prelude::{Grammar, SymbolId};
use bnfkiln::Node;
use std::iter::Peekable;

pub struct Lisp {
    /// For each symbol, unless it is one of ANTLR's tokens, which show only their text.
    names: Vec<Option<&'static str>>,
}

impl Lisp {
    pub fn new(grammar: &Grammar) -> Lisp {
        let mut names = Vec::from_iter(grammar.names.each().map(|(name, _)| Some(name)));
        grammar.token_symbols.iter().for_each(|&symbol| names[symbol as usize] = None);
        Lisp { names }
    }

    /// Most tokens have no node, so they are merged in by their positions.
    pub fn write(&self, root: Node<'_, SymbolId>, output: &mut Output) -> Result<(), Failure> {
        let tokens = &mut root.tokens_in_tree().peekable();
        // Where each node ends whose bracket is open.
        let mut open = Vec::new();
        walk(root, |Visit { node, has_children, depth, number, .. }| {
            close(&mut open, depth, tokens, output)?;
            let span = node.span();
            write_before(span.start, tokens, output)?;
            output.write(if number > 0 { " " } else { "" })?;
            match self.names[node.symbol_id().0] {
                None if span.is_empty() => output.write("<EOF>"),
                None => {
                    while tokens.next_if(|token| token.0 < span.end).is_some() {}
                    write_escaped(node.text(), escape, output)
                }
                Some(name) if span.is_empty() && !has_children => {
                    write_escaped(name, escape, output)
                }
                Some(name) => {
                    open.push(span.end);
                    output.write("(")?;
                    write_escaped(name, escape, output)
                }
            }
        })?;
        close(&mut open, 0, tokens, output)?;
        output.write("\n")
    }
}

fn close<'a>(
    open: &mut Vec<usize>,
    depth: usize,
    tokens: &mut Peekable<impl Iterator<Item = (usize, &'a str)>>,
    output: &mut Output,
) -> Result<(), Failure> {
    open.drain(depth..).rev().try_for_each(|end| {
        write_before(end, tokens, output)?;
        output.write(")")
    })
}

fn write_before<'a>(
    end: usize,
    tokens: &mut Peekable<impl Iterator<Item = (usize, &'a str)>>,
    output: &mut Output,
) -> Result<(), Failure> {
    while let Some((_, text)) = tokens.next_if(|token| token.0 < end) {
        output.write(" ")?;
        write_escaped(text, escape, output)?;
    }
    Ok(())
}

#[inline]
fn escape(character: char, out: &mut Vec<u8>) {
    match character {
        '\n' => out.extend_from_slice(br"\n"),
        '\r' => out.extend_from_slice(br"\r"),
        '\t' => out.extend_from_slice(br"\t"),
        _ => push_char(character, out),
    }
}
