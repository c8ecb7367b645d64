//! The `with_…` methods of the drawable types.

/// For each `method => field: Type`, a method that takes and returns `self`. With `as Some` the
/// field is an `Option`.
macro_rules! setters {
    ($($method:ident => $field:ident: $type:ty $(as $wrap:path)?),* $(,)?) => {$(
        #[doc = concat!("Sets its [`", stringify!($field), "`](Self::", stringify!($field), ").")]
        #[must_use]
        #[inline]
        pub const fn $method(mut self, $field: $type) -> Self {
            $(let $field = $wrap($field);)?
            self.$field = $field;
            self
        }
    )*};
}
