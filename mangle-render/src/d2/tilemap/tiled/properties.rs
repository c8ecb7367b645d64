//! Reads custom properties.

use super::element::Element;
use super::error::Result;
use super::reader::Reader;
use crate::d2::tilemap::{Properties, Property};

impl Reader<'_> {
    pub(super) fn properties(&mut self, owner: &Element) -> Result<Properties> {
        let mut properties = Properties::default();
        for property in owner.all("properties").flat_map(|all| all.all("property")) {
            if let Some(value) = self.property(property)? {
                properties.set(property.string("name"), value);
            }
        }
        Ok(properties)
    }

    /// Gives `None` for a value that is unset or flawed.
    fn property(&mut self, it: &Element) -> Result<Option<Property>> {
        Ok(match it.get("type").unwrap_or_default() {
            "bool" => self.flag(it, "value").map(Property::Bool),
            "int" => {
                self.parsed(it, "value", "a whole number", |it| it.parse().ok()).map(Property::Int)
            }
            "float" => {
                self.parsed(it, "value", "a number", |it| it.parse().ok()).map(Property::Float)
            }
            "color" => self.color(it, "value").map(Property::Color),
            "object" => self.id(it, "value").map(Property::Object),
            "file" if it.get("value").is_none() => Some(Property::File(String::new())),
            "file" => Some(Property::File(self.path(it, "value")?)),
            "class" => Some(Property::Class(it.string("propertytype"), self.properties(it)?)),
            "list" => {
                let items = it.all("item").filter_map(|item| self.property(item).transpose());
                Some(Property::List(items.collect::<Result<_>>()?))
            }
            _ => Some(Property::Text(it.raw("value").unwrap_or(&it.text).to_owned())),
        })
    }
}
