//! Other people's parsers, made to print what our translations do.

#![allow(clippy::ptr_arg)] // peg hands the buffer to every rule, also those that do not write.

use std::io::{Error, Result, Write};

/// Sets `out` to the line in postfix. It writes as it parses, and builds no tree.
pub fn peg_postfix(line: &[u8], out: &mut Vec<u8>) -> Result<()> {
    out.clear();
    infix::line(line, out).map_err(Error::other)?;
    out.pop();
    out.push(b'\n');
    Ok(())
}

fn push_word(word: &[u8], out: &mut Vec<u8>) {
    out.extend_from_slice(word);
    out.push(b' ');
}

peg::parser! {
    grammar infix(out: &mut Vec<u8>) for [u8] {
        pub rule line() = _ sum()
        rule sum() = product() (sign:[b'+' | b'-'] _ product() { push_word(&[sign], out) })*
        rule product() = power() (sign:[b'*' | b'/'] _ power() { push_word(&[sign], out) })*
        rule power() = atom() _ ("^" _ power() { push_word(b"^", out) })?
        rule atom()
            = "(" _ sum() ")"
            / word:$("0" / [b'1'..=b'9'] [b'0'..=b'9']* / [b'a'..=b'z']) { push_word(word, out) }
        rule _ = quiet!{ [b' ' | b'\t' | b'\r']* }
    }
}

pub fn serde_minify(text: &str, out: &mut impl Write) -> Result<()> {
    let value: serde_json::Value = serde_json::from_str(text)?;
    serde_json::to_writer(&mut *out, &value)?;
    out.write_all(b"\n")
}
