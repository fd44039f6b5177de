//! Tracks what each token's holder may still be doing, at one point of the kernel.

use std::ops::Range;

use sched_desc::tables::{MAX_PAIR_WAITS, MAX_TOKENS, MAX_WAIT_RULES};

use super::operations::{Operation, Touch};
use crate::index::bits;
use crate::scratch::{assign, refill};

/// A bit for each token.
pub type Set = u32;

/// The tokens whose holders write one register, and those whose holders read it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Users {
    writers: Set,
    readers: Set,
}

/// The state of each token's holder, apart from the registers that it uses.
#[derive(Clone, Default, PartialEq, Eq)]
struct Holders {
    /// The tokens whose holders may not be done.
    busy: Set,
    /// The busy tokens whose holders may not have read their sources.
    reading: Set,
    /// The tokens whose holders may come from later in the text, by a loop's back edge.
    carried: Set,
    /// For each special wait, the tokens that it waits for.
    awaited: [Set; MAX_WAIT_RULES],
    /// The key of each token's holder, as in `Tracking::Token`.
    keys: [Option<u32>; MAX_TOKENS],
    /// The tokens whose holders write a register.
    writing: Set,
    /// For each pair rule, the tokens whose holders are a first of that rule.
    firsts: [Set; MAX_PAIR_WAITS],
    /// The tokens that still count as reading after a plain wait for their sources.
    distrusted: Set,
    /// For each token, its holder's `Operation::last_sources`, if that is the same for all its
    /// possible holders.
    last_sources: [Option<[u16; 2]>; MAX_TOKENS],
}

/// The cycles in which the model has a holder finish reading its sources, and be done.
#[derive(Clone, Copy, Default)]
pub struct Due {
    pub sources: i32,
    pub result: i32,
}

#[derive(Default)]
pub struct Tokens {
    holders: Holders,
    /// The users of each register. A writer's bit means nothing once its token is no longer busy, nor
    /// does a reader's once its token is no longer reading.
    users: Vec<Users>,
    /// For each token, the registers whose `users` may have got its bit in this block.
    marked: [Vec<Range<usize>>; MAX_TOKENS],
    /// The registers whose `users` may have any token's bit from before this block.
    inherited: Vec<u32>,
    /// The tokens that have not been taken in this block.
    pub from_earlier: Set,
    pub due: [Due; MAX_TOKENS],
}

/// The state of the tokens at the start of a block, merged over all the incoming edges seen so far.
#[derive(Clone, Default)]
pub struct Arrival {
    holders: Holders,
    /// The registers that have users, sorted by register.
    users: Vec<(u32, Users)>,
    /// For each token, the cycles from the block's start until its holder is done.
    left: [u16; MAX_TOKENS],
}

impl Arrival {
    /// Assumes that every busy token uses every register, so that the state can hardly grow any more.
    pub fn widen(&mut self, registers: usize) {
        let Holders { busy, reading, awaited, keys, writing, last_sources, .. } = &mut self.holders;
        (*reading, *awaited, *keys) = (*busy, [*busy; MAX_WAIT_RULES], [None; MAX_TOKENS]);
        (*writing, *last_sources) = (*busy, [None; MAX_TOKENS]);
        self.users = (0..registers as u32)
            .map(|at| (at, Users { writers: *busy, readers: *busy }))
            .collect();
    }
}

impl Tokens {
    pub fn start(&mut self, arrival: &Arrival, registers: usize) {
        self.holders.clone_from(&arrival.holders);
        refill(&mut self.users, registers, Users::default());
        arrival.users.iter().for_each(|&(at, users)| self.users[at as usize] = users);
        self.marked.iter_mut().for_each(Vec::clear);
        self.from_earlier = Set::MAX;
        assign(&mut self.inherited, arrival.users.iter().map(|it| it.0));
        self.due = arrival.left.map(|left| Due { sources: 0, result: left.into() });
    }

