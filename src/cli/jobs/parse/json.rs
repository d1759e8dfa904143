//! The `json` format: a line a text.

use super::text::{push_char, push_number, write_escaped};
use super::walk::{Visit, Walk};
use bnfkiln::console::{Failure, Output};
use bnfkiln::Node;

pub fn write(walk: &Walk<'_>, output: &mut Output) -> Result<(), Failure> {
    let mut last_depth = 0;
    walk.each(&|_| false, &mut |visit| {
        let Visit { node, ref span, has_children, depth, number, .. } = visit;
        if number > 0 && depth <= last_depth {
            close(last_depth - depth, output)?;
            output.write(",")?;
        }
        last_depth = depth;

        output.write(r#"{"symbol":"#)?;
        match walk.name_of(visit.sort) {
            Some(name) => write_string(name, output)?,
            None => output.write("null")?,
        }
        let names = [
            (r#","label":"#, node.and_then(Node::label)),
            (r#","name":"#, node.and_then(Node::name)),
        ];
        for (key, name) in names.into_iter().filter_map(|(key, name)| Some((key, name?))) {
            output.write(key)?;
            write_string(name, output)?;
        }
        let out = output.buffer();
        push_field(r#","start":"#, span.start, out);
        push_field(r#","end":"#, span.end, out);
        if let Some(place) = visit.place {
            push_field(r#","line":"#, place.line, out);
            push_field(r#","column":"#, place.column, out);
        }
        push_field(r#","alternative":"#, node.map_or(0, Node::alternative), out);
        if visit.is_missing() {
            output.write(r#","missing":true"#)?;
        }
        if has_children {
            return output.write(r#","children":["#);
        }
        output.write(r#","children":[],"text":"#)?;
        write_string(visit.text, output)?;
        output.write("}")
    })?;
    close(last_depth, output)?;
    output.write("\n")
}

fn push_field(key: &str, number: usize, out: &mut Vec<u8>) {
    out.extend_from_slice(key.as_bytes());
    push_number(number, out);
}

fn write_string(text: &str, output: &mut Output) -> Result<(), Failure> {
    output.buffer().push(b'"');
    write_escaped(text, escape, output)?;
    output.write("\"")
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
