/** Sorting networks, merges and sorts. */
module io.lanework.sort {
    requires transitive io.lanework.kernels;
    requires io.lanework.radix;
    requires static jdk.incubator.vector;
    requires static org.jspecify;

    exports io.lanework.sort;
    exports io.lanework.sort.internal to
            io.lanework.aggregate,
            io.lanework.joins;

    provides io.lanework.kernels.internal.jit.KernelCatalog with
            io.lanework.sort.internal.SortCatalog;
}
