//! The examples are the programs in `src/bin`. This empty library lets the package depend on itself,
//! which turns its features on for its tests.
