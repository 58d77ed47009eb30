//! Every integration test, in one binary. Each module tests one job through files and commands.

mod cells;
mod codes;
mod compare;
mod docs;
mod fights;
mod format;
mod games;
mod generated;
mod handout;
mod house_rules;
mod lsp;
mod lsp_client;
mod odds;
mod oracle;
mod pages;
mod reference;
mod run;
mod mutation;
mod support;
