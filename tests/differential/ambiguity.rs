//! The search for an ambiguous text, against brute force.

use crate::oracle::{alphabet, ambiguous_texts};
use crate::sample::SAMPLE;
use bnfkiln::compiler::{Ambiguity, Compiled};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

#[test]
fn the_search_finds_a_shortest_ambiguous_text_if_there_is_one() {
    let [ambiguous, clear] = [0, 0].map(AtomicUsize::new);
    SAMPLE.check_each(|case| {
        let mut counted =
            (0..=9).map_while(|len| Some((len, ambiguous_texts(&case.grammar, len)?)));
        let first = counted.next().unwrap();
        let (max_len, texts) = counted
            .try_fold(first, |last, next| if last.1.is_empty() { Ok(next) } else { Err(last) })
            .unwrap_or_else(|found| found);
        let compiled = Compiled::new(Path::new("random.bnf"), case.grammar.to_string().as_bytes());
        match compiled.ambiguity(max_len + 3).unwrap() {
            Ambiguity::Found { text, .. } if text.len() <= max_len => {
                assert_eq!(
                    Some(text.len()),
                    texts.iter().map(String::len).min(),
                    "{text:?} against {texts:?}"
                );
                assert!(
                    texts.contains(&text)
                        || !text.chars().all(|one| alphabet(&case.grammar).contains(&one)),
                    "{text:?}"
                );
                ambiguous.fetch_add(1, Ordering::Relaxed);
            }
            longer => {
                assert!(texts.is_empty(), "{texts:?} were not found");
                assert!(
                    !matches!(longer, Ambiguity::NoneBelow(len) if len <= max_len),
                    "the search gave up"
                );
                clear.fetch_add(usize::from(max_len > 3), Ordering::Relaxed);
            }
        }
    });
    let [ambiguous, clear] = [ambiguous, clear].map(AtomicUsize::into_inner);
    println!("{ambiguous} grammars are ambiguous, and {clear} have no short ambiguous text");
    assert!(ambiguous.min(clear) >= SAMPLE.cases.len() / 8);
}