    /// Merges this state, at cycle `now`, into `arrival`. Returns whether `arrival` has changed in a
    /// way that a wait may depend on.
    pub fn join(&self, arrival: &mut Arrival, now: i32, goes_back: bool) -> bool {
        let (own @ Holders { busy, reading, carried, awaited, keys, .. }, known) =
            (&self.holders, &mut arrival.holders);
        if *busy == 0 {
            return false;
        }
        let before = known.clone();
        for token in bits(*busy) {
            let is_new = known.busy >> token & 1 == 0;
            known.keys[token] = keys[token].filter(|_| is_new || known.keys[token] == keys[token]);
            if reading >> token & 1 != 0 {
                let is_alone = known.reading >> token & 1 == 0
                    || known.last_sources[token] == own.last_sources[token];
                known.last_sources[token] = own.last_sources[token].filter(|_| is_alone);
            }
            arrival.left[token] = arrival.left[token]
                .max((self.due[token].result - now).clamp(0, u16::MAX.into()) as u16);
        }
        (known.busy, known.reading) = (known.busy | busy, known.reading | reading);
        known.carried |= if goes_back { *reading } else { carried & reading };
        known.awaited.iter_mut().zip(awaited).for_each(|(known, own)| *known |= own & busy);
        known.firsts.iter_mut().zip(own.firsts).for_each(|(known, own)| *known |= own & busy);
        known.writing |= own.writing & busy;
        known.distrusted |= own.distrusted & busy;
        let (mut old, mut all) =
            (arrival.users.iter().peekable(), Vec::with_capacity(arrival.users.len()));
        for (at, own) in
            (0..).zip(&self.users).filter(|(_, it)| it.writers & busy | it.readers & reading != 0)
        {
            all.extend(std::iter::from_fn(|| old.next_if(|it| it.0 < at)));
            let had = old.next_if(|it| it.0 == at).map_or(Users::default(), |it| it.1);
            all.push((
                at,
                Users {
                    writers: had.writers | own.writers & busy,
                    readers: had.readers | own.readers & reading,
                },
            ));
        }
        all.extend(old);
        (std::mem::replace(&mut arrival.users, all) != arrival.users) | (before != arrival.holders)
    }

    pub fn busy(&self) -> Set {
        self.holders.busy
    }

    pub fn reading(&self) -> Set {
        self.holders.reading
    }

    pub fn awaited_by(&self, rule: usize) -> Set {
        self.holders.awaited[rule] & self.holders.busy
    }

    /// Returns the tokens whose holders may be the first of one of these pair rules.
    pub fn firsts_of(&self, rules: u8) -> Set {
        bits(rules).fold(0, |all, rule| all | self.holders.firsts[rule]) & self.holders.busy
    }

    /// Returns the tokens whose holders may still write a register.
    pub fn writing(&self) -> Set {
        self.holders.writing & self.holders.busy
    }

    pub fn distrusted(&self) -> Set {
        self.holders.distrusted & self.holders.reading
    }

    /// Returns the registers to read again for a token, if they are known and no holder is writing them.
    pub fn rereadable(&self, token: usize) -> Option<[u16; 2]> {
        let is_settled = |it: &u16| self.users[usize::from(*it)].writers & self.holders.busy == 0;
        self.holders.last_sources[token].filter(|registers| registers.iter().all(is_settled))
    }

