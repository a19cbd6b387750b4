package io.lanework.kernels.internal.predicate;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ByteRows;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.Views;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One worker's {@link StringEquality} on native views. A view's length and first bytes rule most rows out, and decide about a short constant.
 * A long one is compared with the other rows where they lie, a buffer at a time.
 */
final class ViewEquality implements RowTest {
    /** The bytes that every view has of its string. */
    private static final int PREFIX = 4;

    /** The rows of a batch mostly lie in one buffer or two. Those of any others are gathered. */
    private static final int BUFFERS_IN_PLACE = 2;

    private final Views views;
    private final StringEquality.Part part;
    private final int length;
    private final MemorySegment constant;

    /** The bytes of the constant that a view shows. */
    private final int shown;

    /** The halves of a view of the constant, and which of their bits count. */
    private final long[] wanted;

    private final long[] masks;

    /** For each row, its buffer above its offset. */
    private final long[] places;

    private final long[] inBuffer = new long[Segments.BATCH / Long.SIZE];
    private final long[] undecided = new long[inBuffer.length];
    private final RowTest onBytes;
    private final RowsLeft rowsLeft;

    /** @param onBytes the same test on gathered rows */
    ViewEquality(
            ColumnData column,
            Views views,
            StringEquality.Part part,
            byte[] bytes,
            RowTest onBytes,
            Operation operation) {
        this.views = views;
        this.part = part;
        this.onBytes = onBytes;
        length = bytes.length;
        constant = StringTests.padded(bytes, operation);
        places = new long[Segments.batch(0, column.size())];
        rowsLeft = new RowsLeft(column.size());
        boolean isWhole = part == StringEquality.Part.WHOLE;
        shown = part == StringEquality.Part.END
                ? 0
                : Math.min(length, isWhole && length <= Views.INLINE ? Views.INLINE : PREFIX);
        ByteBuffer view = ByteBuffer.allocate(Views.BYTES)
                .order(Segments.ORDER)
                .putInt(length)
                .put(bytes, 0, shown);
        wanted = new long[] {view.getLong(0), view.getLong(Long.BYTES)};
        masks = new long[] {
            (ByteRows.mask(shown) << Integer.SIZE) | (isWhole ? 0xFFFF_FFFFL : 0), ByteRows.mask(shown - PREFIX)
        };
    }

    @Override
    public void test(int firstRow, int @Nullable [] picks, int count, long[] bits) {
        if (picks != null) {
            onBytes.test(firstRow, picks, count, bits);
            return;
        }
        int words = Math.ceilDiv(count, Long.SIZE);
        findLikely(views.views(), firstRow, count, shown == length ? bits : undecided);
        if (shown < length) {
            Arrays.fill(bits, 0);
            for (int turn = 0;
                    turn < BUFFERS_IN_PLACE && length > Views.INLINE && part != StringEquality.Part.END;
                    turn++) {
                decideOneBuffer(count, words, bits);
            }
            rowsLeft.keepPassing(onBytes, firstRow, count, undecided);
            for (int word = 0; word < words; word++) {
                bits[word] |= undecided[word];
            }
        }
    }

    /** Sets the bits of the views that are long enough and show the constant's bytes. */
    private void findLikely(MemorySegment all, long firstRow, int count, long[] bits) {
        all = Segments.asNative(all);
        long firstHalf = wanted[0];
        long secondHalf = wanted[1];
        long firstMask = masks[0];
        long secondMask = masks[1];
        long least = length;
        for (int start = 0; start < count; start += Long.SIZE) {
            int end = Math.min(count, start + Long.SIZE);
            long failed = 0;
            for (int i = start; i < end; i++) {
                long head = NativeMemory.getLong(all, (firstRow + i) * Views.BYTES);
                long tail = NativeMemory.getLong(all, (firstRow + i) * Views.BYTES + Long.BYTES);
                long differs = ((head ^ firstHalf) & firstMask) | ((tail ^ secondHalf) & secondMask);
                failed |= Bits.oneIfNegative(differs | -differs | ((int) head - least)) << i;
                places[i] = Long.rotateLeft(tail, Integer.SIZE);
            }
            bits[start >>> 6] = ~failed & Bitmap.lowBits(end - start);
        }
    }

    /** Decides the rows that lie in the buffer of the first undecided one. A bad view stays undecided, and so is refused later. */
    private void decideOneBuffer(int count, int words, long[] bits) {
        int word = 0;
        while (word < words && undecided[word] == 0) {
            word++;
        }
        long origin = word == words
                ? -1
                : places[word * Long.SIZE + Long.numberOfTrailingZeros(undecided[word])] & (-1L << Integer.SIZE);
        MemorySegment buffer = views.bufferOrEmpty((int) (origin >> Integer.SIZE));
        if (buffer.byteSize() < length) {
            return;
        }
        Comparer.ofArrays()
                .pick(count)
                .within(
                        places,
                        0,
                        count,
                        origin,
                        origin + Math.min(buffer.byteSize() - length, Integer.MAX_VALUE),
                        inBuffer);
        for (word = 0; word < words; word++) {
            inBuffer[word] &= undecided[word];
            undecided[word] ^= inBuffer[word];
        }
        StringEquality.keep(buffer, -origin, places, 0, constant, length, inBuffer, words);
        for (word = 0; word < words; word++) {
            bits[word] |= inBuffer[word];
        }
    }
}
