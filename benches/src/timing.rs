//! Collects the times of rounds, and prints them as a Markdown table.

use std::time::Instant;

/// One contender's nanoseconds for a unit of work, round by round.
pub struct Rounds {
    name: &'static str,
    sorted: Vec<f64>,
}

impl Rounds {
    pub fn new(name: &'static str) -> Self {
        Self {
            name,
            sorted: Vec::new(),
        }
    }

    /// Times one round, which does `units` of work.
    pub fn time(&mut self, units: usize, round: impl FnOnce()) {
        let start = Instant::now();
        round();
        let each = start.elapsed().as_secs_f64() * 1e9 / units as f64;
        let place = self.sorted.partition_point(|&other| other < each);
        self.sorted.insert(place, each);
    }

    fn minimum(&self) -> f64 {
        self.sorted[0]
    }

    fn median(&self) -> f64 {
        self.sorted[self.sorted.len() / 2]
    }
}

pub fn print_heading(title: &str) {
    println!("\n## {title}\n");
    println!("| case             | of           |  minimum |   median | ratio of medians |");
    println!("|------------------|--------------|---------:|---------:|-----------------:|");
}

/// The ratios are to the first contender.
pub fn print_case(case: &str, contenders: &[Rounds]) {
    for rounds in contenders {
        println!(
            "| {case:16} | {:12} | {:8.2} | {:8.2} | {:16.1} |",
            rounds.name,
            rounds.minimum(),
            rounds.median(),
            rounds.median() / contenders[0].median(),
        );
    }
}
