//! The checker never panics, and exact odds never contradict it.
