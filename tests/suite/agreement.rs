//! `odds` fails exactly when some `run` can.
