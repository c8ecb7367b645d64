//! The parts of C's library that ufbx calls, since a browser has none. `cargo mangle` compiles ufbx
//! with `UFBX_NO_LIBC`, which makes it call these names.
#![expect(unsafe_code, reason = "C calls these functions")]

use std::cmp::Ordering;
use std::ffi::{CStr, c_char, c_int};
use std::ptr;

macro_rules! export {
    ($(fn $name:ident($($parameter:ident: $type:ty),+) $(-> $result:ty)? $body:block)+) => {$(
        // SAFETY: the name is ufbx's own, and the signature is the one that ufbx declares.
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($parameter: $type),+) $(-> $result)? $body
    )+};
}

export! {
    fn ufbx_sqrt(x: f64) -> f64 { x.sqrt() }
    fn ufbx_sin(x: f64) -> f64 { x.sin() }
    fn ufbx_cos(x: f64) -> f64 { x.cos() }
    fn ufbx_tan(x: f64) -> f64 { x.tan() }
    fn ufbx_asin(x: f64) -> f64 { x.asin() }
    fn ufbx_acos(x: f64) -> f64 { x.acos() }
    fn ufbx_atan(x: f64) -> f64 { x.atan() }
    fn ufbx_atan2(y: f64, x: f64) -> f64 { y.atan2(x) }
    fn ufbx_pow(x: f64, y: f64) -> f64 { x.powf(y) }
    fn ufbx_fmin(a: f64, b: f64) -> f64 { a.min(b) }
    fn ufbx_fmax(a: f64, b: f64) -> f64 { a.max(b) }
    fn ufbx_fabs(x: f64) -> f64 { x.abs() }
    fn ufbx_copysign(x: f64, sign: f64) -> f64 { x.copysign(sign) }
    fn ufbx_rint(x: f64) -> f64 { x.round_ties_even() }
    fn ufbx_floor(x: f64) -> f64 { x.floor() }
    fn ufbx_ceil(x: f64) -> f64 { x.ceil() }
    fn ufbx_isnan(x: f64) -> c_int { x.is_nan().into() }

    fn ufbx_nextafter(from: f64, to: f64) -> f64 {
        match from.partial_cmp(&to) {
            Some(Ordering::Less) => from.next_up(),
            Some(Ordering::Greater) => from.next_down(),
            Some(Ordering::Equal) => to,
            None => f64::NAN,
        }
    }

    // The bindings always pass Rust's allocator. `UFBX_NO_MALLOC` would do, but doesn't compile.
    fn ufbx_malloc(_size: usize) -> *mut u8 { ptr::null_mut() }
    fn ufbx_realloc(_old: *mut u8, _old_size: usize, _size: usize) -> *mut u8 { ptr::null_mut() }
    fn ufbx_free(_old: *mut u8, _size: usize) {}

    fn ufbx_memmove(to: *mut u8, from: *const u8, count: usize) -> *mut u8 {
        // SAFETY: C requires `count` bytes at both pointers.
        unsafe { ptr::copy(from, to, count) };
        to
    }

    fn ufbx_memcpy(to: *mut u8, from: *const u8, count: usize) -> *mut u8 {
        // SAFETY: `memcpy` requires all that `memmove` does.
        unsafe { ufbx_memmove(to, from, count) }
    }

    fn ufbx_memset(to: *mut u8, byte: c_int, count: usize) -> *mut u8 {
        // SAFETY: C requires `count` bytes at the pointer.
        unsafe { ptr::write_bytes(to, byte as u8, count) };
        to
    }

    fn ufbx_memchr(bytes: *const u8, byte: c_int, count: usize) -> *const u8 {
        let mut places = (0..count).map(|at| bytes.wrapping_add(at));
        // SAFETY: C requires `count` bytes at the pointer, or else a match before their end.
        places.find(|&place| unsafe { *place } == byte as u8).unwrap_or(ptr::null())
    }

    fn ufbx_memcmp(a: *const u8, b: *const u8, count: usize) -> c_int {
        // SAFETY: C requires `count` bytes at both pointers.
        let mut pairs = (0..count).map(|at| unsafe { (*a.add(at), *b.add(at)) });
        pairs.find(|(a, b)| a != b).map_or(0, |(a, b)| a.cmp(&b) as c_int)
    }

    fn ufbx_strncmp(a: *const u8, b: *const u8, count: usize) -> c_int {
        // SAFETY: each string has `count` bytes or ends in a zero, at which the search stops.
        let mut pairs = (0..count).map(|at| unsafe { (*a.add(at), *b.add(at)) });
        pairs.find(|&(a, b)| a != b || a == 0).map_or(0, |(a, b)| a.cmp(&b) as c_int)
    }

    fn ufbx_strcmp(a: *const u8, b: *const u8) -> c_int {
        // SAFETY: C requires both strings to end in a zero.
        unsafe { ufbx_strncmp(a, b, usize::MAX) }
    }

    fn ufbx_strlen(text: *const c_char) -> usize {
        // SAFETY: C requires the string to end in a zero.
        unsafe { CStr::from_ptr(text) }.count_bytes()
    }
}
