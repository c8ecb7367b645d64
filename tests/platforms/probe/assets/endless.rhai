fn start() { loop {} }
