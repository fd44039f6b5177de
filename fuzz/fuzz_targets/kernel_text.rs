#![no_main]

use gensched::__private::Syntax;

libfuzzer_sys::fuzz_target!(|text: &str| gensched_fuzz::exercise(text, Syntax::Sched, None));
