package io.lanework.kernels.internal.key;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.scan.MinMax;
import java.util.List;

/**
 * Where a column's code lies in a packed key: as its distance from {@code least}, in so many bits. Codes keep their order.
 *
 * @param hasNull whether a null takes {@code nullCode}, which lies past all others
 */
public record BitField(long least, int bits, boolean hasNull, long nullCode) {
    /** The narrowest field for a range of codes. It has 65 bits if they leave none for the null. */
    public static BitField around(MinMax codes, boolean hasNull) {
        long span = codes.max - codes.min + (hasNull ? 1 : 0);
        int bits = span == 0 && hasNull ? Long.SIZE + 1 : Bitmap.bitsFor(span);
        return new BitField(codes.min, bits, hasNull, codes.max + 1);
    }

    /** This field with at least as many bits, up to 63, and the room that they give on both sides. */
    public BitField widened(int wider) {
        long last = Bitmap.lowBits(wider);
        long span = nullCode - least - (hasNull ? 0 : 1);
        long first = least - (last - span) / 2;
        return new BitField(first, wider, hasNull, first + last + (hasNull ? 0 : 1));
    }

    public static int totalBits(List<BitField> fields) {
        int bits = 0;
        for (BitField field : fields) {
            bits += field.bits;
        }
        return bits;
    }
}
