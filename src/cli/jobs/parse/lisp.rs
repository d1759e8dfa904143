//! The `lisp` format: a line a text, as ANTLR's `toStringTree` writes it.

use super::text::{push_char, write_escaped};
use super::walk::{Sort, Visit, Walk};
use bnfkiln::console::{Failure, Output};

/// A symbol that `is_token` of ANTLR shows only its text.
pub fn write(walk: &Walk<'_>, is_token: &[bool], output: &mut Output) -> Result<(), Failure> {
    let is_rule = |sort| matches!(sort, Sort::Symbol(symbol) if !is_token[symbol.0]);
    // The depths of the nodes whose brackets are open, and that of a token whose inside is hidden.
    let mut open = Vec::new();
    let mut hiding = None;
    walk.each(&is_rule, &mut |visit| {
        let Visit { sort, has_children, depth, number, text, .. } = visit;
        hiding = hiding.filter(|&token| token < depth);
        if hiding.is_some() || sort == Sort::Text && has_children {
            return Ok(());
        }
        while open.pop_if(|last| *last >= depth).is_some() {
            output.write(")")?;
        }
        output.write(if number > 0 { " " } else { "" })?;
        match walk.name_of(sort).filter(|_| is_rule(sort) && visit.node.is_some()) {
            Some(name) => {
                open.extend(has_children.then_some(depth));
                output.write(if has_children { "(" } else { "" })?;
                write_escaped(name, escape, output)
            }
            None if visit.is_missing() => output.write("<missing>"),
            None if text.is_empty() && sort != Sort::Text => output.write("<EOF>"),
            None => {
                hiding = Some(depth);
                write_escaped(text, escape, output)
            }
        }
    })?;
    output.write(")".repeat(open.len()) + "\n")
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
