#![no_main]

use gensched::__private::SPARC;

libfuzzer_sys::fuzz_target!(|text: &str| gensched_fuzz::exercise(text, &SPARC, None));
