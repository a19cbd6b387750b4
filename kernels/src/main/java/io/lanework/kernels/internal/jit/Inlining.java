package io.lanework.kernels.internal.jit;

/** What stands in for the JDK's private annotation against inlining. */
public final class Inlining {
    private Inlining() {}

    /**
     * Keeps the compilers from inlining the calling method. The build replaces this call by dead code, which takes the method past the
     * size up to which C2 inlines.
     *
     * <p>It belongs in a method that works on a batch. Inlined into its driver, a loop shares registers with that and spills. It is also
     * compiled again with each driver, and C2's time grows faster than the number of loops in a method.
     */
    public static void standAlone() {}
}
