//! Files from the first release keep their meaning.