    /// Returns the tokens whose holders may still write a register of these touches. If `write` is
    /// false, it returns the tokens whose holders may still read one.
    pub fn users_of<'t>(&self, touches: impl Iterator<Item = &'t Touch>, write: bool) -> Set {
        let users = touches.flat_map(|touch| &self.users[touch.registers()]);
        match write {
            true => users.fold(0, |all, it| all | it.writers) & self.holders.busy,
            false => users.fold(0, |all, it| all | it.readers) & self.holders.reading,
        }
    }

    /// Returns the tokens whose results, and the tokens whose sources, an operation with these
    /// touches must wait for.
    #[inline]
    pub fn in_the_way(&self, touches: &[Touch], key: Option<u32>) -> (Set, Set) {
        let (mut results, mut sources) = (0, 0);
        for touch in touches.iter().take_while(|_| self.holders.busy != 0) {
            for users in &self.users[touch.registers()] {
                results |= users.writers;
                sources |= if touch.writes { users.readers } else { 0 };
            }
        }
        sources &= self.holders.reading;
        (results & self.holders.busy, sources & !self.in_step(sources, key))
    }

    /// Returns the tokens of `among` whose holders read their sources before a later holder with this
    /// key does.
    #[inline]
    fn in_step(&self, among: Set, key: Option<u32>) -> Set {
        let alike = bits(among).filter(|&token| key.is_some() && self.holders.keys[token] == key);
        alike.fold(0, |all, token| all | 1 << token)
    }

    #[inline]
    pub fn wait(&mut self, results: Set, sources: Set) {
        self.holders.busy &= !results;
        self.holders.reading &= !(results | sources & !self.holders.distrusted);
    }

    /// Records that the sources of these tokens' holders have been read again.
    pub fn release(&mut self, tokens: Set) {
        self.holders.reading &= !tokens;
    }

    /// Hands the token to a new holder.
    pub fn take(&mut self, token: u8, key: Option<u32>) {
        let (bit, holders) = (1 << token, &mut self.holders);
        let marked = self.marked[usize::from(token)].drain(..).flatten();
        for at in marked.chain(self.inherited.iter().map(|&at| at as usize)) {
            let users = &mut self.users[at];
            *users = Users { writers: users.writers & !bit, readers: users.readers & !bit };
        }
        let Holders { awaited, firsts, carried, writing, distrusted, .. } = holders;
        let others = [carried, writing, distrusted, &mut self.from_earlier];
        awaited.iter_mut().chain(firsts).chain(others).for_each(|set| *set &= !bit);
        (holders.busy, holders.reading, holders.keys[usize::from(token)]) =
            (holders.busy | bit, holders.reading | bit, key);
    }

    /// Marks `token` as busy again, for a later member of a chain. The chain's last member names the
    /// token that all members hold, and naming it is no wait for the earlier members.
    pub fn resume(&mut self, token: u8) {
        self.holders.busy |= 1 << token;
        self.holders.reading |= 1 << token;
    }

    /// Adds an instruction to the holders of `token`.
    ///
    /// `is_distrusted` says that a plain wait for the instruction's sources does not free them. A
    /// wait for this instruction never replaces a wait for one of the `spared` tokens.
    pub fn hold(
        &mut self,
        token: u8,
        (operation, touches): (&Operation, &[Touch]),
        key: Option<u32>,
        is_distrusted: bool,
        spared: Set,
    ) {
        let bit = 1 << token;
        let is_alone = self.marked[usize::from(token)].is_empty();
        self.holders.last_sources[usize::from(token)] = operation.last_sources.filter(|_| is_alone);
        self.holders.distrusted |= if is_distrusted { bit } else { 0 };
        bits(operation.roles.first).for_each(|rule| self.holders.firsts[rule] |= bit);
        let own = &mut self.holders.keys[usize::from(token)];
        *own = own.filter(|_| *own == key);
        // Earlier holders with the same key read their sources first. So whoever waits for this
        // instruction's use of a register has waited for their reads of it too. To be safe, this is
        // relied on only in the order of the text, and not round a loop.
        let Holders { reading, carried, distrusted, .. } = self.holders;
        let overtaken = self.in_step(reading & !(carried | distrusted | spared | bit), key);
        for touch in touches {
            self.marked[usize::from(token)].push(touch.registers());
            self.holders.writing |= if touch.writes { bit } else { 0 };
            for users in &mut self.users[touch.registers()] {
                users.readers &= if touch.is_whole { !overtaken } else { Set::MAX };
                *(if touch.writes { &mut users.writers } else { &mut users.readers }) |= bit;
            }
        }
        bits(operation.awaited).for_each(|rule| self.holders.awaited[rule] |= bit);
    }
}
