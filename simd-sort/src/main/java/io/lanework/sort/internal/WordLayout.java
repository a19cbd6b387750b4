package io.lanework.sort.internal;

/** A <em>word</em> has {@code width} bytes: {@code (key - least) >>> shift} above the key's position, with the sign flipped. */
record WordLayout(int width, long least, int shift, int positionBits) {
    long sign() {
        return -1L << (Byte.SIZE * width - 1);
    }

    long leadingBits(long key) {
        return (key - least) >>> shift;
    }
}
