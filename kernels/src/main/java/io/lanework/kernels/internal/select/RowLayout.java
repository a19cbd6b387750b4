package io.lanework.kernels.internal.select;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.LocatedStrings;
import io.lanework.kernels.internal.exec.CacheSizes;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Prefetch;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.KeyBatch;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Columns copied into one array of rows, so that fetching a row's values costs one cache miss. Short strings come first, each in a slot
 * of whole words. The widest of the other values follow, which keeps each aligned, and narrow ones take an int. Nulls stay in the
 * columns' own bitmaps.
 */
public final class RowLayout {
    /** A copy saves too little if it stands in for fewer cache misses a row. */
    private static final int MIN_MISSES = 3;

    /** A string costs a miss for its length, one for its start, and one for its bytes. */
    private static final int MISSES_OF_STRING = 3;

    private static final int LINE_BYTES = 64;

    private final List<InlineStrings> strings;
    private final List<ColumnData> columns;
    /** Where each of those columns lies in a row, and where the last one ends. */
    private final Map<ColumnData, Integer> byteOffsets = new HashMap<>();

    private final int endOfColumns;
    private final boolean withRowIds;
    private final int rowBytes;
    private final MemorySegment rows;

    /**
     * Makes room for flat columns of fixed width, whose rows are then {@linkplain #write written} to any places.
     *
     * @param withRowIds whether each row ends with its id, because its place is another
     */
    public RowLayout(List<ColumnData> columns, boolean withRowIds, int rowBytes, long places, Operation operation) {
        this(List.of(), columns, withRowIds, rowBytes, places, operation);
    }

    private RowLayout(
            List<InlineStrings> strings,
            List<ColumnData> columns,
            boolean withRowIds,
            int rowBytes,
            long places,
            Operation operation) {
        this.strings = strings;
        this.columns = columns.stream()
                .sorted(Comparator.comparingInt(column -> -column.laneWidth()))
                .toList();
        int byteOffset = slotBytes(strings);
        for (ColumnData column : this.columns) {
            byteOffsets.putIfAbsent(column, byteOffset);
            byteOffset += column.laneWidth();
        }
        endOfColumns = byteOffset;
        this.withRowIds = withRowIds;
        this.rowBytes = rowBytes;
        rows = operation.memory.allocate(Math.max(places, 1) * rowBytes);
        rows.asSlice(0, rowBytes).fill((byte) 0); // place 0 stands in for a missing row
    }

    /**
     * Lays out those columns of a batch that gain from it, if a take of the given rows repays the copy and there is ample memory.
     *
     * @param ids the int row ids of the take
     */
    public static @Nullable RowLayout forTake(BatchData batch, MemorySegment ids, Operation operation) {
        CacheSizes caches = operation.caches();
        if (ids.byteSize() / Integer.BYTES < batch.size() / 2 || batch.size() < caches.level2() / Long.BYTES) {
            return null;
        }
        List<ColumnData> fixed = ofFixedWidth(batch.data()).stream()
                .filter(column -> column.isFlat() && column.usedBytes() > caches.level2())
                .distinct()
                .toList();
        List<ColumnData> binary = batch.data().stream()
                .filter(column -> column.type() == ColumnType.BINARY && column.dictionaryOrNull() == null)
                .distinct()
                .toList();
        long leastBytes = (long) batch.size() * (valueBytes(fixed) + 2L * Long.BYTES * binary.size());
        if (fixed.size() + MISSES_OF_STRING * binary.size() < MIN_MISSES
                || leastBytes < caches.level3()
                || leastBytes > operation.memory.available() / 4
                || !areScattered(ids)) {
            return null;
        }
        List<InlineStrings> strings = binary.stream()
                .map(column -> InlineStrings.measure(column, operation))
                .filter(InlineStrings::fit)
                .toList();
        int bytes = valueBytes(fixed) + slotBytes(strings);
        int rowBytes = bytes <= LINE_BYTES ? lineFriendly(bytes) : Math.ceilDiv(bytes, Long.BYTES) * Long.BYTES;
        boolean pays = fixed.size() + MISSES_OF_STRING * strings.size() >= MIN_MISSES
                && (long) batch.size() * rowBytes <= operation.memory.available() / 3;
        return pays
                ? new RowLayout(strings, fixed, false, rowBytes, batch.size(), operation).fill(batch.size(), operation)
                : null;
    }

    /** Tells whether some neighbouring ids lie in as many cache lines. Those in order, in a few runs or of a few hot rows do not. */
    private static boolean areScattered(MemorySegment ids) {
        long count = ids.byteSize() / Integer.BYTES;
        int[] lines = ids.asSlice(count / 2 * Integer.BYTES, Math.min(count / 2, Segments.BATCH) * Integer.BYTES)
                .toArray(Segments.INT);
        return Arrays.stream(lines).map(row -> row >> 3).distinct().count() > lines.length * 3 / 4;
    }

    /** Lays out those of {@code columns} that have a fixed width, each row at its own id. */
    public static RowLayout inOrder(List<ColumnData> columns, Operation operation) {
        int count = columns.getFirst().size();
        return new RowLayout(ofFixedWidth(columns), false, lineFriendly(valueBytes(columns)), count, operation)
                .fill(count, operation);
    }

