package io.lanework.joins.internal.keys;

import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.exec.Workers;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.TupleSource;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Some rows of a side, in scratch memory: as a list of ids if they are few, and otherwise as a bitmap. */
public final class RowSet {
    private final int sideRows;
    private final boolean isList;

    /** Int ids in ascending runs, or a bit for each row of the side. */
    private final MemorySegment memory;

    private int size;

    /** Gets the rows from a multiple of 64 on, as bits. */
    public interface WordVisitor {
        void visit(int firstRow, long bits);
    }

    /** Gets such rows, and returns the bits of those to keep. Several threads may call it at once. */
    public interface Selector {
        Selector ALL = (_, bits) -> bits;

        long select(int firstRow, long bits);
    }

    private RowSet(int sideRows, long capacity, boolean isList, Operation operation) {
        this.sideRows = sideRows;
        this.isList = isList;
        memory = isList
                ? operation.spill().allocate(capacity * Integer.BYTES)
                : operation.workers.fill(
                        operation.spill().allocate((long) Math.ceilDiv(sideRows, Long.SIZE) * Long.BYTES),
                        (byte) 0,
                        operation.workers.countFor(sideRows / Long.SIZE));
    }

    private static RowSet empty(int sideRows, Operation operation) {
        return new RowSet(sideRows, sideRows, false, operation);
    }

    public static RowSet all(int sideRows, Operation operation) {
        RowSet all = empty(sideRows, operation);
        all.size = all.count((row, _) -> all.mark(row, Bitmap.lowBits(all.wordLength(row))), operation);
        return all;
    }

    /**
     * Returns the rows of some disjoint sets that are selected.
     *
     * @param listedUpTo so many are a list, even if that is larger than a bitmap; a join plans for all rows that a bitmap spans
     */
    public static RowSet union(List<RowSet> sets, Selector selector, long listedUpTo, Operation operation) {
        int sideRows = sets.getFirst().sideRows;
        long most = sets.stream().mapToLong(RowSet::size).sum();
        RowSet union = new RowSet(sideRows, most, most <= listedUpTo || isSparse(most, sideRows), operation);
        for (RowSet set : sets) {
            union.addAll(set, selector, operation);
        }
        return union;
    }

    private static boolean isSparse(long count, int sideRows) {
        return count <= sideRows / Integer.SIZE;
    }

    public int size() {
        return size;
    }

    /** Sets some bits in the word of a row, and returns them. */
    private long mark(int row, long bits) {
        NativeMemory.setLong(Segments.asNative(memory), 8L * (row / Long.SIZE), word(row) | bits);
        return bits;
    }

    private void add(int firstRow, long bits) {
        if (isList) {
            size = list(firstRow, bits, size);
        } else {
            size += Long.bitCount(mark(firstRow, bits));
        }
    }

    /** Returns the rows whose bit is as wanted, which is this set itself if all are. */
    public RowSet where(Bitmap bitmap, boolean wanted, Operation operation) {
        long flip = wanted ? 0 : -1;
        Selector selector = (row, bits) -> bits & (bitmap.word(row, wordLength(row)) ^ flip);
        int count = count(selector, operation);
        if (count == size) {
            return this;
        }

        RowSet part = new RowSet(sideRows, count, isSparse(count, sideRows), operation);
        if (count > 0) {
            part.addAll(this, selector, operation);
        }
        return part;
    }

    /** Adds the selected rows of another set, of which this has none. */
    private void addAll(RowSet other, Selector selector, Operation operation) {
        if (other.isList) {
            other.forEachWord(operation, (row, bits) -> add(row, selector.select(row, bits)));
        } else if (isList) {
            listAll(other, selector, operation);
        } else {
            size += other.count((row, bits) -> mark(row, selector.select(row, bits)), operation);
        }
    }

    /** Writes the ids of some rows from a position on, and returns the next. */
    private int list(int firstRow, long bits, int position) {
        for (long left = bits; left != 0; left &= left - 1) {
            Segments.asNative(memory).setAtIndex(Segments.INT, position++, firstRow + Long.numberOfTrailingZeros(left));
        }
        return position;
    }

