//! Random grammars go through the compiler and rustc, and what the program then
//! does is compared with an oracle that interprets them.
//!
//! Each grammar has a seed of its own, which is in its name. For a longer run, or
//! to repeat one grammar, give the first seed and the number of grammars:
//!
//! ```sh
//! DIFFERENTIAL_SEED=1000 DIFFERENTIAL_GRAMMARS=500 cargo test --test differential
//! ```
//!
//! For every five, there is one more with a lexer or precedence. The filter `languages` runs those.
//! For every ten, there is a file of small grammars with values, which the filter `values` runs.

mod ambiguity;
mod explaining;
mod generating;
mod inputs;
mod languages;
mod model;
mod oracle;
mod parsing;
mod random_grammar;
mod reading;
mod sample;
mod steering;
#[path = "../support/mod.rs"]
mod support;
mod values;

use model::{Folding, Grammar};
use oracle::Properties;
use random_grammar::{random_grammar, BLOW_UP_PERIOD};
use sample::{Case, Sample, SAMPLE};

#[test]
fn the_compiler_refuses_what_the_oracle_refuses() {
    assert_refusals(&SAMPLE);
}

fn assert_refusals(sample: &Sample) {
    sample.check_each(|case| {
        let properties = Properties::of(&case.grammar);
        assert!(properties.every_symbol_finishes() && !properties.has_circular_translation());
    });
    for (grammar, said) in &sample.refused {
        let properties = Properties::of(grammar);
        let is_agreed = if properties.every_symbol_finishes() {
            properties.has_circular_translation()
                && said.contains("can derive just itself")
                && !said.contains("can never finish")
        } else {
            said.contains("can never finish")
        };
        assert!(is_agreed, "{grammar}\n{said}");
    }
}

#[test]
fn the_sample_is_mostly_accepted_and_has_every_kind_of_machine() {
    assert!(SAMPLE.cases.len() > 2 * SAMPLE.refused.len());
    let machines: Vec<String> = SAMPLE.cases.iter().flat_map(Case::machines).collect();
    for kind in ["DFA", "deterministic", "forking", "general"] {
        let count = machines.iter().filter(|&machine| machine == kind).count();
        println!(
            "{count} of {} symbols in {} grammars: {kind}",
            machines.len(),
            SAMPLE.cases.len()
        );
        let least = match kind {
            "general" => (SAMPLE.cases.len() + SAMPLE.refused.len()) / BLOW_UP_PERIOD as usize,
            _ => machines.len() / 20,
        };
        assert!(count >= least, "only {count} symbols are {kind}");
    }
}

#[test]
fn the_sample_has_every_feature_for_tokens_and_trees() {
    assert_every_feature(&Vec::from_iter(SAMPLE.cases.iter().map(|case| &case.grammar)));
}

#[test]
fn the_first_seeds_have_every_feature_for_tokens_and_trees() {
    let grammars = Vec::from_iter((0..BLOW_UP_PERIOD).map(random_grammar));
    assert_every_feature(&Vec::from_iter(&grammars));
}

fn assert_every_feature(grammars: &[&Grammar]) {
    let assert_common = |feature: &str, is_used: fn(&Grammar) -> bool| {
        let count = grammars.iter().filter(|grammar| is_used(grammar)).count();
        println!("{count} of {} grammars: {feature}", grammars.len());
        assert!(count >= grammars.len() / 20, "only {count} grammars have {feature}");
    };
    assert_common("A - B", Grammar::has_exclusion);
    assert_common("%reserve", Grammar::has_reserved);
    assert_common("%skip", |grammar| !grammar.comments.is_empty());
    assert_common("%token", |grammar| grammar.symbols.iter().any(|symbol| symbol.is_token));
    assert_common("%ignore-case keywords", |grammar| grammar.folding == Folding::Keywords);
    assert_common("%leaf", |grammar| grammar.symbols.iter().any(|symbol| symbol.is_leaf));
    assert_common("%hide", |grammar| grammar.symbols.iter().any(|symbol| symbol.is_hidden));
}
