//! Sets of small numbers that tend to lie close together.

/// A bit for each number, from the word `first` on.
#[derive(Clone, Default)]
pub struct Bits {
    first: usize,
    words: Vec<u64>,
}

impl Bits {
    pub fn only(number: usize) -> Bits {
        Bits { first: number / 64, words: [1 << (number % 64)].into() }
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// What it costs to go through them.
    pub fn words(&self) -> usize {
        self.words.len()
    }

    pub fn contains(&self, number: usize) -> bool {
        let word = self.words.get((number / 64).wrapping_sub(self.first));
        word.is_some_and(|word| word >> (number % 64) & 1 == 1)
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> + '_ {
        let words = (self.first..).zip(&self.words).filter(|(_, &word)| word != 0);
        words.flat_map(|(at, &word)| {
            (0..64).filter(move |bit| word >> bit & 1 == 1).map(move |bit| 64 * at + bit)
        })
    }

    pub fn unite(&mut self, others: &Bits) {
        for (known, word) in
            self.cover(others.first, others.words.len()).iter_mut().zip(&others.words)
        {
            *known |= word;
        }
    }

    /// Adds `others`, and also adds to `news` those that were not there yet.
    pub fn add(&mut self, others: &Bits, news: &mut Bits) {
        for (at, (known, &word)) in (others.first..)
            .zip(self.cover(others.first, others.words.len()).iter_mut().zip(&others.words))
        {
            if word & !*known != 0 {
                news.cover(at, 1)[0] |= word & !*known;
                *known |= word;
            }
        }
    }

    /// So many words from `first` on, which are added if they are not there.
    fn cover(&mut self, first: usize, len: usize) -> &mut [u64] {
        if len == 0 {
            return &mut [];
        } else if self.words.is_empty() {
            self.first = first;
        } else if first < self.first {
            self.words.splice(..0, std::iter::repeat_n(0, self.first - first));
            self.first = first;
        }
        let start = first - self.first;
        self.words.resize(self.words.len().max(start + len), 0);
        &mut self.words[start..start + len]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_grows_at_either_end_and_tells_what_is_new() {
        let mut set = Bits::only(130);
        let mut news = Bits::default();
        set.unite(&Bits::only(700));
        set.add(&Bits::only(130), &mut news);
        assert!(news.is_empty());
        set.add(&Bits::only(3), &mut news);
        assert_eq!(
            (Vec::from_iter(set.iter()), Vec::from_iter(news.iter())),
            (vec![3, 130, 700], vec![3])
        );
        assert_eq!(
            [2, 3, 700, 9000].map(|number| set.contains(number)),
            [false, true, true, false]
        );
    }
}
