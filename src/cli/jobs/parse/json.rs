//! The `json` format: a line a text.

use super::text::{push_char, push_number, write_escaped};
use super::walk::{walk, Visit};
use bnfkiln::console::{Failure, Output};
use bnfkiln::runtime::prelude::{SymbolId, SymbolNames};
use bnfkiln::Node;

pub fn write(
    root: Node<'_, SymbolId>,
    names: &SymbolNames,
    output: &mut Output,
) -> Result<(), Failure> {
    let mut last_depth = 0;
    walk(root, |Visit { node, has_children, depth, number, .. }| {
        if number > 0 && depth <= last_depth {
            close(last_depth - depth, output)?;
            output.write(",")?;
        }
        last_depth = depth;

        output.write(r#"{"symbol":""#)?;
        write_escaped(names.name_of(node.symbol_id()), escape, output)?;
        let span = node.span();
        let out = output.buffer();
        out.extend_from_slice(br#"","start":"#);
        push_number(span.start, out);
        out.extend_from_slice(br#","end":"#);
        push_number(span.end, out);
        out.extend_from_slice(br#","alternative":"#);
        push_number(node.alternative(), out);
        if has_children {
            return output.write(r#","children":["#);
        }
        output.write(r#","children":[],"text":""#)?;
        write_escaped(node.text(), escape, output)?;
        output.write(r#""}"#)
    })?;
    close(last_depth, output)?;
    output.write("\n")
}

fn close(nodes: usize, output: &mut Output) -> Result<(), Failure> {
    (0..nodes).try_for_each(|_| output.write("]}"))
}

#[inline]
fn escape(character: char, out: &mut Vec<u8>) {
    match character {
        '"' | '\\' => out.extend_from_slice(&[b'\\', character as u8]),
        '\n' => out.extend_from_slice(br"\n"),
        '\r' => out.extend_from_slice(br"\r"),
        '\t' => out.extend_from_slice(br"\t"),
        // JSON allows all but the first range, yet some readers end a line at the others.
        '\0'..='\x1f' | '\x7f'..='\u{9f}' | '\u{2028}' | '\u{2029}' => {
            out.extend_from_slice(format!("\\u{:04x}", u32::from(character)).as_bytes())
        }
        _ => push_char(character, out),
    }
}
