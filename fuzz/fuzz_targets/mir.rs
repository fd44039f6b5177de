#![no_main]

use gensched::__private::MIR;
use gensched::Machine;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let name = if text.contains("gpr_") { "gfx1030" } else { "sifive-u74" };
    gensched_fuzz::exercise(text, &MIR, Machine::built_in(name).as_ref());
});
