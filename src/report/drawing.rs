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

/// `make` hands over one drawing at a time.
pub fn draw<E>(
    format: GraphFormat,
    emit: &mut dyn FnMut(&str),
    make: impl FnOnce(&mut dyn FnMut(Drawing)) -> Result<(), E>,
) -> Result<(), E> {
    if format == GraphFormat::Text {
        return make(&mut |drawing| outline(&drawing, emit));
    }
    emit("digraph schedule {\n  node [shape=box, fontname=monospace];\n");
    make(&mut |drawing| cluster(&drawing, emit))?;
    emit("}\n");
    Ok(())
}

fn outline(Drawing { title, vertices, .. }: &Drawing, emit: &mut dyn FnMut(&str)) {
    emit(&format!("{title}\n"));
    for Vertex { name, text, arrows } in vertices {
        emit(&format!("  {name}{}{text}\n", if text.is_empty() { "" } else { ": " }));
        arrows.iter().for_each(|Arrow { to, label, .. }| emit(&format!("    -> {to}: {label}\n")));
    }
}

/// Graphviz gives a meaning to backslashes and to character entities.
fn quoted(text: &str) -> String {
    let text = shortened(text, LONGEST_LABEL).replace('\\', "\\\\").replace('"', "\\\"");
    format!("\"{}\"", text.replace('&', "&amp;"))
}

fn cluster(Drawing { number, title, vertices }: &Drawing, emit: &mut dyn FnMut(&str)) {
    emit(&format!("  subgraph cluster_{number} {{\n    label={};\n", quoted(title)));
    for Vertex { name, text, arrows } in vertices {
        let (label, shape) = if text.is_empty() { (name, ", shape=oval") } else { (text, "") };
        emit(&format!("    b{number}_{name} [label={}{shape}];\n", quoted(label)));
        for Arrow { to, label, colour } in arrows {
            let label = quoted(label);
            emit(&format!(
                "    b{number}_{name} -> b{number}_{to} [label={label}, color={colour}];\n"
            ));
        }
    }
    emit("  }\n");
}
