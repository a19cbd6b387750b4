package io.lanework.kernels.internal.scan;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.internal.arithmetic.DirectKernel;
import io.lanework.kernels.internal.jit.KernelCatalog;
import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.key.DoubleArrayEncoder;
import io.lanework.kernels.internal.key.FloatArrayEncoder;
import io.lanework.kernels.internal.key.IntArrayEncoder;
import io.lanework.kernels.internal.key.IntEncoder;
import io.lanework.kernels.internal.key.LongArrayEncoder;
import io.lanework.kernels.internal.key.LongEncoder;
import io.lanework.kernels.internal.predicate.ByteSearch;
import io.lanework.kernels.internal.predicate.CodeSet;
import io.lanework.kernels.internal.predicate.Comparer;
import io.lanework.kernels.internal.predicate.StringEquality;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The kernels of this module. */
public final class ScanCatalog implements KernelCatalog {
    @Override
    public List<KernelDispatch<?>> kernels(KernelGroup group) {
        if (group == KernelGroup.ARITHMETIC) {
            return Stream.of(ColumnType.INT, ColumnType.LONG, ColumnType.FLOAT, ColumnType.DOUBLE)
                    .<KernelDispatch<?>>map(DirectKernel::of)
                    .toList();
        }
        List<KernelDispatch<?>> kernels =
                new ArrayList<>(List.of(IntScan.DISPATCH, LongScan.DISPATCH, IntRange.DISPATCH, LongRange.DISPATCH));
        if (group != KernelGroup.PARTITIONING) {
            kernels.addAll(List.of(
                    IntCompaction.DISPATCH,
                    LongCompaction.DISPATCH,
                    LongArrayRange.DISPATCH,
                    IntEncoder.DISPATCH,
                    LongEncoder.DISPATCH,
                    Comparer.of(Integer.BYTES)));
        }
        if (group == KernelGroup.PREDICATES || group == KernelGroup.AGGREGATES) {
            kernels.add(Comparer.of(Long.BYTES));
        }
        if (group == KernelGroup.PREDICATES) {
            kernels.addAll(List.of(ByteSearch.DISPATCH, CodeSet.DISPATCH, StringEquality.DISPATCH));
        }
        if (Set.of(KernelGroup.HASHES, KernelGroup.JOINS, KernelGroup.PREDICATES, KernelGroup.AGGREGATES)
                .contains(group)) {
            kernels.addAll(List.of(StringKernel.DISPATCH, Comparer.ofArrays()));
        }
        if (group == KernelGroup.SORTS) {
            kernels.addAll(List.of(
                    StringKernel.DISPATCH,
                    IntArrayEncoder.DISPATCH,
                    LongArrayEncoder.DISPATCH,
                    FloatArrayEncoder.DISPATCH,
                    DoubleArrayEncoder.DISPATCH));
        }
        return kernels;
    }
}
