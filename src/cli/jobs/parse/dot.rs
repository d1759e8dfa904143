//! The `dot` format: a Graphviz graph for each text.

use super::text::{push_char, write_quoted, write_title, EXCERPT};
use super::walk::{Visit, Walk};
use bnfkiln::console::{Failure, Output};

/// Graphviz refuses a string of more than 16 KiB, and no picture has room for one.
const LONGEST_LEAF: usize = 200;

const OPENING: &str = "\
digraph {
  ordering=out
  node [shape=box, style=rounded, fontname=monospace]
  edge [arrowhead=none]
";

pub fn write(walk: &Walk<'_>, output: &mut Output) -> Result<(), Failure> {
    output.write(OPENING)?;
    walk.each(&|_| false, &mut |visit| {
        let Visit { has_children, number, parent, .. } = visit;
        let (most, style) =
            if has_children { (EXCERPT, "") } else { (LONGEST_LEAF, ", style=filled") };
        output.write(format!("  n{number} [label=\""))?;
        write_title(walk, &visit, escape, output)?;
        output.write(r"\n")?;
        write_quoted(visit.text, most, escape, output)?;
        output.write(format!("\"{style}]\n"))?;
        parent.map_or(Ok(()), |parent| output.write(format!("  n{parent} -> n{number}\n")))
    })?;
    output.write("}\n")
}

fn escape(character: char, out: &mut Vec<u8>) {
    match character {
        '"' | '\\' => out.extend_from_slice(&[b'\\', character as u8]),
        // Graphviz reads HTML entities even in a plain label.
        '&' => out.extend_from_slice(b"&amp;"),
        _ => push_char(character, out),
    }
}
