//! The program, run as its users run it. One binary, so that it is linked once.

mod compare;
mod count;
mod distances;
#[cfg(all(unix, feature = "convert"))]
mod docs;
mod exact;
mod figures;
mod fits;
mod graph_files;
mod graphs;
mod king;
mod lab;
mod layers;
mod library;
mod library_core;
mod overnight;
mod panels;
mod parameters;
mod precision;
mod rare;
mod released_api;
mod report;
mod sweep;
mod tours;
mod tune;
mod values;
mod walks;
