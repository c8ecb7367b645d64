use mangle_core::prelude::*;

macro_rules! greedy {
    ($($name:ident)*) => {
        #[system]
        fn greedy($($name: Option<&u8>),*) {
            $(_ = $name;)*
        }
    };
}

greedy!(a b c d e f g h i j k l m n o p q r s t u v w x y z aa ab ac ad ae af ag);

fn main() {}
