fn start() { let text = "x"; loop { text += text; } }
