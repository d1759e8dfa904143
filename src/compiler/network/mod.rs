//! An automaton for each rule, over bytes, gap tests and calls of the others. Together
//! they are the network, which the general machine runs as it is.

pub mod alphabet;
pub mod automaton;
mod determinise;
mod joined;
pub mod lookahead;
pub mod minimise;
pub mod outline;
pub mod roles;
pub mod rules;
pub mod spelling;

pub use joined::Network;
