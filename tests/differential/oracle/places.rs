//! Places between the characters of a text.

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place {
    /// How many characters are behind it.
    pub at: usize,
    /// A gap has just skipped a comment, which counts as a blank for the gaps that end here.
    pub after_comment: bool,
}

impl Place {
    pub fn at(at: usize) -> Place {
        Place { at, after_comment: false }
    }
}

/// A set of places. Having a comment behind it only ever lets more follow a place, so
/// a set that holds it with one holds it without one too.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Places {
    all: u128,
    after_comment: u128,
}

impl Places {
    pub fn at(at: usize) -> Places {
        Places { all: 1 << at, after_comment: 0 }
    }

    pub fn of(place: Place) -> Places {
        Places { all: 1 << place.at, after_comment: u128::from(place.after_comment) << place.at }
    }

    pub fn is_empty(self) -> bool {
        self.all == 0
    }

    pub fn has(self, place: Place) -> bool {
        (if place.after_comment { self.after_comment } else { self.all }) >> place.at & 1 == 1
    }

    /// The farthest first, and of two that are as far, the one after a comment.
    pub fn iter(mut self) -> impl Iterator<Item = Place> {
        std::iter::from_fn(move || {
            let at = self.all.checked_ilog2()? as usize;
            let after_comment = self.after_comment >> at & 1 == 1;
            *(if after_comment { &mut self.after_comment } else { &mut self.all }) ^= 1 << at;
            Some(Place { at, after_comment })
        })
    }

    pub fn or(self, other: Places) -> Places {
        Places {
            all: self.all | other.all,
            after_comment: self.after_comment | other.after_comment,
        }
    }

    pub fn flat_map(self, ends: impl Fn(Place) -> Places) -> Places {
        let mut all = Places::default();
        for place in self.iter() {
            all = all.or(ends(place));
        }
        all
    }

    pub fn filter(self, keeps: impl Fn(Place) -> bool) -> Places {
        self.flat_map(|place| Places::of(place).only_if(keeps(place)))
    }

    pub fn only_if(self, condition: bool) -> Places {
        if condition {
            self
        } else {
            Places::default()
        }
    }
}
