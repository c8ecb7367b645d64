//! A colour is written `"#rrggbb"`, `"#rrggbbaa"`, `(r, g, b)`, `(r, g, b, a)` or by field.

use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, IgnoredAny, MapAccess, SeqAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::base::Color;

#[derive(Serialize, Deserialize)]
#[serde(remote = "Color", rename = "Color", deny_unknown_fields)]
struct Fields {
    r: f32,
    g: f32,
    b: f32,
    #[serde(default = "super::one")]
    a: f32,
}

fn fraction(byte: u8) -> f32 {
    f32::from(byte) / 255.0
}

impl Serialize for Color {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let channels = [self.r, self.g, self.b, self.a];
        let bytes = channels.map(|channel| (channel * 255.0).round() as u8);
        if bytes.map(fraction).map(f32::to_bits) != channels.map(f32::to_bits) {
            return Fields::serialize(self, serializer);
        }
        match u32::from_be_bytes(bytes) {
            rgba if self.a == 1.0 => serializer.collect_str(&format_args!("#{:06x}", rgba >> 8)),
            rgba => serializer.collect_str(&format_args!("#{rgba:08x}")),
        }
    }
}

impl<'de> Deserialize<'de> for Color {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ColorVisitor)
    }
}

struct ColorVisitor;

impl<'de> Visitor<'de> for ColorVisitor {
    type Value = Color;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(r##"a `Color`: "#rrggbb", "#rrggbbaa", or 3 or 4 numbers from 0 to 1"##)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Color, E> {
        let digits = text.strip_prefix('#').filter(|it| it.bytes().all(|c| c.is_ascii_hexdigit()));
        let rgba = match digits.map(|digits| (digits.len(), u32::from_str_radix(digits, 16))) {
            Some((6, Ok(rgb))) => rgb << 8 | 0xff,
            Some((8, Ok(rgba))) => rgba,
            _ => return Err(E::invalid_value(Unexpected::Str(text), &self)),
        };
        let [r, g, b, a] = rgba.to_be_bytes().map(fraction);
        Ok(Color { r, g, b, a })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut numbers: A) -> Result<Color, A::Error> {
        let mut channels = [1.0; 4];
        for (index, channel) in channels.iter_mut().enumerate() {
            match numbers.next_element::<f32>()? {
                Some(number) if (0.0..=1.0).contains(&number) => *channel = number,
                // Probably meant as 0 to 255, which would silently be clamped to another colour.
                Some(number) => {
                    let found = number.to_string();
                    return Err(Error::invalid_value(Unexpected::Other(&found), &self));
                }
                None if index == 3 => return Ok(Color::rgb(channels[0], channels[1], channels[2])),
                None => return Err(Error::invalid_length(index, &self)),
            }
        }
        let [r, g, b, a] = channels;
        match numbers.next_element()? {
            Some(IgnoredAny) => Err(Error::invalid_length(5, &self)),
            None => Ok(Color { r, g, b, a }),
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Color, A::Error> {
        Fields::deserialize(MapAccessDeserializer::new(fields))
    }
}
