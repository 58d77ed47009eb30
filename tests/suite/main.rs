//! Every integration test, in one binary. Each module tests one job through files and commands.

mod cells;
mod check;
mod codes;
mod compare;
mod dice_checks;
mod dice_proofs;
mod docs;
mod fights;
mod format;
mod fuzz;
mod games;
mod generated;
mod handout;
mod hints;
mod house_rules;
mod lsp;
mod lsp_client;
mod mutation;
mod odds;
mod oracle;
mod pages;
mod reference;
mod run;
mod support;
