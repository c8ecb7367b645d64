//! A stream on the default device of Windows or macOS, through cpal.

use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use cpal::ErrorKind::{DeviceChanged, RealtimeDenied, StreamInvalidated, Xrun};
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use mangle_core::BoxError;

use super::Feed;

pub(super) struct Stream {
    _stream: cpal::Stream,
    /// The errors that end the stream.
    errors: Receiver<cpal::Error>,
}

impl Stream {
    pub(super) fn open(feed: &Feed) -> Result<Self, BoxError> {
        let device = cpal::default_host().default_output_device().ok_or("the system lists none")?;
        let config = device.default_output_config()?.config();
        let (feed, (sender, errors)) = (feed.clone(), mpsc::channel());
        let stream = device.build_output_stream(
            config,
            move |samples: &mut [f32], _| {
                _ = feed.fill(samples, config.channels, config.sample_rate)
            },
            move |error: cpal::Error| {
                if !matches!(error.kind(), DeviceChanged | RealtimeDenied | Xrun) {
                    _ = sender.send(error);
                }
            },
            None,
        )?;
        stream.play()?;
        Ok(Self { _stream: stream, errors })
    }

    /// Blocks until the feed ends or the device fails.
    pub(super) fn play(mut self, feed: &Feed) -> Result<(), BoxError> {
        while feed.0.strong_count() > 0 {
            match self.errors.recv_timeout(Duration::from_millis(500)) {
                // Windows has another default device, as when headphones are plugged in.
                Ok(error) if error.kind() == StreamInvalidated => {
                    drop(self);
                    self = Self::open(feed)?;
                }
                Ok(error) => return Err(error.into()),
                Err(cause @ mpsc::RecvTimeoutError::Disconnected) => return Err(cause.into()),
                Err(_) => {}
            }
        }
        Ok(())
    }
}
