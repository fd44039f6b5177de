gensched::machine!("many_faults.toml");
gensched::machine!("unknown_parent.toml");
gensched::machine!("hen.toml");

fn main() {}
