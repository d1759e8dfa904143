//! Integer ranges, and the ends of ranges and counts.

use crate::generating::assert_share;
use crate::{assert_verdicts, generated, EXTENDED};

#[test]
fn a_range_matches_its_integers_as_they_are_usually_written() {
    let no = ["0 0", "1000000001 0", "01 0", "+1 0", "1 -0", "1 6", "1 -6", "1 05", "1 "];
    assert_verdicts(&EXTENDED, "steered", &["1 -5", "1000000000 5", "999999999 0"], &no);
    assert_verdicts(
        &EXTENDED,
        "steered --symbol wide",
        &["-9223372036854775808", "9223372036854775807", "+18446744073709551615"],
        &["-9223372036854775809", "9223372036854775808", "+18446744073709551616"],
    );
    let mut expected = Vec::from_iter((-95..=1203).map(|value| value.to_string()));
    expected.sort();
    assert_eq!(generated("steered --symbol middle --all"), expected);
    let listing = EXTENDED.cli("list steered", "").ok();
    assert!(listing.lines().take(3).all(|line| line.contains("DFA")), "{listing}");
}

#[test]
fn each_integer_that_fits_is_equally_likely() {
    let texts = generated("steered -n 20000 --seed 1");
    let first = |text: &str| text.split(' ').next().unwrap().parse::<u32>().unwrap();
    assert_share(&texts, 0.1, |text| first(text) <= 100_000_000);
    assert_share(&texts, 0.5, |text| first(text) % 2 == 0);
    assert_share(&texts, 1.0 / 11.0, |text| text.ends_with(" -5"));
    let texts = generated("steered --symbol middle -n 20000 --seed 1 --max-len 2");
    assert_share(&texts, 9.0 / 109.0, |text| text.starts_with('-'));
}

#[test]
fn a_cover_takes_both_ends() {
    let texts = generated("steered --cover").join(" ");
    assert!(
        ["1", "1000000000", "-5", "5"]
            .iter()
            .all(|end| texts.split(' ').any(|value| value == *end)),
        "{texts}"
    );
    let lengths =
        Vec::from_iter(generated("steered --symbol label --cover").iter().map(String::len));
    assert!(lengths.contains(&1) && lengths.contains(&63), "{lengths:?}");
}

#[test]
fn near_misses_go_one_past_each_end() {
    let texts = generated("steered --invalid -n 10 --seed 1");
    assert!(
        ["0 ", "1000000001 "].iter().all(|start| texts.iter().any(|text| text.starts_with(start))),
        "{texts:?}"
    );
    assert!(
        [" -6", " 6"].iter().all(|end| texts.iter().any(|text| text.ends_with(end))),
        "{texts:?}"
    );
    assert_eq!(generated("steered --symbol line --invalid --seed 1"), ["-".repeat(101 * 50)]);
    let lengths = Vec::from_iter(
        generated("steered --symbol short --invalid -n 4 --seed 1").iter().map(String::len),
    );
    assert!(lengths.contains(&0) && lengths.contains(&256), "{lengths:?}");
}
