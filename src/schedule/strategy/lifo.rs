//! Time stands still, and whatever became free last goes first.

use super::Ranked;
use crate::schedule::list::Rule;

pub struct Lifo<'a, const IS_UP: bool> {
    available: &'a mut Ranked,
    placed: i32,
}

impl<'a, const IS_UP: bool> Lifo<'a, IS_UP> {
    pub fn new(available: &'a mut Ranked) -> Self {
        available.clear();
        Self { available, placed: 0 }
    }
}

impl<const IS_UP: bool> Rule for Lifo<'_, IS_UP> {
    fn offer(&mut self, node: u32, _ready: i32) {
        self.available.push::<IS_UP>(node, self.placed);
    }

    fn pick(&mut self) -> Option<u32> {
        self.placed += 1;
        self.available.pop::<IS_UP>()
    }
}
