//! Makes the user's text fit to show.

/// One line, with no control characters.
pub fn tidy(text: &str) -> String {
    let visible = |c: char| if c.is_control() { char::REPLACEMENT_CHARACTER } else { c };
    text.split_whitespace().collect::<Vec<_>>().join(" ").chars().map(visible).collect()
}

pub fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((at, _)) => format!("{}…", &text[..at]),
        None => text.to_owned(),
    }
}

/// As `block 3, kernel/label`. Blocks count through the file, as `--blocks` does.
pub fn block_title(number: usize, kernel: &str, block: &str) -> String {
    let names: Vec<&str> = [kernel, block].into_iter().filter(|name| !name.is_empty()).collect();
    let names = shortened(&tidy(&names.join("/")), 200);
    format!("block {number}{}{names}", if names.is_empty() { "" } else { ", " })
}
