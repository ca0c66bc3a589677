//! The time from a firing until the device is handed its first sample.

use crate::peers::tagtone::{write_catalog, write_wav};
use crate::scenes::{self, RATE};
use crate::targets::Bound;
use crate::timing::Rounds;
use crate::tone::Clip;
use crate::{Result, Run, outside};

const LOOPS: usize = 64;
const CLICKS: usize = 200;

pub fn to_the_device(run: &mut Run) -> Result {
    println!("\n## Milliseconds from firing to the device\n");
    let catalog = write_catalog(&scenes::game::scene(LOOPS), 256)?;
    let mut click = Clip::new(0, 0.0, RATE);
    click.samples = [0.6; 48].into();
    write_wav(&catalog.path().join("click.wav"), &click)?;
    std::fs::write(
        catalog.path().join("click.toml"),
        "[on.WEAPON]\nplay = 'click.wav'",
    )?;
    let (program, folder) = (outside::example("latency")?, tempfile::tempdir()?);
    let wav = folder.path().join("device.wav");

    println!("| engine   | a buffer | minimum | median | 99th percentile |");
    println!("|----------|---------:|--------:|-------:|----------------:|");
    for (case, loops) in [("idle", 0), ("64 loops", LOOPS)] {
        let Some(mut command) = outside::on_virtual_device(&wav, &program) else {
            return Ok(());
        };
        command
            .arg(catalog.path())
            .args([loops, CLICKS].map(|number| number.to_string()));
        let printed = outside::numbers(&mut command)?;
        let recording = outside::recording(&wav)?;
        let is_onset = |pair: &&[[f32; 2]]| pair[0][0] <= 0.4 && pair[1][0] > 0.4;
        let heard = recording.windows(2).filter(is_onset).count();
        // A dropout may cut a click in two.
        if heard < CLICKS || printed.len() != 1 + CLICKS {
            return Err(format!("the device played {heard} of {CLICKS} clicks").into());
        }
        let (buffer, mut times) = (printed[0] * 1e3 / f64::from(RATE), Rounds::new(case));
        printed[1..].iter().for_each(|&time| times.add(time));
        let [minimum, median, late] = [0.0, 0.5, 0.99].map(|share| times.quantile(share));
        println!("| {case:8} | {buffer:8.1} | {minimum:7.1} | {median:6.1} | {late:15.1} |");
        let what = format!("latency, {case}: ms past one buffer, 99th percentile");
        run.targets.figure(&what, late - buffer, Bound::AtMost(5.0));
    }
    Ok(())
}
