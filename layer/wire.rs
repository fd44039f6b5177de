//! The messages between the layer and the command. Both are built from this file, so the format has no version.
//!
//! A connection carries one request and its answer.

use std::io::{self, Read, Write};

/// The environment variable with the path of the command's socket.
pub const SOCKET: &str = "GENSCHED_SOCKET";
/// This environment variable is `1` under `gensched tune`.
pub const TUNES: &str = "GENSCHED_TUNES";

/// A value that can be written as bytes, and read back.
pub trait Wire: Sized {
    fn put(&self, out: &mut Vec<u8>);

    /// Reads a value from the start of `bytes`, and leaves the rest there.
    fn take(bytes: &mut &[u8]) -> Option<Self>;
}

impl Wire for u64 {
    fn put(&self, out: &mut Vec<u8>) {
        out.extend(self.to_le_bytes());
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        Some(Self::from_le_bytes(bytes.split_off(..size_of::<Self>())?.try_into().ok()?))
    }
}

impl Wire for Box<[u8]> {
    fn put(&self, out: &mut Vec<u8>) {
        (self.len() as u64).put(out);
        out.extend_from_slice(self);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        let length = usize::try_from(u64::take(bytes)?).ok()?;
        Some(bytes.split_off(..length)?.into())
    }
}

impl Wire for String {
    fn put(&self, out: &mut Vec<u8>) {
        Box::<[u8]>::from(self.as_bytes()).put(out);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        Self::from_utf8(Box::<[u8]>::take(bytes)?.into()).ok()
    }
}

impl<T: Wire> Wire for Vec<T> {
    fn put(&self, out: &mut Vec<u8>) {
        (self.len() as u64).put(out);
        self.iter().for_each(|it| it.put(out));
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        (0..u64::take(bytes)?).map(|_| T::take(bytes)).collect()
    }
}

macro_rules! records {
    ($($(#[$about:meta])* $name:ident { $($(#[$note:meta])* $field:ident: $kind:ty,)* })*) => {$(
        $(#[$about])*
        #[derive(Clone, Default)]
        pub struct $name { $($(#[$note])* pub $field: $kind,)* }

        impl Wire for $name {
            fn put(&self, out: &mut Vec<u8>) {
                $(self.$field.put(out);)*
            }

            fn take(bytes: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: Wire::take(bytes)?,)* })
            }
        }
    )*};
}

records! {
    /// What the layer tells the command. The answer is a list with an [`Offer`] for each of the `programs`.
    Request {
        programs: Vec<Program>,
        /// The reasons why the driver's own code stays in use.
        problems: Vec<String>,
        /// The [`Offer::number`] of each program that the driver has accepted in place of its own.
        loaded: Vec<u64>,
        launches: Vec<Launch>,
    }

    /// The binary that the driver built for one device.
    Program {
        device: String,
        binary: Box<[u8]>,
    }

    /// The code to use for a program. Version 0 is the driver's own, and version 1 is the first of `binaries`.
    Offer {
        /// The command's number for the program.
        number: u64,
        binaries: Vec<Box<[u8]>>,
        /// The kernels that have another version. Under `tune`, all kernels are listed.
        kernels: Vec<Kernel>,
        /// The bytes of the variables that the program's kernels share. Each loaded version has its own copy.
        variable_bytes: u64,
    }

    Kernel {
        name: String,
        /// The versions in which the kernel's code differs from the driver's, and from each other.
        versions: Vec<u64>,
    }

    /// One timed launch.
    Launch {
        program: u64,
        /// The kernel's index in [`Offer::kernels`].
        kernel: u64,
        /// The numbers of work items and the size of a group, as a hash.
        size: u64,
        /// Each version has one turn in a round, and all launches of a round have one size.
        round: u64,
        version: u64,
        nanoseconds: u64,
    }
}

pub fn send(mut stream: impl Write, message: &impl Wire) -> io::Result<()> {
    let mut bytes = vec![0; size_of::<u64>()];
    message.put(&mut bytes);
    let (length, body) = bytes.split_at_mut(size_of::<u64>());
    length.copy_from_slice(&(body.len() as u64).to_le_bytes());
    stream.write_all(&bytes)
}

pub fn receive<T: Wire>(mut stream: impl Read) -> io::Result<T> {
    let (mut length, mut bytes) = ([0; size_of::<u64>()], Vec::new());
    stream.read_exact(&mut length)?;
    let length = u64::from_le_bytes(length);
    bytes.try_reserve_exact(length as usize)?;
    stream.take(length).read_to_end(&mut bytes)?;
    T::take(&mut &bytes[..]).ok_or_else(|| io::ErrorKind::InvalidData.into())
}
