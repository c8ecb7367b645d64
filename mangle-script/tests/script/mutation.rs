//! Scripts damaged at random never panic or hang, and leave a game that can be saved.

use mangle_script::Script;

use crate::support::*;

/// Its words are parted by spaces, to be moved about whole.
const SOURCE: &str = r#"
const STEP = 2 ;
let state = #{ count : 0 , trail : [ ] , home : vec2 ( 1 , 2 ) } ;
fn grow ( n ) { if n > 0 { grow ( n - 1 ) + STEP } else { 0 } }
fn start ( ) { state . rock = append ( "Rock" , #{ mass : 1.5 } ) ; this . target = this ; }
fn update ( seconds ) {
    this . transform . position += state . home . rotate ( seconds ) * grow ( 2 ) ;
    for rock in rows ( "Rock" ) . filter ( | it | it . mass < STEP ) { rock . mass *= 2 ; }
    while state . trail . len ( ) < 3 { state . trail . push ( this . weights ) ; }
    try { this . order = #{ Guard : #{ post : state . home } } ; } catch { this . drop ( ) ; }
    this . tag = "abcdef" . sub_string ( 1 , 2 ) + state . trail [ 0 ] ;
    emit ( "Hit" , #{ damage : random_int ( 0 , 3 ) } ) ;
}
fn on_hit ( hit ) { state . count += hit . damage ; extra . score += 1 ; }
"#;

const OTHERS: [&str; 10] =
    ["loop", "-1", "9223372036854775807", "1e39", "()", "\"\"", "state", "this", "extra", "script"];

#[test]
fn mutated_scripts_only_ever_fail() {
    let words: Vec<_> = SOURCE.split_whitespace().collect();
    let is_word = |word: &str| word.contains(char::is_alphanumeric);
    let (mut cave, mut dice) = (Cave::new(), fastrand::Rng::with_seed(6));
    cave.scripts().limits_mut().operations = 2_000;
    let (mut sound, mut stopped) = (0, 0);
    for round in 0..400 {
        let mut mutant = words.clone();
        for _ in 0..round.min(dice.usize(1..3)) {
            let at = dice.usize(..mutant.len());
            let alike = words.iter().chain(&OTHERS).filter(|it| is_word(it) == is_word(mutant[at]));
            match dice.u8(..10) {
                0 => drop(mutant.remove(at)),
                _ => mutant[at] = dice.choice(alike.collect::<Vec<_>>()).unwrap(),
            }
        }
        let source = mutant.join(" ");
        cave.0.clear();
        cave.write("bat.rhai", &source);
        cave.add(Script::new("bat.rhai"));
        let failures = [cave.frame(), cave.frame()].concat();
        assert!(!failures.concat().contains("panic"), "{source}\ngave {failures:?}");
        assert!(round > 0 || failures.is_empty(), "{failures:?}");
        let save = cave.0.save().unwrap();
        cave.0.load(&save).unwrap();
        sound += usize::from(failures.is_empty());
        stopped += usize::from(failures.concat().contains("(in Bat"));
    }
    assert!(sound > 5 && stopped > 20, "{sound} ran, and {stopped} were stopped");
}
