//! An author's own sentences.
