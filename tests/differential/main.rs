//! Random grammars go through the compiler and rustc, and what the program then
//! does is compared with an oracle that interprets them.
//!
//! Each grammar has a seed of its own, which is in its name. For a longer run, or
//! to repeat one grammar, give the first seed and the number of grammars:
//!
//! ```sh
//! DIFFERENTIAL_SEED=1000 DIFFERENTIAL_GRAMMARS=500 cargo test --test differential
//! ```

mod generating;
mod inputs;
mod model;
mod oracle;
mod random_grammar;
mod reading;
mod sample;
#[path = "../support/mod.rs"]
mod support;

use oracle::Properties;
use sample::{Case, SAMPLE};

#[test]
fn the_compiler_refuses_what_the_oracle_refuses() {
    SAMPLE.check_each(|case| {
        let properties = Properties::of(&case.grammar);
        assert!(properties.every_symbol_finishes() && !properties.has_circular_translation());
    });
    for (grammar, said) in &SAMPLE.refused {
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
    for kind in ["DFA", "deterministic", "general"] {
        let count = machines.iter().filter(|&machine| machine == kind).count();
        println!(
            "{count} of {} symbols in {} grammars: {kind}",
            machines.len(),
            SAMPLE.cases.len()
        );
        assert!(count >= machines.len() / 20, "only {count} symbols are {kind}");
    }
}