    private RowLayout fill(int count, Operation operation) {
        operation.workers.forEachChunk(count, operation.workers.countFor(count), (part, from, to) -> {
            try (Operation step = operation.nestedSerial()) {
                KeyBatch batch = new KeyBatch(count);
                LocatedStrings located = new LocatedStrings(step);
                for (long first = from; first < to; first += batch.count) {
                    step.checkCancelled();
                    batch.selectFrom((int) first, (int) Math.min(rowsAtOnce(), to - first));
                    for (int i = 0; i < strings.size(); i++) {
                        strings.get(i).write(batch, located, rows.asSlice(first * rowBytes + slotOffset(i)), rowBytes);
                    }
                    write(batch.rows, batch.rows, batch.count);
                }
            }
        });
        return this;
    }

    /** So many rows stay in L1 while their columns are handled in turn. It is a multiple of 64. */
    int rowsAtOnce() {
        return Math.clamp(Integer.highestOneBit((1 << 15) / rowBytes), Long.SIZE, Segments.BATCH);
    }

    /** The bytes of {@link #inOrder}, or 0 if there is nothing to gain. */
    public static long bytesInOrder(List<ColumnData> columns) {
        return ofFixedWidth(columns).size() < 2
                ? 0
                : (long) columns.getFirst().size() * lineFriendly(valueBytes(columns));
    }

    /** Whether the columns outgrow the cache, and there is ample memory for their copy {@link #inOrder}. */
    public static boolean fits(List<ColumnData> columns, Operation operation) {
        long bytes = bytesInOrder(columns);
        return bytes > operation.caches().level2() && bytes <= operation.memory.available() / 8;
    }

    private static List<ColumnData> ofFixedWidth(List<ColumnData> columns) {
        return columns.stream()
                .filter(column -> column.type() != ColumnType.BINARY)
                .toList();
    }

    /** A row within a cache line never straddles two. */
    private static int lineFriendly(int bytes) {
        return bytes <= LINE_BYTES ? 1 << Bitmap.bitsFor(bytes - 1L) : Math.ceilDiv(bytes, 16) * 16;
    }

    private static int valueBytes(List<ColumnData> columns) {
        return ofFixedWidth(columns).stream().mapToInt(ColumnData::laneWidth).sum();
    }

    private static int slotBytes(List<InlineStrings> strings) {
        return strings.stream().mapToInt(InlineStrings::slotBytes).sum();
    }

    private int slotOffset(int index) {
        int byteOffset = 0;
        for (int i = 0; i < index; i++) {
            byteOffset += strings.get(i).slotBytes();
        }
        return byteOffset;
    }

    /** Copies a batch of rows, whose ids ascend, to their places. */
    public void write(int[] ids, int[] places, int count) {
        long byteOffset = slotOffset(strings.size());
        for (int i = 0; i < columns.size(); i++) {
            ColumnData column = columns.get(i);
            for (int part = 0; part < column.laneWidth(); part += Long.BYTES) {
                write(column, part, ids, places, count, byteOffset + part);
            }
            byteOffset += column.laneWidth();
        }
        MemorySegment out = Segments.asNative(rows);
        for (int i = 0; withRowIds && i < count; i++) {
            out.set(Segments.INT, (long) places[i] * rowBytes + byteOffset, ids[i]);
        }
    }

    private void write(ColumnData column, long part, int[] ids, int[] places, int count, long byteOffset) {
        MemorySegment in = column.values();
        MemorySegment out = Segments.asNative(rows);
        long width = column.laneWidth();
        long stride = rowBytes;
        if (column.isNarrow()) {
            for (int i = 0; i < count; i++) {
                out.set(Segments.INT, places[i] * stride + byteOffset, (int) column.rawValue(ids[i]));
            }
        } else if (width == Integer.BYTES) {
            for (int i = 0; i < count; i++) {
                out.set(Segments.INT, places[i] * stride + byteOffset, (int)
                        Segments.read(in, Integer.BYTES, 4L * ids[i]));
            }
        } else {
            for (int i = 0; i < count; i++) {
                out.set(
                        Segments.LONG,
                        places[i] * stride + byteOffset,
                        Segments.read(in, Long.BYTES, ids[i] * width + part));
            }
        }
    }

    /** What reads a column by the places of its rows, or null if it is not among these. */
    public @Nullable Gather gather(ColumnData column) {
        Integer byteOffset = byteOffsets.get(column);
        return byteOffset == null ? null : Gather.strided(rows.asSlice(byteOffset), column.laneWidth(), rowBytes);
    }

    /** What reads the ids of the rows by their places, if they are kept. */
    public @Nullable Gather rowIds() {
        return withRowIds ? Gather.strided(rows.asSlice(endOfColumns), Integer.BYTES, rowBytes) : null;
    }

    /** The strings of a column, or null if they are not among these. */
    @Nullable
    InlineStrings strings(ColumnData column) {
        return strings.stream()
                .filter(held -> held.column().equals(column))
                .findFirst()
                .orElse(null);
    }

    /** The memory in which the string of the row at place 0 starts at byte 0. */
    MemorySegment slots(InlineStrings held) {
        return rows.asSlice(slotOffset(strings.indexOf(held)));
    }

    int rowBytes() {
        return rowBytes;
    }

    boolean holds(ColumnData column) {
        return byteOffsets.containsKey(column) || strings(column) != null;
    }

    /** Brings the rows at some places into the cache, all at once. */
    void prefetch(int[] places, int count) {
        for (int byteOffset = 0; byteOffset < rowBytes; byteOffset += LINE_BYTES) {
            Prefetch.slots(rows, places, count, rowBytes, byteOffset);
        }
        if (rowBytes > LINE_BYTES && rowBytes % 32 != 0) { // such a row may reach into one more line
            Prefetch.slots(rows, places, count, rowBytes, rowBytes - 1);
        }
    }
}
