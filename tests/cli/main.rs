//! The program, run as its users run it. One binary, so that it is linked once.

mod compare;
mod count;
mod distances;
#[cfg(all(unix, feature = "convert"))]
mod docs;
mod exact;
mod figures;
mod king;
mod lab;
mod library;
mod overnight;
mod publish;
mod tours;
mod walks;
