package io.lanework.spark.internal.batch;

import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.jspecify.annotations.Nullable;

/**
 * A batch of strings that Parquet's reader has left as the codes of a dictionary.
 *
 * @param longest the bytes of the longest string
 */
record EncodedStrings(Column column, int longest) {
    /** With fewer rows for each entry, the dictionary costs a batch more than its codes save. */
    private static final int MIN_ROWS_PER_ENTRY = 2;

    /** Returns null for any other vector. Spark hides the dictionary itself, so each entry is read at a row that has its code. */
    static @Nullable EncodedStrings of(ColumnVector vector, DataType type, int rows) {
        if (SparkTypes.of(type) != ColumnType.BINARY
                || !(vector instanceof WritableColumnVector encoded && encoded.hasDictionary())) {
            return null;
        }
        int[] codes = encoded.getDictionaryIds().getInts(0, rows);
        int[] rowOfCode = new int[rows / MIN_ROWS_PER_ENTRY];
        Arrays.fill(rowOfCode, -1);
        boolean hasNulls = vector.hasNull();
        for (int row = 0; row < rows; row++) {
            if (hasNulls && vector.isNullAt(row)) {
                codes[row] = 0;
            } else if (codes[row] < rowOfCode.length) {
                rowOfCode[codes[row]] = row;
            } else {
                return null;
            }
        }
        int entries = rowOfCode.length;
        while (entries > 0 && rowOfCode[entries - 1] < 0) {
            entries--;
        }
        if (entries == 0) {
            return null;
        }
        ByteArrayOutputStream data = new ByteArrayOutputStream();
        int[] offsets = new int[entries + 1];
        int longest = 0;
        for (int code = 0; code < entries; code++) {
            if (rowOfCode[code] >= 0) {
                data.writeBytes(vector.getBinary(rowOfCode[code]));
            }
            offsets[code + 1] = data.size();
            longest = Math.max(longest, offsets[code + 1] - offsets[code]);
        }
        Column present = hasNulls
                ? Column.of(codes).withValidity(new VectorRange(vector, type, 0, rows).validity(), 0)
                : Column.of(codes);
        return new EncodedStrings(
                Column.ofDictionary(
                        present,
                        Column.ofBinary(MemorySegment.ofArray(offsets), MemorySegment.ofArray(data.toByteArray()))),
                longest);
    }
}
