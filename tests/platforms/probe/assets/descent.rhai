fn sum(n) { if n == 0 { 0 } else { n + sum(n - 1) } }
fn start() { throw `the sum is ${sum(45)}`; }
