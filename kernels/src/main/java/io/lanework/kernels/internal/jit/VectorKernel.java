package io.lanework.kernels.internal.jit;

/** A kernel of vector code. The generator makes every such class one. */
public interface VectorKernel {
    /**
     * Calls each vector method eight times without input, whereupon it returns at once. The JVM sends a method to C2 after
     * some thousand calls, and these count as much as real ones, which are slow until then.
     */
    void idle();
}
