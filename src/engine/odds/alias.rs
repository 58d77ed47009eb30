//! Picks one of some weighted options with one random number, by Vose's alias method.

/// A random number under `threshold` picks this column's own option, and any other picks `alias`.
#[derive(Clone, Copy)]
pub struct Column {
    threshold: u32,
    alias: u32,
}

/// A column for each chance. Each that is under its share is topped up from one that is over.
pub fn columns(chances: impl ExactSizeIterator<Item = f64>) -> Vec<Column> {
    let count = chances.len();
    let mut shares: Vec<f64> = chances.map(|chance| chance * count as f64).collect();
    let (mut under, mut over): (Vec<usize>, Vec<usize>) =
        (0..count).partition(|&at| shares[at] < 1.0);
    let mut columns: Vec<_> =
        (0..count as u32).map(|alias| Column { threshold: 0, alias }).collect();
    while let (Some(&giver), Some(taker)) = (over.last(), under.pop()) {
        columns[taker] =
            Column { threshold: (shares[taker] * 2_f64.powi(32)) as u32, alias: giver as u32 };
        shares[giver] -= 1.0 - shares[taker];
        if shares[giver] < 1.0 {
            under.extend(over.pop());
        }
    }
    columns
}

/// The place of the option that a random number picks.
#[inline]
pub fn pick(columns: &[Column], random: u64) -> u32 {
    let own = (((random >> 32) * columns.len() as u64) >> 32) as u32;
    let Column { threshold, alias } = columns[own as usize];
    std::hint::select_unpredictable((random as u32) < threshold, own, alias)
}
