//! The flags that bound a search.
