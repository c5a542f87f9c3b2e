//! Linear equations in which each unknown of a loop depends on its two neighbours either side, solved in linear time.

/// Folding the loop flat (0, n-1, 1, n-2, …) makes its matrix a band this far from the diagonal.
const BAND: usize = 4;

/// A symmetric, positive definite matrix. Each folded row holds its diagonal, and the entries to the right of that.
#[derive(Clone)]
pub struct CyclicBand(Vec<[f64; BAND + 1]>);

impl CyclicBand {
    pub fn zeros(count: usize) -> Self {
        // The spare rows let elimination run off the end.
        Self(vec![[0.0; BAND + 1]; count + BAND])
    }

    /// Adds `weight` times the outer product of a vector, whose entries belong to these neighbouring unknowns.
    pub fn add_square<const N: usize>(&mut self, unknowns: [usize; N], vector: [f64; N], weight: f64) {
        let rows = unknowns.map(|unknown| self.folded(unknown));
        for a in 0..N {
            for b in a..N {
                self.0[rows[a].min(rows[b])][rows[a].abs_diff(rows[b])] += weight * vector[a] * vector[b];
            }
        }
    }

    /// Replaces the right-hand side with the solution.
    pub fn solve(mut self, values: &mut [f64]) {
        let mut folded = vec![0.0; self.0.len()];
        values.iter().enumerate().for_each(|(unknown, &value)| folded[self.folded(unknown)] = value);
        for i in 0..values.len() {
            let (row, inverse) = (self.0[i], 1.0 / self.0[i][0]);
            for k in 1..=BAND {
                let factor = row[k] * inverse;
                self.0[i + k].iter_mut().zip(&row[k..]).for_each(|(entry, above)| *entry -= factor * above);
                folded[i + k] -= factor * folded[i];
            }
        }
        for i in (0..values.len()).rev() {
            let known: f64 =
                self.0[i][1..].iter().zip(&folded[i + 1..]).map(|(entry, value)| entry * value).sum();
            folded[i] = (folded[i] - known) / self.0[i][0];
        }
        values.iter_mut().enumerate().for_each(|(unknown, value)| *value = folded[self.folded(unknown)]);
    }

    fn folded(&self, unknown: usize) -> usize {
        (2 * unknown).min(2 * (self.0.len() - BAND - unknown) - 1)
    }
}

#[cfg(test)]
mod tests {
    use super::CyclicBand;
    use crate::math::uniform;
    use crate::race::line::path::around;

    #[test]
    fn a_solution_gives_its_right_hand_side_back() {
        for count in [16, 17] {
            let random = |i: usize, k: u64| uniform([i as u64, k, 0, 0]);
            let wanted = Vec::from_iter((0..count).map(|i| random(i, 9)));
            let (mut matrix, mut values) = (CyclicBand::zeros(count), wanted.clone());
            for i in 0..count {
                let (near, vector) = (around(i, count), [0, 1, 2].map(|k| random(i, k)));
                matrix.add_square(near, vector, 2.0);
                matrix.add_square([i], [1.0], 1.0);
                let product: f64 = (0..3).map(|k| vector[k] * wanted[near[k]]).sum();
                (0..3).for_each(|k| values[near[k]] += 2.0 * vector[k] * product);
            }
            matrix.solve(&mut values);
            assert!(values.iter().zip(&wanted).all(|(a, b)| (a - b).abs() < 1e-9), "{values:?}");
        }
    }
}
