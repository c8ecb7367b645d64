// The field is `color`.
void surface(inout Surface it) {
    it.colour = vec4(1.0);
}
