//! Random Gen9 kernels with divergent control flow, and an interpreter that runs them lane by lane.

use std::hash::{DefaultHasher, Hash, Hasher};

const LANES: usize = 16;
const MOST_BACKWARD_JUMPS: usize = 6;

fn hash(value: impl Hash) -> u32 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish() as u32
}

pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, count: usize) -> usize {
        self.0 += 1 << 32;
        hash(self.0) as usize % count
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.below(choices.len())]
    }

    /// Few registers, so that they are used again as an allocator would use them.
    fn register(&mut self) -> usize {
        10 + 2 * self.below(6)
    }

    fn arithmetic(&mut self) -> String {
        let prefix = self.pick(&["", "", "", "", "", "(W) ", "(f0.0) ", "(W&f0.0) "]);
        let shape = self.pick(&["16|M0", "16|M0", "16|M0", "16|M0", "8|M0", "8|M8"]);
        let [result, one, other] =
            [(); 3].map(|()| self.register() + if shape == "16|M0" { 0 } else { self.below(2) });
        match self.below(8) {
            0 => format!("(W) add (1|M0) r{result}.{}<1>:d r{one}.2<0;1,0>:d 1:w", self.below(8)),
            1 => format!("{prefix}add ({shape}) r{result}.0<1>:d r{one}.3<0;1,0>:d 2:w"),
            2 => format!("{prefix}mov ({shape}) r{result}.0<1>:d {}:w", self.below(99)),
            _ => format!(
                "{prefix}add ({shape}) r{result}.0<1>:d r{one}.0<8;8,1>:d r{other}.0<8;8,1>:d"
            ),
        }
    }

    fn statements(&mut self, depth: usize, loop_end: Option<&str>, lines: &mut Vec<String>) {
        for _ in 0..2 + self.below(9) {
            let ([one, other], name) = ([self.register(), self.register()], lines.len());
            let compare = format!("cmp (16|M0) (lt)f0.0 null<1>:d r{one}.0<8;8,1>:d 0:w");
            match (self.below(16), loop_end) {
                (0, _) if depth < 3 => {
                    lines.extend([compare, format!("(f0.0) if (16|M0) other{name} end{name}")]);
                    self.statements(depth + 1, loop_end, lines);
                    lines.push(format!("else (16|M0) end{name} end{name}\nother{name}:"));
                    self.statements(depth + 1, loop_end, lines);
                    lines.push(format!("end{name}:\nendif (16|M0) next{name}\nnext{name}:"));
                }
                (1, _) if depth < 3 => {
                    lines.push(format!("top{name}:"));
                    self.statements(depth + 1, Some(&name.to_string()), lines);
                    lines.push(format!("{compare}\nlast{name}:\n(f0.0) while (16|M0) top{name}"));
                }
                (2, Some(end)) => {
                    lines.extend([compare, format!("(f0.0) break (16|M0) last{end} last{end}")]);
                }
                (3..7, _) => lines.extend([
                    format!("send (16|M0) r{one}:w r{} 0xC 0x04205E00", 2 + 2 * self.below(3)),
                    format!("add (16|M0) r{other}.0<1>:d r{other}.0<8;8,1>:d r{one}.0<8;8,1>:d"),
                ]),
                (7, _) => lines.push(format!("sends (16|M0) null:w r8 r{one} 0x8C 0x04025E01")),
                _ => lines.push(self.arithmetic()),
            }
        }
    }

    pub fn kernel(&mut self) -> String {
        let mut lines = vec!["//.platform SKL".to_owned()];
        self.statements(0, None, &mut lines);
        for _ in 0..2 {
            lines.push(format!("sends (16|M0) null:w r8 r{} 0x8C 0x04025E01", self.register()));
        }
        lines.push("(W) mov (8|M0) r127.0<1>:ud r0.0<8;8,1>:ud".into());
        lines.join("\n") + "\n(W) send (8|M0) null r127 0x27 0x02000010 {EOT}\n"
    }
}

fn number(text: &str) -> usize {
    text.split(|c: char| !c.is_ascii_digit()).next().unwrap().parse().unwrap()
}

/// Which 32-bit element of the register file an operand has for its `nth` lane.
fn element(operand: &str, nth: usize) -> Option<usize> {
    let register = number(operand.strip_prefix('r')?);
    let first = 8 * register + operand.split_once('.').map_or(0, |it| number(it.1));
    Some(first + if operand.contains("<0;") { 0 } else { nth })
}

/// What each lane stores. Every operation is a hash of its inputs, and the lanes that are earliest
/// in the text run while the others wait.
pub fn run(text: &str, seed: u32) -> Vec<(usize, u32, u32)> {
    let lines: Vec<&str> = text.lines().skip(1).collect();
    let label =
        |name: &str| lines.iter().position(|it| it.strip_suffix(':') == Some(name)).unwrap();
    let mut file: Vec<u32> = (0..8 * 130).map(|at| hash((seed, at))).collect();
    let (mut next, mut flags, mut stores, mut jumps) = ([0; LANES], [true; LANES], vec![], 0);
    next[seed as usize % LANES] = usize::MAX;
    while let Some(&line) = lines.get(*next.iter().min().unwrap()) {
        let (at, old) = (*next.iter().min().unwrap(), file.clone());
        let runs = next.map(|it| it == at);
        next.iter_mut().filter(|it| **it == at).for_each(|it| *it += 1);
        let words: Vec<&str> = line.split_whitespace().collect();
        let (prefix, words) = words.split_at(usize::from(line.starts_with('(')));
        let [opcode, shape, operands @ ..] = words else { continue };
        let (width, first) = (number(&shape[1..]), number(shape.split_once('M').unwrap().1));
        jumps += usize::from(*opcode == "while");
        for (nth, lane) in (first..first + width).enumerate() {
            let has = |part: &str| prefix.iter().any(|it| it.contains(part));
            let (is_on, is_chosen) = (runs[lane] || has("W"), flags[lane] || !has("f0"));
            let read = |it: &&str| element(it, nth).map_or(hash(it), |at| old[at]);
            match *opcode {
                _ if !is_on => {}
                "if" if !is_chosen => next[lane] = label(operands[0]),
                _ if !is_chosen || line.contains("EOT") => {}
                "else" => next[lane] = label(operands[0]),
                "break" => next[lane] = label(operands[1]) + 2,
                "while" if jumps <= MOST_BACKWARD_JUMPS => next[lane] = label(operands[0]),
                "if" | "endif" | "while" => {}
                "cmp" => flags[lane] = read(&operands[2]) % 3 > 0,
                "sends" => stores.push((lane, read(&operands[1]), read(&operands[2]))),
                _ => {
                    let inputs: Vec<u32> = operands[1..].iter().map(read).collect();
                    let memory = if *opcode == "send" { stores.len() } else { 0 };
                    file[element(operands[0], nth).unwrap()] = hash((inputs, memory));
                }
            }
        }
    }
    stores
}