    /** Each worker lists its chunk of a bitmap, once those before it have been counted. */
    private void listAll(RowSet bitmap, Selector selector, Operation operation) {
        Workers workers = operation.workers;
        int[] starts = new int[workers.countFor(sideRows / Byte.SIZE)];
        starts[0] = size;
        workers.forEachChunk(sideRows, starts.length, (part, from, to) -> {
            if (part + 1 < starts.length) {
                int[] selected = {0};
                workers.forEachBatch(
                        from,
                        to,
                        (first, count) -> bitmap.visit(
                                first, count, (row, bits) -> selected[0] += Long.bitCount(selector.select(row, bits))));
                starts[part + 1] = selected[0];
            }
        });
        for (int part = 1; part < starts.length; part++) {
            starts[part] += starts[part - 1];
        }
        workers.forEachChunk(sideRows, starts.length, (part, from, to) -> {
            int[] next = {starts[part]};
            workers.forEachBatch(
                    from,
                    to,
                    (first, count) -> bitmap.visit(
                            first, count, (row, bits) -> next[0] = list(row, selector.select(row, bits), next[0])));
            starts[part] = next[0];
        });
        size = starts[starts.length - 1];
    }

    /** Counts the selected rows, on all workers. */
    private int count(Selector selector, Operation operation) {
        AtomicInteger total = new AtomicInteger();
        operation.workers.shareBatches(
                positions(), operation.workers.countFor(positions() / Byte.SIZE), (first, count) -> {
                    int[] selected = {0};
                    visit(first, count, (row, bits) -> selected[0] += Long.bitCount(selector.select(row, bits)));
                    total.addAndGet(selected[0]);
                });
        return total.get();
    }

    /**
     * Searches for a row that is selected, from a position on: 0, or what an earlier search gave.
     *
     * @return its position, or -1
     */
    public int find(int position, Selector selector) {
        for (long at = position; at < positions(); at = isList ? at + 1 : (at | (Long.SIZE - 1)) + 1) {
            int row = isList ? listed(at) : (int) at;
            long selected = selector.select(row & -Long.SIZE, isList ? 1L << row : word(row) & (-1L << row));
            if (selected != 0) {
                return isList ? (int) at : (row & -Long.SIZE) + Long.numberOfTrailingZeros(selected);
            }
        }
        return -1;
    }

    /** Returns the normalized keys of these rows. */
    public TupleSource keys(NormalizedKey key, JoinSide side, JoinSpec spec, Operation operation) {
        return isList
                ? key.ofRows(side, memory.asSlice(0, (long) size * Integer.BYTES), operation)
                : new FilteringSource(key.ofEveryRow(side, spec), List.of(new Bitmap(memory, 0)));
    }

    /** Returns a bit for each row of the side. */
    public Bitmap toBitmap(Operation operation) {
        RowSet dense = isList ? empty(sideRows, operation) : this;
        if (isList) {
            forEachWord(operation, dense::add);
        }
        return new Bitmap(dense.memory, 0);
    }

    public void release(Operation operation) {
        operation.memory.release(memory);
    }

    /** As {@link #forEachWord}, on all workers unless the rows are a list. No two of them get the same word. */
    public void shareWords(Operation operation, WordVisitor visitor) {
        operation.workers.shareBatches(
                positions(),
                isList ? 1 : operation.workers.countFor(sideRows / Byte.SIZE),
                (first, count) -> visit(first, count, visitor));
    }

    private void forEachWord(Operation operation, WordVisitor visitor) {
        operation.workers.forEachBatch(0, positions(), (first, count) -> visit(first, count, visitor));
    }

    private int positions() {
        return isList ? size : sideRows;
    }

    private void visit(long first, int count, WordVisitor visitor) {
        for (long at = first; at < first + count; at += isList ? 1 : Long.SIZE) {
            int row = isList ? listed(at) : (int) at;
            visitor.visit(row & -Long.SIZE, isList ? 1L << row : word(row));
        }
    }

    private int listed(long index) {
        return NativeMemory.getInt(Segments.asNative(memory), 4L * index);
    }

    private long word(int row) {
        return NativeMemory.getLong(Segments.asNative(memory), 8L * (row / Long.SIZE));
    }

    private int wordLength(long firstRow) {
        return (int) Math.min(Long.SIZE, sideRows - firstRow);
    }
}
