//! The `counts` format: how many nodes each symbol has.

use bnfkiln::console::{Failure, Output};
use bnfkiln::runtime::prelude::{Kinds, SymbolId, SymbolNames};
use bnfkiln::Node;

/// A count needs no order, so it goes by the records of the tape.
pub struct Counts {
    kinds: &'static Kinds,
    by_kind: Vec<u64>,
}

impl Counts {
    pub fn new(kinds: &'static Kinds) -> Counts {
        Counts { kinds, by_kind: vec![0; kinds.alternatives.count() as usize] }
    }

    pub fn add(&mut self, root: Node<'_, SymbolId>) {
        let by_kind = &mut self.by_kind[..];
        root.kinds_in_tree().for_each(|kind| by_kind[kind as usize] += 1);
    }

    pub fn write(&self, names: &SymbolNames, output: &mut Output) -> Result<(), Failure> {
        let mut by_symbol = vec![0; names.each().count()];
        for (kind, count) in (0..).zip(&self.by_kind) {
            self.kinds.symbols_of(kind).for_each(|symbol| by_symbol[symbol.0] += count);
        }
        let mut used = names.each().zip(by_symbol).filter(|(_, count)| *count > 0);
        used.try_for_each(|((name, _), count)| output.write(format!("<{name}>\t{count}\n")))
    }
}
