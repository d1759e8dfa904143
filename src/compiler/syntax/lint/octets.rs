//! UTF-8 that an ABNF grammar spells in octets, as RFC 3629 does. Here a number is a code point.

use super::report::Report;
use crate::compiler::syntax::source::Span;
use crate::compiler::syntax::tree::{Count, File, Item, ItemKind, Rule};
use crate::compiler::syntax::warning::Warning;
use indexmap::IndexMap;
use std::ops::RangeInclusive;

type Octet = RangeInclusive<u32>;
type Rules<'a> = IndexMap<&'a str, Vec<&'a Rule>>;

const CONTINUATION: Octet = 0x80..=0xbf;
/// The code points that take two, three and four octets.
const BY_LENGTH: [RangeInclusive<u32>; 3] = [0x80..=0x7ff, 0x800..=0xffff, 0x1_0000..=0x10_ffff];
/// An octet is looked for through so many names and brackets.
const DEEPEST: usize = 4;

pub fn check(file: &File, report: &mut Report<'_>) {
    let mut rules = Rules::new();
    for rule in &file.rules {
        rules.entry(&rule.head.text).or_default().push(rule);
    }
    for (name, own) in &rules {
        let found = Vec::from_iter(own.iter().map(|rule| encodings(rule, &rules, report)));
        let Some((span, _)) = found.iter().flatten().next() else { continue };
        let mut help = format!("for the characters, write this in a file that includes this one:\n%replace <{name}>\n%notation abnf");
        for (rule, encodings) in own.iter().zip(&found) {
            help.push('\n');
            let mut copied = rule.span.start;
            for (span, characters) in encodings {
                help.extend([report.text((copied..span.start).into()), characters]);
                copied = span.end;
            }
            help += report.text((copied..rule.span.end).into());
        }
        let reading = "these are the octets of UTF-8, but each number is read as a whole character";
        report.warn(Warning::Utf8Octets, *span, reading, help);
    }
}

/// Each run of items that encodes characters, in order, with those as ABNF spells them.
fn encodings(rule: &Rule, rules: &Rules<'_>, report: &Report<'_>) -> Vec<(Span, String)> {
    let mut found = Vec::new();
    for alternative in rule.choices().flatten() {
        for (at, item) in alternative.items.iter().enumerate() {
            if report.text(item.span).starts_with('%') {
                found.extend(text(item).or_else(|| character(&alternative.items[at..], rules)));
            }
        }
    }
    found.sort();
    found.dedup_by(|later, earlier| later.0.start < earlier.0.end);
    found
}

/// `%xC3.A9`
fn text(item: &Item) -> Option<(Span, String)> {
    let octets = item.text()?.chars().map(|octet| u8::try_from(octet).ok());
    let decoded = String::from_utf8(octets.collect::<Option<_>>()?).ok()?;
    let codes = Vec::from_iter(decoded.chars().map(|it| format!("{:X}", u32::from(it))));
    (!decoded.is_ascii()).then(|| (item.span, format!("%x{}", codes.join("."))))
}

/// `%xE1-EC 2tail`: a leading octet, and just as many continuations as it asks for.
fn character(items: &[Item], rules: &Rules<'_>) -> Option<(Span, String)> {
    let [lead] = &octets(&items[0], rules, 0)?[..] else { return None };
    let ones = |octet: u32| u8::try_from(octet).ok().map(u8::leading_ones);
    let len = ones(*lead.start()).filter(|&len| Some(len) == ones(*lead.end()))?;
    let possible = BY_LENGTH.get(len.checked_sub(2)? as usize)?;
    let mut ends = [lead.start(), lead.end()].map(|octet| octet & (0x7f >> len));
    let mut count = 1;
    for item in &items[1..items.len().min(len as usize)] {
        for octet in octets(item, rules, 0)? {
            (CONTINUATION.contains(octet.start()) && CONTINUATION.contains(octet.end()))
                .then_some(())?;
            ends = [ends[0] << 6 | octet.start() & 0x3f, ends[1] << 6 | octet.end() & 0x3f];
            count += 1;
        }
        if count == len {
            let [low, high] = ends.map(|end| end.clamp(*possible.start(), *possible.end()));
            return Some((items[0].span.to(item.span), format!("%x{low:X}-{high:X}")));
        }
    }
    None
}

/// If `item` is up to three characters, each from one range.
fn octets(item: &Item, rules: &Rules<'_>, depth: usize) -> Option<Vec<Octet>> {
    let alternatives = match &item.kind {
        _ if depth > DEEPEST => return None,
        ItemKind::Class(class) if !class.negated => {
            let [only] = class.members.ranges() else { return None };
            return Some(vec![only.start().into()..=only.end().into()]);
        }
        ItemKind::Repeat(turn, Count { min: count @ 1..=3, max, .. }) if *max == Some(*count) => {
            let [octet] = &octets(turn, rules, depth + 1)?[..] else { return None };
            return Some(vec![octet.clone(); *count as usize]);
        }
        ItemKind::Group(alternatives) => alternatives,
        ItemKind::Reference(name) => &rules.get(&name[..])?[0].alternatives,
        _ => return item.character().map(|only| vec![only.into()..=only.into()]),
    };
    let [only] = &alternatives[..] else { return None };
    let [only] = &only.items[..] else { return None };
    octets(only, rules, depth + 1)
}

#[cfg(test)]
mod tests {
    use crate::compiler::syntax::fixture::{assert_warns, shown_warnings};

    const ABNF: &str = "%notation abnf\n%start ch\ntail = %x80-BF\nch = ";

    #[test]
    fn a_leading_octet_with_its_continuations() {
        let loud = ["%xC2-DF tail", "*(%x20 / %xE1-EC 2( tail ))", "%xEF.BB.BF"];
        let quiet =
            ["%x80-FF", "%xC0-FF tail", "%xE0-EF tail", "%xC2-DF %x20", "%xE9.E9", "%x41.42"];
        assert_warns("utf8-octets", ABNF, &loud, &quiet);
    }

    #[test]
    fn the_rule_that_is_offered_has_the_characters() {
        let rule = "%x00-7F / %xC2-DF tail / %xED %x80-9F tail / %xF0-F7 3tail / %xC3.A9";
        let shown = shown_warnings(&format!("{ABNF}{rule}")).concat();
        let offered = "ch = %x00-7F / %x80-7FF / %xD000-D7FF / %x10000-10FFFF / %xE9\n";
        assert!(shown.contains("%replace <ch>") && shown.contains(offered), "{shown}");
    }
}
