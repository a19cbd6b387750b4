package io.lanework.aggregate.internal.function;

import io.lanework.hash.internal.KeyColumns;
import io.lanework.hash.internal.table.DistinctKeys;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.Int128;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.exec.WorkspaceState;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.FloatFormat;
import io.lanework.kernels.internal.memory.GrowableBuffer;
import io.lanework.kernels.internal.select.StringGather;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * Counts the distinct values of each group, by a hash table of the pairs of a group and a value. Once that outgrows the
 * cache, numbers of up to 8 bytes go to a log instead, since sorting them is quicker than a cache miss for each.
 *
 * <p>In a list of the state, a number takes 8 or 16 bytes, and a string its length as an int and then its bytes.
 */
public final class DistinctCount extends ListAccumulator {
    public static final AggregateFunction<DistinctCount> COUNT_DISTINCT = new AggregateFunction<>(
            "distinct count",
            AggregateFunction.Takes.ANYTHING,
            (inputs, slots) -> new DistinctCount(inputs.getFirst(), slots),
            (counts, output) -> counts.read(output.step()));

    /** About what a pair takes in the table, with its share of the index. */
    private static final int PAIR_BYTES = 32;

    /** The log drops its repeats whenever it has grown so many times, so its memory follows the distinct values. */
    private static final int GROWTH = 4;

    /** That of the values in the table, where all numbers of up to 8 bytes are longs. */
    private final ColumnType type;

    /** The values of one group cannot be partitioned, so this moves to files what does not fit. */
    private final Operation memory;

    private final DistinctKeys pairs;
    private final LongLog log;

    /** The size that the log may reach, or 0 while the table is in use. */
    private long logLimit;

    /** The pairs that wait to be added. The longs are values, or the offsets of strings. */
    private final int[] groupOfPair = new int[Segments.BATCH];

    private final long[] longs = new long[2 * Segments.BATCH];
    private final GrowableBuffer strings;
    private int waiting;

    private DistinctCount(ColumnType input, Slots slots) {
        super(slots);
        type = input == ColumnType.BINARY || input == ColumnType.INT128 ? input : ColumnType.LONG;
        WorkspaceState table = (WorkspaceState) slots.owner.asWorkspace();
        memory = Operation.begin(slots.owner.spill().isAllowed() ? table.overflowingToFiles() : table);
        pairs = new DistinctKeys(List.of(ColumnType.INT, type), memory);
        strings = new GrowableBuffer(memory);
        log = new LongLog(slots.owner);
    }

    @Override
    boolean canBeNull() {
        return false;
    }

    @Override
    void add(List<ColumnData> inputs, GroupedRows rows) {
        ColumnData column = inputs.getFirst();
        int count = rows.batch.count;
        System.arraycopy(rows.groups, 0, groupOfPair, 0, count);
        waiting = count;
        if (type == ColumnType.BINARY && rows.batch.isConsecutive()) {
            addWaiting(column.slice(rows.batch.rows[0], count).withoutNulls());
            return;
        }
        switch (type) {
            case BINARY -> loadStrings(column, rows);
            case INT128 -> {
                for (int i = 0; i < count; i++) {
                    Int128 value = column.int128(rows.batch.rows[i]);
                    longs[2 * i] = value.low();
                    longs[2 * i + 1] = value.high();
                }
            }
            default -> {
                System.arraycopy(rows.load(column), 0, longs, 0, count);
                FloatFormat floats = FloatFormat.of(column.type());
                if (floats != null) {
                    floats.canonicalize(longs, count, false);
                }
            }
        }
        addWaiting();
    }

    private void loadStrings(ColumnData column, GroupedRows rows) {
        StringGather gather = new StringGather(column, rows.batch, memory);
        gather.locate();
        for (int i = 0; i < waiting; i++) {
            longs[i + 1] = longs[i] + gather.length(i);
        }
        gather.copy(0, waiting, strings.atLeast(longs[waiting] + StringGather.STEP), 0);
    }

    @Override
    void merge(List<ColumnData> states, GroupedRows rows) {
        super.merge(states, rows);
        addWaiting();
    }

    @Override
    void addList(int group, MemorySegment data, long from, long to) {
        if (logLimit > 0) {
            log.appendList(group, data, from, to, groups);
            limitLog();
            return;
        }
        for (long at = from; at < to; ) {
            if (type == ColumnType.BINARY) {
                long length = Segments.read(data, Integer.BYTES, at);
                long used = longs[waiting];
                MemorySegment.copy(data, at + Integer.BYTES, strings.reserve(used, used + length), used, length);
                longs[waiting + 1] = used + length;
                at += Integer.BYTES + length;
            } else {
                for (int word = 0, words = type.byteSize() / Long.BYTES; word < words; word++) {
                    longs[waiting * words + word] = Segments.read(data, Long.BYTES, at);
                    at += Long.BYTES;
                }
            }
            groupOfPair[waiting++] = group;
            if (waiting == Segments.BATCH) {
                addWaiting();
            }
        }
    }

