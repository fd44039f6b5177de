//! The Level Zero layer. Its loader takes no layers from outside, so this library is preloaded, and defines
//! some of the loader's functions itself (`lookup`).
//!
//! Under `run` the application gets our module in place of the driver's (`modules`), and nothing else changes. Under
//! `tune` it keeps its own. Each kernel then has a twin in each of our versions (`kernels`), and the launches take
//! turns (`launches`), timed by events of the layer's own (`lists`).

mod api;
mod kernels;
mod launches;
mod lists;
mod lookup;
mod modules;
