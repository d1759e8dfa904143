//! Straight-line code for the random texts of symbols that do not recurse.

use super::comment::{comment, describe};
use super::data::number;
use super::emitter::Emitter;
use super::names::{ident, pick_name};
use crate::compiler::ir::RuleId;
use crate::compiler::sampling::guard::{Guard, Place};
use crate::compiler::sampling::picks::MOST_SLOTS_PER_DRAW;
use crate::compiler::sampling::straight::Straight;
use proc_macro2::{Ident, TokenStream};
use quote::quote;

impl Emitter<'_> {
    /// The symbol's entry among the fused generators, and the code that this needs.
    pub(super) fn straight(&self, symbol: RuleId, code: &Straight) -> (String, TokenStream) {
        let entry =
            |line: String| format!("Straight {{ longest: {}, line: {line} }}", code.longest);
        if let [only] = code.tables[..] {
            return (entry(format!("OnePick(&{})", pick_name(only))), TokenStream::new());
        }
        let mut slots_drawn = MOST_SLOTS_PER_DRAW;
        let statements = code.tables.iter().zip(&code.picks).enumerate().map(|(place, (&table, pick))| {
            slots_drawn *= pick.slots;
            let draw = (slots_drawn > MOST_SLOTS_PER_DRAW).then(|| {
                slots_drawn = pick.slots;
                quote!(picker.redraw();)
            });
            let asks = |guard: &Guard| matches!(guard, Guard::Drew(draws) if draws.contains_key(&Place(place)));
            let slot = slot_name(Place(place));
            let binding = code.picks.iter().any(|later| asks(&later.guard)).then(|| quote!(let #slot =));
            let table = ident(&pick_name(table));
            let guard = condition(&pick.guard);
            quote!(#draw #binding picker.put_one(&#table, #guard);)
        });
        let about = comment(&format!(
            "Random {}. Every pick is made, and counts if its condition holds.",
            describe(&self.program.grammar, symbol)
        ));
        let name = ident(&format!("Line{}", symbol.0));
        let longest = number(code.longest);
        let items = quote! {
            #about
            struct #name;
            impl StraightLine for #name {
                const WIDEST: usize = #longest;
                #[inline(always)]
                fn put_all(&self, picker: &mut Picker<'_>) { #(#statements)* }
            }
        };
        (entry(name.to_string()), items)
    }
}

fn slot_name(place: Place) -> Ident {
    ident(&format!("slot_{}", place.0))
}

fn condition(guard: &Guard) -> TokenStream {
    let Guard::Drew(draws) = guard else { return quote!(true) };
    let tests = draws.iter().flat_map(|(&place, ranges)| {
        ranges.iter().map(move |range| {
            let slot = slot_name(place);
            let start = number(range.start);
            let end = number(range.end);
            quote!((#start..#end).contains(&#slot))
        })
    });
    quote!(#(#tests)|*)
}
