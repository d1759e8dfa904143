//! An automaton for each rule, over bytes, gap tests and calls of the others. Together
//! they are the network, from which the matchers' tables and the lexers are made.

pub mod alphabet;
pub mod automaton;
pub mod determinise;
mod joined;
pub mod lookahead;
pub mod minimise;
pub mod outline;
pub mod rules;
pub mod spelling;

pub use joined::Network;
