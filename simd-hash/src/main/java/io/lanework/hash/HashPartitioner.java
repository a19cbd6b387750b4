package io.lanework.hash;

import io.lanework.hash.internal.HashSpec;
import io.lanework.hash.internal.KeyColumns;
import io.lanework.hash.internal.KeyHasher;
import io.lanework.hash.internal.RowHasher;
import io.lanework.hash.internal.function.Modulo;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.NativeWindow;
import io.lanework.kernels.internal.exec.Arguments;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.exec.Workers;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An immutable rule, from {@link Hashes}, that gives each row the partition that another project would. */
public final class HashPartitioner {

    private final Hasher hasher;
    /**
     * Spark takes the floor modulus of the hash of any columns. The others take one column, clear the sign bit of its
     * hash, and give a null no partition.
     */
    private final boolean isSpark;

    private final int partitions;

    HashPartitioner(Hasher hasher, int partitions) {
        this.hasher = hasher;
        isSpark = hasher.spec() == HashSpec.SPARK;
        this.partitions = (int) Arguments.inRange("partitions", partitions, 1, Integer.MAX_VALUE);
    }

    /** {@return the number of partitions} */
    public int partitions() {
        return partitions;
    }

    /** {@return the partition of each row, as {@link #assign(List, MemorySegment, Workspace)} writes it} */
    public int[] assign(Column... columns) {
        int[] ids = new int[columns.length == 0 ? 0 : columns[0].size()];
        assign(List.of(columns), MemorySegment.ofArray(ids), Workspace.temporary());
        return ids;
    }

    /**
     * Writes an int for each row: its partition, below {@link #partitions}, or -1 for a null to which the other project
     * gives none. Long columns are shared among the workspace's threads.
     *
     * @throws IllegalArgumentException if the other project takes no such columns
     */
    public void assign(List<Column> columns, MemorySegment partitionIds, Workspace workspace) {
        try (Operation operation = Operation.begin(workspace)) {
            KeyColumns key = KeyColumns.open("columns", columns, operation);
            checkTypes(key.types());
            MemorySegment output = key.output("partitionIds", partitionIds, Integer.BYTES, key.size(), operation);
            ColumnData hashed = RowHasher.hashEntries(hasher.spec(), key.column(0), hasher.seed(), operation);
            key.forEachBatch(
                    operation,
                    () -> newWorker(key, hashed, new NativeWindow(output, Integer.BYTES, operation), operation));
        }
    }

    private void checkTypes(List<ColumnType> types) {
        if (!isSpark && types.size() > 1) {
            throw new IllegalArgumentException("columns has " + types.size() + " columns, but the " + hasher.name()
                    + " takes one; pass only that");
        }
        if (!hasher.spec().takes(types.getFirst())) {
            throw new IllegalArgumentException("columns[0] is of type " + types.getFirst() + ", for which there is no "
                    + hasher.name() + "; pass one of " + hasher.spec().types());
        }
    }

    private Workers.BatchTask newWorker(
            KeyColumns key, @Nullable ColumnData hashed, NativeWindow out, Operation operation) {
        KeyHasher rows = new KeyHasher(hasher.spec(), key, hashed, operation);
        int bitsUsed = isSpark ? -1 : Integer.MAX_VALUE;
        Bitmap validity = isSpark ? null : key.column(0).validity();
        return (first, count) -> {
            long at = out.indexOf(first);
            rows.hash((int) first, count, hasher.seed(), out.memory(), at);
            Modulo.DISPATCH.pick(count).reduce(out.memory(), at, count, bitsUsed, partitions);
            if (validity != null) {
                markNulls(validity, first, count, out.memory(), at);
            }
            out.flush(first, count);
        };
    }

    private static void markNulls(Bitmap validity, long first, int count, MemorySegment ids, long at) {
        ids = Segments.asNative(ids);
        for (int i = 0; i < count; i += Long.SIZE) {
            int rows = Math.min(Long.SIZE, count - i);
            for (long nulls = ~validity.word(first + i, rows) & Bitmap.lowBits(rows); nulls != 0; nulls &= nulls - 1) {
                NativeMemory.setInt(ids, 4L * (at + i + Long.numberOfTrailingZeros(nulls)), -1);
            }
        }
    }

    @Override
    public String toString() {
        return "HashPartitioner[" + hasher.name() + ", partitions=" + partitions + "]";
    }
}
