//! Tests of the public API.

mod data;
mod nesting;
mod project;
mod reload;
mod shape;
mod store;
