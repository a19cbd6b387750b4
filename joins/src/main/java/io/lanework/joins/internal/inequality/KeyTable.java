package io.lanework.joins.internal.inequality;

import io.lanework.hash.internal.table.DistinctKeys;
import io.lanework.hash.internal.table.KeyLookup;
import io.lanework.joins.FloatEquality;
import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.flow.PairKernel;
import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.CodedColumn;
import io.lanework.kernels.internal.key.FloatFormat;
import io.lanework.kernels.internal.key.KeyBatch;
import java.util.List;
import java.util.Objects;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** The hash table behind {@link KeyIds}. It is a grouping's, so it is shown each key in a form that groups as the join compares. */
final class KeyTable {
    /** One worker adds the keys of so many batches, before all look for those that are still missing. They look again after twice as many, and so on. */
    private static final int LEADING_BATCHES = 32;

    private final List<KeyCondition> keys;
    private final DistinctKeys table;

    KeyTable(List<KeyCondition> keys, Operation operation) {
        this.keys = keys;
        table = new DistinctKeys(keys.stream().map(KeyTable::typeOf).toList(), operation);
    }

    void reserve(int keys, Operation operation) {
        table.reserve(keys, operation);
    }

    int size() {
        return table.size();
    }

    /** Adds the keys of some rows until it has {@code most}, and returns the rows that it got through. */
    SideRows addAll(SideRows rows, long most, Operation operation) {
        int batches = Math.ceilDiv(rows.span(), Segments.BATCH);
        boolean[] isKnown = new boolean[batches];
        long[] bits = PairKernel.newBitmap();
        int end = rows.from();
        try (Operation step = operation.nested()) {
            Lookup lookup = new Lookup(keys, rows.side(), step);
            for (int batch = 0; batch < batches && table.size() < most; batch++) {
                step.checkCancelled();
                if (batch >= LEADING_BATCHES
                        && Integer.bitCount(batch) == 1
                        && step.workers.countFor(rows.span()) > 1) {
                    findKnown(rows, batch, isKnown, step);
                }
                int count = Segments.batch(end, rows.to());
                if (!isKnown[batch] && Bitmap.readAll(rows.takingPart(), end, count, bits) > 0) {
                    lookup.run(end, count, (open, first) -> table.add(open, first, count));
                }
                end += count;
            }
            table.prepareToFind(step);
        }
        return rows.between(rows.from(), end);
    }

    /** Only one worker can add keys, but all can find the batches that have none to add. A worker stops where those are rare. */
    private void findKnown(SideRows rows, int firstBatch, boolean[] isKnown, Operation operation) {
        table.prepareToFind(operation);
        int workers = operation.workers.countFor(rows.span());
        operation.workers.forEachChunk(isKnown.length, workers, (_, from, to) -> {
            Lookup lookup = new Lookup(keys, rows.side(), operation);
            int credit = LEADING_BATCHES;
            for (int batch = (int) Math.max(from, firstBatch); batch < to && credit > 0; batch++) {
                if (isKnown[batch]) {
                    continue;
                }
                operation.checkCancelled();
                int index = batch;
                int row = rows.from() + batch * Segments.BATCH;
                int count = Segments.batch(row, rows.to());
                lookup.run(row, count, (open, first) -> isKnown[index] = open.find(first, count) == count);
                credit += isKnown[batch] ? 1 : -1;
            }
        });
    }

    KeyIds.Reader reader(List<KeyCondition> sameKeys, JoinSide side, Operation operation) {
        Lookup lookup = new Lookup(sameKeys, side, operation);
        int absent = table.size();
        List<ColumnData> ieee = sameKeys.stream()
                .filter(key -> key.floats() == FloatEquality.IEEE
                        && FloatFormat.of(key.columns().type()) != null)
                .map(key -> key.columns().on(side))
                .toList();
        return (batch, firstRow, count, ids) -> {
            lookup.run(firstRow, count, (open, first) -> {
                open.find(first, count);
                if (batch.isConsecutive()) {
                    System.arraycopy(open.ids, 0, ids, 0, count);
                } else {
                    for (int i = 0; i < batch.count; i++) {
                        ids[i] = open.ids[batch.rows[i] - firstRow];
                    }
                }
            });
            for (int i = 0; i < ieee.size(); i++) {
                forgetNans(ieee.get(i), batch, ids);
            }
            for (int i = 0; i < batch.count; i++) {
                ids[i] = Math.min(ids[i] & Integer.MAX_VALUE, absent);
            }
        };
    }

    private static void forgetNans(ColumnData column, KeyBatch batch, int[] ids) {
        long nan = Objects.requireNonNull(FloatFormat.of(column.type())).nan();
        new CodedColumn(column).read(batch);
        batch.loadValidity(column.validity());
        for (int i = 0; i < batch.count; i++) {
            ids[i] = batch.values[i] == nan && batch.presence(i) == 1 ? -1 : ids[i];
        }
    }

    /** Integers of two types are held as longs, and floats that go by their bits as integers. */
    private static ColumnType typeOf(KeyCondition key) {
        ColumnType type = key.columns().type();
        if (key.floats() == FloatEquality.RAW_BITS && FloatFormat.of(type) != null) {
            return type == ColumnType.FLOAT ? ColumnType.INT : ColumnType.LONG;
        }
        return key.columns().left().type() == key.columns().right().type() ? type : ColumnType.LONG;
    }

    private static ColumnData asTypeOf(KeyCondition key, ColumnData column, Operation operation) {
        if (column.type() == typeOf(key)) {
            return column;
        }
        if (key.columns().areIntegers()) {
            return column.flat(operation).asLongs(operation);
        }
        return ColumnData.of(typeOf(key), column.size(), column.flat(operation).values())
                .withNullsOf(column);
    }

    /** One worker's lookup of the keys of a side. Columns of other types than the table's are converted a batch at a time. */
    private final class Lookup {
        private final List<KeyCondition> sameKeys;
        private final JoinSide side;
        private final Operation operation;
        private final @Nullable KeyLookup inPlace;

        Lookup(List<KeyCondition> sameKeys, JoinSide side, Operation operation) {
            this.sameKeys = sameKeys;
            this.side = side;
            this.operation = operation;
            inPlace = sameKeys.stream().allMatch(key -> key.columns().on(side).type() == typeOf(key))
                    ? table.lookUpByValue(
                            sameKeys.stream().map(key -> key.columns().on(side)).toList(), operation)
                    : null;
        }

        /** Hands {@code action} a lookup, and the row at which a batch starts in its columns. */
        void run(int first, int count, ObjIntConsumer<KeyLookup> action) {
            if (inPlace != null) {
                action.accept(inPlace, first);
                return;
            }
            try (Operation step = operation.nested();
                    KeyLookup lookup = table.lookUpByValue(
                            sameKeys.stream()
                                    .map(key ->
                                            asTypeOf(key, key.columns().on(side).slice(first, count), step))
                                    .toList(),
                            step)) {
                action.accept(lookup, 0);
            }
        }
    }
}
