//! What constructs mean at their edges.
