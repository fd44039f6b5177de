//! Adjacency rules, where one block runs on into the next.

use sched_desc::tables::Tables;

use crate::effects::Effects;
use crate::ir::Step;

/// A block that ends in the first of a pair gets a filler, because nothing is known of the next
/// block. This drops it where the next block's new first instruction may follow after all.
///
/// Nothing may stand between the blocks.
pub fn drop_needless_fillers(tables: &Tables, effects: &Effects, orders: &mut [Vec<Step>]) {
    debug_assert_eq!(orders.len(), effects.blocks().len());
    for at in 0..orders.len() {
        let [.., Step::Instruction(last), Step::Filler] = orders[at][..] else { continue };
        let leads = effects.block(at).instructions[last].leads;
        let follows = match orders.get(at + 1).and_then(|next| next.first()) {
            Some(&Step::Instruction(first)) => {
                effects.block(at + 1).follows_across_label(tables, first)
            }
            _ => 0,
        };
        if leads != 0 && leads & follows == 0 {
            orders[at].pop();
        }
    }
}
