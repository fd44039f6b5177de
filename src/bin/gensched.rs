//! The `gensched` command.

fn main() -> std::process::ExitCode {
    gensched::__private::main()
}
