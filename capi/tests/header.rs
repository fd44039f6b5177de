//! The files that C users get say what the code does.

use std::path::Path;

#[test]
fn the_header_is_current() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(root.join("src/lib.rs"));
    let (path, mut made) = (root.join("include/gensched.h"), Vec::new());
    builder.generate().unwrap().write(&mut made);
    if std::env::var_os("UPDATE_HEADER").is_some() {
        std::fs::write(&path, &made).unwrap();
    }
    assert!(std::fs::read(path).unwrap() == made, "run this test with UPDATE_HEADER=1");
}

#[test]
fn pkg_config_has_the_version() {
    let line = concat!("Version: ", env!("CARGO_PKG_VERSION"));
    assert!(include_str!("../gensched.pc").lines().any(|it| it == line));
}
