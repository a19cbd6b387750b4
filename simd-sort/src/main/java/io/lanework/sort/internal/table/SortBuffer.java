package io.lanework.sort.internal.table;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.MemoryLimitException;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.Dictionary;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.select.Concatenation;
import io.lanework.kernels.internal.select.Take;
import io.lanework.radix.internal.rows.RowBuffer;
import io.lanework.radix.internal.rows.RowStore;
import io.lanework.sort.internal.rows.RowOrder;
import io.lanework.sort.internal.rows.Threshold;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The batches that one worker has added to a sort. They gather in a buffer. If that is full, or the workspace has moved it to a file, its rows become
 * sorted runs. A sort with a limit drops the rows that have no chance from time to time.
 *
 * <p>A column of strings that first comes as a dictionary is buffered as codes, so that it is sorted by rank and decoded only for the output.
 */
public final class SortBuffer implements AutoCloseable {
    /** Fewer rows are not worth looking for those that can be dropped. */
    private static final int MIN_ROWS_TO_PRUNE = 1 << 14;

    /** Leaves room for the ids, and for one more batch. */
    private static final int MAX_ROWS = Integer.MAX_VALUE - Segments.BATCH;

    private final SortSpec spec;
    private final List<ColumnType> types;
    private final int fixedBytes;
    private final Operation operation;

    /** How many buffers share the memory and the threads. */
    private final IntSupplier sharers;

    private final long[] words = new long[Segments.BATCH / Long.SIZE];
    private final int[] picks = new int[Segments.BATCH];

    /** By the places of the columns that are buffered as codes. In this order, they are the store's runs after the first. */
    private final SortedMap<Integer, BufferedEntries> dictionaries = new TreeMap<>();

    private boolean hasBegun;
    private RowStore store;
    private RowBuffer buffer;
    private @Nullable RunFiles runs;

    /** The rows that the last pruning has left, or is sure to leave. */
    private long survivors;

    /** The last row within the limit, once there are that many. Later rows must come before it to have a chance. */
    private @Nullable Threshold cutoff;

    public SortBuffer(SortSpec spec, List<ColumnType> types, IntSupplier sharers, Operation operation) {
        this.sharers = sharers;
        this.spec = spec;
        this.types = types;
        this.operation = operation;
        fixedBytes = types.stream()
                .mapToInt(type -> type == ColumnType.BINARY ? Long.BYTES : Math.max(1, type.byteSize()))
                .sum();
        survivors = spec.groupColumns() > 0 ? 0 : Math.min(spec.limit(), MAX_ROWS);
        store = new RowStore(operation).offered();
        buffer = store.newBuffer(types);
    }

    /** Adds those rows of an opened batch that are set in all of some bitmaps. */
    public void add(BatchData batch, List<Bitmap> conditions) {
        long maxBytes = operation.memory.limit() / 64 / sharers.getAsInt();
        if (!hasBegun && batch.size() > 0) {
            hasBegun = true;
            keepDictionariesOf(batch, maxBytes / types.size());
        }
        dictionaries.forEach((place, entries) -> entries.begin(batch.data().get(place)));
        for (int first = 0, count; first < batch.size(); first += count) {
            operation.checkCancelled();
            count = Math.clamp(maxBytes / fixedBytes, 1, Segments.batch(first, batch.size()));
            count = operation.memory.limit() == Long.MAX_VALUE ? count : batch.rowsWithin(maxBytes, first, count);
            Arrays.fill(words, -1);
            int kept = conditions.isEmpty() ? count : Bitmap.readAll(conditions, first, count, words);
            if (cutoff != null && kept > 0) {
                kept = cutoff.keepEarlier(spec.keysOf(batch), first, count, words);
            }
            if (kept > 0 && !tryAppend(batch.slice(first, count), kept)) {
                writePastBuffer(batch.slice(first, count));
            }
        }
    }

    /** A limit drops most rows before they are decoded, and so gains nothing from codes. */
    private void keepDictionariesOf(BatchData batch, long maxBytes) {
        for (int place = 0; place < types.size() && !spec.dropsRows(); place++) {
            if (BufferedEntries.suits(batch.data().get(place), maxBytes)) {
                dictionaries.put(place, new BufferedEntries(maxBytes, operation));
            }
        }
        if (!dictionaries.isEmpty()) {
            renewStore().close();
        }
    }

    /** Replaces the store by an empty one, and returns a pin of that. */
    private RowStore.Pin renewStore() {
        store.close();
        store = new RowStore(operation);
        buffer = store.newBuffer(IntStream.range(0, types.size())
                .mapToObj(place -> dictionaries.containsKey(place) ? ColumnType.INT : types.get(place))
                .toList());
        dictionaries.values().forEach(entries -> entries.moveTo(store));
        RowStore.Pin pin = store.pin();
        store.offered();
        return pin;
    }

    /** The rows in the store, which must be pinned or have spilled. */
    private BatchData rows() {
        Iterator<BatchData> runs = store.runs().iterator();
        BatchData stored = runs.next();
        List<ColumnData> columns = new ArrayList<>(stored.data());
        for (int place : dictionaries.keySet()) {
            columns.set(
                    place,
                    Dictionary.column(
                            columns.get(place), runs.next().data().getFirst().withoutNulls()));
        }
        return new BatchData(stored.size(), columns);
    }

    /** Appends the {@code kept} rows that are set in {@link #words}. Returns false if they must go to a file, for lack of memory. */
    private boolean tryAppend(BatchData rows, int kept) {
        RowStore.Pin pin = pinRoom();
        try (pin) {
            if (kept == rows.size()) {
                buffer.append(withCodes(rows, null, kept));
            } else {
                Bitmap.list(words, rows.size(), picks);
                buffer.append(withCodes(rows, picks, kept), 0, picks, kept);
            }
            return true;
        } catch (MemoryLimitException e) {
            if (!operation.spill().isAllowed()) {
                throw e;
            }
            return false;
        }
    }

