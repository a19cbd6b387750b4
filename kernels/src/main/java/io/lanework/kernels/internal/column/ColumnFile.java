package io.lanework.kernels.internal.column;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.memory.SpillFile;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A column in spill files, in the layout of a {@link ColumnStore}. It is first appended to, and then mapped. */
public final class ColumnFile implements AutoCloseable {
    private final ColumnType type;
    private final Operation owner;
    private final List<SpillFile> files = new ArrayList<>();
    private final MemorySegment staging;
    private int rows;
    private long dataBytes;
    private boolean hasNulls;

    // The bits of the rows past the last multiple of 64.
    private long pendingValidity;
    private long pendingBooleans;

    /** Opens no file yet, and takes all the memory that it will need. */
    public ColumnFile(ColumnType type, Operation owner) {
        this.type = type;
        this.owner = owner;
        staging = owner.memory.allocate((long) Segments.BATCH * Long.BYTES);
    }

    /** Appends up to a batch of rows from native memory, whose offsets have been checked. */
    public void append(ColumnData batch) {
        if (type == ColumnType.BINARY) {
            appendStrings(batch);
        } else if (type == ColumnType.BOOLEAN) {
            pendingBooleans = appendBits(batch.bits(), batch.size(), pendingBooleans, values());
        } else {
            values().append(batch.values());
        }
        hasNulls |= batch.nullCount() > 0;
        pendingValidity = appendBits(batch.validity(), batch.size(), pendingValidity, validity());
        rows += batch.size();
    }

    private void appendStrings(ColumnData batch) {
        long first = batch.start(0);
        for (int row = 0; row < batch.size(); row++) {
            staging.setAtIndex(Segments.LONG, row, dataBytes + batch.start(row) - first);
        }
        values().append(staging.asSlice(0, (long) batch.size() * Long.BYTES));
        MemorySegment bytes = batch.data().asSlice(first, batch.start(batch.size()) - first);
        data().append(bytes);
        dataBytes += bytes.byteSize();
    }

    /** Returns the bits that do not fill a word yet. A missing bitmap stands for ones. */
    private long appendBits(@Nullable Bitmap bitmap, int size, long pending, SpillFile file) {
        long words = 0;
        for (int row = 0; row < size; row += Long.SIZE) {
            int count = Math.min(Long.SIZE, size - row);
            long bits = bitmap == null ? Bitmap.lowBits(count) : bitmap.word(row, count);
            int shift = rows % Long.SIZE;
            pending |= bits << shift;
            if (shift + count >= Long.SIZE) {
                staging.setAtIndex(Segments.LONG, words++, pending);
                pending = shift == 0 ? 0 : bits >>> (Long.SIZE - shift);
            }
        }
        file.append(staging.asSlice(0, words * Long.BYTES));
        return pending;
    }

    /** Ends the appending, and returns all rows. They last as long as the operation. */
    public ColumnData map() {
        MemorySegment word = staging.asSlice(0, Long.BYTES);
        word.set(Segments.LONG, 0, pendingValidity);
        validity().append(word);
        Bitmap bitmap = hasNulls ? new Bitmap(validity().map(), 0) : null;
        if (type == ColumnType.BOOLEAN) {
            word.set(Segments.LONG, 0, pendingBooleans);
            values().append(word);
            return ColumnData.ofBits(values().map(), 0, rows, bitmap);
        }
        if (type != ColumnType.BINARY) {
            return new ColumnData(type, rows, values().map(), type.byteSize(), MemorySegment.NULL, bitmap);
        }
        word.set(Segments.LONG, 0, dataBytes);
        values().append(word);
        return new ColumnData(type, rows, values().map(), Long.BYTES, data().map(), bitmap);
    }

    private SpillFile values() {
        return file(0);
    }

    private SpillFile validity() {
        return file(1);
    }

    private SpillFile data() {
        return file(2);
    }

    private SpillFile file(int index) {
        while (files.size() <= index) {
            files.add(owner.spill().newFile());
        }
        return files.get(index);
    }

    @Override
    public void close() {
        files.forEach(SpillFile::close);
    }
}
