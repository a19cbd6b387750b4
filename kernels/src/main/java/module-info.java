/** SIMD dispatch, columns, workspaces, prefix sums, predicates and selections. */
module io.lanework.kernels {
    requires static jdk.incubator.vector;
    requires static jdk.management;
    requires static org.jspecify;

    exports io.lanework.kernels;
    exports io.lanework.kernels.internal.column to
            io.lanework.radix,
            io.lanework.sort,
            io.lanework.hash,
            io.lanework.aggregate,
            io.lanework.joins,
            io.lanework.arrow,
            io.lanework.spark;
    exports io.lanework.kernels.internal.exec to
            io.lanework.radix,
            io.lanework.sort,
            io.lanework.hash,
            io.lanework.aggregate,
            io.lanework.joins,
            io.lanework.arrow,
            io.lanework.spark;
    exports io.lanework.kernels.internal.jit to
            io.lanework.radix,
            io.lanework.sort,
            io.lanework.hash,
            io.lanework.aggregate,
            io.lanework.joins,
            io.lanework.arrow;
    exports io.lanework.kernels.internal.key to
            io.lanework.radix,
            io.lanework.sort,
            io.lanework.hash,
            io.lanework.aggregate,
            io.lanework.joins,
            io.lanework.arrow;
    exports io.lanework.kernels.internal.memory to
            io.lanework.radix,
            io.lanework.sort,
            io.lanework.hash,
            io.lanework.aggregate,
            io.lanework.joins,
            io.lanework.arrow,
            io.lanework.spark;
    exports io.lanework.kernels.internal.predicate to
            io.lanework.aggregate,
            io.lanework.hash,
            io.lanework.joins;
    exports io.lanework.kernels.internal.scan to
            io.lanework.radix,
            io.lanework.sort,
            io.lanework.hash,
            io.lanework.aggregate,
            io.lanework.joins;
    exports io.lanework.kernels.internal.select to
            io.lanework.radix,
            io.lanework.sort,
            io.lanework.hash,
            io.lanework.aggregate,
            io.lanework.joins,
            io.lanework.arrow;

    uses io.lanework.kernels.internal.jit.KernelCatalog;

    provides io.lanework.kernels.internal.jit.KernelCatalog with
            io.lanework.kernels.internal.scan.ScanCatalog;
}
