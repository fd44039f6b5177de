//! Defines typed indices, and flat containers that accept only one type of index.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Index, IndexMut};

use crate::scratch::Reserve;

pub trait Id: Copy {
    fn at(index: usize) -> Self;
    fn index(self) -> usize;
}

/// Declares an index type. Its `NONE` lies past the end of every list, so `get` returns `None` for it.
macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            #[allow(dead_code)]
            pub const NONE: Self = Self(u32::MAX);
        }

        impl $crate::index::Id for $name {
            #[inline(always)]
            fn at(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline(always)]
            fn index(self) -> usize {
                self.0 as usize
            }
        }

        // Slices take the index too. A hot loop indexes a slice rather than a vector, so that the address
        // and the length stay in registers.
        impl<T> std::ops::Index<$name> for [T] {
            type Output = T;

            #[inline(always)]
            fn index(&self, id: $name) -> &T {
                &self[id.0 as usize]
            }
        }

        impl<T> std::ops::IndexMut<$name> for [T] {
            #[inline(always)]
            fn index_mut(&mut self, id: $name) -> &mut T {
                &mut self[id.0 as usize]
            }
        }
    };
}
pub(crate) use id;

/// A vector that is indexed by `I`.
#[derive(Clone)]
pub struct ById<I, T>(Vec<T>, PhantomData<I>);

impl<I: Id, T> ById<I, T> {
    #[inline(always)]
    pub fn get(&self, id: I) -> Option<&T> {
        self.0.get(id.index())
    }

    #[inline(always)]
    pub fn get_mut(&mut self, id: I) -> Option<&mut T> {
        self.0.get_mut(id.index())
    }

    /// Returns the index that the next item will have.
    #[inline(always)]
    pub fn next_id(&self) -> I {
        I::at(self.0.len())
    }

    #[inline(always)]
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = I> + Clone + use<I, T> {
        (0..self.0.len()).map(I::at)
    }

    #[inline(always)]
    pub fn entries(&self) -> impl DoubleEndedIterator<Item = (I, &T)> + Clone {
        self.0.iter().enumerate().map(|(index, item)| (I::at(index), item))
    }
}

impl<I, T> Default for ById<I, T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<I, T> Deref for ById<I, T> {
    type Target = Vec<T>;

    #[inline(always)]
    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<I, T> DerefMut for ById<I, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.0
    }
}

impl<I: Id, T> Index<I> for ById<I, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, id: I) -> &T {
        &self.0[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for ById<I, T> {
    #[inline(always)]
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.0[id.index()]
    }
}

impl<I, T> Reserve for ById<I, T> {
    fn make_room(&mut self, size: usize) {
        self.0.make_room(size);
    }
}

/// A list of `T` for each `I`. All the lists share one array.
#[derive(Clone, Default)]
pub struct Lists<I, T> {
    starts: Vec<u32>,
    items: Vec<T>,
    key: PhantomData<I>,
}

impl<I: Id, T: Copy + Default> Lists<I, T> {
    /// Replaces the lists by sorting `pairs` into `keys` lists. Each list keeps the order of `pairs`.
    pub fn fill(&mut self, keys: usize, pairs: impl Iterator<Item = (I, T)> + Clone) {
        // The count of key `k` goes in entry `k + 2`. After the sums, entry `k + 1` is the cursor for
        // placing the items of `k`, and so it ends up as the start of the next list.
        self.starts.clear();
        self.starts.resize(keys + 2, 0);
        pairs.clone().for_each(|(key, _)| self.starts[key.index() + 2] += 1);
        (2..keys + 2).for_each(|key| self.starts[key] += self.starts[key - 1]);
        self.items.clear();
        self.items.resize(self.starts[keys + 1] as usize, T::default());
        pairs.for_each(|(key, item)| {
            let next = &mut self.starts[key.index() + 1];
            self.items[*next as usize] = item;
            *next += 1;
        });
    }

    #[inline]
    pub fn get(&self, key: I) -> &[T] {
        let starts = &self.starts[key.index()..][..2];
        &self.items[starts[0] as usize..starts[1] as usize]
    }
}

impl<I, T> Reserve for Lists<I, T> {
    fn make_room(&mut self, size: usize) {
        self.starts.make_room(size);
        self.items.make_room(size);
    }
}

/// Lists the positions of the bits that are set, from the lowest.
#[inline]
pub fn bits(set: impl Into<u64>) -> impl Iterator<Item = usize> + Clone {
    let mut set = set.into();
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}
