//! Every integration test, in one binary. Each module tests one job through files and commands.

mod codes;
mod docs;
mod format;
mod lsp;
mod lsp_client;
mod support;
