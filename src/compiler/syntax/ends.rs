//! The ends of a count or a range that may name a value: `3`, `$n` or `$n-1`.

/// No sum of a value and such a constant overflows.
const WIDEST_CONSTANT: usize = 20;

/// A constant, which is added to a label's value if there is one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct End<Label> {
    pub label: Option<Label>,
    pub offset: i128,
}

/// `high` is `None` if there is no most.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ends<Label> {
    pub low: End<Label>,
    pub high: Option<End<Label>>,
}

impl<Label> End<Label> {
    pub fn constant(offset: impl Into<i128>) -> Self {
        End { label: None, offset: offset.into() }
    }
}

impl End<String> {
    pub fn parse(text: &str) -> Option<Self> {
        let text = String::from_iter(text.split_whitespace());
        let constant = |text: &str| {
            let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
            text.parse::<i128>().ok().filter(|_| digits.len() <= WIDEST_CONSTANT)
        };
        let Some(rest) = text.strip_prefix('$') else { return constant(&text).map(End::constant) };
        // A name may have hyphens and digits, but here the last of them are the constant.
        let split =
            rest.rfind(['+', '-']).and_then(|at| Some((&rest[..at], constant(&rest[at..])?)));
        let (name, offset) = split.unwrap_or((rest, 0));
        let is_name =
            !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || "_-".contains(it));
        is_name.then(|| End { label: Some(name.to_owned()), offset })
    }
}

impl Ends<String> {
    /// `None` if `name` does not look like a range with a value, and an error if it is a faulty one.
    pub fn of_range(name: &str) -> Option<Result<Self, &'static str>> {
        let (low, high) = name.split_once("..").filter(|_| name.contains('$'))?;
        let ends = End::parse(low).zip(End::parse(high));
        let ends = ends.map(|(low, high)| Ends { low, high: Some(high) });
        Some(
            ends.ok_or(
                "an end is a number, or a `$name` with at most a number added or taken away",
            ),
        )
    }
}

impl<Label> Ends<Label> {
    /// Whether they are those of a count that allows one turn at most.
    pub fn is_optional(&self) -> bool {
        matches!(self.high, Some(End { label: None, offset: ..=1 }))
    }

    pub fn labels(&self) -> impl Iterator<Item = &Label> {
        std::iter::once(&self.low).chain(&self.high).flat_map(|end| &end.label)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_end_is_a_value_and_a_constant() {
        let read = |text| End::parse(text).map(|end| (end.label, end.offset));
        let of = |name: &str, offset| Some((Some(name.to_owned()), offset));
        assert_eq!(read("-12"), Some((None, -12)));
        assert_eq!(read("$n"), of("n", 0));
        assert_eq!(read("$n-1"), of("n", -1));
        assert_eq!(read("$row-count + 2"), of("row-count", 2));
        assert_eq!(read("$row-count"), of("row-count", 0));
        for wrong in ["$", "$n*2", "$n+$m", "n", "$n+1+1", "$n+100000000000000000000"] {
            assert_eq!(read(wrong), None, "{wrong}");
        }
    }
}
