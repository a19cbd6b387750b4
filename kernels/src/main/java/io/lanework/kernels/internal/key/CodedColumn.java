package io.lanework.kernels.internal.key;

import io.lanework.kernels.internal.column.ColumnData;

/** A column whose values of up to 8 bytes are read as <em>codes</em>: signed longs that are equal, and ordered, as the values are. */
public record CodedColumn(ColumnData data, Floats floats) {
    /** The codes of floats. Those of a {@code FLOAT} fit in an int. */
    public enum Floats {
        /** The two zeros are equal, and so are all NaNs, which are the greatest. */
        SQL,
        /** As {@link #SQL}, but NaN has another code, so that it equals nothing in a column that goes by that. */
        OTHER_NAN,
        /** The codes have no order. */
        RAW_BITS
    }

    public CodedColumn(ColumnData data) {
        this(data, Floats.SQL);
    }

    /** Reads the code of each row into the batch's values; of a 16-byte value, the low half. A null gets any. */
    public void read(KeyBatch batch) {
        batch.load(data);
        FloatFormat format = FloatFormat.of(data.type());
        if (format != null && floats != Floats.RAW_BITS) {
            long[] codes = batch.values;
            format.toOrdered(codes, batch.count, false);
            for (int i = 0; floats == Floats.OTHER_NAN && i < batch.count; i++) {
                codes[i] += codes[i] == format.nan() ? 1 : 0;
            }
        }
    }
}
