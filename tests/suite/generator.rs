//! Seeded rule files that use every construct.
