//! Gives equal values equal ids.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::hash::Hash;
use std::marker::PhantomData;

/// An index that has a type of its own.
pub trait Id: Copy {
    fn from_index(index: usize) -> Self;
    fn index(self) -> usize;
}

/// Declares a tuple struct around a `usize` that is an [`Id`].
macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub usize);

        impl $crate::compiler::interner::Id for $name {
            fn from_index(index: usize) -> Self {
                $name(index)
            }

            fn index(self) -> usize {
                self.0
            }
        }
    };
}
pub(super) use id;

/// Ids count up from 0, in the order in which the values first came.
pub struct Interner<I, T> {
    values: IndexSet<T, FxBuildHasher>,
    ids: PhantomData<I>,
}

impl<I, T> Default for Interner<I, T> {
    fn default() -> Self {
        Interner { values: IndexSet::default(), ids: PhantomData }
    }
}

impl<I: Id, T: Hash + Eq> Interner<I, T> {
    pub fn intern(&mut self, value: T) -> I {
        I::from_index(self.values.insert_full(value).0)
    }

    /// In the order of their ids.
    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.values.iter()
    }
}

impl<I: Id, T> std::ops::Index<I> for Interner<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        &self.values[id.index()]
    }
}
