package io.lanework.sort.internal.table;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.MemoryLimitException;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.column.Bitmap;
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
import java.util.List;
import java.util.Objects;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The batches that one worker has added to a sort. They gather in a buffer. If that is full, or the workspace has moved it to a file, its rows become
 * sorted runs. A sort with a limit drops the rows that have no chance from time to time.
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

    /** Appends the {@code kept} rows that are set in {@link #words}. Returns false if they must go to a file, for lack of memory. */
    private boolean tryAppend(BatchData rows, int kept) {
        RowStore.Pin pin = pinRoom();
        try (pin) {
            if (kept == rows.size()) {
                buffer.append(rows);
            } else {
                buffer.append(rows, 0, picks, Bitmap.list(words, rows.size(), picks));
            }
            return true;
        } catch (MemoryLimitException e) {
            if (!operation.spill().isAllowed()) {
                throw e;
            }
            return false;
        }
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
            writeRuns(store.runs().getFirst(), sharers.getAsInt());
            store.close();
            store = new RowStore(operation);
            buffer = store.newBuffer(types);
            pin = store.pin();
            store.offered();
        }
        if (shouldPrune()) {
            prune();
        }
        if (operation.spill().isAllowed() && isFull()) {
            writeRuns(buffer.view(), sharers.getAsInt());
            buffer.clear();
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
        return buffer.size() >= MAX_ROWS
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
        buffers.forEach(buffer -> buffer.store.pin()); // for good
        SortSpec spec = buffers.getFirst().spec;
        List<BatchData> pieces =
                buffers.stream().map(buffer -> buffer.store.runs().getFirst()).toList();
        long bytes = pieces.stream().mapToLong(BatchData::usedBytes).sum();
        long count = pieces.stream().mapToLong(BatchData::size).sum();
        boolean canJoin = pieces.size() == 1
                || !operation.spill().isAllowed()
                || (bytes < operation.memory.available() / 2 && count < MAX_ROWS);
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
