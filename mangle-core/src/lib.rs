//! Structural typing for games.
