//! The notation of ANTLR 4. Its rules become those of any other notation, and what it says of its
//! lexer goes into a `Vocabulary`.

mod declarations;
mod elements;
mod pairs;
mod terminals;

pub use declarations::read;
