#![no_main]

use gensched::__private::Container;

// The code itself goes to the assembler, and comes back as text for another target's reader.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(program) = Container::read(bytes, None) {
        assert!(program.write_kernels(&[]) == bytes, "bytes changed with no new code");
        program.verify(&program).expect("a program that differs from itself");
    }
});
