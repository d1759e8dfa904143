//! The library's sources, which exports and grammar files' programs are made from.

include!(concat!(env!("OUT_DIR"), "/sources.rs"));
