//! The figures that have a target, printed together at the end. Missing one does not fail the run.

use crate::timing::Rounds;

#[derive(Clone, Copy)]
pub enum Bound {
    AtLeast(f64),
    AtMost(f64),
}

#[derive(Default)]
pub struct Targets {
    rows: Vec<String>,
}

impl Targets {
    pub fn figure(&mut self, what: &str, figure: f64, bound: Bound) {
        self.row(what, figure, "", bound);
    }

    /// The ratio of the medians is held to the bound.
    pub fn ratio(&mut self, what: &str, over: &Rounds, under: &Rounds, bound: Bound) {
        let of_minima = format!("{:.2}", over.minimum() / under.minimum());
        self.row(what, over.median() / under.median(), &of_minima, bound);
    }

    /// Tagtone, which is first, must be so many times as fast as the fastest of the others.
    pub fn lead(&mut self, case: &str, contenders: &[Rounds], times: f64) {
        let peers = contenders[1..].iter();
        if let Some(fastest) = peers.min_by(|a, b| a.median().total_cmp(&b.median())) {
            let what = format!("{case}: the fastest peer over Tagtone");
            self.ratio(&what, fastest, &contenders[0], Bound::AtLeast(times));
        }
    }

    fn row(&mut self, what: &str, figure: f64, of_minima: &str, bound: Bound) {
        let (target, holds) = match bound {
            Bound::AtLeast(least) => (format!("at least {least}"), figure >= least),
            Bound::AtMost(most) => (format!("at most {most}"), figure <= most),
        };
        let verdict = if holds { "yes" } else { "NO" };
        self.rows.push(format!(
            "| {what:60} | {figure:7.2} | {of_minima:>9} | {target:13} | {verdict:5} |"
        ));
    }

    pub fn print(&self) {
        if !self.rows.is_empty() {
            println!("\n## Targets\n");
            println!(
                "| {:60} |  figure | by minima | target        | holds |",
                "what"
            );
            println!(
                "|{:-<62}|--------:|----------:|---------------|-------|",
                ""
            );
            println!("{}", self.rows.join("\n"));
        }
    }
}
