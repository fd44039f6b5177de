//! All integration tests, as one binary so that they link once.

mod analysis;
mod before_allocation;
mod claims;
mod command_line;
mod descriptions;
mod efforts;
mod files;
mod flow;
mod footprints;
mod hazards;
mod intel;
mod library;
mod ordinary_input;
mod properties;
mod random;
mod register_files;
mod reports;
mod sparc;
mod sparc_by_hand;
mod support;
mod timing_model;
mod tutorial;
mod upgrade;
mod waits;
