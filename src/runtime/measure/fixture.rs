//! Small normal forms for tests, and their texts by brute force.

use super::{Draft, NormalForm, TermId, EMPTY};
use rand::{rngs::StdRng, RngExt, SeedableRng};

/// Rules with `|` between their alternatives. `A` calls the first, `B` the second and so on.
pub fn normal_form(rules: &[impl AsRef<str>]) -> NormalForm {
    let callee = |item: char| item.is_ascii_uppercase().then(|| item as usize - 'A' as usize);
    let is_nullable = (0..rules.len()).fold(vec![false; rules.len()], |known, _| {
        let is_empty = |production: &str| {
            production.chars().all(|item| callee(item).is_some_and(|rule| known[rule]))
        };
        rules.iter().map(|rule| rule.as_ref().split('|').any(is_empty)).collect()
    });
    let mut draft = Draft::default();
    let solid = Vec::from_iter(rules.iter().map(|_| draft.sum(false)));
    for (rule, &sum) in rules.iter().zip(&solid) {
        for production in rule.as_ref().split('|') {
            let wholes = production.chars().rev().fold(vec![EMPTY], |rests: Vec<TermId>, item| {
                let head = callee(item).map_or_else(|| draft.text(item.into()), |rule| solid[rule]);
                let skipped =
                    rests.iter().filter(|_| callee(item).is_some_and(|rule| is_nullable[rule]));
                let joined = rests.iter().map(|&rest| {
                    let both = draft.sum(false);
                    draft.add_production(both, [head, rest], 1.0);
                    both
                });
                joined.chain(skipped.copied()).collect()
            });
            wholes
                .into_iter()
                .filter(|&whole| whole != EMPTY)
                .for_each(|whole| draft.add_production(sum, [EMPTY, whole], 0.3));
        }
    }
    let root = draft.sum(false);
    draft.add_production(root, [EMPTY, solid[0]], 1.0);
    is_nullable[0].then(|| draft.add_production(root, [EMPTY; 2], 1.0));
    draft.finish(root)
}

/// Three rules that can each finish.
fn random_normal_form(seed: u64) -> NormalForm {
    let rng = &mut StdRng::seed_from_u64(seed);
    let mut word = |items: &str, least: usize| -> String {
        let items = Vec::from_iter(items.chars());
        (0..rng.random_range(least..4)).map(|_| items[rng.random_range(0..items.len())]).collect()
    };
    normal_form(
        &[(); 3].map(|()| [word("xyé", 1), word("xyzABC", 0), word("(yzéABC", 2)].join("|")),
    )
}

/// For each length, the text of each derivation.
pub type Texts = Vec<Vec<Vec<u8>>>;

/// So many random normal forms, each with its seed and its texts of up to `most` bytes.
pub fn cases(count: usize, most: usize) -> impl Iterator<Item = (u64, NormalForm, Texts)> {
    let case = move |seed| {
        let normal_form = random_normal_form(seed);
        texts_by_length(&normal_form, most).map(|texts| (seed, normal_form, texts))
    };
    (0..).filter_map(case).take(count)
}

/// Nothing if they are too many to list.
pub fn texts_by_length(normal_form: &NormalForm, most: usize) -> Option<Texts> {
    let mut texts = vec![vec![Vec::<Vec<u8>>::new(); most + 1]; normal_form.terms.len()];
    for length in 0..=most {
        for (index, term) in normal_form.terms.iter().enumerate() {
            let mut found = Vec::new();
            for nth in (0..term.variety()).filter(|_| term.width() == Some(length as u64)) {
                found.push(Vec::new());
                term.write_nth(nth, &mut found[nth as usize]);
            }
            for (production, cut) in term
                .productions()
                .iter()
                .flat_map(|production| (0..=length).map(move |cut| (production, cut)))
            {
                let starts = &texts[production.parts[0]][cut];
                let ends = &texts[production.parts[1]][length - cut];
                (found.len() + starts.len() * ends.len() <= 1000).then_some(())?;
                found.extend(
                    starts
                        .iter()
                        .flat_map(|start| ends.iter().map(move |end| [&start[..], end].concat())),
                );
            }
            texts[index][length] = found;
        }
    }
    Some(texts.swap_remove(normal_form.root.0))
}
