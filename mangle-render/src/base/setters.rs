//! The `with_…` methods of the drawable types.

/// Generates a builder method for each `method => field: Type`. With `as Some`, the field is an
/// `Option<Type>`.
macro_rules! setters {
    ($($method:ident => $field:ident: $type:ty $(as $wrap:path)?),* $(,)?) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](Self::", stringify!($field), ").")]
        #[must_use]
        #[inline]
        pub const fn $method(mut self, $field: $type) -> Self {
            $(let $field = $wrap($field);)?
            self.$field = $field;
            self
        }
    )*};
}
