//! The commands that run a grammar. They use no other crate, because a grammar file's program is
//! built from these sources by `rustc` alone, and gets its job as arguments.

mod equations;
mod files;
mod folder;
mod generate;
mod job;
mod list;
mod options;
mod parse;
mod progress;
mod texts;
mod wire;

pub use equations::Spelt;
pub use job::{Job, Traits};
pub use options::*;
pub use texts::{deliver, with_advice};
pub use wire::Wire;

/// The `main` of a grammar file's program.
#[allow(dead_code)] // Only there.
pub fn serve(grammar: &'static bnfkiln::runtime::prelude::Grammar) -> ! {
    bnfkiln::console::run_program("bnfkiln", |output| {
        let job = Job::take(&mut std::env::args_os().skip(1));
        job.ok_or_else(|| bnfkiln::console::Failure::new("only bnfkiln starts this program"))?
            .run(grammar, output)
    })
}
