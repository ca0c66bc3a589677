//! A built program's records, and `events.toml`. What is read can be written, and read again.

#![no_main]

use tagtone::tools::Program;
use tagtone_fuzz::scratch::Scratch;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let scratch = Scratch::with(&[("input", input)]);
    let path = scratch.join("input");
    for read in [Program::from_binaries(&[&path]), Program::read(&path)] {
        match read {
            Ok(program) => {
                let text = program.to_toml();
                std::fs::write(&path, &text).unwrap();
                let again = Program::read(&path).unwrap();
                assert_eq!(again.to_toml(), text);
                assert_eq!(again.changes_since(&program), [""; 0]);
            }
            Err(error) => assert!(error.to_string().contains("input")),
        }
    }
});
