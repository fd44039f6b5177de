//! Working memory is set aside by the size of the block, not by the path that the block happens
//! to take, so that a reused scheduler does not allocate on a later block that is no larger.

use std::collections::BinaryHeap;

/// Larger blocks grow only the lists that they use.
pub const LARGEST_RESERVATION: usize = 1 << 18;

pub trait Reserve {
    /// Makes room for `size` items in all.
    fn make_room(&mut self, size: usize);
}

impl<T> Reserve for Vec<T> {
    #[inline]
    fn make_room(&mut self, size: usize) {
        if size > self.capacity() {
            // Untouched memory costs nothing, but each page that a move touches costs a fault.
            let mut larger = Vec::with_capacity((4 * size).min(LARGEST_RESERVATION).max(size));
            larger.append(self);
            *self = larger;
        }
    }
}

impl<T: Ord> Reserve for BinaryHeap<T> {
    fn make_room(&mut self, size: usize) {
        if size > self.capacity() {
            let mut items = std::mem::take(self).into_vec();
            items.make_room(size);
            *self = items.into();
        }
    }
}

impl<T: Reserve, const N: usize> Reserve for [T; N] {
    fn make_room(&mut self, size: usize) {
        self.iter_mut().for_each(|item| item.make_room(size));
    }
}

/// Implements [`Reserve`] for a struct through the listed fields.
macro_rules! reserves {
    ($type:ty: $($field:tt),+) => {
        impl $crate::scratch::Reserve for $type {
            fn make_room(&mut self, size: usize) {
                $($crate::scratch::Reserve::make_room(&mut self.$field, size);)+
            }
        }
    };
}
pub(crate) use reserves;

/// Sets a list to `length` copies of `item`, in the memory that it has.
pub fn refill<T: Clone>(list: &mut Vec<T>, length: usize, item: T) {
    list.clear();
    list.resize(length, item);
}

/// Sets a list to `items`, in the memory that it has.
#[inline]
pub fn assign<T>(list: &mut Vec<T>, items: impl IntoIterator<Item = T>) {
    list.clear();
    list.extend(items);
}

/// As [`assign`], from a slice.
#[inline]
pub fn copy<T: Copy>(list: &mut Vec<T>, items: &[T]) {
    list.clear();
    list.extend_from_slice(items);
}
