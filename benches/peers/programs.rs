//! The peers as whole programs. The benchmark starts itself again to run one.

use crate::generators::{bnf_sentences, Plain, NOUNS};
use crate::{contests, judges, matchers, mini, translators, trees};
use std::io::{self, BufReader, BufWriter, Read, Result, Write};

const BUFFER: usize = 64 << 10;
pub const EDITED_NOUNS: [&str; 7] = ["man", "dog", "fish", "computer", "waves", "horse", "knight"];

/// `count` is the number of texts for a peer that generates, or the `n` of its one text.
pub fn run(name: &str, count: usize) -> Result<()> {
    let input = BufReader::with_capacity(BUFFER, io::stdin().lock());
    let out = BufWriter::with_capacity(BUFFER, io::stdout().lock());
    match name {
        "plain-sentences" => generate(count, Plain::sentence, out),
        "plain-json" => generate(count, Plain::json, out),
        "plain-orders" => generate(count, Plain::order, out),
        "plain-lisp" => generate(count, Plain::form, out),
        "plain-requests" => generate(count, Plain::request, out),
        "limited-sums" => generate(count, |plain| plain.sum(14), out),
        "limited-json" => generate(count, |plain| plain.listed_value(8), out),
        "limited-logic" => generate(count, |plain| plain.formula(3), out),
        "plain-cases" => contests::cases(count, out),
        "plain-permutation" => contests::permutation(count, out),
        "check-cases" => whole(contests::has_valid_cases, input, out),
        "check-permutation" => whole(contests::is_permutation, input, out),
        "bnf-sentences" => {
            let mut sentence = bnf_sentences();
            generate(count, |plain| plain.text(&sentence()), out)
        }
        "regex-questions" => {
            each_line(matchers::dense_dfa(&matchers::question_pattern()), input, out)
        }
        "regex-orders" => each_line(matchers::dense_dfa(matchers::ORDER_PATTERN), input, out),
        "pest-questions" => each_line(matchers::pest_question, input, out),
        "peg-json" => whole(matchers::peg_json, input, out),
        "pest-json" => whole(matchers::pest_json, input, out),
        "serde-json" => whole(matchers::serde_json, input, out),
        "peg-lisp" => whole(matchers::peg_lisp, input, out),
        "peg-mini" => whole(mini::peg_mini, input, out),
        "peg-postfix" => {
            let mut postfix = Vec::new();
            answer_lines(input, out, |line, out| {
                translators::peg_postfix(line, &mut postfix)?;
                out.write_all(&postfix)
            })
        }
        "serde-value" => answer_whole(input, out, translators::serde_minify),
        "peg-tree" => answer_whole(input, out, |text, out| trees::peg_counts(text)?.write(out)),
        "pest-tree" => answer_whole(input, out, |text, out| trees::pest_counts(text)?.write(out)),
        "serde-explain" => answer_whole(input, out, |text, out| {
            let complaint = matchers::serde_complaint(text);
            out.write_all(verdict(complaint.is_none()))?;
            complaint.map_or(Ok(()), |complaint| writeln!(io::stderr(), "<stdin>:{complaint}"))
        }),
        "plain-incitatus" => judges::incitatus(&judges::NUMBERS[..9], input, out),
        "plain-incitatus-edited" => judges::incitatus(&judges::NUMBERS, input, out),
        "plain-phrases" => judges::phrases(&NOUNS, input, out),
        "plain-phrases-edited" => judges::phrases(&EDITED_NOUNS, input, out),
        "plain-taunt-bot" => judges::taunt_bot(input, out),
        _ => Err(io::Error::other(format!("no peer is named {name}"))),
    }
}

fn generate(count: usize, mut text: impl FnMut(&mut Plain), mut out: impl Write) -> Result<()> {
    let mut plain = Plain::new();
    for _ in 0..count {
        text(&mut plain);
        plain.out.push(0);
        if plain.out.len() >= BUFFER {
            out.write_all(&plain.out)?;
            plain.out.clear();
        }
    }
    out.write_all(&plain.out)?;
    out.flush()
}

fn verdict(matches: bool) -> &'static [u8] {
    if matches {
        b"yes\n"
    } else {
        b"no\n"
    }
}

fn each_line(
    matches: impl Fn(&[u8]) -> bool,
    input: BufReader<impl Read>,
    out: impl Write,
) -> Result<()> {
    answer_lines(input, out, |line, out| out.write_all(verdict(matches(line))))
}

/// Lines are answered where they were read. Only one that a read cuts in two is moved.
fn answer_lines<W: Write>(
    input: BufReader<impl Read>,
    mut out: W,
    mut answer: impl FnMut(&[u8], &mut W) -> Result<()>,
) -> Result<()> {
    let mut input = input.into_inner();
    let mut buffer = vec![0; BUFFER];
    let mut kept = 0;
    loop {
        let filled = kept + input.read(&mut buffer[kept..])?;
        if filled == kept {
            break;
        }
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', &buffer[..filled]) {
            answer(&buffer[start..end], &mut out)?;
            start = end + 1;
        }
        buffer.copy_within(start..filled, 0);
        kept = filled - start;
        if kept == buffer.len() {
            buffer.resize(2 * kept, 0);
        }
    }
    if kept > 0 {
        answer(&buffer[..kept], &mut out)?;
    }
    out.flush()
}

fn whole(matches: impl Fn(&[u8]) -> bool, mut input: impl Read, mut out: impl Write) -> Result<()> {
    let mut text = Vec::new();
    input.read_to_end(&mut text)?;
    out.write_all(verdict(matches(&text)))?;
    out.flush()
}

fn answer_whole<W: Write>(
    mut input: impl Read,
    mut out: W,
    answer: impl FnOnce(&str, &mut W) -> Result<()>,
) -> Result<()> {
    let mut text = String::new();
    input.read_to_string(&mut text)?;
    answer(&text, &mut out)?;
    out.flush()
}
