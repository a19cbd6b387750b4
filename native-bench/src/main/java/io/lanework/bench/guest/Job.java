package io.lanework.bench.guest;

import io.lanework.hash.HashTable;
import io.lanework.joins.Join;
import io.lanework.joins.JoinAlgorithm;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.Workspace;
import io.lanework.sort.Entries;
import io.lanework.sort.OrderBy;
import io.lanework.sort.SortOrder;
import io.lanework.sort.Sorts;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.LongStream;

/** An operation on random longs in native memory, which checks its own answer. */
public enum Job {
    SORT,
    ARGSORT,
    GROUP_IDS,
    NO_PARTITION_HASH,
    RADIX_HASH,
    M_WAY;

    /** Returns what runs this job any number of times, and tells whether it went right. */
    Predicate<Workspace> prepare(int rows, long seed, Arena arena) {
        long[] values = new SplittableRandom(seed).longs(rows).toArray();
        MemorySegment keys = arena.allocateFrom(ValueLayout.JAVA_LONG, values);
        Column column = Column.ofLongs(keys);
        MemorySegment out = arena.allocate(ValueLayout.JAVA_LONG, rows);
        long least = LongStream.of(values).min().orElseThrow();
        return switch (this) {
            case SORT ->
                workspace -> {
                    Sorts.sort(Entries.ofLongs(out.copyFrom(keys)), SortOrder.ASCENDING, workspace);
                    return out.get(ValueLayout.JAVA_LONG, 0) == least;
                };
            case ARGSORT ->
                workspace -> {
                    Sorts.argsort(OrderBy.of(column), out, workspace);
                    return values[out.get(ValueLayout.JAVA_INT, 0)] == least;
                };
            case GROUP_IDS ->
                workspace -> {
                    try (HashTable table =
                            HashTable.builder(ColumnType.LONG).using(workspace).build()) {
                        table.groupIds(column, out);
                        return table.size() == rows;
                    }
                };
            case NO_PARTITION_HASH, RADIX_HASH, M_WAY ->
                workspace -> Join.on(column, column)
                                .algorithm(JoinAlgorithm.valueOf(name()))
                                .using(workspace)
                                .forEachBatch(_ -> {})
                                .rows()
                        == rows;
        };
    }
}
