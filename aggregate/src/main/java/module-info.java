/** Grouping and aggregate functions. */
module io.lanework.aggregate {
    requires transitive io.lanework.kernels;
    requires io.lanework.radix;
    requires io.lanework.sort;
    requires io.lanework.hash;
    requires static jdk.incubator.vector;
    requires static org.jspecify;

    exports io.lanework.aggregate;

    provides io.lanework.kernels.internal.jit.KernelCatalog with
            io.lanework.aggregate.internal.AggregateCatalog;
}
