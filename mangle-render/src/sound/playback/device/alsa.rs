//! A stream on ALSA's default device, which leads to PipeWire or PulseAudio where they run. The
//! library is loaded at run time, so a game starts without it.
#![expect(unsafe_code, reason = "loading ALSA and calling it")]

use std::ffi::{CStr, c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::mem::ManuallyDrop;
use std::ptr;

use libloading::Library;
use mangle_core::BoxError;

use super::Feed;

const RATE: u32 = 48_000;
const LATENCY_MICROSECONDS: c_uint = 50_000;
const FRAMES_PER_WRITE: usize = 256;

const STREAM_PLAYBACK: c_int = 0;
const MODE_NONBLOCK: c_int = 1;
const ACCESS_RW_INTERLEAVED: c_int = 3;
const FORMAT_FLOAT: c_int = if cfg!(target_endian = "little") { 14 } else { 15 };

type Pcm = *mut c_void;
/// The last parameter is a `va_list`.
type ErrorHandler =
    extern "C" fn(*const c_char, c_int, *const c_char, c_int, *const c_char, *mut c_void);

macro_rules! functions {
    ($($name:ident: fn($($parameter:ty),*) -> $result:ty,)+) => {
        struct Alsa { $($name: unsafe extern "C" fn($($parameter),*) -> $result,)+ }

        impl Alsa {
            fn load() -> Result<Self, libloading::Error> {
                // SAFETY: the system's library is trusted to be ALSA, and these are its signatures.
                // It is never unloaded, so the functions stay valid.
                unsafe {
                    let library = ManuallyDrop::new(Library::new("libasound.so.2")?);
                    Ok(Self { $($name: *library.get(stringify!($name).as_bytes())?,)+ })
                }
            }
        }
    };
}

functions! {
    snd_lib_error_set_local: fn(ErrorHandler) -> *const c_void,
    snd_pcm_close: fn(Pcm) -> c_int,
    snd_pcm_nonblock: fn(Pcm, c_int) -> c_int,
    snd_pcm_open: fn(*mut Pcm, *const c_char, c_int, c_int) -> c_int,
    snd_pcm_recover: fn(Pcm, c_int, c_int) -> c_int,
    snd_pcm_set_params: fn(Pcm, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int,
    snd_pcm_writei: fn(Pcm, *const c_void, c_ulong) -> c_long,
    snd_strerror: fn(c_int) -> *const c_char,
}

impl Alsa {
    fn check(&self, code: c_int) -> Result<(), BoxError> {
        if code >= 0 {
            return Ok(());
        }
        // SAFETY: the function returns a string for any code, which is copied at once.
        let cause = unsafe { CStr::from_ptr((self.snd_strerror)(code)) }.to_string_lossy();
        Err(format!("ALSA: {cause}").into())
    }
}

/// Keeps ALSA from printing a dozen lines on a machine with no device.
extern "C" fn ignore(
    _: *const c_char,
    _: c_int,
    _: *const c_char,
    _: c_int,
    _: *const c_char,
    _: *mut c_void,
) {
}

pub(super) struct Stream {
    alsa: Alsa,
    pcm: Pcm,
}

impl Stream {
    pub(super) fn open(_: &Feed) -> Result<Self, BoxError> {
        let (alsa, mut pcm) = (Alsa::load()?, ptr::null_mut());
        // SAFETY: the name ends with a zero, and `pcm` is used only after it has been opened.
        unsafe {
            // The handler is for this thread alone.
            (alsa.snd_lib_error_set_local)(ignore);
            // A blocking open would wait for as long as another program holds the device.
            let name = c"default".as_ptr();
            alsa.check((alsa.snd_pcm_open)(&mut pcm, name, STREAM_PLAYBACK, MODE_NONBLOCK))?;
            let stream = Self { alsa, pcm };
            let (alsa, channels, resamples) = (&stream.alsa, 2, 1);
            alsa.check((alsa.snd_pcm_nonblock)(pcm, 0))?;
            alsa.check((alsa.snd_pcm_set_params)(
                pcm,
                FORMAT_FLOAT,
                ACCESS_RW_INTERLEAVED,
                channels,
                RATE,
                resamples,
                LATENCY_MICROSECONDS,
            ))?;
            Ok(stream)
        }
    }

    /// Blocks until the feed ends or the device fails.
    pub(super) fn play(self, feed: &Feed) -> Result<(), BoxError> {
        let mut frames = [[0.0; 2]; FRAMES_PER_WRITE];
        while feed.fill(frames.as_flattened_mut(), 2, RATE) {
            self.write(&frames)?;
        }
        Ok(())
    }

    fn write(&self, mut frames: &[[f32; 2]]) -> Result<(), BoxError> {
        const MAX_FAILURES: u32 = 8;
        let (Self { alsa, pcm }, mut failures) = (self, 0);
        while !frames.is_empty() {
            // SAFETY: the stream is open with two channels of floats, and has this many frames.
            let count =
                unsafe { (alsa.snd_pcm_writei)(*pcm, frames.as_ptr().cast(), frames.len() as _) };
            match usize::try_from(count) {
                Ok(count @ 1..) => frames = frames.get(count..).unwrap_or_default(),
                _ if failures == MAX_FAILURES => {
                    return Err("ALSA: the device takes no samples".into());
                }
                _ => {
                    failures += 1;
                    // SAFETY: the stream is open. This mends an underrun or a suspended device.
                    alsa.check(unsafe { (alsa.snd_pcm_recover)(*pcm, count as c_int, 1) })?;
                }
            }
        }
        Ok(())
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        // SAFETY: the stream is open, and is not used again.
        unsafe { (self.alsa.snd_pcm_close)(self.pcm) };
    }
}
