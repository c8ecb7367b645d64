//! Rigid bodies in 2D and 3D for the Mangle game engine, on rapier.
