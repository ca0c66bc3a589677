//! Collects the times of rounds, and prints them as a Markdown table.

use std::time::Instant;

/// One contender's time for a unit of work, round by round.
pub struct Rounds {
    name: String,
    sorted: Vec<f64>,
}

impl Rounds {
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            sorted: Vec::new(),
        }
    }

    /// Times one round, which does `units` of work, in nanoseconds.
    pub fn time<T>(&mut self, units: usize, round: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = round();
        self.add(start.elapsed().as_secs_f64() * 1e9 / units as f64);
        result
    }

    /// Adds a round that was timed elsewhere.
    pub fn add(&mut self, time: f64) {
        let place = self.sorted.partition_point(|&other| other < time);
        self.sorted.insert(place, time);
    }

    /// The time that this share of the rounds does not pass.
    pub fn quantile(&self, share: f64) -> f64 {
        let rank = (share * self.sorted.len() as f64).ceil() as usize;
        self.sorted[rank.saturating_sub(1)]
    }

    pub fn minimum(&self) -> f64 {
        self.quantile(0.0)
    }

    pub fn median(&self) -> f64 {
        self.quantile(0.5)
    }
}

pub fn print_heading(title: &str) {
    println!("\n## {title}\n");
    let [case, of, minimum, median] = ["case", "of", "minimum", "median"];
    println!("| {case:24} | {of:28} | {minimum:>10} | {median:>10} | ratio of medians |");
    println!("|{0:-<26}|{0:-<30}|{0:-<11}:|{0:-<11}:|{0:-<17}:|", "");
}

/// The ratios are to the first contender.
pub fn print_case(case: &str, contenders: &[Rounds]) {
    for rounds in contenders {
        println!(
            "| {case:24} | {:28} | {:10.2} | {:10.2} | {:16.2} |",
            rounds.name,
            rounds.minimum(),
            rounds.median(),
            rounds.median() / contenders[0].median(),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_are_by_nearest_rank() {
        let mut rounds = Rounds::new("");
        (1..=200).rev().for_each(|time| rounds.add(time.into()));
        let found = [0.0, 0.5, 0.99, 1.0].map(|share| rounds.quantile(share));
        assert_eq!(found, [1.0, 100.0, 198.0, 200.0]);
    }
}
