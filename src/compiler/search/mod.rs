//! Plans the functions that match the symbols with values. `runtime/search` says how they run.
//!
//! Only a rule with values needs a function. What it uses is read by a machine where there is one:
//! a DFA for a regular item, and a symbol's own machine if that symbol recurses. The few rules in
//! between get functions too. Where FIRST and FOLLOW sets show that the next byte decides, as in
//! LL(1), a function is *direct*: it leaves no choice point, and is simply called.
//!
//! | File | Job |
//! |---|---|
//! | `lookahead.rs` | Finds the bytes that can start each rule, and follow it |
//! | `regular.rs` | Makes the DFAs of regular items |
//! | `plan.rs` | The operations of a function |
//! | `planner.rs` | Turns rules into those |
//! | `settings.rs` | Says how `--set` can check a value |

mod lookahead;
mod plan;
mod planner;
mod regular;
mod settings;

pub use lookahead::Lookahead;
pub use plan::*;
pub use planner::plan;
pub use settings::Check;
