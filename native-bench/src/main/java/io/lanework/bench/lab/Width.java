package io.lanework.bench.lab;

import io.lanework.kernels.Simd;
import java.util.List;
import java.util.stream.Stream;

/** A path that the kernels can take, and the JVM flags that select it. */
public enum Width {
    BITS_512(512, "-Dlanework.vectorBits=512 -XX:+IgnoreUnrecognizedVMOptions -XX:UseAVX=3"),
    /** On x86, without the instructions of AVX-512. */
    BITS_256(256, "-Dlanework.vectorBits=256 -XX:+IgnoreUnrecognizedVMOptions -XX:UseAVX=2"),
    BITS_128(128, "-Dlanework.vectorBits=128"),
    SCALAR(0, "-Dlanework.simd=scalar");

    private final int bits;
    private final String flags;

    Width(int bits, String flags) {
        this.bits = bits;
        this.flags = flags;
    }

    /** The widest that this JVM has. */
    public static Width widest() {
        return Stream.of(values()).filter(Width::isAvailable).findFirst().orElseThrow();
    }

    /** Reads what {@link #toString} writes. */
    public static Width parse(String text) {
        return Stream.of(values())
                .filter(width -> width.toString().equals(text))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("the widths are " + List.of(values())));
    }

    boolean isAvailable() {
        return bits <= Simd.vectorBits();
    }

    public List<String> flags() {
        return List.of(flags.split(" ", -1));
    }

    @Override
    public String toString() {
        return bits == 0 ? "scalar" : String.valueOf(bits);
    }
}
