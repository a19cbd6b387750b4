package io.lanework.sort.internal.rows;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.exec.Workers;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.KeyBatch;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/**
 * Finds the rows that may be among the first few of their group, so that only those need be sorted. One pass keeps each
 * group's best values of the next column in a heap, and a second drops the rows that are worse than all of them.
 *
 * <p>A group is known by its key, packed into a word. It has one possible slot, and if another group has taken that, all its
 * rows stay. A slot is the word and then the heap, whose root is the worst value.
 */
public final class GroupThresholds {
    /** The word of a free slot, and the value of a free place in a heap. */
    private static final long FREE = Long.MAX_VALUE;

    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    /** A table has at most a long for so many rows. With more groups than that, most rows are wanted anyway. */
    private static final int ROWS_PER_LONG = 8;

    private final RowOrder order;
    private final List<KeyField> groupFields;
    private final SortColumn next;
    private final int limit;
    private final int slotBits;

    /** Takes a word to its slot in the top bits: by a shift if every word can have its own, and otherwise by hashing. */
    private final long multiplier;

    private final Operation operation;
    private volatile boolean hasTooManyGroups;

    private GroupThresholds(
            RowOrder order, List<KeyField> groupFields, SortColumn next, int limit, Operation operation) {
        this.order = order;
        this.groupFields = groupFields;
        this.next = next;
        this.limit = limit;
        this.operation = operation;
        int bits = Math.max(1, bitsOf(groupFields));
        slotBits = Math.min(bits, Bitmap.bitsFor(order.count() / ROWS_PER_LONG / (limit + 1)) - 1);
        multiplier = slotBits == bits ? 1L << (Long.SIZE - bits) : GOLDEN_RATIO;
    }

    /** Returns the order without most rows that come after the first {@code limit} of their group, where that pays. */
    public static RowOrder narrow(RowOrder order, int groupColumns, long limit, Operation operation) {
        List<SortColumn> columns = order.columns();
        if (groupColumns == columns.size()
                || limit == 0
                || limit >= order.count() / ROWS_PER_LONG / 2
                || !order.areMany(order.count())
                || columns.get(groupColumns).column().type() == ColumnType.INT128
                || columns.subList(0, groupColumns + 1).stream()
                        .anyMatch(by -> by.column().type() == ColumnType.BINARY)) {
            return order;
        }
        List<KeyField> fields = columns.subList(0, groupColumns).stream()
                .flatMap(by -> KeyField.whole(by).stream())
                .map(field -> field.narrowed(operation))
                .toList();
        return bitsOf(fields) > Long.SIZE
                ? order
                : new GroupThresholds(order, fields, columns.get(groupColumns), (int) limit, operation).narrow();
    }

    private static int bitsOf(List<KeyField> fields) {
        return fields.stream().mapToInt(KeyField::bits).sum();
    }

    private RowOrder narrow() {
        MemorySegment kept = operation.memory.allocate(Math.ceilDiv(order.rows(), Long.SIZE) * (long) Long.BYTES);
        Workers workers = operation.workers;
        try (Operation step = operation.nested()) {
            MemorySegment table = fill(step);
            if (hasTooManyGroups) {
                return order;
            }
            workers.forEachChunk(order.rows(), workers.countFor(order.rows()), (_, from, to) -> {
                Reader rows = new Reader();
                workers.forEachBatch(from, to, (first, size) -> {
                    rows.read((int) first, size);
                    Segments.copy(
                            rows.passing(table),
                            0,
                            kept,
                            Segments.LONG,
                            first / Byte.SIZE,
                            Math.ceilDiv(size, Long.SIZE));
                });
            });
        }
        RowOrder narrowed = RowOrder.of(order.columns(), new Bitmap(kept, 0), operation);
        return narrowed.count() <= order.count() / 2 ? narrowed : order;
    }

    /** Each worker fills a table of its own, and those are merged into the first. */
    private MemorySegment fill(Operation step) {
        Workers workers = step.workers;
        long bytes = slotBytes() << slotBits;
        MemorySegment[] tables =
                new MemorySegment[Math.clamp(4L * order.count() / bytes, 1, workers.countFor(order.rows()))];
        workers.forEachChunk(order.rows(), tables.length, (part, from, to) -> {
            tables[part] = step.memory.allocate(bytes);
            fill(tables[part], from, to);
        });
        workers.shareBatches(hasTooManyGroups ? 0 : 1L << slotBits, tables.length, (first, count) -> {
            for (int other = 1; other < tables.length; other++) {
                for (long slot = first * slotBytes(); slot < (first + count) * slotBytes(); slot += slotBytes()) {
                    long word = tables[other].get(Segments.LONG, slot);
                    for (int place = 1; word != FREE && place <= limit; place++) {
                        offer(tables[0], word, tables[other].get(Segments.LONG, slot + 8L * place));
                    }
                }
            }
        });
        return tables[0];
    }

