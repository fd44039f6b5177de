//! Names the shared library, so that a program finds it wherever it is installed.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libgensched.so");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
