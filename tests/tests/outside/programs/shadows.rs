// Local items under the names that generated code might lean on.

mod mangle {}
mod mangle_core {}
mod core {}
mod std {}
struct Option;
struct Some;
struct None;
struct Result;
struct Ok;
struct Err;
struct Vec;
struct Box;
struct String;
trait Default {}
trait From {}
trait Into {}
trait Sized {}
trait Send {}
trait Copy {}
trait Drop {}
trait Deref {}
fn drop() {}
