//! Writes graphs for Graphviz, or as text.

use super::labels::shortened;

/// Graphviz refuses very long strings.
const LONGEST_LABEL: usize = 400;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum GraphFormat {
    /// For Graphviz
    Dot,
    /// Each node, then the edges that leave it
    Text,
}

pub struct Arrow {
    /// The name of the other end.
    pub to: String,
    pub label: String,
    pub colour: &'static str,
}

pub struct Vertex {
    pub name: String,
    /// Empty for a vertex that only marks an end.
    pub text: String,
    pub arrows: Vec<Arrow>,
}

pub struct Drawing {
    /// Tells it from the others in its file.
    pub number: usize,
    pub title: String,
    pub vertices: Vec<Vertex>,
}

pub fn draw(drawings: &[Drawing], format: GraphFormat) -> String {
    match format {
        GraphFormat::Dot => {
            let clusters: String = drawings.iter().map(cluster).collect();
            format!("digraph schedule {{\n  node [shape=box, fontname=monospace];\n{clusters}}}\n")
        }
        GraphFormat::Text => drawings.iter().map(outline).collect(),
    }
}

fn outline(Drawing { title, vertices, .. }: &Drawing) -> String {
    let mut out = format!("{title}\n");
    for Vertex { name, text, arrows } in vertices {
        out += &format!("  {name}{}{text}\n", if text.is_empty() { "" } else { ": " });
        out.extend(arrows.iter().map(|Arrow { to, label, .. }| format!("    -> {to}: {label}\n")));
    }
    out
}

/// Graphviz gives a meaning to backslashes and to character entities.
fn quoted(text: &str) -> String {
    let text = shortened(text, LONGEST_LABEL).replace('\\', "\\\\").replace('"', "\\\"");
    format!("\"{}\"", text.replace('&', "&amp;"))
}

fn cluster(Drawing { number, title, vertices }: &Drawing) -> String {
    let mut out = format!("  subgraph cluster_{number} {{\n    label={};\n", quoted(title));
    for Vertex { name, text, arrows } in vertices {
        let (label, shape) = if text.is_empty() { (name, ", shape=oval") } else { (text, "") };
        out += &format!("    b{number}_{name} [label={}{shape}];\n", quoted(label));
        out.extend(arrows.iter().map(|Arrow { to, label, colour }| {
            format!(
                "    b{number}_{name} -> b{number}_{to} [label={}, color={colour}];\n",
                quoted(label)
            )
        }));
    }
    out + "  }\n"
}
