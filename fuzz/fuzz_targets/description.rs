#![no_main]

use gensched::__private::KERNEL_TEXT;

const KERNEL: &str = "kernel k simd 8\nblock b\nr1 = mul(1) r2\nr3 = add(8) r1\nr4 = load(1) r3\n\
                      store(1) r4, r1\nnop(1)\nr2 = send(32) r1\njump(1)\nnop(1)\n";

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(machine) = gensched::Machine::from_toml(text) {
        gensched_fuzz::exercise(KERNEL, &KERNEL_TEXT, Some(&machine));
    }
});
