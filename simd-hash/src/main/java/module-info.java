/** Hash functions, a hash table and a Bloom filter. */
module io.lanework.hash {
    requires transitive io.lanework.kernels;
    requires static jdk.incubator.vector;
    requires static org.jspecify;

    exports io.lanework.hash;
    exports io.lanework.hash.internal.table to
            io.lanework.aggregate,
            io.lanework.joins;
    exports io.lanework.hash.internal to
            io.lanework.aggregate,
            io.lanework.joins;
    exports io.lanework.hash.internal.bloom to
            io.lanework.joins;
    exports io.lanework.hash.internal.function to
            io.lanework.joins;
    exports io.lanework.hash.internal.scheme to
            io.lanework.joins;

    provides io.lanework.kernels.internal.jit.KernelCatalog with
            io.lanework.hash.internal.HashCatalog;
}
