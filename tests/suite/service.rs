//! The library does every job over files in memory.