    private void addWaiting() {
        if (logLimit > 0) {
            log.append(longs, groupOfPair, waiting, groups);
            waiting = 0;
            limitLog();
            return;
        }
        MemorySegment words = MemorySegment.ofArray(longs);
        addWaiting(
                type == ColumnType.BINARY
                        ? ColumnData.ofBinary(words, Long.BYTES, strings.memory())
                                .slice(0, waiting)
                        : ColumnData.of(type, waiting, words));
    }

    private void addWaiting(ColumnData values) {
        ColumnData ids = ColumnData.of(ColumnType.INT, waiting, MemorySegment.ofArray(groupOfPair));
        waiting = 0;
        try (Operation step = memory.nested()) {
            pairs.add(new KeyColumns("values", List.of(ids, values)), null, step);
        }
        if (type == ColumnType.LONG && extraBytes() > memory.caches().level3() / 4) {
            startLog();
        }
    }

    private void startLog() {
        memory.workers.forEachBatch(0, pairs.size(), (first, count) -> {
            Segments.copy(pairs.keys(0).values(), Segments.INT, first * Integer.BYTES, groupOfPair, 0, count);
            Segments.copy(pairs.keys(1).values(), Segments.LONG, first * Long.BYTES, longs, 0, count);
            log.append(longs, groupOfPair, count, groups);
        });
        pairs.clear();
        logLimit = GROWTH * log.size();
    }

    private void limitLog() {
        if (log.size() > logLimit) {
            log.dropRepeats(groups);
            logLimit = GROWTH * log.size();
        }
    }

    @Override
    ColumnData lists(Operation step) {
        if (logLimit > 0) {
            return log.distinctLists(groups, step);
        }
        ColumnData values = pairs.keys(1);
        GroupLists lists = new GroupLists(groups, step);
        forEachPair(step, (group, pair) -> lists.count(group, bytesInList(values, pair)));
        MemorySegment data = lists.allocate();
        forEachPair(step, (group, pair) -> {
            long bytes = bytesInList(values, pair);
            long at = lists.place(group, bytes);
            if (type == ColumnType.BINARY) {
                data.set(Segments.INT, at, (int) bytes - Integer.BYTES);
                MemorySegment.copy(values.data(), values.start(pair), data, at + Integer.BYTES, bytes - Integer.BYTES);
            } else {
                MemorySegment.copy(values.values(), pair * bytes, data, at, bytes);
            }
        });
        return lists.column(data);
    }

    private long bytesInList(ColumnData values, int pair) {
        return type == ColumnType.BINARY ? (long) Integer.BYTES + values.length(pair) : type.byteSize();
    }

    private ColumnData read(Operation step) {
        MemorySegment counts = Segments.asNative(
                step.memory.allocate((long) groups * Long.BYTES).fill((byte) 0));
        if (logLimit > 0) {
            ColumnData lists = lists(step);
            for (int group = 0; group < groups; group++) {
                counts.setAtIndex(Segments.LONG, group, (lists.start(group + 1) - lists.start(group)) / Long.BYTES);
            }
        } else {
            forEachPair(
                    step,
                    (group, _) ->
                            counts.setAtIndex(Segments.LONG, group, NativeMemory.getLong(counts, 8L * group) + 1));
        }
        return ColumnData.of(ColumnType.LONG, groups, counts);
    }

    private interface PairTask {
        void run(int group, int pair);
    }

    private void forEachPair(Operation step, PairTask task) {
        MemorySegment ids = pairs.keys(0).values();
        step.workers.forEachBatch(0, pairs.size(), (first, count) -> {
            Segments.copy(ids, Segments.INT, first * Integer.BYTES, groupOfPair, 0, count);
            for (int i = 0; i < count; i++) {
                task.run(groupOfPair[i], (int) first + i);
            }
        });
    }

    @Override
    public long extraBytes() {
        return (long) PAIR_BYTES * pairs.size() + pairs.stringBytes() + log.bytes();
    }

    @Override
    public void clear() {
        super.clear();
        pairs.clear();
        log.clear();
        logLimit = 0;
    }

    @Override
    public void close() {
        memory.close();
    }
}
