//! All integration tests, as one binary so that they link once.

mod analysis;
mod before_allocation;
mod command_line;
mod descriptions;
mod efforts;
mod footprints;
mod hazards;
mod intel;
mod library;
mod ordinary_input;
mod properties;
mod random;
mod reports;
mod sparc;
mod support;
mod timing_model;
mod tutorial;
