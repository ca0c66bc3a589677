//! Compiles the runtime's own kernels and their tests for WebAssembly with SIMD. From the checkout:
//!
//! ```sh
//! scripts/with-web cargo test --manifest-path tests/simd128/Cargo.toml --config tests/simd128/config.toml
//! ```
#![cfg(test)]

#[allow(
    dead_code,
    unused_imports,
    reason = "the rest of the runtime uses them"
)]
mod dsp;

#[link(wasm_import_module = "runner")]
unsafe extern "C" {
    fn print(text: *const u8, length: usize);
    safe fn found_kernel();
}

#[unsafe(no_mangle)]
extern "C" fn print_panics() {
    std::panic::set_hook(Box::new(|panic| {
        let text = panic.to_string();
        // SAFETY: the runner only reads so many bytes.
        unsafe { print(text.as_ptr(), text.len()) }
    }));
}

/// The others would pass with the portable kernel too. The runner fails unless it hears from this one.
#[test]
fn the_build_chooses_the_wasm_kernel() {
    assert!(matches!(dsp::simd::Simd::detect(), dsp::simd::Simd::Wasm));
    found_kernel();
}
