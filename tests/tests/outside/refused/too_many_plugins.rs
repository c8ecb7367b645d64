// Each mark doubles the number of schemas: seven make 255.
macro_rules! tree {
    () => {
        #[derive(mangle_core::Schema)]
        pub struct Plugin;
    };
    (x $($rest:tt)*) => {
        mod left { tree!($($rest)*); }
        mod right { tree!($($rest)*); }

        #[derive(mangle_core::Schema)]
        #[mangle(plugins(left::Plugin, right::Plugin))]
        pub struct Plugin;
    };
}

tree!(x x x x x x x);

fn main() {}
