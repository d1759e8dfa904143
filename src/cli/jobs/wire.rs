//! Values as the arguments of a program.

use std::ffi::OsString;
use std::path::PathBuf;

pub type Words<'a> = &'a mut dyn Iterator<Item = OsString>;

pub trait Wire: Sized {
    fn put(&self, words: &mut Vec<OsString>);
    fn take(words: Words<'_>) -> Option<Self>;

    fn to_words(&self) -> Vec<OsString> {
        let mut words = Vec::new();
        self.put(&mut words);
        words
    }
}

macro_rules! as_text {
    ($($type:ty),*) => {$(
        impl Wire for $type {
            fn put(&self, words: &mut Vec<OsString>) {
                words.push(self.to_string().into());
            }

            fn take(words: Words<'_>) -> Option<Self> {
                words.next()?.to_str()?.parse().ok()
            }
        }
    )*};
}

as_text!(bool, u64, usize, String);

impl Wire for PathBuf {
    fn put(&self, words: &mut Vec<OsString>) {
        words.push(self.into());
    }

    fn take(words: Words<'_>) -> Option<Self> {
        words.next().map(PathBuf::from)
    }
}

impl<T: Wire> Wire for Option<T> {
    fn put(&self, words: &mut Vec<OsString>) {
        self.is_some().put(words);
        self.iter().for_each(|value| value.put(words));
    }

    fn take(words: Words<'_>) -> Option<Self> {
        if bool::take(words)? {
            T::take(words).map(Some)
        } else {
            Some(None)
        }
    }
}

impl<T: Wire> Wire for Vec<T> {
    fn put(&self, words: &mut Vec<OsString>) {
        self.len().put(words);
        self.iter().for_each(|value| value.put(words));
    }

    fn take(words: Words<'_>) -> Option<Self> {
        (0..usize::take(words)?).map(|_| T::take(words)).collect()
    }
}

/// Declares structs that are `Wire`. Their attributes are clap's, and are there only beside it.
macro_rules! wired {
    ($($(#[$meta:meta])* pub struct $name:ident { $($(#[$field_meta:meta])* pub $field:ident: $type:ty,)* })*) => {$(
        $(#[cfg_attr(feature = "bundled", $meta)])*
        pub struct $name {
            $($(#[cfg_attr(feature = "bundled", $field_meta)])* pub $field: $type,)*
        }

        // A set-up cannot mark what a macro writes, so these say themselves that they are deferred.
        impl Wire for $name {
            #[inline]
            fn put(&self, words: &mut Vec<std::ffi::OsString>) {
                $(self.$field.put(words);)*
            }

            #[inline]
            fn take(words: Words<'_>) -> Option<Self> {
                Some($name { $($field: Wire::take(words)?,)* })
            }
        }
    )*};
}

pub(super) use wired;
