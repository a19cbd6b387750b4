/** Hash and sort-merge joins. */
module io.lanework.joins {
    requires transitive io.lanework.kernels;
    requires transitive io.lanework.radix;
    requires io.lanework.sort;
    requires transitive io.lanework.hash;
    requires jdk.management;
    requires static jdk.incubator.vector;
    requires static org.jspecify;

    exports io.lanework.joins;
    exports io.lanework.joins.internal.spec to
            io.lanework.arrow;

    provides io.lanework.kernels.internal.jit.KernelCatalog with
            io.lanework.joins.internal.JoinCatalog;
}
