//! Macros that reduce serde's many methods for tuples and structs to a few inherent methods.
//!
//! They use the caller's `Result` alias.

/// Expands to a `Serializer`'s associated types and its methods for structs, tuples and variants
/// with a payload. The serializer must have the inherent methods `newtype_variant(variant, value)`
/// and `begin(container, type_name, variant, length)`.
macro_rules! compound_methods {
    ($compound:ty) => {
        type SerializeSeq = $compound;
        type SerializeTuple = $compound;
        type SerializeTupleStruct = $compound;
        type SerializeTupleVariant = $compound;
        type SerializeMap = $compound;
        type SerializeStruct = $compound;
        type SerializeStructVariant = $compound;

        fn serialize_unit_struct(self, _: &str) -> Result {
            self.serialize_unit()
        }

        fn serialize_newtype_variant<T: Serialize + ?Sized>(
            self,
            _: &str,
            _: u32,
            variant: &'static str,
            value: &T,
        ) -> Result {
            self.newtype_variant(variant, value)
        }

        fn serialize_tuple(self, length: usize) -> Result<$compound> {
            self.begin(Container::List, "", None, length)
        }

        compound_methods!(List: serialize_tuple_struct serialize_tuple_variant);
        compound_methods!(Struct: serialize_struct serialize_struct_variant);
    };
    ($container:ident: $for_struct:ident $for_variant:ident) => {
        fn $for_struct(self, name: &'static str, length: usize) -> Result<Self::SerializeStruct> {
            self.begin(Container::$container, name, None, length)
        }

        fn $for_variant(
            self,
            name: &'static str,
            _: u32,
            variant: &'static str,
            length: usize,
        ) -> Result<Self::SerializeStruct> {
            self.begin(Container::$container, name, Some(variant), length)
        }
    };
}

/// Implements `SerializeSeq`, `SerializeStruct` and the like for the type given to
/// `compound_methods`, through its methods `item`, `field`, `skip`, `entry_key`, `entry_value` and
/// `close`.
macro_rules! impl_compound {
    ($compound:ty => $ok:ty, $error:ty) => {
        impl_compound! {
            @traits $compound => $ok, $error;
            SerializeSeq { serialize_element() => item }
            SerializeTuple { serialize_element() => item }
            SerializeTupleStruct { serialize_field() => item }
            SerializeTupleVariant { serialize_field() => item }
            SerializeMap { serialize_key() => entry_key, serialize_value() => entry_value }
            SerializeStruct { serialize_field(name) => field; skip_field }
            SerializeStructVariant { serialize_field(name) => field; skip_field }
        }
    };
    (@traits $compound:ty => $ok:ty, $error:ty; $($trait:ident $methods:tt)*) => {$(
        impl serde::ser::$trait for $compound {
            type Ok = $ok;
            type Error = $error;

            impl_compound!(@methods $methods);
        }
    )*};
    (@methods { $($method:ident($($name:ident)?) => $own:ident),* $(; $skip:ident)? }) => {
        $(fn $method<T>(&mut self, $($name: &'static str,)? value: &T) -> Result<()>
        where
            T: Serialize + ?Sized,
        {
            self.$own($($name,)? value)
        })*

        $(fn $skip(&mut self, name: &'static str) -> Result<()> {
            self.skip(name)
        })?

        fn end(self) -> Result {
            self.close()
        }
    };
}

pub(super) use {compound_methods, impl_compound};