    private BatchData withCodes(BatchData rows, int @Nullable [] picked, int kept) {
        List<ColumnData> columns = new ArrayList<>(rows.data());
        dictionaries.forEach((place, entries) -> columns.set(place, entries.codesOf(columns.get(place), picked, kept)));
        return new BatchData(rows.size(), columns);
    }

    /** The earlier rows go first. Only this thread may be able to read the batch. */
    private void writePastBuffer(BatchData rows) {
        store.spill(operation::checkCancelled);
        pinRoom().close();
        WorkerShare alone =
                new WorkerShare(1, WorkerShare.of(sharers.getAsInt(), operation).bytes());
        Objects.requireNonNull(runs).sortAndAdd(rows, new Bitmap(MemorySegment.ofArray(words), 0), alone);
    }

    /** Makes room for a batch, and keeps the buffer in memory until the pin is closed. */
    private RowStore.Pin pinRoom() {
        RowStore.Pin pin = store.pin();
        while (store.isSpilled()) {
            writeRuns(rows(), sharers.getAsInt());
            pin = renewStore();
        }
        if (shouldPrune()) {
            prune();
        }
        if (operation.spill().isAllowed() && isFull()) {
            writeRuns(rows(), sharers.getAsInt());
            buffer.clear();
            dictionaries.values().forEach(BufferedEntries::clear);
        }
        return pin;
    }

    /** A full buffer may lack the room to sort all its rows at once. Runs need less, and drop rows too. */
    private boolean shouldPrune() {
        if (!spec.dropsRows()) {
            return false;
        }
        if (!isFull()) {
            return buffer.size() >= Math.max(MIN_ROWS_TO_PRUNE, 4 * survivors);
        }
        return operation.spill().isAllowed()
                ? spec.groupColumns() == 0 && buffer.size() > 8 * survivors
                : buffer.size() > 2 * survivors;
    }

    /** The buffer must be able to double, and its rows to be sorted. */
    private boolean isFull() {
        long bytes = (long) buffer.size() * (fixedBytes + Long.BYTES) + buffer.stringBytes();
        int longest = buffer.size();
        for (BufferedEntries entries : dictionaries.values()) {
            bytes += entries.bytes();
            longest = Math.max(longest, entries.size());
        }
        return longest >= MAX_ROWS
                || (buffer.size() > 0 && 2 * bytes * sharers.getAsInt() > operation.memory.available());
    }

    private void prune() {
        try (Operation step = sharers.getAsInt() > 1 ? operation.nestedSerial() : operation.nested()) {
            BatchData rows = buffer.view();
            MemorySegment ids = spec.sortedIds(spec.rankedOrderOf(rows, null, step), step);
            survivors = ids.byteSize() / Integer.BYTES;
            if (survivors == spec.limit() && survivors > 0) {
                cutoff = cutoff == null ? new Threshold(RowOrder.of(spec.keysOf(rows.slice(0, 0))), operation) : cutoff;
                cutoff.moveTo(spec.keysOf(rows), ids.getAtIndex(Segments.INT, survivors - 1));
            }
            if (survivors <= rows.size() / 2) {
                BatchData kept = new Take(ids, rows.size(), step).flat(rows, step.spill()::allocate);
                buffer.clear();
                buffer.append(kept);
            }
        }
    }

    private RunFiles writeRuns(BatchData rows, int amongSoMany) {
        RunFiles files = runs == null ? new RunFiles(spec, operation) : runs;
        runs = files;
        files.sortAndAdd(rows, null, WorkerShare.of(amongSoMany, operation));
        return files;
    }

    /** Ends the adding, and sorts the rows of at least one buffer. The result lasts until they and the operation are closed. */
    public static SortedRows sort(List<SortBuffer> buffers, Operation operation) {
        for (SortBuffer buffer : buffers) {
            // Even a few rows hold a block, and those of many workers may leave no room to sort in.
            if (buffers.size() > operation.workers.affordable()
                    && operation.spill().isAllowed()
                    && operation.memory.available() < operation.memory.limit() / 2) {
                buffer.store.spill(operation::checkCancelled);
            }
            buffer.store.pin(); // for good
        }
        SortSpec spec = buffers.getFirst().spec;
        List<BatchData> pieces = buffers.stream().map(SortBuffer::rows).toList();
        long count = pieces.stream().mapToLong(BatchData::size).sum();
        boolean canJoin = pieces.size() == 1
                || !operation.spill().isAllowed()
                || (count < MAX_ROWS
                        && pieces.stream().mapToLong(BatchData::usedBytes).sum() < operation.memory.available() / 2);
        if (canJoin && buffers.stream().allMatch(buffer -> buffer.runs == null)) {
            BatchData rows = pieces.getFirst();
            if (pieces.size() > 1) {
                rows = Concatenation.of(
                        pieces, operation.memory::allocate, operation.workers.countFor(count), operation);
                buffers.forEach(SortBuffer::close);
            }
            return SortedRows.of(spec, rows, spec.rankedOrderOf(rows, null, operation), operation);
        }
        List<RunFiles> files = new ArrayList<>();
        for (int i = 0; i < buffers.size(); i++) {
            files.add(buffers.get(i).writeRuns(pieces.get(i), 1));
            buffers.get(i).store.close();
        }
        files.subList(1, files.size()).forEach(files.getFirst()::takeOver);
        return files.getFirst().merge();
    }

    @Override
    public void close() {
        store.close();
        if (runs != null) {
            runs.close();
        }
    }
}
