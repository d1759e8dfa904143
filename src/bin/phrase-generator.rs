//! Sentence/Phrase Generator: expands each name by `grammars/phrase-generator.bnf`.

use bnfkiln::console::{expand, judge};
use bnfkiln::grammars::phrase_generator::Generator;

const ABOUT: &str = "Prints a phrase for each phrase name on standard input.";

fn main() {
    judge("phrase-generator", env!("CARGO_PKG_VERSION"), ABOUT, |input, output| {
        expand(&mut Generator::new(), input, output)
    })
}
