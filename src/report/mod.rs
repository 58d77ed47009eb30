//! Results as text, JSON and CSV. Text has colour codes in it, which the command line may strip.

pub mod attempt;
pub mod bestiary;
pub mod compare;
pub mod document;
pub mod handout;
pub mod json;
pub mod odds;
pub mod odds_page;
pub mod problems;
pub mod sheet;
pub mod show;
pub mod status;
pub mod style;
