package io.lanework.kernels.internal.jit;

/** A kind of vector operation that some hardware lacks. The JVM then runs it on boxed vectors, far slower than scalars. */
public enum CpuFeature {
    /** Shuffles and masks of int lanes. */
    INT_SHUFFLES,
    /** Shuffles and masks of long lanes, and conversions between int and long lanes. */
    LONG_SHUFFLES,
    /** Picking lanes from two vectors at once. JDK 25 has no instructions for that on ARM. */
    TWO_VECTOR_SHUFFLES,
    /** Packing the lanes that a mask selects. */
    COMPRESS,
    /** Multiplying long lanes. */
    LONG_MULTIPLY,
    /** Multiplying long lanes in one instruction. AVX2 takes seven, and NEON does it lane by lane. */
    FAST_LONG_MULTIPLY
}
