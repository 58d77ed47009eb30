//! What `show` prints behaves as the original does.
