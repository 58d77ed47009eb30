//! No fix loses anything that the author wrote.
