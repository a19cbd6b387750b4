/** Histograms and partitioners. */
module io.lanework.radix {
    requires transitive io.lanework.kernels;
    requires static jdk.incubator.vector;
    requires static org.jspecify;

    exports io.lanework.radix;
    exports io.lanework.radix.internal to
            io.lanework.sort,
            io.lanework.aggregate,
            io.lanework.joins;
    exports io.lanework.radix.internal.rows to
            io.lanework.sort,
            io.lanework.aggregate,
            io.lanework.joins,
            io.lanework.arrow,
            io.lanework.spark;

    provides io.lanework.kernels.internal.jit.KernelCatalog with
            io.lanework.radix.internal.RadixCatalog;
}
