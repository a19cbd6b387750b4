package io.lanework.kernels.internal.column;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.exec.Arguments;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Strings as Arrow's views of 16 bytes. A view starts with the string's length, as an int. A string of up to 12 bytes follows at once. Of a
 * longer one follow its first 4 bytes, and then two ints: the buffer that it lies in, and where.
 *
 * <p>A <em>place</em> is a long that names a byte of any of that memory: its source above, and its offset below. So the strings of a batch
 * have starts and ends, as those of a flat column do.
 */
public final class Views implements Encoding {
    public static final int BYTES = 16;

    /** The longest string that lies in its view. */
    public static final int INLINE = 12;

    private static final int OFFSET_BITS = 40;
    private static final int MAX_BUFFERS = 1 << 22;

    /** All views, also those outside this slice, and then the buffers. */
    private final MemorySegment[] sources;

    private final long[] sizes;
    private final boolean isNative;
    private final long firstView;
    private final long longestString;

    private Views(MemorySegment[] sources, long[] sizes, boolean isNative, long longestString, long firstView) {
        this.longestString = longestString;
        this.sources = sources;
        this.sizes = sizes;
        this.isNative = isNative;
        this.firstView = firstView;
    }

    /** Checks a caller's arguments, and returns their column. */
    public static ColumnData column(MemorySegment views, List<MemorySegment> buffers) {
        int rows = Arguments.rows("views", views, BYTES);
        Arguments.inRange("the number of buffers", buffers.size(), 0, MAX_BUFFERS);
        buffers.forEach(buffer -> Arguments.readable("a buffer", buffer));
        MemorySegment[] sources =
                Stream.concat(Stream.of(views), buffers.stream()).toArray(MemorySegment[]::new);
        long[] sizes = Stream.of(sources).mapToLong(MemorySegment::byteSize).toArray();
        long longest = Math.clamp(LongStream.of(sizes).skip(1).max().orElse(0), INLINE, Integer.MAX_VALUE);
        Views encoding = new Views(sources, sizes, Stream.of(sources).allMatch(MemorySegment::isNative), longest, 0);
        return ColumnData.encoded(ColumnType.BINARY, rows, Integer.BYTES, null, null, encoding);
    }

    @Override
    public Views slice(int fromRow, int count) {
        return new Views(sources, sizes, isNative, longestString, firstView + fromRow);
    }

    @Override
    public List<MemorySegment> segments() {
        return Arrays.asList(sources);
    }

    /** The views, from that of row 0 on. */
    public MemorySegment views() {
        return sources[0].asSlice(firstView * BYTES);
    }

    /** Whether the views and all buffers are. */
    public boolean isNative() {
        return isNative;
    }

    /** No view that is good has a greater length. */
    public long longestString() {
        return longestString;
    }

    /** The buffer that a view names, or no bytes if there is none such. */
    public MemorySegment bufferOrEmpty(int number) {
        return number >= 0 && number < sources.length - 1 ? sources[number + 1] : MemorySegment.NULL;
    }

    /** Source 0 holds the views, and the buffers follow. There are no bytes past those. */
    public MemorySegment sourceOrEmpty(int source) {
        return source >= 0 && source < sources.length ? sources[source] : MemorySegment.NULL;
    }

    /** Where in source 0 the view of row 0 starts. */
    public long firstViewByte() {
        return firstView * BYTES;
    }

    public MemorySegment sourceOf(long place) {
        return sources[(int) (place >>> OFFSET_BITS)];
    }

    public static long offsetOf(long place) {
        return place & ((1L << OFFSET_BITS) - 1);
    }

    /**
     * Turns the halves of some rows' views into the places where their strings start and end, and returns whether all lie within their
     * buffers. If not, the end of each that does not is -1.
     */
    public boolean locate(int[] rows, int count, long[] firstHalves, long[] secondHalves) {
        long[] limits = sizes;
        int last = limits.length - 1;
        long faults = 0;
        for (int i = 0; i < count; i++) {
            long length = (int) firstHalves[i];
            long isOutside = Bits.maskIfNegative(INLINE - length);
            long buffer = (int) secondHalves[i];
            long source = (buffer + 1) & isOutside;
            long offset = ((secondHalves[i] >> Integer.SIZE) & isOutside)
                    | (((firstView + rows[i]) * BYTES + 4) & ~isOutside);
            long room = limits[Math.min((int) source & Integer.MAX_VALUE, last)] - offset - length;
            long fault = Bits.maskIfNegative(length | (buffer & isOutside) | (last - source) | offset | room);
            firstHalves[i] = (source << OFFSET_BITS) + offset;
            secondHalves[i] = (firstHalves[i] + length) | fault;
            faults |= fault;
        }
        return faults == 0;
    }

    /** The bytes of a row that is not null, after checking that they exist. */
    public MemorySegment stringOf(int row) {
        MemorySegment view = sources[0].asSlice((firstView + row) * BYTES, BYTES);
        int length = view.get(Segments.INT, 0);
        if (length >= 0 && length <= INLINE) {
            return view.asSlice(4, length);
        }
        int buffer = view.get(Segments.INT, 8);
        int offset = view.get(Segments.INT, 12);
        boolean exists = buffer >= 0 && buffer < sources.length - 1;
        if (length < 0 || !exists || offset < 0 || (long) offset + length > sizes[buffer + 1]) {
            throw new IllegalArgumentException(
                    "the view of row " + row + " names " + length + " bytes from byte " + offset
                            + " of buffer " + buffer + ", but "
                            + (exists
                                    ? "that has " + sizes[buffer + 1] + " bytes"
                                    : "there are " + (sources.length - 1) + " buffers, which count from 0"));
        }
        return sources[buffer + 1].asSlice(offset, length);
    }
}
