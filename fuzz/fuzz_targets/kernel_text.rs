#![no_main]

use gensched::__private::KERNEL_TEXT;

libfuzzer_sys::fuzz_target!(|text: &str| gensched_fuzz::exercise(text, &KERNEL_TEXT, None));
