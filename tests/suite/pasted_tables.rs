//! Tables pasted from a page.
