//! The notices that travel with the shipped content.
