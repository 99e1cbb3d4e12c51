//! What only some processors or systems offer. This is the crate's only `unsafe` code, and none of it changes a result.
#![allow(unsafe_code)]

mod huge_pages;
mod instructions;
pub(crate) mod window;

pub(crate) use huge_pages::{reserve_in_huge_pages, zeros_in_huge_pages};
pub(crate) use instructions::{Level, prefetch, prefetch_ends, vectorized};
