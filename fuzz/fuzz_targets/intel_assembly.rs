#![no_main]

use gensched::__private::INTEL;

libfuzzer_sys::fuzz_target!(|text: &str| gensched_fuzz::exercise(text, &INTEL, None));
