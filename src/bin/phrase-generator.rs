//! Sentence/Phrase Generator: expands each name by `grammars/phrase-generator.bnf`.

use bnfkiln::console::{commands::Expand, Console};
use bnfkiln::grammars::phrase_generator::GRAMMAR;
use bnfkiln::runtime::generate::Producer;

const ABOUT: &str = "Prints a phrase for each phrase name on standard input.";

fn main() {
    Console::judge("phrase-generator", ABOUT, |console, input| {
        Expand::new(&GRAMMAR, Producer::new(&GRAMMAR, None)).lines(console, input)
    })
}
