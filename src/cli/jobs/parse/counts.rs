//! The `counts` format: how many nodes each symbol has.

use bnfkiln::console::{Failure, Output};
use bnfkiln::runtime::prelude::{SymbolId, SymbolNames};
use bnfkiln::Node;

pub struct Counts {
    names: &'static SymbolNames,
    by_symbol: Vec<u64>,
}

impl Counts {
    pub fn new(names: &'static SymbolNames) -> Counts {
        Counts { names, by_symbol: vec![0; names.each().count()] }
    }

    pub fn add(&mut self, root: Node<'_, SymbolId>) {
        let by_symbol = &mut self.by_symbol[..];
        root.descendants().for_each(|node| by_symbol[node.symbol_id().0] += 1);
    }

    pub fn write(&self, output: &mut Output) -> Result<(), Failure> {
        let mut used = self.names.each().zip(&self.by_symbol).filter(|(_, &count)| count > 0);
        used.try_for_each(|((name, _), count)| output.write(format!("<{name}>\t{count}\n")))
    }
}
