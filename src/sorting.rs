//! A stable sort that all element types share. The standard one is compiled anew for each type and comparison, and
//! each copy adds more than a kilobyte to the page's download.

use std::cmp::Ordering;

/// The order of `sort_by` and `sort_by_key`, for lists whose sorting is no hot spot.
pub trait SharedSort<T> {
    fn shared_sort_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn shared_sort_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.shared_sort_by(|a, b| key(a).cmp(&key(b)));
    }
}

impl<T> SharedSort<T> for [T] {
    fn shared_sort_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        for (to, from) in
            swaps_that_sort(self.len(), &|a, b| compare(&self[a], &self[b])).into_iter().enumerate()
        {
            self.swap(to, from);
        }
    }
}

/// For each index in turn, the one to swap it with.
#[inline(never)]
fn swaps_that_sort(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources = Vec::from_iter(0..count);
    sources.sort_by(|&a, &b| compare(a, b));
    for to in 0..count {
        // An element before `to` has been swapped away by now.
        while sources[to] < to {
            sources[to] = sources[sources[to]];
        }
    }
    sources
}

#[cfg(test)]
mod tests {
    use super::SharedSort;
    use crate::math::uniform;

    #[test]
    fn it_gives_the_order_of_the_standard_stable_sort() {
        for count in 0..200 {
            let mut ours = Vec::from_iter((0..count).map(|n| ((uniform([count, n, 0, 0]) * 20.0) as u32, n)));
            let mut standard = ours.clone();
            ours.shared_sort_by_key(|pair| pair.0);
            standard.sort_by_key(|pair| pair.0);
            assert_eq!(ours, standard);
        }
    }
}
