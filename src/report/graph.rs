//! The dependence graph of each block, with an entry and an exit node.

use super::{block_title, shortened, tidy};
use crate::graph::{Builder, Kind};
use crate::syntax::Listing;
use crate::{Blocks, Error};

/// Graphviz refuses very long strings.
const LONGEST_LABEL: usize = 400;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum GraphFormat {
    /// For Graphviz
    Dot,
    /// Each node, then the edges that leave it
    Text,
}

struct Vertex {
    name: String,
    code: String,
    /// The other end's name, the label, and the colour.
    edges: Vec<(String, String, &'static str)>,
}

/// Blocks count through the file.
pub fn graph(
    listing: &Listing<'_>,
    format: GraphFormat,
    is_wanted: impl Fn(usize) -> bool,
) -> Result<String, Error> {
    let (mut out, mut numbers) = (String::new(), 0..);
    for (kernel, listed) in listing.kernels.iter().enumerate() {
        let mut builder = Builder::new(listed.machine.tables());
        builder.explain();
        for (at, number) in
            (0..listed.blocks.len()).zip(&mut numbers).filter(|&(_, number)| is_wanted(number))
        {
            let built = builder.build(listed.machine.tables(), listed.kernel.block(at));
            built.map_err(|error| listing.locate(kernel, error.in_block(at)))?;
            let (title, vertices) = (
                block_title(number, listed.name, listed.blocks[at].name),
                vertices(listing, kernel, at, &builder),
            );
            out += &if format == GraphFormat::Dot {
                cluster(number, &title, &vertices)
            } else {
                outline(&title, &vertices)
            };
        }
    }
    Ok(match format {
        GraphFormat::Dot => {
            format!("digraph schedule {{\n  node [shape=box, fontname=monospace];\n{out}}}\n")
        }
        GraphFormat::Text => out,
    })
}

fn colour(kind: Kind) -> &'static str {
    match kind {
        Kind::ReadAfterWrite | Kind::MemoryReadAfterWrite => "black",
        Kind::WriteAfterRead | Kind::MemoryWriteAfterRead => "red3",
        Kind::WriteAfterWrite | Kind::MemoryWriteAfterWrite => "darkorange3",
        Kind::Control | Kind::Barrier => "gray40",
    }
}

fn vertices(listing: &Listing<'_>, kernel: usize, block: usize, builder: &Builder) -> Vec<Vertex> {
    let graph = &builder.graph;
    let name = |node: u32| graph.node(node).instruction.to_string();
    let vertex = |name: String, code: &str| Vertex { name, code: tidy(code), edges: Vec::new() };
    let control =
        |to: String, delay: i32| (to, format!("{}, {delay}", Kind::Control), colour(Kind::Control));
    let mut all = vec![vertex("entry".into(), "")];
    for (at, node) in (0..).zip(&graph.nodes) {
        all[0].edges.extend((graph.predecessors(at).len() == 0).then(|| control(name(at), 0)));
        let mut own = vertex(name(at), listing.code(kernel, block, node.instruction as usize));
        own.edges.extend(
            graph.successors(at).next().is_none().then(|| control("exit".into(), node.drain)),
        );
        all.push(own);
    }
    for edge in builder.reasons() {
        let place =
            edge.place.map_or(String::new(), |place| format!(" {}", listing.spell(kernel, &place)));
        let label = format!("{}{place}, {}", edge.kind, edge.delay.max(0));
        all[edge.from as usize + 1].edges.push((name(edge.to), label, colour(edge.kind)));
    }
    all.push(vertex("exit".into(), ""));
    all
}

fn outline(title: &str, vertices: &[Vertex]) -> String {
    let mut out = format!("{title}\n");
    for Vertex { name, code, edges } in vertices {
        out += &format!("  {name}{}{code}\n", if code.is_empty() { "" } else { ": " });
        out.extend(edges.iter().map(|(to, label, _)| format!("    -> {to}: {label}\n")));
    }
    out
}

/// Graphviz gives a meaning to backslashes and to character entities.
fn quoted(text: &str) -> String {
    let text = shortened(text, LONGEST_LABEL).replace('\\', "\\\\").replace('"', "\\\"");
    format!("\"{}\"", text.replace('&', "&amp;"))
}

fn cluster(number: usize, title: &str, vertices: &[Vertex]) -> String {
    let mut out = format!("  subgraph cluster_{number} {{\n    label={};\n", quoted(title));
    for Vertex { name, code, edges } in vertices {
        let (label, shape) = if code.is_empty() { (name, ", shape=oval") } else { (code, "") };
        out += &format!("    b{number}_{name} [label={}{shape}];\n", quoted(label));
        out.extend(edges.iter().map(|(to, label, colour)| {
            format!(
                "    b{number}_{name} -> b{number}_{to} [label={}, color={colour}];\n",
                quoted(label)
            )
        }));
    }
    out + "  }\n"
}
