package io.lanework.kernels.internal.predicate;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.Int128;
import io.lanework.kernels.internal.key.CodedColumn;
import io.lanework.kernels.internal.key.FloatFormat;
import io.lanework.kernels.internal.key.KeyBatch;
import java.math.BigInteger;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;

/** Tests numbers or booleans for being among any number of constants. */
final class NumberSet {
    private NumberSet() {}

    static RowTest.Source test(ColumnData column, List<Object> constants) {
        if (column.type() == ColumnType.INT128) {
            return testWide(column, constants);
        }
        long[] codes = constants.stream()
                .flatMapToLong(constant -> codeOf(constant, column.type()).stream())
                .toArray();
        if (codes.length == 0) {
            return RowTest.Source.NO_ROW;
        }
        LongSet set = LongSet.of(codes);
        CodedColumn coded = new CodedColumn(column);
        return _ -> {
            KeyBatch batch = new KeyBatch(column.size());
            return (firstRow, picks, count, bits) -> {
                batch.select(firstRow, picks, count);
                coded.read(batch);
                set.find(batch.values, count, bits);
            };
        };
    }

    /** The {@linkplain CodedColumn code} of the values that equal a constant, if any can. */
    private static OptionalLong codeOf(Object constant, ColumnType type) {
        FloatFormat floats = FloatFormat.of(type);
        if (floats != null && constant instanceof Number number) {
            return OptionalLong.of(floats.toOrdered(KeyRange.bitsOf(number, type), false));
        }
        if (ColumnData.isInteger(type) && (constant instanceof Long || constant instanceof Integer)) {
            return OptionalLong.of(((Number) constant).longValue());
        }
        return KeyRange.equalTo(constant, type).only(Long.SIZE).stream()
                .mapToLong(BigInteger::longValue)
                .findAny();
    }

    /** Both halves make a fingerprint, and the few rows that have that of a constant are looked up whole. */
    private static RowTest.Source testWide(ColumnData column, List<Object> constants) {
        Set<Int128> wanted = constants.stream()
                .flatMap(constant -> KeyRange.equalTo(constant, column.type()).only(128).stream())
                .map(Int128::of)
                .collect(Collectors.toSet());
        if (wanted.isEmpty()) {
            return RowTest.Source.NO_ROW;
        }
        LongSet set = LongSet.of(wanted.stream()
                .mapToLong(value -> fingerprint(value.low(), value.high()))
                .toArray());
        return _ -> {
            KeyBatch batch = new KeyBatch(column.size());
            long[] fingerprints = new long[batch.values.length];
            int[] hits = new int[batch.values.length];
            return (firstRow, picks, count, bits) -> {
                batch.select(firstRow, picks, count);
                ColumnComparer.loadHalves(column, batch);
                for (int i = 0; i < count; i++) {
                    fingerprints[i] = fingerprint(batch.values[i], batch.packed[i]);
                }
                set.find(fingerprints, count, bits);
                for (int i = Bitmap.list(bits, count, hits) - 1; i >= 0; i--) {
                    int hit = hits[i];
                    bits[hit >>> 6] ^=
                            wanted.contains(new Int128(batch.values[hit], batch.packed[hit])) ? 0 : 1L << hit;
                }
            };
        };
    }

    private static long fingerprint(long low, long high) {
        return low + high * 0x9E3779B97F4A7C15L;
    }
}
