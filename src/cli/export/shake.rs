//! Drops from a program all that `main` cannot reach.
//!
//! This is rapid type analysis (Bacon and Sweeney) on source text: a match arm counts only
//! once its variant is made, so a grammar's tables decide which engines stay.

use super::edits::Edits;
use super::units::{name_of, split, Unit, Use};
use std::collections::HashSet;

pub struct Shaken {
    /// What is left of each source.
    pub sources: Vec<String>,
    made: HashSet<Use>,
}

impl Shaken {
    pub fn names(&self, name: &str) -> bool {
        self.made.contains(&Use::Item(name.to_owned()))
    }

    pub fn calls_method(&self, name: &str) -> bool {
        self.made.iter().any(|used| matches!(used, Use::Method(called, _) if called == name))
    }
}

pub fn shake(sources: &[&str]) -> syn::Result<Shaken> {
    let files: Vec<syn::File> =
        sources.iter().map(|source| syn::parse_file(source)).collect::<Result<_, _>>()?;
    let items = files.iter().flat_map(|file| &file.items);
    let defined: HashSet<String> = items.filter_map(name_of).map(ToString::to_string).collect();
    let units: Vec<Vec<Unit>> = files.iter().map(|file| split(file, &defined)).collect();

    let mut made = HashSet::from([Use::Item("main".to_owned())]);
    let mut kept: Vec<Vec<bool>> = units.iter().map(|units| vec![false; units.len()]).collect();
    let mut is_growing = true;
    while std::mem::take(&mut is_growing) {
        for (units, kept) in units.iter().zip(&mut kept) {
            is_growing |= keep_more(units, kept, &mut made);
        }
    }
    let edited = sources
        .iter()
        .zip(&units)
        .zip(&kept)
        .map(|((source, units), kept)| without_the_rest(source, units, kept));
    Ok(Shaken { sources: edited.collect(), made })
}

/// Returns whether it kept any. Uses mostly lead down a file, so few rounds are needed.
fn keep_more(units: &[Unit], kept: &mut [bool], made: &mut HashSet<Use>) -> bool {
    let mut has_grown = false;
    for (index, unit) in units.iter().enumerate() {
        let is_open = !kept[index] && unit.parent.is_none_or(|parent| kept[parent]);
        if is_open && unit.kept_by.iter().any(|uses| uses.iter().all(|used| made.contains(used))) {
            (kept[index], has_grown) = (true, true);
            made.extend(unit.uses.iter().cloned());
        }
    }
    has_grown
}

fn without_the_rest(source: &str, units: &[Unit], kept: &[bool]) -> String {
    let mut edits = Edits::new(source);
    for (unit, _) in units.iter().zip(kept).filter(|(_, &kept)| !kept) {
        if unit.parent.is_none_or(|parent| kept[parent]) {
            edits.remove(unit.range.clone());
            if let Some(end) = unit.end_of_arms {
                let indent = &source[source[..end].trim_end_matches(' ').len()..end];
                edits.replace(end..end, format!("    _ => unreachable!(),\n{indent}"));
            }
        }
    }
    edits.apply()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shaken(source: &str) -> String {
        shake(&[source]).unwrap().sources[0].split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn an_unused_item_goes_with_its_comment_and_what_only_it_uses() {
        let source = "fn main() { a() }\n// About b.\nfn b() { C }\n// About a.\nfn a() {}\nconst C: () = ();";
        assert_eq!(shaken(source), "fn main() { a() } // About a. fn a() {}");
    }

    #[test]
    fn an_arm_counts_only_once_its_variant_is_made() {
        let source = "enum E { A(u8), B(Big) }\nstruct Big;\nfn slow() {}\n\
                      fn main() { match E::A(1) { E::B(_) => slow(), E::A(_) => {} } }";
        assert_eq!(
            shaken(source),
            "enum E { A(u8), } fn main() { match E::A(1) { E::A(_) => {} _ => unreachable!(), } }"
        );
        assert!(shaken(&source.replace("=> {}", "=> drop(E::B(Big))")).contains("fn slow"));
    }

    #[test]
    fn a_variant_with_named_fields_stays_whole_if_it_is_made_or_matched() {
        let source = "enum E { A { x: u8, y: u8 }, B { x: u8 }, C { x: u8 } }\n\
                      fn main() { if let E::B { .. } = (E::A { x: 1, y: 2 }) {} }";
        assert_eq!(shaken(source), source.replace("C { x: u8 } }\n", "} "));
    }

    #[test]
    fn a_field_that_is_never_read_goes_with_its_table() {
        let source =
            "struct S { a: u8, b: u8 }\nconst B: u8 = 2;\nfn main() { S { b: B, a: 1 }.a; }";
        assert_eq!(shaken(source), "struct S { a: u8, } fn main() { S { a: 1 }.a; }");
        assert!(shaken(&format!("#[derive(PartialEq)] {source}")).contains("const B"));
    }

    #[test]
    fn a_method_needs_both_its_type_and_a_call() {
        let source = "struct S;\nstruct T;\nimpl S { fn f(&self) {} fn g(&self) {} }\n\
                      impl T { fn f(&self) {} }\nfn main() { println!(\"{:?}\", S.f()) }";
        assert_eq!(
            shaken(source),
            "struct S; impl S { fn f(&self) {} } fn main() { println!(\"{:?}\", S.f()) }"
        );
    }

    #[test]
    fn a_call_with_other_arguments_is_of_another_method() {
        let source = "struct S;\nimpl S { fn f(&self, x: u8) {} }\nfn main() { S; 1.f() }";
        assert_eq!(shaken(source), "struct S; fn main() { S; 1.f() }");
    }

    #[test]
    fn a_variable_does_not_keep_its_namesake() {
        assert_eq!(shaken("fn f() {}\nfn main() { let f = 1; f; }"), "fn main() { let f = 1; f; }");
        assert!(shaken("fn f() {}\nfn main() { let f = f(); }").contains("fn f()"));
    }
}
