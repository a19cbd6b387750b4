/** SIMD dispatch, columns, workspaces, prefix sums, predicates and selections. */
module io.lanework.kernels {
    requires static jdk.incubator.vector;
    requires static jdk.management;
    requires static org.jspecify;

    exports io.lanework.kernels;
    exports io.lanework.kernels.internal to
            io.lanework.radix,
            io.lanework.sort,
            io.lanework.hash,
            io.lanework.aggregate,
            io.lanework.joins,
            io.lanework.arrow;
    exports io.lanework.kernels.internal.batch to
            io.lanework.arrow,
            io.lanework.radix,
            io.lanework.hash,
            io.lanework.sort,
            io.lanework.aggregate,
            io.lanework.joins;
    exports io.lanework.kernels.internal.scan to
            io.lanework.radix,
            io.lanework.sort,
            io.lanework.hash,
            io.lanework.aggregate,
            io.lanework.joins;
    exports io.lanework.kernels.internal.select to
            io.lanework.arrow,
            io.lanework.aggregate,
            io.lanework.joins;
    exports io.lanework.kernels.internal.simd to
            io.lanework.radix,
            io.lanework.sort,
            io.lanework.hash,
            io.lanework.aggregate,
            io.lanework.joins;
    exports io.lanework.kernels.internal.work to
            io.lanework.spark,
            io.lanework.radix,
            io.lanework.sort,
            io.lanework.hash,
            io.lanework.aggregate,
            io.lanework.joins,
            io.lanework.arrow;

    uses io.lanework.kernels.internal.simd.KernelCatalog;

    provides io.lanework.kernels.internal.simd.KernelCatalog with
            io.lanework.kernels.internal.scan.ScanCatalog;
}
