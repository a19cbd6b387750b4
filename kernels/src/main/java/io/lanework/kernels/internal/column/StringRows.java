package io.lanework.kernels.internal.column;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Inlining;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.memory.GrowableBuffer;
import io.lanework.kernels.internal.select.StringGather;
import io.lanework.kernels.internal.select.ViewGather;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a binary column, with their offsets checked. Native data is shown where it lies. Heap data passes through
 * a buffer, as do the rows that end too near the end of the data. Encoded or chosen rows are gathered there, unless they lie end to end already.
 */
public final class StringRows extends ByteRows {
    /** Stays in L1. A longer row makes the buffer grow. */
    private static final int STAGED_BYTES = 16 << 10;

    /** That of each row of the batch whose offsets are good. */
    public final long[] lengths;

    private final ColumnData column;
    private final GrowableBuffer buffer;
    private final int[] narrowOffsets;
    private final Operation operation;
    private @Nullable StringGather gather;
    private long[] ownEnds = {};
    private boolean areGathered;
    private int fromRow;
    private boolean areSingleBytes;

    /** The offsets of the rows from {@link #from} up to here are known to be good. */
    private int checked;

    /** The strings of views from {@link #from} up to here lie end to end in one buffer, as flat ones do. */
    private int inOrderUpTo;

    public StringRows(ColumnData column, Operation operation) {
        this(column, new long[Segments.batch(0, column.size()) + 1], null, operation);
    }

    private StringRows(ColumnData column, long[] offsets, @Nullable StringRows spent, Operation operation) {
        super(offsets);
        this.column = column;
        this.operation = operation;
        buffer = new GrowableBuffer(operation);
        lengths = spent == null ? new long[offsets.length - 1] : spent.lengths;
        int narrow = column.width() == Integer.BYTES ? offsets.length : 0;
        narrowOffsets = spent == null || spent.narrowOffsets.length < narrow ? new int[narrow] : spent.narrowOffsets;
    }

    /** Returns the rows of another column. They take over these arrays, which cost as much to make as a batch to read. */
    public StringRows turnTo(ColumnData other, Operation scope) {
        int rows = Segments.batch(0, other.size());
        return rows < offsets.length
                ? new StringRows(other, offsets, this, scope)
                : new StringRows(other, new long[Segments.roomFor(rows) + 1], null, scope);
    }

    @Override
    public void load(int fromRow, int count) {
        areGathered = !column.isFlat();
        if (areGathered) {
            gather().batch.selectFrom(fromRow, count);
            locate();
            return;
        }
        super.load(fromRow, count);
        this.fromRow = fromRow;
        long byteOffset = (long) fromRow * column.width();
        if (column.width() == Long.BYTES) {
            Segments.copy(column.values(), Segments.LONG, byteOffset, offsets, 0, count + 1);
        } else {
            Segments.copy(column.values(), Segments.INT, byteOffset, narrowOffsets, 0, count + 1);
            for (int i = 0; i < count + 1; i++) {
                offsets[i] = narrowOffsets[i];
            }
        }
        checked = allGood() ? count : 0;
    }

    /** Moves to before the first run of a batch that has the rows {@code first + picks[i]}. */
    public void load(int first, int[] picks, int count) {
        areGathered = true;
        gather().batch.select(first, picks, count);
        locate();
    }

    private StringGather gather() {
        gather = gather == null ? new StringGather(column, offsets.length - 1, operation) : gather;
        return gather;
    }

    private void locate() {
        StringGather strings = gather();
        super.load(0, strings.batch.count);
        strings.locate();
        offsets[0] = 0;
        long end = 0;
        for (int i = 0; i < count; i++) {
            lengths[i] = strings.length(i);
            end += lengths[i];
            offsets[i + 1] = end;
        }
        checked = count;
        areSingleBytes = false;
        inOrderUpTo = 0;
    }

    private boolean allGood() {
        Inlining.standAlone();
        System.arraycopy(offsets, 1, lengths, 0, count); // C2 vectorizes no loop that reads neighbours of one array
        long bits = 0;
        for (int i = 0; i < count; i++) {
            lengths[i] -= offsets[i];
            bits |= lengths[i];
        }
        areSingleBytes = bits == 1 && offsets[count] - offsets[0] == count;
        return (bits >>> 31) == 0
                && offsets[0] >= 0
                && offsets[0] <= offsets[count]
                && offsets[count] <= column.data().byteSize();
    }

    /** Whether each row of the batch has one byte. */
    public boolean areSingleBytes() {
        return areSingleBytes && checked == count;
    }

    /** This spares views a copy of each string. */
    @Override
    public boolean nextWithGaps() {
        MemorySegment inBulk = to == 0 && count > 0 && areGathered
                ? gather().copyInBulk(buffer, StringGather.bytesOfBatch(2, operation))
                : null;
        if (inBulk == null) {
            return next();
        }
        ownEnds = ownEnds.length < offsets.length ? new long[offsets.length] : ownEnds;
        ends = ownEnds;
        hasGaps = true;
        System.arraycopy(gather().batch.values, 0, offsets, 0, count);
        System.arraycopy(gather().batch.packed, 0, ends, 1, count);
        data = inBulk;
        base = 0;
        from = 0;
        to = count;
        return true;
    }

    @Override
    public boolean next() {
        from = to;
        if (from == checked) {
            checkUpToNextNull();
        }
        if (from == count) {
            return false;
        }
        int end = checked;
        MemorySegment source = areGathered ? MemorySegment.NULL : column.data();
        long shift = 0;
        ViewGather views = areGathered ? gather().views : null;
        if (views != null) {
            inOrderUpTo = from < inOrderUpTo ? inOrderUpTo : views.endOfRun(lengths, from, count);
            if (inOrderUpTo > from) {
                end = inOrderUpTo;
                source = views.bufferOf(from);
                shift = views.offsetOf(from) - offsets[from];
            }
        }
        data = source;
        base = shift;
        to = source.isNative() ? endOfRun(source.byteSize() - READABLE - shift, end) : from;
        if (to == from) {
            stage(end);
        }
        return true;
    }

    /** Some offset of the batch is bad, which is a fault only if a row that is present depends on it. */
    private void checkUpToNextNull() {
        while (from < count && column.isNull(fromRow + from)) {
            from++;
        }
        for (checked = from; checked < count && !column.isNull(fromRow + checked); checked++) {
            column.checkedLength(fromRow + checked, offsets[checked], offsets[checked + 1]);
        }
    }

    private void stage(int end) {
        to = Math.max(from + 1, endOfRun(offsets[from] + STAGED_BYTES, end));
        long bytes = offsets[to] - offsets[from];
        long usual = areGathered
                ? (column.size() > count ? STAGED_BYTES : offsets[count])
                : column.data().isNative() ? READABLE : column.data().byteSize();
        data = buffer.atLeast(Math.max(bytes, Math.min(usual, STAGED_BYTES)) + StringGather.STEP);
        base = -offsets[from];
        if (areGathered) {
            gather().copy(from, to, data, 0);
        } else {
            Segments.copy(column.data(), offsets[from], data, 0, bytes, 1);
        }
    }

    /** Finds the first row before {@code end} that ends past {@code limit}. */
    private int endOfRun(long limit, int end) {
        int low = from;
        int high = end;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (offsets[middle + 1] <= limit) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