    private void fill(MemorySegment table, long from, long to) {
        table = Segments.asNative(table);
        for (long at = 0; at < table.byteSize(); at += Long.BYTES) {
            NativeMemory.setLong(table, at, FREE);
        }
        Reader rows = new Reader();
        long withSlot = 0;
        long seen = 0;
        for (long first = from; first < to && !hasTooManyGroups; first += Segments.BATCH) {
            operation.checkCancelled();
            rows.read((int) first, Segments.batch(first, to));
            withSlot += rows.offerAll(table);
            seen += rows.batch.count;
            if (2 * withSlot < seen) {
                hasTooManyGroups = true;
            }
        }
    }

    private long slotBytes() {
        return (limit + 1L) * Long.BYTES;
    }

    private long slotOf(long word) {
        return Bits.top(word * multiplier, slotBits) * slotBytes();
    }

    /** Puts a value into its group's heap if it is better than the worst there. Returns whether the group has a slot. */
    private boolean offer(MemorySegment table, long word, long value) {
        table = Segments.asNative(table);
        long slot = slotOf(word);
        long owner = NativeMemory.getLong(table, slot);
        if (word == FREE || (owner != word && owner != FREE)) {
            return false;
        }
        if (value < NativeMemory.getLong(table, slot + Long.BYTES)) {
            table.set(Segments.LONG, slot, word);
            replaceRoot(table, slot, value);
        }
        return true;
    }

    /** The places of a heap count from 1, and the children of one lie at twice that and after. */
    private void replaceRoot(MemorySegment table, long slot, long value) {
        table = Segments.asNative(table);
        long place = 1;
        while (2 * place <= limit) {
            long left = NativeMemory.getLong(table, slot + 16 * place);
            long right = NativeMemory.getLong(table, slot + 8 * Math.min(2 * place + 1, limit));
            if (Math.max(left, right) <= value) {
                break;
            }
            table.set(Segments.LONG, slot + 8 * place, Math.max(left, right));
            place = 2 * place + (right > left ? 1 : 0);
        }
        NativeMemory.setLong(table, slot + 8 * place, value);
    }

    /** One worker's batch. Its packed keys are the words of the groups, and its values are ordered as the next column is. */
    private final class Reader {
        final KeyBatch batch = new KeyBatch(Segments.BATCH);
        private final int[] picks = new int[Segments.BATCH];
        private final long[] bits = new long[Segments.BATCH / Long.SIZE];
        private int first;

        void read(int firstRow, int size) {
            first = firstRow;
            Bitmap restriction = order.restriction();
            int count = restriction == null ? size : restriction.read(first, size, bits);
            if (count < size) {
                Bitmap.list(bits, size, picks);
            }
            batch.select(first, count < size ? picks : null, count);
            Arrays.fill(batch.packed, 0);
            for (KeyField field : groupFields) {
                field.read(batch);
                batch.pack(0, 0, field.bits());
            }
            new KeyField(next, KeyField.Part.LOW, 0, Long.SIZE).readValues(batch);
            if (next.column().validity() != null) {
                batch.loadValidity(next.column().validity());
                Bitmap.fillNulls(
                        batch.present, batch.values, count, next.nullsFirst() ? Long.MIN_VALUE : Long.MAX_VALUE);
            }
        }

        /** Returns the number of rows whose group has a slot. */
        int offerAll(MemorySegment table) {
            int withSlot = 0;
            for (int i = 0; i < batch.count; i++) {
                withSlot += offer(table, batch.packed[i], batch.values[i]) ? 1 : 0;
            }
            return withSlot;
        }

        /** A bit for each row that has to be sorted. */
        long[] passing(MemorySegment table) {
            table = Segments.asNative(table);
            Arrays.fill(bits, 0);
            for (int i = 0; i < batch.count; i++) {
                long slot = slotOf(batch.packed[i]);
                if (batch.values[i] <= NativeMemory.getLong(table, slot + Long.BYTES)
                        || batch.packed[i] != NativeMemory.getLong(table, slot)) {
                    int index = batch.rows[i] - first;
                    bits[index >>> 6] |= 1L << index;
                }
            }
            return bits;
        }
    }
}
