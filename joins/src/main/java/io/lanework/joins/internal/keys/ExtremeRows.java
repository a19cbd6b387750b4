package io.lanework.joins.internal.keys;

import io.lanework.hash.HashTable;
import io.lanework.joins.Comparison;
import io.lanework.joins.FloatEquality;
import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.flow.OutputShape;
import io.lanework.joins.internal.flow.PairKernel;
import io.lanework.joins.internal.spec.Condition;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.exec.Workers;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.FloatFormat;
import io.lanework.kernels.internal.scan.StringKernel;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The rows with the least or the greatest value of each key. Where a join only asks whether some row passes one comparison, these
 * answer for all the others.
 *
 * <p>The workers together remember as many keys as the returned side has rows, and then start afresh. A key so keeps a
 * few more rows, but the pairs that they make stay linear in the input.
 */
public final class ExtremeRows {
    /** A key in a growing table, its strings aside, and its two rows. */
    public static final int BYTES_PER_KEY = 256;

    /** With less memory than for a few batches of keys, it should not be tried. */
    public static final long MIN_BYTES = 4L * Segments.BATCH * BYTES_PER_KEY;

    private final ColumnData values;
    private final @Nullable FloatFormat floats;
    private final RowSet kept;
    private final long[] bits = PairKernel.newBitmap();
    private final int[] picks = new int[Segments.BATCH];

    /** Negative if only the least value can decide, positive if only the greatest, and 0 if it takes both. */
    private final int wanted;

    private final int capacity;

    /** For each key, its least row and then its greatest; or -1. */
    private final MemorySegment extremes;

    private ExtremeRows(ColumnData values, int wanted, int capacity, RowSet kept, Operation operation) {
        this.values = values;
        this.wanted = wanted;
        this.capacity = capacity;
        this.kept = kept;
        floats = FloatFormat.of(values.type());
        extremes = operation.workers.fill(
                operation.memory.allocate(2L * (capacity + Segments.BATCH) * Integer.BYTES), (byte) -1, 1);
    }

    /** The side whose extremes would do, or null if the join is of another form. */
    public static @Nullable JoinSide sideOf(JoinSpec spec) {
        OutputShape shape = OutputShape.of(spec.kind);
        return shape != OutputShape.PAIRS
                        && spec.residuals().size() == 1
                        && spec.residuals().getFirst() instanceof Condition.Compared compared
                        && compared.comparison() != Comparison.EQUAL
                ? shape.keptSide().other()
                : null;
    }

    /** Groups the rows that are set in all of {@code takingPart} by some keys, and returns the extremes. */
    public static RowSet of(
            JoinSpec spec, List<KeyCondition> keys, List<Bitmap> takingPart, int returnedRows, Operation operation) {
        JoinSide side = Objects.requireNonNull(sideOf(spec));
        ColumnData values =
                Objects.requireNonNull(spec.residuals().getFirst().columns()).on(side);
        List<ColumnData> columns =
                keys.stream().map(key -> forGrouping(key, side)).toList();
        long keyBytes = BYTES_PER_KEY
                + 4 * columns.stream().mapToLong(ColumnData::usedBytes).sum() / Math.max(1, values.size());
        int maxKeys = Math.min(values.size(), returnedRows);
        Workers workers = operation.workers;
        long keysInMemory = operation.memory.available() / 2 / keyBytes;
        int parts = Math.clamp(keysInMemory / (4 * Segments.BATCH), 1, workers.countFor(values.size()));
        int capacity = Math.clamp(keysInMemory / parts, 1, Math.clamp(maxKeys / parts, Segments.BATCH, 1 << 30));
        RowSet kept = RowSet.empty(values.size(), operation);
        workers.forEachChunk(values.size(), parts, (_, from, to) -> {
            try (Operation step = operation.nestedSerial()) {
                new ExtremeRows(values, deciding(spec, side), capacity, kept, step)
                        .scan(columns, takingPart, from, to, step);
            }
        });
        kept.recount();
        return RowSet.union(List.of(kept), RowSet.Selector.ALL, 2L * returnedRows, operation);
    }

