package io.lanework.radix.internal.rows;

import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.memory.SpillFile;
import io.lanework.kernels.internal.memory.Spillable;
import io.lanework.kernels.internal.select.Concatenation;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs of rows, each in scratch memory or in a spill file. In a file, a run is the buffers of its columns end to end, just as they lie in memory.
 * So it is read by mapping, as columns like any other.
 *
 * <p>Once half of the limit is taken, new runs go straight to a file. The others follow when the workspace asks, from any thread, unless the store
 * is {@linkplain #pin pinned}. Several threads may add and read at once.
 */
public final class RowStore implements Spillable, AutoCloseable {
    /** Keeps the rows where they are until it is closed. */
    public interface Pin extends AutoCloseable {
        @Override
        void close();
    }

    /** Holds the mapped files. */
    private final Operation owner;

    private final RunMemory memory;

    // This store's lock guards the rest. It is never held during an allocation, which might wait for a thread that
    // wants to spill.
    private final List<Supplier<BatchData>> runs = new ArrayList<>();
    private final BitSet inMemory = new BitSet();
    private @Nullable SpillFile file;
    private long bytes;
    private int pins;
    private boolean isSpilled;

    public RowStore(Operation operation) {
        owner = operation.nested();
        memory = new RunMemory(operation);
    }

    /** Lets the workspace ask this store to spill. */
    public RowStore offered() {
        owner.spill().offer(this);
        return this;
    }

    /** Returns a buffer that counts as the next run. It may be used only under a pin, and only until the store {@link #isSpilled}. */
    public RowBuffer newBuffer(List<ColumnType> types) {
        RowBuffer buffer = new RowBuffer(types, memory.owner);
        append(buffer::view, true, 0);
        return buffer;
    }

    /** Adds a copy of some rows as a run. */
    public void add(BatchData rows, Operation step) {
        add(
                allocator ->
                        rows.map(rows.size(), column -> Concatenation.of(List.of(column), allocator::allocate, step)),
                step);
    }

    /** Adds the run that {@code make} writes to the memory of an allocator. */
    void add(Function<SegmentAllocator, BatchData> make, Operation step) {
        try (var _ = pin();
                Operation scratch = step.nested()) {
            boolean toFile =
                    isSpilled() || (step.spill().isAllowed() && step.memory.available() < step.memory.limit() / 2);
            BatchData run = make.apply(toFile ? (size, _) -> scratch.spill().allocate(size) : memory);
            append(toFile ? write(run, openFile()) : () -> run, !toFile, run.usedBytes());
        }
    }

    /** Adds flat native columns that start at bit 0 as a run in a file. Returns what reads them back, once the store is {@linkplain #seal sealed}. */
    public Supplier<BatchData> addToFile(BatchData rows) {
        Supplier<BatchData> run = write(rows, openFile());
        append(run, false, rows.usedBytes());
        return run;
    }

    private synchronized void append(Supplier<BatchData> run, boolean isInMemory, long runBytes) {
        inMemory.set(runs.size(), isInMemory);
        runs.add(run);
        bytes += runBytes;
    }

    private synchronized SpillFile openFile() {
        file = file == null ? owner.spill().newFile() : file;
        return file;
    }

    /** Returns what reads the rows back. */
    private static Supplier<BatchData> write(BatchData rows, SpillFile file) {
        List<Supplier<ColumnData>> columns =
                rows.data().stream().map(column -> write(column, file)).toList();
        int size = rows.size();
        return () -> new BatchData(size, columns.stream().map(Supplier::get).toList());
    }

    /** Takes a column that starts at bit 0. */
    private static Supplier<ColumnData> write(ColumnData column, SpillFile file) {
        ColumnType type = column.type();
        int size = column.size();
        int width = column.width();
        Bitmap bits = column.validity();
        Supplier<MemorySegment> values = write(column.values(), file);
        Supplier<MemorySegment> data =
                write(column.data().asSlice(0, type == ColumnType.BINARY ? column.start(size) : 0), file);
        Supplier<MemorySegment> validity =
                bits == null ? null : write(bits.bytes().asSlice(0, Math.ceilDiv(size, Byte.SIZE)), file);
        return () -> new ColumnData(
                type, size, values.get(), width, data.get(), validity == null ? null : new Bitmap(validity.get(), 0));
    }

    private static Supplier<MemorySegment> write(MemorySegment buffer, SpillFile file) {
        long start = file.append(buffer);
        long length = buffer.byteSize();
        return () -> file.map().asSlice(start, length);
    }

    public synchronized Pin pin() {
        pins++;
        return this::unpin;
    }

    private synchronized void unpin() {
        pins--;
    }

    /** All runs, as they were added. They last as long as a pin, or once the store {@link #isSpilled} until it is closed. */
    public synchronized List<BatchData> runs() {
        return runs.stream().map(Supplier::get).toList();
    }

    /** One of the {@link #runs}. */
    public synchronized BatchData run(int index) {
        return runs.get(index).get();
    }

    /** The size of the runs that were added, wherever they lie. */
    public synchronized long bytes() {
        return bytes;
    }

    /** Whether all rows are in files, and later ones will be. */
    public synchronized boolean isSpilled() {
        return isSpilled;
    }

    @Override
    public long spillableBytes() {
        return memory.owner.memory.heldBytes();
    }

    /** This takes a file of its own, since an interrupt of the calling thread closes that. */
    @Override
    public synchronized void spill(Runnable checkCancelled) {
        if (pins > 0) {
            return;
        }
        if (!inMemory.isEmpty()) {
            Map<Integer, Supplier<BatchData>> moved = new HashMap<>();
            try (var _ = pin(); // the test for cancelling may ask to spill too
                    SpillFile own = owner.spill().newFile(checkCancelled)) {
                inMemory.stream().forEach(index -> {
                    BatchData run = run(index);
                    BatchData none =
                            run.size() > 0 ? null : run.map(0, column -> (ColumnData) Column.empty(column.type()));
                    moved.put(index, none == null ? write(run, own) : () -> none);
                });
                own.map();
            }
            moved.forEach(runs::set);
            inMemory.clear();
        }
        memory.owner.close();
        isSpilled = true;
    }

    /** Ends the adding, which frees a file descriptor. */
    public synchronized void seal() {
        if (file != null) {
            file.map();
            file.close();
        }
    }

    @Override
    public synchronized void close() {
        owner.spill().withdraw(this);
        pins++; // for a request that is on its way
        memory.owner.close();
        owner.close();
        if (file != null) {
            file.close();
        }
    }

    /** Memory that is handed out in order, from growing blocks, and freed at once. */
    private static final class RunMemory implements SegmentAllocator {
        private static final long MIN_BLOCK = 1 << 15;
        private static final long MAX_BLOCK = 1 << 25;

        final Operation owner;
        private MemorySegment rest = MemorySegment.NULL;

        RunMemory(Operation operation) {
            owner = operation.nested();
        }

        @Override
        public synchronized MemorySegment allocate(long byteSize, long alignment) {
            long words = (byteSize + Long.BYTES - 1) & -Long.BYTES;
            if (words > rest.byteSize()) {
                long usual = Math.min(owner.memory.heldBytes() / 2, owner.memory.limit() / 64);
                rest = owner.spill()
                        .allocate(Math.max(words, Math.clamp(Long.highestOneBit(usual), MIN_BLOCK, MAX_BLOCK)));
            }
            MemorySegment memory = rest.asSlice(0, byteSize);
            rest = rest.asSlice(words);
            return memory;
        }
    }
}
