//! How fast an engine searches.