    private static int deciding(JoinSpec spec, JoinSide side) {
        int ofRight = switch (((Condition.Compared) spec.residuals().getFirst()).comparison()) {
            case LESS, LESS_OR_EQUAL -> 1;
            case GREATER, GREATER_OR_EQUAL -> -1;
            case EQUAL, NOT_EQUAL -> 0;
        };
        return side == JoinSide.RIGHT ? ofRight : -ofRight;
    }

    /** A table takes floats as SQL does, which would merge keys that the join tells apart. */
    private static ColumnData forGrouping(KeyCondition key, JoinSide side) {
        ColumnData column = key.columns().on(side);
        if (key.floats() != FloatEquality.RAW_BITS || FloatFormat.of(column.type()) == null) {
            return column;
        }
        ColumnType bits = column.width() == Integer.BYTES ? ColumnType.INT : ColumnType.LONG;
        ColumnData floats = column.entries();
        ColumnData raw =
                new ColumnData(bits, floats.size(), floats.values(), floats.width(), floats.data(), floats.validity());
        return column.isFlat() ? raw : column.withEntries(raw);
    }

    private void scan(List<ColumnData> columns, List<Bitmap> takingPart, long from, long to, Operation operation) {
        List<Bitmap> bitmaps = new ArrayList<>(takingPart);
        if (values.validity() != null) {
            bitmaps.add(values.validity());
        }
        int[] ids = new int[Segments.BATCH];
        ColumnType[] types = columns.stream().map(ColumnData::type).toArray(ColumnType[]::new);
        try (HashTable table = columns.isEmpty()
                ? null
                : HashTable.builder(types).using(operation.asWorkspace()).build()) {
            operation.workers.forEachBatch(from, to, (first, count) -> {
                if (table != null) {
                    if (table.size() >= capacity) {
                        keep(table.size());
                        table.clear();
                    }
                    table.groupIds(
                            columns.stream()
                                    .<Column>map(column -> column.slice((int) first, count))
                                    .toList(),
                            MemorySegment.ofArray(ids));
                }
                offer((int) first, count, ids, bitmaps);
            });
            keep(table == null ? 1 : table.size());
        }
    }

    private void offer(int first, int count, int[] ids, List<Bitmap> bitmaps) {
        Bitmap.readAll(bitmaps, first, count, bits);
        for (int at = 0, listed = Bitmap.list(bits, count, picks); at < listed; at++) {
            if (wanted <= 0) {
                offer(first + picks[at], 2L * ids[picks[at]], -1);
            }
            if (wanted >= 0) {
                offer(first + picks[at], 2L * ids[picks[at]] + 1, 1);
            }
        }
    }

    private void offer(int row, long slot, int direction) {
        int best = Segments.asNative(extremes).getAtIndex(Segments.INT, slot);
        if (best < 0 || Integer.signum(compare(row, best)) == direction) {
            Segments.asNative(extremes).setAtIndex(Segments.INT, slot, row);
        }
    }

    private void keep(int keys) {
        for (long slot = 0; slot < 2L * keys; slot += 2) {
            int least = extremes.getAtIndex(Segments.INT, slot);
            int greatest = extremes.getAtIndex(Segments.INT, slot + 1);
            if (least >= 0) {
                kept.mark(least);
            }
            if (greatest >= 0 && greatest != least) {
                kept.mark(greatest);
            }
        }
        extremes.asSlice(0, 2L * keys * Integer.BYTES).fill((byte) -1);
    }

    private int compare(int a, int b) {
        return switch (values.type()) {
            case BINARY -> compare(values.stringOf(a), values.stringOf(b));
            case INT128 -> values.int128(a).compareTo(values.int128(b));
            default -> Long.compare(code(a), code(b));
        };
    }

    private static int compare(MemorySegment a, MemorySegment b) {
        return StringKernel.compareAny(a, 0, (int) a.byteSize(), b, 0, (int) b.byteSize());
    }

    private long code(int row) {
        long bits = values.rawValue(row);
        return floats == null ? bits : floats.toOrdered(bits, false);
    }
}
