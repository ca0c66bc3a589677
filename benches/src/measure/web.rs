//! The game scene in WebAssembly, in turns with the native one.

use std::process::Command;

use super::download;
use super::take::Take;
use crate::outside::output;
use crate::peers::Peer;
use crate::peers::kira::Kira;
use crate::peers::tagtone::{Tagtone, write_catalog_in};
use crate::peers::wasm::InNode;
use crate::targets::Bound;
use crate::timing::{self, Rounds};
use crate::web_game::{self, Build, WebGame};
use crate::{Result, Run, scenes};

const VOICES: usize = 256;
const ROUNDS: usize = 41;
/// V8 optimises a function only once that has run for a while.
const ROUNDS_TO_WARM: usize = 20;
const BUFFERS_IN_A_ROUND: usize = 16;

pub fn speed_and_size(run: &mut Run) -> Result {
    if !cfg!(unix) || output(Command::new("node").arg("--version")).is_err() {
        println!("\n## The web\n\nSkipped: it needs Bash and Node.js.");
        return Ok(());
    }
    beside_native(run)?;
    download::with_and_without(run)
}

fn beside_native(run: &mut Run) -> Result {
    timing::print_heading("Nanoseconds for one voice-frame, in WebAssembly");
    let scene = scenes::game::scene(VOICES);
    let kira = "kira = { version = '0.12', default-features = false }";
    let game = WebGame::new(
        "web_mixer",
        &format!("{}\n{kira}", web_game::light_tagtone()),
    )?;
    write_catalog_in(&game.folder().join("audio"), &scene, VOICES)?;
    let fast = game.build(Build::FAST, "nodejs")?;
    let small = game.build(Build::SMALL, "nodejs")?;
    let plain = game.build(Build::WITHOUT_SIMD, "nodejs")?;

    let in_node = |peer: &'static dyn Peer, library, folder| {
        Take::of(
            peer,
            &scene,
            Box::new(InNode::start(folder, library, &scene)?),
        )
    };
    let mut takes = [
        ("Tagtone, native", Take::start(&Tagtone, &scene)?),
        ("Tagtone, simd128", in_node(&Tagtone, "tagtone", &fast)?),
        (
            "Tagtone, simd128, small",
            in_node(&Tagtone, "tagtone", &small)?,
        ),
        ("Tagtone, no SIMD", in_node(&Tagtone, "tagtone", &plain)?),
        ("kira 0.12, simd128", in_node(&Kira, "kira", &fast)?),
    ];
    let mut time = |rounds| {
        let mut times = takes.each_ref().map(|(name, _)| Rounds::new(*name));
        for _ in 0..rounds {
            for ((_, take), rounds) in takes.iter_mut().zip(&mut times) {
                take.time(BUFFERS_IN_A_ROUND, rounds);
            }
        }
        times
    };
    time(ROUNDS_TO_WARM);
    let times = time(ROUNDS);
    for (name, take) in &mut takes {
        take.check().map_err(|cause| format!("{name}: {cause}"))?;
    }
    timing::print_case(&format!("{}, {VOICES}", scene.name), &times);
    let ([native, wasm, .., kira], targets) = (&times, &mut run.targets);
    targets.ratio(
        "the game scene: wasm over native",
        wasm,
        native,
        Bound::AtMost(2.5),
    );
    targets.ratio(
        "the game scene in wasm: kira over Tagtone",
        kira,
        wasm,
        Bound::AtLeast(5.0),
    );
    Ok(())
}
